/* Calls in which a 0 leaves little or nothing to do. */
#include "tests/support/routines/contract.h"
#include "tests/support/routines/sample.h"

#include <math.h>

/* With NaN in what must not be read, in both pointer modes; then with null in its place. */
static void add_in_each_mode(case_list *list, routine_case c)
{
    for (int mode = 0; mode < 3; mode++) {
        c.device_scalars = mode == 1;
        c.null_unread = mode == 2;
        add_case(list, c);
    }
}

static void add_zero_scalars(case_list *list, routine_case c)
{
    const routine *r = c.routine;
    if (!routine_has_role(r, ROLE_ALPHA) || r->does == DOES_ROT)
        return;
    c.alpha = r->does == DOES_ROTM ? -2 : 0;
    c.special = r->does == DOES_SCAL ? NAN : 0;
    add_in_each_mode(list, c);
    if (!routine_has_role(r, ROLE_BETA))
        return;
    c.beta = 0;
    add_in_each_mode(list, c);
    c.beta = 1;
    add_in_each_mode(list, c);
    if (r->does == DOES_GEAM) {
        c.alpha = 2;
        c.beta = 0;
        add_in_each_mode(list, c);
    }
}

static void add_with(case_list *list, routine_case *c, int64_t *field, int64_t value)
{
    const int64_t old = *field;
    *field = value;
    add_in_each_mode(list, *c);
    *field = old;
}

static void add_zero_sizes(case_list *list, routine_case c)
{
    const routine *r = c.routine;
    add_with(list, &c, &c.n, 0);
    if (level_of(r) == 1)
        add_with(list, &c, &c.n, -3);
    if (level_of(r) == 1 && !routine_has_role(r, ROLE_Y)) {
        add_with(list, &c, &c.incx, 0);
        add_with(list, &c, &c.incx, -1);
    }
    if (routine_takes(r, "m"))
        add_with(list, &c, &c.m, 0);
    if (level_of(r) == 3 && routine_takes(r, "k"))
        add_with(list, &c, &c.k, 0);
    if (routine_takes(r, "batchCount"))
        add_with(list, &c, &c.batch, 0);
}

void add_trivial_cases(case_list *list, routine_family family)
{
    for (const routine *r = family.members; r < family.members + family.count; r++) {
        random_source source = random_start((uint64_t)(r - routines));
        const routine_case c = random_form(r, 70, 67, &source);
        add_zero_scalars(list, c);
        add_zero_sizes(list, c);
    }
}

/* The values that a case starts from. */
#include "base/numeric.h"
#include "tests/support/random.h"
#include "tests/support/routines/contract.h"
#include "tests/support/routines/run.h"

#include <math.h>

routine_case plain_case(const routine *r, int64_t m, int64_t n)
{
    routine_case c = {r,        .m = m,  .n = n,     .k = r->traits & IS_BANDED ? 2 : m,
                      .kl = 2,  .ku = 2, .batch = 1, .incx = 1,
                      .incy = 1};
    c.alpha = r->does == DOES_ROTM ? -1 : 0.6 - 1.3 * I;
    c.beta = -0.7 + 0.4 * I;
    return c;
}

void use_integers(routine_case *c)
{
    const routine *r = c->routine;
    if (is_solve(r) || r->does == DOES_ROT || r->does == DOES_ROTM)
        return;
    c->integers = true;
    c->alpha = 2 - I;
    c->beta = -1 + 2 * I;
}

/* With bits enough for an f64. */
static double random_part(random_source *source, bool integer)
{
    if (integer)
        return random_between(source, -2, 2);
    const double high = random_float(source);
    return high + 0x1p-29 * random_float(source);
}

static number random_number(random_source *source, bool integer)
{
    const double real = random_part(source, integer);
    return real + random_part(source, integer) * I;
}

/* Keeps a solution near the size of its right-hand side, yet every term well above the bound. */
static number tame_for_solving(const array_form *form, cell at, number value)
{
    if (at.row == at.column)
        return value + copysignl(1, creall(value));
    return value / (2 * sqrt((double)MIN(form->below + form->above, form->rows)));
}

/* A call that adds nothing may return at once, and so leave a Hermitian diagonal as it was. */
static bool may_return_at_once(const routine_case *c)
{
    const bool adds_nothing = c->alpha == 0 || (level_of(c->routine) == 3 && c->k == 0);
    return adds_nothing && (!routine_has_role(c->routine, ROLE_BETA) || c->beta == 1);
}

static number with_imaginary(number value, long double imaginary)
{
    ((long double *)&value)[1] = imaginary;
    return value;
}

static void fill_array(const routine_case *c, role which, array *x)
{
    random_source source = random_start((uint64_t)(which + ROLES * (c->m + 1009 * c->n)));
    const bool is_solved = which == ROLE_A && is_solve(c->routine);
    const long double unread = may_return_at_once(c) ? 0 : NAN;
    for (cell at = BEFORE_FIRST_CELL; next_cell(x, &at);) {
        number value = random_number(&source, c->integers);
        if (is_solved)
            value = tame_for_solving(&x->form, at, value);
        if (x->form.mirror == MIRROR_HERMITIAN && at.row == at.column)
            value = with_imaginary(value, unread);
        array_set(x, at, value);
    }
}

/* The entries that the flag implies stay NaN. */
static void fill_rotm_parameters(int flag, array *param)
{
    static const double h[] = {0.7, -0.45, 0.3, -0.85};
    array_set(param, (cell){0}, flag);
    for (int i = 0; i < COUNT_OF(h); i++)
        if (flag == -1 || flag == (i == 0 || i == 3))
            array_set(param, (cell){.row = 1 + i}, h[i]);
}

static void fill(const routine_case *c, role which, array *x)
{
    if (which < ROLE_ALPHA)
        fill_array(c, which, x);
    else if (c->routine->does == DOES_ROTM)
        fill_rotm_parameters((int)creal(c->alpha), x);
    else
        array_set(x, (cell){0}, which == ROLE_ALPHA ? c->alpha : c->beta);
}

static bool has_array(const routine_case *c, role which)
{
    if (which == ROLE_WORKSPACE)
        return c->workspace != WORKSPACE_POOL;
    return routine_has_role(c->routine, which) && !(which == ROLE_C && c->in_place);
}

/* A result always has guards, which show a write of the wrong size even on the host. */
static array lay_out(const routine_case *c, role which)
{
    if (which < ROLE_ALPHA)
        return array_lay_out(form_of(c, which), c->where[which], c->fenced, c->far_step);
    const arrangement where = {.offset = which != ROLE_WORKSPACE};
    return array_lay_out(form_of(c, which), where, c->fenced && which != ROLE_RESULT, 0);
}

routine_run routine_prepare(const routine_case *c)
{
    routine_run run = {.spec = *c};
    for (role which = ROLE_A; which < ROLES; which++) {
        if (!has_array(c, which))
            continue;
        run.arrays[which] = lay_out(c, which);
        if (is_read(c, which))
            fill(c, which, &run.arrays[which]);
    }
    if (c->special != 0) {
        array *x = &run.arrays[routine_has_role(c->routine, ROLE_X) ? ROLE_X : ROLE_B];
        array_set(x, (cell){0, x->form.rows / 2, x->form.columns / 2}, c->special);
    }
    return run;
}

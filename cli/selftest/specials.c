#include "cli/selftest/specials.h"

#include "bench/measure/gemm_call.h"
#include "cli/support/failure.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static double special_of_b(const gemm_type *type)
{
    return type->has_infinity ? INFINITY : NAN;
}

static void set_element(const storage *x, int64_t row, int64_t col, double value)
{
    encode_element(x->matrix.type, element_at(x, row, col), 0, value);
}

void make_room_for_specials(const shape *s, const gemm_storage *on)
{
    for (int64_t term = 0; term < s->k; term++) {
        set_element(&on->a, s->m - 1, term, 0);
        set_element(&on->b, term, s->n - 1, 0);
    }
}

void plant_specials(const shape *s, const gemm_storage *on)
{
    /* A NaN with every bit set, which rounding could carry over into zero. */
    memset(element_at(&on->a, s->m - 1, s->k - 1), POISON_BYTE,
           (size_t)part_type(shape_type(s))->bytes);
    set_element(&on->b, s->k - 1, s->n - 1, special_of_b(shape_type(s)));
}

/* Whether a complex product with an infinity gives Inf or NaN depends on how it is formed. */
static bool reap(const storage *c, int64_t row, int64_t col, double expected)
{
    const gemm_type *type = c->matrix.type;
    for (int part = 0; part < type->parts; part++) {
        const double got = creal(decode_element(part_type(type), element_at(c, row, col), part));
        const bool right =
            isnan(expected) ? isnan(got) : got == expected || (type->parts == 2 && !isfinite(got));
        if (!right)
            return fail("C(%" PRId64 ", %" PRId64 ") of product 0 is %.17g, not %g", row, col, got,
                        expected);
    }
    set_element(c, row, col, 0);
    return true;
}

bool reap_specials(const shape *s, const gemm_storage *on)
{
    const gemm_type *type = shape_type(s);
    for (int64_t col = 0; col < s->n; col++)
        if (!reap(&on->c, s->m - 1, col, NAN))
            return false;
    for (int64_t row = 0; row < s->m - 1; row++) {
        const double factor = creal(decode_element(type, element_at(&on->a, row, s->k - 1), 0));
        if (!reap(&on->c, row, s->n - 1, factor * special_of_b(type)))
            return false;
    }
    return true;
}

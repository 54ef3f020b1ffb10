#include "cli/selftest/specials.h"

#include "bench/measure/scalars.h"
#include "cli/support/failure.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* They lie in the last row, the last column and the last term, next to what kernels fill with
 * zeros. Indices count scalars, and are those of real parts. */

static int64_t index_in_a(const shape *s, int64_t row, int64_t term)
{
    const int64_t element = s->transa == ANYBLAS_OP_N ? row + term * s->m : term + row * s->k;
    return element * shape_type(s)->parts;
}

static int64_t index_in_b(const shape *s, int64_t term, int64_t col)
{
    const int64_t element = s->transb == ANYBLAS_OP_N ? term + col * s->k : col + term * s->n;
    return element * shape_type(s)->parts;
}

static double special_of_b(scalar input)
{
    return input == SCALAR_E4M3 ? NAN : INFINITY;
}

void make_room_for_specials(const shape *s, operand_set host)
{
    const gemm_type *type = shape_type(s);
    for (int64_t term = 0; term < s->k; term++) {
        for (int part = 0; part < type->parts; part++) {
            write_scalar(type->input.scalar, host.a, index_in_a(s, s->m - 1, term) + part, 0);
            write_scalar(type->input.scalar, host.b, index_in_b(s, term, s->n - 1) + part, 0);
        }
    }
}

void plant_specials(const shape *s, operand_set host)
{
    const scalar input = shape_type(s)->input.scalar;
    const int64_t bytes = scalar_bytes(input);
    memset(host.a + index_in_a(s, s->m - 1, s->k - 1) * bytes, POISON_BYTE, (size_t)bytes);
    write_scalar(input, host.b, index_in_b(s, s->k - 1, s->n - 1), special_of_b(input));
}

/* Whether a complex product with an infinity gives Inf or NaN depends on how it is formed. */
static bool reap(const shape *s, char *c, int64_t row, int64_t col, double expected)
{
    const gemm_type *type = shape_type(s);
    for (int part = 0; part < type->parts; part++) {
        const int64_t index = (row + col * s->m) * type->parts + part;
        const double got = read_scalar(type->output.scalar, c, index);
        const bool right =
            isnan(expected) ? isnan(got) : got == expected || (type->parts == 2 && !isfinite(got));
        if (!right)
            return fail("C(%" PRId64 ", %" PRId64 ") of product 0 is %.17g, not %g", row, col, got,
                        expected);
        write_scalar(type->output.scalar, c, index, 0);
    }
    return true;
}

bool reap_specials(const shape *s, operand_set host)
{
    const scalar input = shape_type(s)->input.scalar;
    for (int64_t col = 0; col < s->n; col++)
        if (!reap(s, host.c, s->m - 1, col, NAN))
            return false;
    for (int64_t row = 0; row < s->m - 1; row++) {
        const double factor = read_scalar(input, host.a, index_in_a(s, row, s->k - 1));
        if (!reap(s, host.c, row, s->n - 1, factor * special_of_b(input)))
            return false;
    }
    return true;
}

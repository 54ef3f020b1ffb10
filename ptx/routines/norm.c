#include "ptx/routines/norm.h"

#include <math.h>

/* As exponents of 2. Every square is then a normal number, and 2^47 of them do not overflow unless
 * the norm does. What underflows when a lower sum joins a higher one is under 2^-26 of it in f32.
 */
typedef struct {
    int least_ordinary, most_ordinary;
    int small_scale, large_scale;
} norm_ranges;

static norm_ranges ranges_of(ir_type type)
{
    return type == IR_F64 ? (norm_ranges){-480, 480, 600, -600} : (norm_ranges){-50, 40, 88, -80};
}

static ir_value power(ir_type type, int exponent)
{
    return type == IR_F64 ? ir_f64(ldexp(1, exponent)) : ir_f32(ldexpf(1, exponent));
}

void add_square(ir_builder *b, const ir_value sums[NORM_SUMS], ir_value x)
{
    const norm_ranges r = ranges_of(x.type);
    const ir_value size = ir_abs(b, x);
    ir_value is_in[NORM_SUMS];
    is_in[NORM_SMALL] = ir_lt(b, size, power(x.type, r.least_ordinary));
    is_in[NORM_LARGE] = ir_lt(b, power(x.type, r.most_ordinary), size);
    /* A NaN is ordinary. */
    is_in[NORM_ORDINARY] = ir_not(b, ir_or(b, is_in[NORM_SMALL], is_in[NORM_LARGE]));
    for (int i = 0; i < NORM_SUMS; i++) {
        const ir_value scaled =
            i == NORM_ORDINARY
                ? x
                : ir_mul(b, x, power(x.type, i == NORM_SMALL ? r.small_scale : r.large_scale));
        ir_assign(b, sums[i], ir_select(b, is_in[i], ir_fma(b, scaled, scaled, sums[i]), sums[i]));
    }
}

/* high + low * 2^(2 * exponent), in two steps since that power is out of range. */
static ir_value join(ir_builder *b, ir_value high, ir_value low, int exponent)
{
    const ir_value scale = power(high.type, exponent);
    return ir_fma(b, ir_mul(b, low, scale), scale, high);
}

ir_value finish_norm(ir_builder *b, const ir_value sums[NORM_SUMS])
{
    const ir_type type = sums[0].type;
    const norm_ranges r = ranges_of(type);
    const ir_value has_large = ir_ne(b, sums[NORM_LARGE], ir_number(type, 0));
    const ir_value has_ordinary = ir_ne(b, sums[NORM_ORDINARY], ir_number(type, 0));
    const ir_value large = join(b, sums[NORM_LARGE], sums[NORM_ORDINARY], r.large_scale);
    const ir_value ordinary = join(b, sums[NORM_ORDINARY], sums[NORM_SMALL], -r.small_scale);
    const ir_value lower = ir_select(b, has_ordinary, ordinary, sums[NORM_SMALL]);
    const ir_value root = ir_sqrt(b, ir_select(b, has_large, large, lower));
    const ir_value lower_unit =
        ir_select(b, has_ordinary, power(type, 0), power(type, -r.small_scale));
    return ir_mul(b, root, ir_select(b, has_large, power(type, -r.large_scale), lower_unit));
}

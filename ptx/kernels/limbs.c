#include "limbs.h"

#include "inputs.h"
#include "matrix_builder.h"

#include <float.h>

enum { BIAS = 127 };

#define PLACED(exponent) ((int64_t)(exponent) << 23)

/* Unbiased exponents. */
enum {
    LEAST_VALUE = -102,   /* its last bit is still a normal number */
    MOST_VALUE = 127,     /* it is finite */
    LEAST_PRODUCT = -100, /* the products of limbs that matter are normal numbers */
    MOST_PRODUCT = 95,    /* a step's sum is under half of FLT_MAX's last place */
    SCALED_MOST = 14,     /* f16 has room to round up */
    SCALED_SPREAD = 24,   /* the least of a range still keeps 14 bits */
};

limb_product nth_limb_product(const kernel_spec *spec, int n)
{
    static const limb_product largest_first[] = {{{0, 0}}, {{0, 1}}, {{1, 0}},
                                                 {{1, 1}}, {{0, 2}}, {{2, 0}}};
    return largest_first[count_limb_products(spec->limbs) - 1 - n];
}

/* The first limb rounds down and the second up, so the third has the opposite sign, and so have the
 * products that are left out. On average that makes up for most of what tensor cores truncate. */
static void cut_exactly(ir_builder *b, ir_value x, ir_value limbs[EXACT_LIMBS])
{
    enum { DROPPED_BITS = 0xFFFF };
    for (int limb = 0; limb < 2; limb++) {
        const ir_value bits =
            ir_add(b, ir_bitcast(b, IR_U32, x), ir_u32(limb == 0 ? 0 : DROPPED_BITS));
        limbs[limb] = ir_bitcast(b, IR_F32, ir_and(b, bits, ir_u32(~DROPPED_BITS)));
        x = ir_sub(b, x, limbs[limb]);
    }
    limbs[2] = x;
}

void cut_pair(ir_builder *b, const kernel_spec *spec, ir_value low, ir_value high,
              ir_value words[EXACT_LIMBS])
{
    if (limbs_are_scaled(spec)) {
        words[0] = pack_halves(b, FORMAT_F16, low, high);
        const ir_value low_rest = ir_sub(b, low, ir_unpack_f16(b, words[0]));
        words[1] =
            pack_halves(b, FORMAT_F16, low_rest, ir_sub(b, high, ir_unpack_high_f16(b, words[0])));
        return;
    }
    ir_value limbs[2][EXACT_LIMBS];
    cut_exactly(b, low, limbs[0]);
    cut_exactly(b, high, limbs[1]);
    for (int limb = 0; limb < EXACT_LIMBS; limb++)
        words[limb] = pack_halves(b, FORMAT_BF16, limbs[0][limb], limbs[1][limb]);
}

/* Taking the least subnormal from a magnitude leaves all but tiny ones as they are. It makes zero
 * negative, and so neither the least without a sign nor the greatest with one. */
value_range range_of(ir_builder *b, const ir_value *values, int count)
{
    value_range range = {ir_u32(UINT32_MAX), ir_u32(PLACED(BIAS + LEAST_VALUE))};
    for (int i = 0; i < count; i++) {
        const ir_value magnitude = ir_sub(b, ir_abs(b, values[i]), ir_f32(FLT_TRUE_MIN));
        const ir_value bits = ir_bitcast(b, IR_U32, magnitude);
        range.least = i == 0 ? bits : ir_min(b, range.least, bits);
        range.most = ir_signed_max(b, range.most, bits);
    }
    return range;
}

value_range range_of_warp(ir_builder *b, value_range own)
{
    own.least = ir_subgroup_min(b, own.least);
    own.most = ir_subgroup_max(b, own.most);
    return own;
}

/* Still in its place in the bits. */
static ir_value exponent_of(ir_builder *b, ir_value bits)
{
    return ir_and(b, bits, ir_u32(-PLACED(1)));
}

value_range range_allowed_beside(ir_builder *b, value_range x)
{
    const ir_value least =
        ir_sub(b, ir_u32(PLACED(2 * BIAS + LEAST_PRODUCT)), exponent_of(b, x.least));
    const ir_value most =
        ir_sub(b, ir_u32(PLACED(2 * BIAS + MOST_PRODUCT + 1) - 1), exponent_of(b, x.most));
    const value_range alone = {ir_u32(PLACED(BIAS + LEAST_VALUE)),
                               ir_u32(PLACED(BIAS + MOST_VALUE + 1) - 1)};
    value_range allowed = {ir_signed_max(b, least, alone.least), {0}};
    allowed.most = ir_min(b, most, alone.most);
    allowed.most = ir_select(b, leaves_range(b, x, alone), ir_u32(0), allowed.most);
    return allowed;
}

ir_value leaves_range(ir_builder *b, value_range x, value_range allowed)
{
    const ir_value is_below = ir_lt(b, x.least, allowed.least);
    return ir_or(b, is_below, ir_lt(b, allowed.most, x.most));
}

value_range scale_values(ir_builder *b, value_range range, ir_value *values, int count)
{
    const ir_value exponent = exponent_of(b, range.most);
    const ir_value factor =
        ir_bitcast(b, IR_F32, ir_sub(b, ir_u32(PLACED(2 * BIAS + SCALED_MOST)), exponent));
    for (int i = 0; i < count; i++)
        values[i] = ir_mul(b, values[i], factor);
    const ir_value least_kept = ir_sub(b, exponent, ir_u32(PLACED(SCALED_SPREAD)));
    range.least = ir_select(b, ir_lt(b, range.least, least_kept), ir_u32(0), range.least);
    return range;
}

ir_value undo_scaling(ir_builder *b, value_range range)
{
    return ir_bitcast(b, IR_F32,
                      ir_sub(b, exponent_of(b, range.most), ir_u32(PLACED(SCALED_MOST))));
}

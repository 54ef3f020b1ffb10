#include "limbs.h"

#include "inputs.h"
#include "matrix_builder.h"

#include <float.h>

enum { BIAS = 127, FRACTION_BITS = 23 };

/* Unbiased exponents. */
enum {
    LEAST_VALUE = -102,   /* its last bit is still a normal number */
    MOST_VALUE = 126,     /* its first limb cannot round up to infinity */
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

void cut_pair(ir_builder *b, const kernel_spec *spec, ir_value low, ir_value high,
              ir_value words[EXACT_LIMBS])
{
    const format f = limb_format(spec);
    ir_value rest[2] = {low, high};
    for (int limb = 0; limb < spec->limbs; limb++) {
        words[limb] = pack_halves(b, f, rest[0], rest[1]);
        for (int half = 0; half < 2 && limb + 1 < spec->limbs; half++)
            rest[half] = ir_sub(b, rest[half], widen_element(b, f, words[limb], half));
    }
}

/* Taking the least subnormal from a magnitude leaves all but tiny ones as they are. It makes zero
 * negative, and so neither the least without a sign nor the greatest with one. */
value_range range_of(ir_builder *b, const ir_value *values, int count)
{
    value_range range = {ir_u32(UINT32_MAX), ir_u32(0)};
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

static ir_value exponent_of(ir_builder *b, ir_value bits)
{
    return ir_div(b, bits, ir_u32(1 << FRACTION_BITS));
}

ir_value needs_fmas(ir_builder *b, value_range x, value_range y)
{
    ir_value least[] = {exponent_of(b, x.least), {0}};
    ir_value most[] = {exponent_of(b, x.most), {0}};
    least[1] = exponent_of(b, y.least);
    most[1] = exponent_of(b, y.most);
    ir_value needs = ir_lt(b, ir_min(b, least[0], least[1]), ir_u32(BIAS + LEAST_VALUE));
    needs = ir_or(b, needs, ir_lt(b, ir_u32(BIAS + MOST_VALUE), ir_max(b, most[0], most[1])));
    needs =
        ir_or(b, needs, ir_lt(b, ir_add(b, least[0], least[1]), ir_u32(2 * BIAS + LEAST_PRODUCT)));
    return ir_or(b, needs, ir_lt(b, ir_u32(2 * BIAS + MOST_PRODUCT), ir_add(b, most[0], most[1])));
}

static ir_value power_of_two(ir_builder *b, ir_value biased_exponent)
{
    return ir_bitcast(b, IR_F32, ir_mul(b, biased_exponent, ir_u32(1 << FRACTION_BITS)));
}

static ir_value scaling_exponent(ir_builder *b, value_range range)
{
    return ir_max(b, exponent_of(b, range.most), ir_u32(BIAS + LEAST_VALUE));
}

value_range scale_values(ir_builder *b, value_range range, ir_value *values, int count)
{
    const ir_value exponent = scaling_exponent(b, range);
    const ir_value factor = power_of_two(b, ir_sub(b, ir_u32(2 * BIAS + SCALED_MOST), exponent));
    for (int i = 0; i < count; i++)
        values[i] = ir_mul(b, values[i], factor);
    const ir_value reach = ir_add(b, exponent_of(b, range.least), ir_u32(SCALED_SPREAD));
    range.least = ir_select(b, ir_lt(b, reach, exponent), ir_u32(0), range.least);
    return range;
}

ir_value undo_scaling(ir_builder *b, value_range range)
{
    return power_of_two(b, ir_sub(b, scaling_exponent(b, range), ir_u32(SCALED_MOST)));
}

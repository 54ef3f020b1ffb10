#include "limbs.h"

#include "inputs.h"
#include "matrix_builder.h"

enum { BIAS = 127, FRACTION_BITS = 23, TOP_BYTE = 1 << 24 };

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

/* Doubling drops the sign. Taking one away makes zero the greatest, and lowers the exponent only of
 * a power of two. */
value_range range_of(ir_builder *b, const ir_value *values, int count)
{
    value_range range = {{0}, {0}};
    for (int i = 0; i < count; i++) {
        const ir_value doubled = ir_mul(b, ir_bitcast(b, IR_U32, values[i]), ir_u32(2));
        const value_range own = {ir_add(b, doubled, ir_u32(-1)), doubled};
        range = i == 0 ? own : join_ranges(b, range, own);
    }
    return range;
}

value_range join_ranges(ir_builder *b, value_range x, value_range y)
{
    x.least = ir_min(b, x.least, y.least);
    x.most = ir_max(b, x.most, y.most);
    return x;
}

value_range range_of_warp(ir_builder *b, value_range own)
{
    own.least = ir_subgroup_min(b, own.least);
    own.most = ir_subgroup_max(b, own.most);
    return own;
}

static ir_value exponent_of(ir_builder *b, ir_value doubled)
{
    return ir_div(b, doubled, ir_u32(TOP_BYTE));
}

ir_value needs_fmas(ir_builder *b, value_range x, value_range y)
{
    const value_range both = join_ranges(b, x, y);
    const ir_value least = exponent_of(b, x.least);
    const ir_value most = exponent_of(b, x.most);
    const ir_value least_product = ir_add(b, least, exponent_of(b, y.least));
    const ir_value most_product = ir_add(b, most, exponent_of(b, y.most));
    ir_value needs = ir_lt(b, both.least, ir_u32((int64_t)(BIAS + LEAST_VALUE) * TOP_BYTE));
    needs = ir_or(b, needs, ir_lt(b, ir_u32(BIAS + MOST_VALUE), exponent_of(b, both.most)));
    needs = ir_or(b, needs, ir_lt(b, least_product, ir_u32(2 * BIAS + LEAST_PRODUCT)));
    return ir_or(b, needs, ir_lt(b, ir_u32(2 * BIAS + MOST_PRODUCT), most_product));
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

ir_value undo_scaling(ir_builder *b, value_range x, value_range y)
{
    const ir_value for_x = power_of_two(b, ir_sub(b, scaling_exponent(b, x), ir_u32(SCALED_MOST)));
    const ir_value for_y = power_of_two(b, ir_sub(b, scaling_exponent(b, y), ir_u32(SCALED_MOST)));
    return ir_mul(b, for_x, for_y);
}

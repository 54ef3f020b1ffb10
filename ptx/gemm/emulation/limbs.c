#include "ptx/gemm/emulation/limbs.h"

#include "ptx/gemm/inputs.h"
#include "ptx/ir/matrix_builder.h"

#include <float.h>
#include <math.h>

enum { BIAS = 127 };

#define PLACED(exponent) ((int64_t)(exponent) << 23)

/* Exponents are unbiased. */
enum {
    LEAST_FACTOR = -74, /* the product of two is still a number */
    MOST_PRODUCT = 95,  /* a step's sum is under half of FLT_MAX's last place */
};

typedef struct {
    int top;    /* the greatest value is scaled to this exponent */
    int spread; /* how far below that limbs can hold a value */
} limb_range;

static limb_range range_of_limbs(const kernel_spec *spec)
{
    /* f16 has room to round up, and the least value still keeps 14 bits. */
    static const limb_range fast = {14, 24};
    /* A step's sum is finite, and the least value's last bit is a normal number. */
    static const limb_range exact = {59, 59 + 126 - 23};
    return limbs_are_fast(spec) ? fast : exact;
}

limb_product nth_limb_product(const kernel_spec *spec, int n)
{
    static const limb_product largest_first[] = {{{0, 0}}, {{0, 1}}, {{1, 0}},
                                                 {{1, 1}}, {{0, 2}}, {{2, 0}}};
    return largest_first[count_limb_products(spec->limbs) - 1 - n];
}

/* The first limb rounds down and the second up, so the third has the opposite sign, and so have the
 * products that are left out. On average that makes up for most of what tensor cores truncate. Each
 * limb is the high half of a word. */
static void cut_exactly(ir_builder *b, ir_value x, ir_value limbs[EXACT_LIMBS])
{
    enum { DROPPED_BITS = 0xFFFF };
    for (int limb = 0; limb < 2; limb++) {
        limbs[limb] = ir_add(b, ir_bitcast(b, IR_U32, x), ir_u32(limb == 0 ? 0 : DROPPED_BITS));
        x = ir_sub(b, x, ir_bitcast(b, IR_F32, ir_and(b, limbs[limb], ir_u32(~DROPPED_BITS))));
    }
    limbs[2] = ir_bitcast(b, IR_U32, x);
}

void cut_pair(ir_builder *b, const kernel_spec *spec, ir_value low, ir_value high,
              ir_value words[EXACT_LIMBS])
{
    if (limbs_are_fast(spec)) {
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
        words[limb] = ir_high_halves(b, limbs[0][limb], limbs[1][limb]);
}

/* The warp's greatest exponent, in its place in the bits. NaNs pass through limbs as they are. */
static ir_value greatest_exponent(ir_builder *b, int least, const ir_value *values, int count)
{
    /* Cutting waits for this, so it is found in several short chains. */
    enum { CHAINS = 4 };
    ir_value most[CHAINS] = {0};
    for (int i = 0; i < count; i++) {
        const ir_value magnitude = ir_abs(b, values[i]);
        most[i % CHAINS] = i < CHAINS ? magnitude : ir_max(b, most[i % CHAINS], magnitude);
    }
    most[0] = ir_max(b, most[0], ir_f32(ldexpf(1, least)));
    for (int gap = CHAINS / 2; gap > 0; gap /= 2)
        for (int i = 0; i < gap; i++)
            most[i] = ir_max(b, most[i], most[i + gap]);
    return ir_and(b, ir_subgroup_max(b, ir_bitcast(b, IR_U32, most[0])), ir_u32(-PLACED(1)));
}

/* Taking the least subnormal from a magnitude leaves all but tiny ones as they are. It makes zero
 * negative, and so never the least. */
static ir_value has_value_under(ir_builder *b, ir_value limit, const ir_value *values, int count)
{
    ir_value least = limit;
    for (int i = 0; i < count; i++) {
        const ir_value magnitude = ir_sub(b, ir_abs(b, values[i]), ir_f32(FLT_TRUE_MIN));
        least = ir_min(b, least, ir_bitcast(b, IR_U32, magnitude));
    }
    return ir_lt(b, least, limit);
}

ir_value scale_values(ir_builder *b, const kernel_spec *spec, ir_value *values, int count)
{
    const limb_range range = range_of_limbs(spec);
    const ir_value exponent = greatest_exponent(b, range.top + LEAST_FACTOR, values, count);
    const ir_value factor =
        ir_variable(b, ir_bitcast(b, IR_F32, ir_sub(b, exponent, ir_u32(PLACED(range.top)))));

    /* Unless the greatest is huge, bf16 limbs hold every value, down to the least subnormal. */
    ir_if(b, limbs_are_fast(spec) ? ir_bool(true)
                                  : ir_lt(b, ir_u32(PLACED(range.spread + 1)), exponent));
    const ir_value least_held = ir_sub(b, exponent, ir_u32(PLACED(range.spread)));
    const ir_value is_too_wide = has_value_under(b, least_held, values, count);
    const ir_value is_infinite = ir_eq(b, exponent, ir_u32(PLACED(2 * BIAS + 1)));
    const ir_value is_unfit = ir_subgroup_any(b, ir_or(b, is_too_wide, is_infinite));
    ir_assign(b, factor, ir_select(b, is_unfit, ir_f32(INFINITY), factor));
    ir_end_if(b);

    const ir_value scale =
        ir_bitcast(b, IR_F32, ir_sub(b, ir_u32(PLACED(2 * BIAS + range.top)), exponent));
    for (int i = 0; i < count; i++)
        values[i] = ir_mul(b, values[i], scale);
    return factor;
}

ir_value needs_fmas(ir_builder *b, const kernel_spec *spec, ir_value factor)
{
    return ir_lt(b, ir_f32(ldexpf(1, MOST_PRODUCT - 2 * range_of_limbs(spec).top)), factor);
}

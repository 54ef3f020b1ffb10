#include "ptx/gemm/residues/fixed_point.h"

#include "ptx/gemm/residues/inputs.h"
#include "ptx/user/floats.h"

#include <math.h>

static ir_value shift_rounding(ir_builder *b, ir_value x, ir_value bits)
{
    const ir_value dropped = ir_shift_right(b, ir_u64(INT64_MAX), ir_sub(b, ir_u32(63), bits));
    const ir_value is_odd = ir_and(b, ir_shift_right(b, x, bits), ir_u64(1));
    const ir_value half = ir_shift_right(b, ir_add(b, dropped, is_odd), ir_u32(1));
    return ir_shift_right(b, ir_add(b, x, half), bits);
}

static fixed_point round_f64_in_integers(ir_builder *b, ir_value bits, ir_value top,
                                         ir_value is_negated)
{
    const int64_t leading_one = (int64_t)1 << fraction_bits(IR_F64);
    const ir_value word = high_half(b, bits);
    const ir_value exponent =
        ir_div(b, ir_and(b, word, ir_u32(INT32_MAX)), ir_u32(1 << exponent_place(IR_F64)));
    const ir_value is_subnormal = ir_eq(b, exponent, ir_u32(0));
    ir_value x = ir_and(b, bits, ir_u64(leading_one - 1));
    x = ir_or(b, x, ir_select(b, is_subnormal, ir_u64(0), ir_u64(leading_one)));
    x = ir_mul(b, x, ir_u64((int64_t)1 << (TOP_PLACE - fraction_bits(IR_F64))));
    const ir_value shift = ir_sub(b, top, ir_select(b, is_subnormal, ir_u32(1), exponent));
    x = ir_select(b, ir_lt(b, shift, ir_u32(64)), x, ir_u64(0));
    x = shift_rounding(b, x, ir_and(b, shift, ir_u32(63)));

    const ir_value sign = ir_xor(b, word, ir_select(b, is_negated, ir_u32(INT32_MIN), ir_u32(0)));
    x = ir_add(b, negate_if(b, ir_lt(b, ir_u32(INT32_MAX), sign), x), ir_u64(INT64_MIN));
    fixed_point fixed = {.limbs = MAX_LIMBS};
    for (int i = 0; i < MAX_LIMBS; i++) {
        const ir_value rest =
            ir_resize(b, IR_U32, ir_shift_right(b, x, ir_u32((int64_t)i * LIMB_BITS)));
        fixed.limb[i] = i + 1 < MAX_LIMBS ? ir_rem(b, rest, ir_u32(1 << LIMB_BITS))
                                          : ir_sub(b, rest, ir_u32(1 << LIMB_BITS));
    }
    return fixed;
}

/* A sum with the rounder has an integer in its last bits, and all else is exact. The scale may be
 * out of the type's range, so it comes in two factors. */
static fixed_point round_in_floats(ir_builder *b, ir_type type, ir_value bits, ir_value top,
                                   ir_value is_negated)
{
    fixed_point fixed = {.limbs = type == IR_F64 ? MAX_LIMBS : MAX_LIMBS - 1};
    const int place = TOP_PLACE - (fixed.limbs - 1) * LIMB_BITS;
    const ir_value exponents = ir_sub(b, ir_u32(place + 3 * exponent_bias(type)), top);
    const ir_value half = ir_div(b, exponents, ir_u32(2));
    const ir_value first = make_power_of_two(b, type, half);
    ir_value scale =
        negate_if(b, is_negated, make_power_of_two(b, type, ir_sub(b, exponents, half)));
    ir_value x = ir_mul(b, ir_bitcast(b, type, bits), first);
    /* Were a limb just the low half of an f64, ptxas would keep both halves' registers. */
    const ir_value rounder =
        real_number(type, ldexp(1.5, fraction_bits(type)) + (type == IR_F64 ? 0x1p31 : 0));
    for (int i = fixed.limbs - 1; i >= 0; i--) {
        const ir_value sum = ir_fma(b, x, scale, rounder);
        const ir_value word = ir_resize(b, IR_U32, ir_bitcast(b, bits.type, sum));
        fixed.limb[i] = (type == IR_F64 ? ir_xor : ir_sub)(b, word, ir_u32((uint32_t)rounder.bits));
        if (i > 0)
            x = ir_fma(b, x, scale, ir_sub(b, rounder, sum));
        scale = real_number(type, 1 << LIMB_BITS);
    }
    return fixed;
}

fixed_point round_to_fixed_point(ir_builder *b, ir_type type, ir_value bits, ir_value top,
                                 ir_value is_negated)
{
    return rounds_in_floats(type, &b->limits) ? round_in_floats(b, type, bits, top, is_negated)
                                              : round_f64_in_integers(b, bits, top, is_negated);
}

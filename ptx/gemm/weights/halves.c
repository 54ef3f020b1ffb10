#include "ptx/gemm/weights/halves.h"

#include "ptx/ir/matrix_builder.h"

enum { SIGN = 0x8000, BF16_FRACTION_BITS = 7, BF16_BIAS = 127 };

/* In the last bits of a bf16's exponent, an e2m1 is 2^126 too small. The scale makes up the last
 * factor of two, so that its least is a normal number. */
enum { E2M1_LIFT = 125 };

bool takes_halves(brick_format f, format element, const ir_limits *limits)
{
    const bool is_exact = element == FORMAT_F16
                              ? f.scales == SCALES_F16
                              : element == FORMAT_BF16 && f.scales != SCALES_IN_BYTES &&
                                    (f.bits == 4 || f.scales == SCALES_BF16);
    return is_exact && has_arithmetic_in_halves(limits, element);
}

static ir_value add(ir_builder *b, format element, ir_value x, ir_value y)
{
    const ir_value one =
        in_both_halves(element == FORMAT_F16 ? 0x3C00 : BF16_BIAS << BF16_FRACTION_BITS);
    return ir_fma_halves(b, formats[element].part_type, x, one, y);
}

/* A byte less 128. Its top bit finds no room in a bf16's fraction, and so chooses between taking
 * away the power that the rest is added to, and twice that. */
static ir_value centre_bytes(ir_builder *b, ir_value word)
{
    const int unit = unit_exponent_bits(FORMAT_BF16), top = 1 << BF16_FRACTION_BITS;
    const ir_value raised = ir_and_xor(b, word, in_both_halves(top - 1), in_both_halves(unit));
    return add(b, FORMAT_BF16, raised,
               ir_and_xor(b, word, in_both_halves(top), in_both_halves(SIGN | unit | top)));
}

static void split_scale(ir_builder *b, ir_value half, group_terms *terms)
{
    const ir_value scale = ir_unpack_f16(b, half);
    const ir_value upper = ir_and(b, ir_bitcast(b, IR_U32, scale), ir_u32(-(1 << HALF_BITS)));
    const ir_value rest = ir_bitcast(b, IR_U32, ir_sub(b, scale, ir_bitcast(b, IR_F32, upper)));
    terms->scale = ir_high_halves(b, upper, upper);
    terms->rest_of_scale = ir_high_halves(b, rest, rest);
}

group_terms decode_group_in_halves(ir_builder *b, const weight_span *span, format element,
                                   int group)
{
    const brick_format f = span->bricks;
    const ir_value item = find_item(b, span, BRICK_SCALES, group);
    group_terms terms = {0};
    if (f.meaning == CODES_E2M1) {
        const ir_value doubling = in_both_halves(1 << BF16_FRACTION_BITS);
        terms.scale = ir_fma(b, item, doubling, doubling);
        return terms;
    }
    if (splits_scales(f, element))
        split_scale(b, item, &terms);
    else
        terms.scale = ir_mul(b, item, ir_u32(BOTH_HALVES));
    const ir_value zero = f.meaning == CODES_FROM_ZERO ? find_item(b, span, BRICK_OFFSETS, group)
                                                       : ir_u32(1 << (f.bits - 1));
    const ir_value zeros = ir_mul(b, zero, ir_u32(BOTH_HALVES));
    terms.offset = splits_codes(f, element)
                       ? ir_xor(b, centre_bytes(b, zeros), in_both_halves(SIGN))
                       : ir_add(b, zeros, in_both_halves(SIGN | unit_exponent_bits(element)));
    return terms;
}

static ir_value multiply(ir_builder *b, format element, ir_value x, ir_value y)
{
    return ir_fma_halves(b, formats[element].part_type, x, y, in_both_halves(SIGN));
}

/* Under the unit exponent a code is added to that power, which the offset takes away again. */
static ir_value count_steps(ir_builder *b, brick_format f, format element, pair_field field,
                            ir_value offset)
{
    const ir_value word = shift_down(b, field.word, field.place);
    if (splits_codes(f, element)) {
        const ir_value centred = centre_bytes(b, word);
        return f.meaning == CODES_FROM_ZERO ? add(b, element, centred, offset) : centred;
    }
    const ir_value raised = ir_and_xor(b, word, in_both_halves((1 << field.bits) - 1),
                                       in_both_halves(unit_exponent_bits(element)));
    return add(b, element, raised, offset);
}

ir_value dequantise_in_halves(ir_builder *b, const weight_span *span, format element,
                              const group_terms *terms, int core, int pair)
{
    const pair_field field = find_field(span, LOW_BITS, core, pair);
    const ir_value steps =
        span->bricks.meaning == CODES_E2M1
            ? multiply(b, element, spread_e2m1(b, field, BF16_FRACTION_BITS - 1),
                       in_both_halves((BF16_BIAS + E2M1_LIFT) << BF16_FRACTION_BITS))
            : count_steps(b, span->bricks, element, field, terms->offset);
    if (!splits_scales(span->bricks, element))
        return multiply(b, element, steps, terms->scale);
    const ir_value rest = multiply(b, element, steps, terms->rest_of_scale);
    return ir_fma_halves(b, IR_BF16, steps, terms->scale, rest);
}

/* A pair of codes, masked out of their word, is two f16s. Those widen in one instruction each, and
 * an FMA then makes a weight. */
#include "ptx/gemm/weights/dequantise.h"

#include "ptx/gemm/weights/halves.h"

/* As an f16, a code is (code + raise) / lift. */
typedef struct {
    float raise, lift;
} code_embedding;

/* Alone in its half it is subnormal, which Vulkan's quick conversion may flush. Where that is
 * the only one, it is given an exponent. */
static bool needs_exponent(const ir_limits *limits)
{
    return !has_arithmetic_in_halves(limits, FORMAT_F16);
}

static code_embedding embed_codes(const ir_builder *b, brick_format f)
{
    if (f.meaning == CODES_E2M1)
        return (code_embedding){0, needs_exponent(&b->limits) ? 2 : 0x1p14F};
    return needs_exponent(&b->limits) ? (code_embedding){0x1p10F, 1} : (code_embedding){0, 0x1p24F};
}

/* A scale with a factor has 18 bits. Its product with a raised code is not exact, and Vulkan may
 * round an FMA's product. So there the raise is subtracted first, and elsewhere by the offset. */
static float raise_in_offset(const ir_builder *b, brick_format f)
{
    return f.scales == SCALES_IN_BYTES ? 0 : embed_codes(b, f).raise;
}

/* Quicker than a conversion. */
static ir_value add_to_byte(ir_builder *b, ir_value x, float addend)
{
    const float unit = 0x1p23F;
    const ir_value raised = ir_bitcast(b, IR_F32, ir_or(b, x, ir_u32((int64_t)ir_f32(unit).bits)));
    return ir_sub(b, raised, ir_f32(unit - addend));
}

/* Lifted, which packing leaves room for. */
static ir_value decode_scale(ir_builder *b, const weight_span *span, int group)
{
    enum { FRACTION_BITS = 23 };
    const scale_coding coding = span->bricks.scales;
    const ir_value lift = ir_f32(embed_codes(b, span->bricks).lift);
    const ir_value item = find_item(b, span, BRICK_SCALES, group);
    if (coding == SCALES_E8M0) {
        const ir_value exponent = ir_u32((int64_t)(lift.bits - ir_f32(1).bits));
        return ir_bitcast(b, IR_F32, ir_fma(b, item, ir_u32(1 << FRACTION_BITS), exponent));
    }
    ir_value scale;
    widen_elements(b, coding == SCALES_BF16 ? FORMAT_BF16 : FORMAT_F16,
                   coding == SCALES_IN_BYTES ? span->parts[BRICK_FACTORS].words : &item, 1, &scale);
    scale = ir_mul(b, scale, lift);
    return coding == SCALES_IN_BYTES ? ir_mul(b, scale, add_to_byte(b, item, -BYTE_SCALE_BIAS))
                                     : scale;
}

/* Every product here is exact. */
static ir_value decode_offset(ir_builder *b, const weight_span *span, int group, ir_value scale)
{
    const brick_format f = span->bricks;
    const code_embedding e = {raise_in_offset(b, f), embed_codes(b, f).lift};
    if (f.meaning == CODES_E2M1)
        return ir_f32(0);
    if (f.meaning == CODES_CENTRED)
        return ir_mul(b, scale, ir_f32(-((float)(1 << (f.bits - 1)) + e.raise) / e.lift));
    const bool is_least = f.meaning == CODES_FROM_LEAST;
    const ir_value unit =
        is_least ? ir_neg(b, ir_unpack_high_f16(b, span->parts[BRICK_FACTORS].words[0]))
                 : ir_mul(b, scale, ir_f32(-1 / e.lift));
    return ir_mul(b, unit, add_to_byte(b, find_item(b, span, BRICK_OFFSETS, group), e.raise));
}

open_span decode_scales(ir_builder *b, const weight_span *span, format element)
{
    open_span open = {*span, .element = element};
    for (loaded_part *part = open.span.parts; part < open.span.parts + BRICK_PARTS; part++)
        for (int i = 0; i < part->count; i++)
            part->words[i] = ir_shift_right(b, part->words[i], part->shift);
    for (int group = 0; group * span->bricks.group < span->k; group++) {
        if (takes_halves(span->bricks, element, &b->limits)) {
            open.groups[group] = decode_group_in_halves(b, &open.span, element, group);
            continue;
        }
        group_terms *terms = &open.groups[group];
        terms->scale = decode_scale(b, &open.span, group);
        terms->offset = decode_offset(b, &open.span, group, terms->scale);
    }
    return open;
}

/* Of its magnitudes, 2 to 7 are normal numbers, and only need their exponent biased. 1 is
 * subnormal, and becomes the bias alone. 0 stays. A sum's carry tells which, in both halves at
 * once. */
static ir_value embed_e2m1(ir_builder *b, pair_field field)
{
    enum { CARRY = 1 << E2M1_MAGNITUDE_BITS, PLACE = 9, BIAS = 26 };
    if (!needs_exponent(&b->limits))
        return spread_e2m1(b, field, PLACE);
    const ir_value sizes = move_bits(b, field.word, field.place, E2M1_MAGNITUDE_BITS, 0);
    ir_value halves = spread_e2m1(b, field, PLACE);
    for (int least = 1; least <= 2; least++) {
        const ir_value reaches =
            ir_and(b, ir_add(b, sizes, in_both_halves(CARRY - least)), in_both_halves(CARRY));
        halves = ir_fma(b, reaches, ir_u32(((least == 1 ? BIAS - 1 : 1) << PLACE) / CARRY), halves);
    }
    return halves;
}

static ir_value embed_pair(ir_builder *b, const weight_span *span, int core, int pair)
{
    const pair_field low = find_field(span, LOW_BITS, core, pair);
    if (span->bricks.meaning == CODES_E2M1)
        return embed_e2m1(b, low);
    ir_value codes = move_bits(b, low.word, low.place, low.bits, 0);
    if (low.bits < span->bricks.bits) {
        const pair_field high = find_field(span, HIGH_BITS, core, pair);
        codes = ir_or(b, codes, move_bits(b, high.word, high.place, high.bits, low.bits));
    }
    return ir_or(b, codes,
                 in_both_halves(needs_exponent(&b->limits) ? unit_exponent_bits(FORMAT_F16) : 0));
}

static const group_terms *terms_of_core(const open_span *open, int core)
{
    return &open->groups[core * CORE_K / open->span.bricks.group];
}

static void dequantise_in_f32(ir_builder *b, const open_span *open, int core, int pair,
                              ir_value weights[2])
{
    const brick_format f = open->span.bricks;
    const group_terms *terms = terms_of_core(open, core);
    const float raise = embed_codes(b, f).raise - raise_in_offset(b, f);
    const ir_value halves = embed_pair(b, &open->span, core, pair);
    if (!needs_exponent(&b->limits))
        widen_elements(b, FORMAT_F16, &halves, 2, weights);
    for (int i = 0; i < 2; i++) {
        if (needs_exponent(&b->limits))
            weights[i] = ir_unpack_normal_f16(b, shift_down(b, halves, i * HALF_BITS));
        if (raise > 0)
            weights[i] = ir_sub(b, weights[i], ir_f32(raise));
        weights[i] = ir_fma(b, weights[i], terms->scale, terms->offset);
    }
}

int dequantise_core(ir_builder *b, const open_span *open, int core, ir_value *weights)
{
    const int each = open->element == FORMAT_F32 ? 2 : 1;
    for (int pair = 0; pair < open->span.pairs; pair++, weights += each) {
        if (takes_halves(open->span.bricks, open->element, &b->limits)) {
            *weights = dequantise_in_halves(b, &open->span, open->element,
                                            terms_of_core(open, core), core, pair);
            continue;
        }
        ir_value values[2];
        dequantise_in_f32(b, open, core, pair, each == 2 ? weights : values);
        if (each == 1)
            *weights = pack_modest_halves(b, open->element, values[0], values[1]);
    }
    return open->span.pairs * each;
}

void read_weight_cores(ir_builder *b, brick_format f, format element, ir_address brick, int k,
                       ir_value cores[LANE_SPAN_K / CORE_K])
{
    const weight_span span = read_lane_span(b, f, brick, k);
    const open_span open = decode_scales(b, &span, element);
    for (int core = 0; core < LANE_SPAN_K / CORE_K; core++)
        dequantise_core(b, &open, core, &cores[core]);
}

double count_dequantising_instructions(brick_format f, format element, const ir_limits *limits)
{
    enum { IN_HALVES = 4, IN_F32 = 6, SECOND_FIELD = 2, ROUNDING_BF16 = 6, ROUNDING_F16 = 16 };
    const int rounding = element == FORMAT_F32                       ? 0
                         : has_arithmetic_in_halves(limits, element) ? 1
                         : element == FORMAT_BF16                    ? ROUNDING_BF16
                                                                     : ROUNDING_F16;
    const int of_pair = takes_halves(f, element, limits)
                            ? IN_HALVES + splits_scales(f, element) + splits_codes(f, element)
                            : IN_F32 + rounding;
    const bool has_two_fields = f.meaning == CODES_E2M1 || f.bits % 4 != 0;
    return (of_pair + has_two_fields * SECOND_FIELD) / 2.0;
}

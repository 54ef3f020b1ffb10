#include "ptx/format.h"

#include "base/numeric.h"
#include "ptx/ir/matrix_builder.h"

#include <math.h>
#include <stdio.h>

const format_facts formats[FORMAT_COUNT] = {
    [FORMAT_F32] = {"f32", 4, 1, IR_F32, FORMAT_F32},
    [FORMAT_TF32] = {"tf32", 4, 1, IR_TF32, FORMAT_F32},
    [FORMAT_F16] = {"f16", 2, 1, IR_F16, FORMAT_F32},
    [FORMAT_BF16] = {"bf16", 2, 1, IR_BF16, FORMAT_F32},
    [FORMAT_S8] = {"i8", 1, 1, IR_S8, FORMAT_S32},
    [FORMAT_S32] = {"i32", 4, 1, IR_U32, FORMAT_S32},
    [FORMAT_F64] = {"f64", 8, 1, IR_F64, FORMAT_F64},
    [FORMAT_C32] = {"c32", 8, 2, IR_F32, FORMAT_C32},
    [FORMAT_C64] = {"c64", 16, 2, IR_F64, FORMAT_C64},
    [FORMAT_E4M3] = {"e4m3", 1, 1, IR_E4M3, FORMAT_F32},
    [FORMAT_E5M2] = {"e5m2", 1, 1, IR_E5M2, FORMAT_F32},
    [FORMAT_Q8] = {"q8", 1, 1, IR_S8, FORMAT_F32},
    [FORMAT_MASK] = {"mask", 2, 1, IR_U32, FORMAT_F32},
    [FORMAT_S64] = {"i64", 8, 1, IR_U64, FORMAT_S64},
    [FORMAT_RESIDUE] = {"residue", 1, 1, IR_S8, FORMAT_S32},
};

product_name name_inputs(format multiplied, format a, format b)
{
    product_name name;
    (void)snprintf(name.text, sizeof name.text, "%s%s%s", formats[a == b ? multiplied : a].name,
                   a == b ? "" : "_", a == b ? "" : formats[b].name);
    return name;
}

enum { HALF = 1 << 16 };

/* Moved into a half's fields, an e4m3 is 2^8 too small, whether normal or subnormal. */
static ir_value widen_e4m3(ir_builder *b, ir_value byte)
{
    enum { SIGN = 0x80, NOT_A_NUMBER = 0x7F };
    const ir_value magnitude = ir_and(b, byte, ir_u32(SIGN - 1));
    const ir_value fields =
        ir_select(b, ir_eq(b, magnitude, ir_u32(NOT_A_NUMBER)), ir_u32(0xFF), magnitude);
    const ir_value sign = ir_mul(b, ir_and(b, byte, ir_u32(SIGN)), ir_u32(1 << 8));
    return ir_mul(b, ir_unpack_f16(b, ir_fma(b, fields, ir_u32(1 << 7), sign)), ir_f32(0x1p8F));
}

/* Element `place` of a word, counting from its low end. */
static ir_value widen(ir_builder *b, format f, ir_value word, int place)
{
    if (f == FORMAT_BF16)
        return ir_bitcast(
            b, IR_F32, place == 0 ? ir_mul(b, word, ir_u32(HALF)) : ir_and(b, word, ir_u32(-HALF)));
    if (f == FORMAT_F16)
        return place == 0 ? ir_unpack_f16(b, word) : ir_unpack_high_f16(b, word);
    const ir_value low = ir_div(b, word, ir_u32(1 << 8 * place));
    if (f == FORMAT_E4M3)
        return widen_e4m3(b, low);
    if (f == FORMAT_E5M2)
        return ir_unpack_f16(b, ir_mul(b, low, ir_u32(1 << 8)));
    const ir_value biased = ir_xor(b, ir_and(b, low, ir_u32(0xFF)), ir_u32(0x80));
    return f == FORMAT_Q8 ? ir_sub(b, ir_convert(b, IR_F32, biased), ir_f32(0x80))
                          : ir_sub(b, biased, ir_u32(0x80));
}

void load_words(ir_builder *b, ir_value guard, ir_address from, int bytes, ir_value *words)
{
    if (bytes < WORD_BYTES)
        words[0] = ir_load_narrow(b, guard, from, bytes);
    else
        ir_load_vector(b, guard, from, IR_U32, bytes / WORD_BYTES, words);
}

void widen_elements(ir_builder *b, format f, const ir_value *words, int count, ir_value *values)
{
    const int per_word = WORD_BYTES / formats[f].bytes;
    for (int i = 0; i < count; i++)
        values[i] = widen(b, f, words[i / per_word], i % per_word);
}

void load_elements(ir_builder *b, ir_value guard, ir_address from, format f, int count,
                   ir_value *values)
{
    const int bytes = formats[f].bytes;
    if (bytes >= WORD_BYTES) {
        ir_load_vector(b, guard, from, value_type(f), count * formats[f].parts, values);
        return;
    }
    ir_value words[MAX_CHUNK_VALUES];
    load_words(b, guard, from, count * bytes, words);
    widen_elements(b, f, words, count, values);
}

/* Adds what makes dropping the low bits of x round it to nearest even. */
static ir_value carry_rounding(ir_builder *b, ir_value x, int bits)
{
    const ir_value is_odd = ir_rem(b, ir_div(b, x, ir_u32(1 << bits)), ir_u32(2));
    return ir_add(b, ir_add(b, x, ir_u32((1 << (bits - 1)) - 1)), is_odd);
}

static ir_value shift_rounding(ir_builder *b, ir_value x, int bits)
{
    return ir_div(b, carry_rounding(b, x, bits), ir_u32(1 << bits));
}

/* A float with fewer exponents than an f32. What is too large for it becomes `most`. */
typedef struct {
    int fraction_bits, bias, most;
} small_float;

static ir_value round_magnitude(ir_builder *b, small_float to, ir_value magnitude)
{
    enum { FRACTION_BITS = 23, BIAS = 127 };
    const int dropped = FRACTION_BITS - to.fraction_bits, gap = BIAS - to.bias;
    const ir_value rebiased = ir_sub(b, magnitude, ir_u32(gap << FRACTION_BITS));
    const ir_value normal = ir_min(b, shift_rounding(b, rebiased, dropped), ir_u32(to.most));
    /* This has the least subnormal as its last bit, so adding it does the rounding. */
    const ir_value rounder = ir_f32(ldexpf(1, dropped + 1 - to.bias));
    const ir_value shifted = ir_add(b, ir_bitcast(b, IR_F32, magnitude), rounder);
    const ir_value subnormal =
        ir_sub(b, ir_bitcast(b, IR_U32, shifted), ir_u32((int64_t)rounder.bits));
    const ir_value least_normal = ir_u32((gap + 1) << FRACTION_BITS);
    return ir_select(b, ir_lt(b, magnitude, least_normal), subnormal, normal);
}

/* Keeps the sign and the exponent. The dropped bits are left as they fall. */
static ir_value round_fraction(ir_builder *b, ir_value word, int dropped_bits)
{
    const ir_value x = ir_bitcast(b, IR_F32, word);
    const ir_value is_nan = ir_ne(b, x, x);
    return ir_select(b, is_nan, ir_u32(INT32_MAX), carry_rounding(b, word, dropped_bits));
}

/* For devices that lack the conversion, or may round it any way they like. */
static ir_value round_with_integers(ir_builder *b, format f, ir_value x)
{
    enum { INFINITE = 0x7F800000 };
    static const small_float small[] = {[FORMAT_F16] = {10, 15, 0x7C00},
                                        [FORMAT_E4M3] = {3, 7, 0x7E},
                                        [FORMAT_E5M2] = {2, 15, 0x7B}};
    const int width = 8 * formats[f].bytes, sign_bit = 1 << (width - 1);
    const ir_value bits = ir_bitcast(b, IR_U32, x);
    if (f == FORMAT_BF16)
        return ir_div(b, round_fraction(b, bits, 16), ir_u32(HALF));
    const ir_value magnitude = ir_and(b, bits, ir_u32(INT32_MAX));
    const ir_value sign = ir_and(b, ir_div(b, bits, ir_u32(1 << (32 - width))), ir_u32(sign_bit));
    const ir_value rounded = round_magnitude(b, small[f], magnitude);
    const ir_value is_nan = ir_lt(b, ir_u32(INFINITE), magnitude);
    return ir_select(b, is_nan, ir_u32(sign_bit - 1), ir_or(b, sign, rounded));
}

ir_value pack_halves(ir_builder *b, format f, ir_value low, ir_value high)
{
    if (has_instructions_for_halves(&b->limits, f))
        return ir_pack(b, formats[f].part_type, low, high);
    const ir_value word = round_with_integers(b, f, low);
    return ir_is_constant(high) && high.bits == 0
               ? word
               : ir_fma(b, round_with_integers(b, f, high), ir_u32(HALF), word);
}

/* The difference of 2^16 x and x rounds where a bf16 would, to even, and the rest is exact. Their
 * sum could reach the next power of two, and round a bit higher. */
static ir_value round_to_upper_half(ir_builder *b, ir_value x)
{
    const ir_value difference = ir_mul(b, x, ir_f32(1 - HALF));
    return ir_bitcast(b, IR_U32, ir_fma(b, x, ir_f32(HALF), difference));
}

/* In the low half. Adding a power of two 13 bits above the value's own leaves its significand in
 * the sum's last bits. */
static ir_value round_f16_magnitude(ir_builder *b, ir_value x)
{
    enum { EXPONENT_BITS = 0x7F800000, DROPPED = 1 << 13 };
    const ir_value least_normal = ir_f32(0x1p-14F);
    ir_value power =
        ir_bitcast(b, IR_F32, ir_and(b, ir_bitcast(b, IR_U32, x), ir_u32(EXPONENT_BITS)));
    power = ir_max(b, power, least_normal);
    const ir_value sum = ir_bitcast(b, IR_U32, ir_fma(b, power, ir_f32(DROPPED), ir_abs(b, x)));
    const ir_value exponent = ir_div(b, ir_bitcast(b, IR_U32, power), ir_u32(DROPPED));
    return ir_sub(b, ir_add(b, sum, exponent), ir_u32((int64_t)least_normal.bits / DROPPED));
}

ir_value pack_modest_halves(ir_builder *b, format f, ir_value low, ir_value high)
{
    if (has_arithmetic_in_halves(&b->limits, f))
        return ir_pack(b, formats[f].part_type, low, high);
    if (f == FORMAT_BF16) {
        low = ir_div(b, round_to_upper_half(b, low), ir_u32(HALF));
        return ir_add(b, low, round_to_upper_half(b, high));
    }
    ir_value word = ir_rem(b, round_f16_magnitude(b, low), ir_u32(HALF));
    word = ir_fma(b, round_f16_magnitude(b, high), ir_u32(HALF), word);
    low = ir_div(b, ir_bitcast(b, IR_U32, low), ir_u32(HALF));
    word = ir_or(b, word, ir_and(b, low, ir_u32(HALF / 2)));
    return ir_or(b, word, ir_and(b, ir_bitcast(b, IR_U32, high), ir_u32(INT32_MIN)));
}

ir_value round_word_to_tf32(ir_builder *b, ir_value word)
{
    enum { DROPPED_BITS = 13 };
    return ir_has(b, IR_MATRIX_WIDE_F64) ? ir_round_tf32(b, word)
                                         : round_fraction(b, word, DROPPED_BITS);
}

/* A NaN becomes 0. */
static ir_value round_to_int8(ir_builder *b, ir_value x)
{
    const ir_value least = ir_f32(INT8_MIN), most = ir_f32(INT8_MAX);
    x = ir_select(b, ir_lt(b, x, least), least, x);
    x = ir_select(b, ir_lt(b, most, x), most, x);
    x = ir_select(b, ir_eq(b, x, x), x, ir_f32(0));
    const ir_value in_last_bits = ir_add(b, x, ir_f32(0x1.8p23F));
    return ir_and(b, ir_bitcast(b, IR_U32, in_last_bits), ir_u32(0xFF));
}

ir_value pack_bytes(ir_builder *b, format f, int count, const ir_value *values)
{
    ir_value word = ir_u32(0);
    const bool in_pairs = is_fp8(f) && ir_has(b, IR_MATRIX_WIDE_F64);
    for (int i = 0; i < MIN(count, WORD_BYTES); i += 1 + in_pairs) {
        const ir_value x = values[i], next = i + 1 < count ? values[i + 1] : ir_f32(0);
        const ir_value bytes = in_pairs              ? ir_pack(b, formats[f].part_type, x, next)
                               : f == FORMAT_RESIDUE ? x
                               : f == FORMAT_Q8      ? round_to_int8(b, x)
                                                     : round_with_integers(b, f, x);
        word = ir_fma(b, bytes, ir_u32(1 << 8 * i), word);
    }
    return word;
}

void store_elements(ir_builder *b, ir_value guard, ir_address to, format f, int count,
                    const ir_value *values)
{
    if (formats[f].bytes >= WORD_BYTES) {
        ir_store_vector(b, guard, to, count * formats[f].parts, values);
    } else if (formats[f].bytes == 1 && count == WORD_BYTES) {
        ir_store(b, guard, to, pack_bytes(b, f, count, values));
    } else if (formats[f].bytes == 1) {
        ir_store_narrow(b, guard, to, count, pack_bytes(b, f, count, values));
    } else if (count == 1) {
        ir_store_narrow(b, guard, to, formats[f].bytes, pack_halves(b, f, values[0], ir_f32(0)));
    } else {
        ir_value words[MAX_CHUNK_VALUES];
        for (int i = 0; i < count; i += 2)
            words[i / 2] = pack_halves(b, f, values[i], values[i + 1]);
        ir_store_vector(b, guard, to, count / 2, words);
    }
}

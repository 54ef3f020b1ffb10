#include "ptx/user/floats.h"
#include "ptx/user/functions.h"

#include <math.h>

/* x + n ln 2. The first part of ln 2 is so short that its product is exact. */
static ir_value add_doublings(ir_builder *b, ir_value x, ir_value n, bool small_part_first)
{
    static const double parts[2][2] = {{0x1.62ep-1, 0x1.0bfbe8e7bcd5ep-15},
                                       {0x1.62e42feep-1, 0x1.a39ef35793c76p-33}};
    for (int i = 0; i < 2; i++)
        x = ir_fma(b, n, real_number(x.type, parts[x.type == IR_F64][i ^ small_part_first]), x);
    return x;
}

/* The power of two whose exponent field is the last bits of a word. */
static ir_value power_from(ir_builder *b, ir_type type, ir_value field)
{
    const ir_type bits = type == IR_F64 ? IR_U64 : IR_U32;
    const ir_value unit = {.type = bits, .bits = (uint64_t)1 << fraction_bits(type)};
    return ir_bitcast(b, type, ir_mul(b, ir_resize(b, bits, field), unit));
}

static double exp_term(int i)
{
    return inverse_factorial(i + 2);
}

/* e^x is (1 + excess) * 2^n, and `field` ends in n + bias. A sum rounds n into its own last bits,
 * since conversions run at an eighth of the rate. */
static ir_value split_exp(ir_builder *b, ir_value x, int bias, ir_value *field)
{
    const ir_value shift = real_number(x.type, ldexp(1.5, fraction_bits(x.type)) + bias);
    const ir_value sum = ir_fma(b, x, real_number(x.type, 1.4426950408889634), shift);
    *field = ir_resize(b, IR_U32, ir_bitcast(b, x.type == IR_F64 ? IR_U64 : IR_U32, sum));
    const ir_value rest = add_doublings(b, x, ir_sub(b, shift, sum), false);
    const ir_value series = sum_series(b, rest, exp_term, x.type == IR_F64 ? 12 : 6);
    return ir_fma(b, ir_mul(b, rest, rest), series, rest);
}

ir_value compute_exp(ir_builder *b, ir_value x)
{
    const double beyond_range = x.type == IR_F64 ? 750 : 105;
    ir_value fields;
    const ir_value excess =
        split_exp(b, clamp(b, x, -beyond_range, beyond_range), 2 * exponent_bias(x.type), &fields);
    /* In two steps, since 2^n itself may be out of range. */
    const ir_value half = ir_shift_right(b, fields, ir_u32(1));
    const ir_value first = power_from(b, x.type, half);
    const ir_value scaled = ir_fma(b, excess, first, first);
    return ir_mul(b, scaled, power_from(b, x.type, ir_sub(b, fields, half)));
}

/* With e = exp(2 x) - 1, which cancels nowhere, it is e / (e + 2). */
ir_value compute_tanh(ir_builder *b, ir_value x)
{
    const ir_value size = clamp(b, ir_abs(b, x), 0, 20);
    ir_value field;
    const ir_value excess = split_exp(b, ir_add(b, size, size), exponent_bias(x.type), &field);
    const ir_value power = power_from(b, x.type, field);
    const ir_value e = ir_fma(b, excess, power, ir_sub(b, power, real_number(x.type, 1)));
    const ir_value result = ir_quotient(b, e, ir_add(b, e, real_number(x.type, 2)));
    return negate_if(b, has_minus_sign(b, x), result);
}

static double log_term(int i)
{
    return 2.0 / (2 * i + 3);
}

/* Returns m, near 1, and sets n so that a positive x is m * 2^n. */
static ir_value split_log(ir_builder *b, ir_value x, ir_value *n)
{
    enum { LIFT = 60 };
    const ir_type type = x.type, bits = type == IR_F64 ? IR_U64 : IR_U32;
    const ir_value is_small = ir_lt(b, x, real_number(type, 0x1p-100));
    x = ir_select(b, is_small, ir_mul(b, x, real_number(type, ldexp(1, LIFT))), x);
    /* From the root of a half on, the carry reaches the next exponent. */
    const uint64_t one = real_number(type, 1).bits, root = real_number(type, sqrt(0.5)).bits;
    const ir_value moved = ir_add(b, ir_bitcast(b, bits, x), (ir_value){0, bits, one - root});
    const ir_value word = type == IR_F64 ? high_half(b, moved) : moved;
    const ir_value field =
        ir_convert(b, type, ir_shift_right(b, word, ir_u32(exponent_place(type))));
    const int bias = exponent_bias(type);
    *n = ir_sub(b, field,
                ir_select(b, is_small, real_number(type, bias + LIFT), real_number(type, bias)));
    const ir_value fraction =
        ir_and(b, moved, (ir_value){0, bits, ((uint64_t)1 << fraction_bits(type)) - 1});
    return ir_bitcast(b, type, ir_add(b, fraction, (ir_value){0, bits, root}));
}

/* With f = m - 1 and s = f / (f + 2), log m is 2 s + 2 s^3 / 3 + ..., and 2 s is f - s f. */
ir_value compute_log(ir_builder *b, ir_value x)
{
    const ir_type type = x.type;
    ir_value n;
    const ir_value f = ir_sub(b, split_log(b, x, &n), real_number(type, 1));
    const ir_value s = ir_quotient(b, f, ir_add(b, f, real_number(type, 2)));
    const ir_value square = ir_mul(b, s, s);
    const ir_value series = sum_series(b, square, log_term, type == IR_F64 ? 10 : 4);
    const ir_value rest = ir_fma(b, square, series, ir_neg(b, f));
    ir_value result = add_doublings(b, ir_fma(b, s, rest, f), n, true);

    result = ir_select(b, ir_lt(b, x, real_number(type, INFINITY)), result, x);
    result = ir_select(b, ir_lt(b, x, real_number(type, 0)), real_number(type, NAN), result);
    return ir_select(b, ir_eq(b, x, real_number(type, 0)), real_number(type, -INFINITY), result);
}

static ir_value is_fractional(ir_builder *b, ir_value x)
{
    return ir_ne(b, ir_floor(b, x), x);
}

/* Whole powers of whole numbers are multiplied out, so that floor(2 ** 3) is not 7. */
static ir_value prefer_exact_power(ir_builder *b, ir_value x, ir_value y, ir_value otherwise)
{
    const ir_type type = x.type;
    const int most = exponent_bias(type); /* beyond it, 2^y overflows */
    const ir_value count = ir_truncate(b, clamp(b, y, 0, most));
    const ir_value is_counted = ir_eq(b, ir_convert(b, type, count), y);
    const ir_value is_exact = ir_and(b, is_counted, ir_not(b, is_fractional(b, x)));
    ir_value product = real_number(type, 1);
    for (int bit = 1; bit <= most; bit *= 2) {
        const ir_value is_set = ir_ne(b, ir_and(b, count, ir_u32(bit)), ir_u32(0));
        product = ir_select(b, is_set, ir_mul(b, product, x), product);
        x = ir_mul(b, x, x);
    }
    return ir_select(b, is_exact, product, otherwise);
}

ir_value compute_power(ir_builder *b, ir_value x, ir_value y)
{
    const ir_type type = x.type;
    const ir_value zero = real_number(type, 0), one = real_number(type, 1);
    const ir_value size = ir_abs(b, x);
    ir_value result = compute_exp(b, ir_mul(b, y, compute_log(b, size)));
    result = prefer_exact_power(b, size, y, result);
    const ir_value has_no_power = ir_eq(b, y, zero);
    const ir_value is_unit = ir_eq(b, size, one);
    result = ir_select(b, ir_or(b, has_no_power, is_unit), one, result);

    const ir_value is_root = is_fractional(b, y);
    const ir_value is_uneven = is_fractional(b, ir_mul(b, y, real_number(type, 0.5)));
    const ir_value is_odd = ir_and(b, is_uneven, ir_not(b, is_root));
    result = negate_if(b, ir_and(b, is_odd, has_minus_sign(b, x)), result);
    const ir_value is_finite = ir_lt(b, size, real_number(type, INFINITY));
    const ir_value is_negative = ir_and(b, is_finite, ir_lt(b, x, zero));
    result = ir_select(b, ir_and(b, is_root, is_negative), real_number(type, NAN), result);
    return ir_select(b, ir_eq(b, x, one), one, result);
}

#include "ptx/routines/quotient.h"

#include <float.h>
#include <math.h>

/* PTX promises that a quotient and an FMA each round once. Vulkan promises neither. */
static bool rounds_once(const ir_builder *b)
{
    return b->limits.unroll == 0;
}

static ir_value constant(ir_type type, double x)
{
    return type == IR_F64 ? ir_f64(x) : ir_f32((float)x);
}

static int precision(ir_type type)
{
    return type == IR_F64 ? DBL_MANT_DIG : FLT_MANT_DIG;
}

static double least_normal(ir_type type)
{
    return type == IR_F64 ? DBL_MIN : FLT_MIN;
}

static ir_value bits_of(ir_builder *b, ir_value x)
{
    return ir_bitcast(b, x.type == IR_F64 ? IR_U64 : IR_U32, x);
}

static ir_value is_finite(ir_builder *b, ir_value x)
{
    return ir_lt(b, ir_abs(b, x), constant(x.type, INFINITY));
}

static ir_value is_normal(ir_builder *b, ir_value x)
{
    const ir_value is_tiny = ir_lt(b, ir_abs(b, x), constant(x.type, least_normal(x.type)));
    const ir_value is_not_tiny = ir_not(b, is_tiny);
    return ir_and(b, is_finite(b, x), is_not_tiny);
}

/* Scaling */

binade find_binade(ir_builder *b, number x)
{
    const ir_type type = x.part[0].type;
    const ir_value bits = bits_of(b, largest_part(b, x));
    const ir_value least = {.type = bits.type, .bits = constant(type, least_normal(type)).bits};
    const ir_value field = {.type = bits.type, .bits = constant(type, INFINITY).bits};
    const ir_value twice_bias = {.type = bits.type, .bits = 2 * constant(type, 1).bits};
    const ir_value most = {.type = bits.type, .bits = twice_bias.bits - least.bits};
    const ir_value capped = ir_min(b, ir_and(b, bits, field), most);
    const ir_value exponent = ir_select(b, ir_lt(b, capped, least), least, capped);
    binade found = {.unit = ir_bitcast(b, type, exponent)};
    found.inverse = ir_bitcast(b, type, ir_sub(b, twice_bias, exponent));
    return found;
}

static number times(ir_builder *b, ir_value factor, number x)
{
    return number_multiply(b, real_number(factor), x);
}

/* Where the product of the two powers is out of range, each moves the quotient the same way. */
static number undo_scaling(ir_builder *b, number quotient, binade x, binade y)
{
    const ir_value both = ir_mul(b, x.unit, y.inverse);
    const number in_turn = times(b, x.unit, times(b, y.inverse, quotient));
    const ir_value is_in_range = is_normal(b, both);
    return number_select(b, is_in_range, times(b, both, quotient), in_turn);
}

/* To within a unit in the last place, for an x in f32's normal range. A division would take twice
 * the time, and its call for other ranges more registers. */
static ir_value invert_modest(ir_builder *b, ir_value x)
{
    const bool is_wide = x.type == IR_F64;
    ir_value inverse = ir_ratio(b, ir_f32(1), is_wide ? ir_convert(b, IR_F32, x) : x);
    inverse = is_wide ? ir_widen(b, inverse) : inverse;
    const ir_value negated = ir_neg(b, x);
    for (int step = 0; step <= is_wide; step++) {
        const ir_value rest = ir_fma(b, negated, inverse, ir_number(x.type, 1));
        inverse = ir_fma(b, rest, inverse, inverse);
    }
    return inverse;
}

inverted_divisor invert_divisor(ir_builder *b, number y)
{
    /* A small divisor stays under 1, so that a dividend grows no further than its quotient. */
    const ir_value scale = find_binade(b, y).inverse, one = ir_number(scale.type, 1);
    const ir_value lesser = ir_mul(b, scale, constant(scale.type, y.parts > 1 ? 0.25 : 0.5));
    inverted_divisor found = {.scale = ir_select(b, ir_lt(b, one, scale), lesser, scale)};
    const number scaled = found.scaled = times(b, found.scale, y);
    const ir_value inverse =
        invert_modest(b, y.parts > 1 ? squared_length(b, scaled) : scaled.part[0]);
    found.inverse = y.parts > 1 ? times(b, inverse, conjugate(b, scaled)) : real_number(inverse);
    return found;
}

number times_inverse(ir_builder *b, number x, const inverted_divisor *y)
{
    x = times(b, y->scale, x);
    const number guess = number_multiply(b, y->inverse, x);
    const number rest = number_fma(b, y->scaled, number_negate(b, guess), x);
    return number_fma(b, y->inverse, rest, guess);
}

/* Twice the precision */

typedef struct {
    ir_value high, low;
} double_word;

/* Veltkamp's halves, whose products are exact. */
static double_word split(ir_builder *b, ir_value x)
{
    const double factor = ldexp(1, (precision(x.type) + 1) / 2) + 1;
    const ir_value spread = ir_mul(b, x, constant(x.type, factor));
    const ir_value high = ir_sub(b, spread, ir_sub(b, spread, x));
    return (double_word){high, ir_sub(b, x, high)};
}

static double_word exact_product(ir_builder *b, ir_value x, ir_value y)
{
    const ir_value high = ir_mul(b, x, y);
    const double_word u = split(b, x);
    const double_word v = split(b, y);
    ir_value low = ir_fma(b, u.high, v.high, ir_neg(b, high));
    low = ir_fma(b, u.high, v.low, low);
    low = ir_fma(b, u.low, v.high, low);
    return (double_word){high, ir_fma(b, u.low, v.low, low)};
}

/* x * y - near, which is exact when the two are close. */
static ir_value excess(ir_builder *b, bool fuses, ir_value x, ir_value y, ir_value near)
{
    if (fuses)
        return ir_fma(b, x, y, ir_neg(b, near));
    const double_word product = exact_product(b, x, y);
    return ir_add(b, ir_sub(b, product.high, near), product.low);
}

/* The real part of x * conjugate(y). Knuth's TwoSum finds each product's share of the sum, and what
 * the product has beyond that share includes its own rounding error. */
static double_word dot_product(ir_builder *b, bool fuses, number x, number y)
{
    const ir_value first = ir_mul(b, x.part[0], y.part[0]);
    const ir_value high = ir_add(b, first, ir_mul(b, x.part[1], y.part[1]));
    const ir_value share = ir_sub(b, high, first);
    const ir_value second_error = excess(b, fuses, x.part[1], y.part[1], share);
    const ir_value first_error = excess(b, fuses, x.part[0], y.part[0], ir_sub(b, high, share));
    return (double_word){high, ir_add(b, first_error, second_error)};
}

static number over_i(ir_builder *b, number x)
{
    return (number){{x.part[1], ir_neg(b, x.part[0])}, 2};
}

typedef struct {
    number guess, quotient;
} estimate;

/* x * conjugate(y) / norm. Before its last rounding each part is right to twice the precision. */
static estimate divide_by_norm(ir_builder *b, bool fuses, number x, number y, double_word norm,
                               ir_value reciprocal)
{
    estimate found = {x, x};
    for (int p = 0; p < x.parts; p++) {
        const double_word top = dot_product(b, fuses, p == 0 ? x : over_i(b, x), y);
        const ir_value guess = ir_fma(b, top.low, reciprocal, ir_mul(b, top.high, reciprocal));
        const ir_value high = excess(b, fuses, guess, norm.high, top.high);
        const ir_value over = ir_add(b, high, ir_fma(b, guess, norm.low, ir_neg(b, top.low)));
        found.guess.part[p] = guess;
        found.quotient.part[p] = ir_fma(b, ir_neg(b, over), reciprocal, guess);
    }
    return found;
}

/* Any numbers */

/* Moves a quotient by its remainder, if that leaves a smaller one. The step is a little long, so
 * that it passes a midpoint which the true quotient only just does. */
static ir_value improve(ir_builder *b, ir_value quotient, ir_value x, ir_value y)
{
    const ir_value over = excess(b, false, quotient, y, x);
    const ir_value step = ir_mul(b, ir_quotient(b, over, y), constant(x.type, 1 + 0x1p-10));
    const ir_value moved = ir_sub(b, quotient, step);
    const ir_value left = ir_abs(b, excess(b, false, moved, y, x));
    return ir_select(b, ir_lt(b, left, ir_abs(b, over)), moved, quotient);
}

static ir_value divide_reals(ir_builder *b, ir_value x, ir_value y)
{
    const ir_value plain = ir_quotient(b, x, y);
    if (rounds_once(b))
        return plain;
    const binade of_x = find_binade(b, real_number(x));
    const binade of_y = find_binade(b, real_number(y));
    const ir_value top = ir_mul(b, x, of_x.inverse);
    const ir_value bottom = ir_mul(b, y, of_y.inverse);
    const ir_value scaled =
        improve(b, improve(b, ir_quotient(b, top, bottom), top, bottom), top, bottom);
    const ir_value quotient = undo_scaling(b, real_number(scaled), of_x, of_y).part[0];
    return ir_select(b, is_normal(b, quotient), quotient, plain);
}

static number divide_parts(ir_builder *b, number x, ir_value y)
{
    for (int p = 0; p < x.parts; p++)
        x.part[p] = divide_reals(b, x.part[p], y);
    return x;
}

static number divide_finite(ir_builder *b, number x, number y)
{
    const binade of_x = find_binade(b, x);
    const binade of_y = find_binade(b, y);
    x = times(b, of_x.inverse, x);
    y = times(b, of_y.inverse, y);
    const double_word norm = dot_product(b, rounds_once(b), y, y);
    const ir_value reciprocal = ir_quotient(b, ir_number(norm.high.type, 1), norm.high);
    const estimate found = divide_by_norm(b, rounds_once(b), x, y, norm, reciprocal);
    return undo_scaling(b, found.quotient, of_x, of_y);
}

/* Smith's method, as Fortran's, has a value for infinities. It divides each part by a divisor that
 * lies on an axis. */
static number divide_complex(ir_builder *b, number x, number y)
{
    const ir_value real_size = ir_abs(b, y.part[0]);
    const ir_value is_steep = ir_lt(b, real_size, ir_abs(b, y.part[1]));
    x = number_select(b, is_steep, over_i(b, x), x);
    y = number_select(b, is_steep, over_i(b, y), y);
    const ir_value is_real = ir_eq(b, y.part[1], ir_number(real_size.type, 0));
    const ir_value slope = ir_quotient(b, y.part[1], y.part[0]);
    const number turned = number_fma(b, real_number(slope), over_i(b, x), x);
    const ir_value bottom =
        ir_select(b, is_real, y.part[0], ir_fma(b, slope, y.part[1], y.part[0]));
    const number smiths = divide_parts(b, number_select(b, is_real, x, turned), bottom);
    const number exact = divide_finite(b, x, y);
    const ir_value size = magnitude(b, exact);
    return number_select(b, ir_or(b, is_real, ir_ne(b, size, size)), smiths, exact);
}

number number_divide(ir_builder *b, number x, number y)
{
    return y.parts == 1 ? divide_parts(b, x, y.part[0]) : divide_complex(b, x, y);
}

/* Ordinary numbers */

/* SCALE takes the divisor's size into [1, 2), as SCALED. A complex divisor keeps their product,
 * as FACTOR, which spares scaling the dividend, and the norm of SCALED with its reciprocal. */
enum { SCALE, SCALED, RECIPROCAL, FACTOR = SCALE, NORM = SCALED };

/* The square of a number whose last bit is set is never exact. */
static ir_value finds_fma_fused(ir_builder *b, ir_value x)
{
    const ir_value bits = bits_of(b, x);
    const ir_value odd = ir_bitcast(b, x.type, ir_or(b, bits, ir_number(bits.type, 1)));
    return ir_ne(b, excess(b, true, odd, odd, ir_mul(b, odd, odd)), ir_number(x.type, 0));
}

/* A NaN, which leaves no quotient sure, for a divisor or a device that FMAs do not serve. */
static ir_value quick_reciprocal(ir_builder *b, ir_value scale, number scaled, ir_value bottom)
{
    const ir_value size = largest_part(b, scaled);
    const ir_value one = ir_number(size.type, 1);
    const ir_value is_below_two = ir_lt(b, size, ir_number(size.type, 2));
    ir_value serves = ir_and(b, is_below_two, ir_not(b, ir_lt(b, size, one)));
    serves = ir_and(b, serves, is_normal(b, ir_mul(b, scale, constant(size.type, 0.5))));
    if (!rounds_once(b))
        serves = ir_and(b, serves, finds_fma_fused(b, size));
    return ir_select(b, serves, divide_reals(b, one, bottom), constant(size.type, NAN));
}

static ready_divisor prepare_complex(ir_builder *b, number y, ir_value scale, number scaled)
{
    const ir_value zero = ir_number(scale.type, 0);
    /* A real divisor stands for its norm, so that each part is correctly rounded. */
    number turn = scaled;
    turn.part[0] = ir_select(b, ir_eq(b, y.part[1], zero), ir_number(zero.type, 1), scaled.part[0]);
    const double_word norm = dot_product(b, true, turn, scaled);
    const number factor = times(b, scale, turn);
    ir_value reciprocal = quick_reciprocal(b, scale, scaled, norm.high);
    /* Nor is any quotient sure if a part of the factor underflowed. */
    for (int p = 0; p < y.parts; p++) {
        const ir_value is_zero = ir_eq(b, y.part[p], zero);
        const ir_value is_exact = ir_or(b, is_zero, is_normal(b, factor.part[p]));
        reciprocal = ir_select(b, is_exact, reciprocal, constant(zero.type, NAN));
    }
    return (ready_divisor){{[FACTOR] = factor,
                            [NORM] = {{norm.high, norm.low}, 2},
                            [RECIPROCAL] = {{reciprocal, zero}, 2}}};
}

ready_divisor prepare_divisor(ir_builder *b, number y)
{
    const ir_value zero = ir_number(y.part[0].type, 0);
    const ir_value inverse = find_binade(b, y).inverse;
    /* A positive divisor keeps the sign of a zero. */
    const ir_value is_negative = ir_lt(b, y.part[0], zero);
    const ir_value scale = ir_select(b, is_negative, ir_neg(b, inverse), inverse);
    const number scaled = times(b, scale, y);
    if (y.parts > 1)
        return prepare_complex(b, y, scale, scaled);
    const number reciprocal = real_number(quick_reciprocal(b, scale, scaled, scaled.part[0]));
    return (ready_divisor){
        {[SCALE] = real_number(scale), [SCALED] = scaled, [RECIPROCAL] = reciprocal}};
}

/* Whether no remainder underflows. It takes a number from before the correction, which may take the
 * least quotient to zero. */
static ir_value is_ordinary(ir_builder *b, ir_value x)
{
    const ir_value least = constant(x.type, ldexp(least_normal(x.type), 2 * precision(x.type)));
    const ir_value is_zero = ir_eq(b, x, ir_number(x.type, 0));
    return ir_or(b, is_zero, ir_lt(b, least, ir_abs(b, x)));
}

/* A device that flushes may make a guess 0 whose quotient is just normal. This is larger. */
static ir_value magnified_top(ir_builder *b, number x, number factor)
{
    x = times(b, ir_number(x.part[0].type, 4), x);
    return ir_fma(b, x.part[0], factor.part[0], ir_mul(b, x.part[1], factor.part[1]));
}

/* One correction rounds correctly if the reciprocal does (Brisebarre, Muller and Raina, 2004). */
number divide_quickly(ir_builder *b, number x, const ready_divisor *y, ir_value *is_sure)
{
    const ir_value reciprocal = y->at[RECIPROCAL].part[0];
    if (x.parts > 1) {
        const double_word norm = {y->at[NORM].part[0], y->at[NORM].part[1]};
        const estimate found = divide_by_norm(b, true, x, y->at[FACTOR], norm, reciprocal);
        for (int p = 0; p < x.parts; p++) {
            *is_sure = ir_and(b, *is_sure, is_ordinary(b, found.guess.part[p]));
            if (rounds_once(b))
                continue;
            const ir_value top = magnified_top(b, p == 0 ? x : over_i(b, x), y->at[FACTOR]);
            *is_sure = ir_and(b, *is_sure, is_ordinary(b, top));
        }
        return found.quotient;
    }
    const ir_value scale = y->at[SCALE].part[0];
    const ir_value top = ir_mul(b, scale, x.part[0]);
    /* The same guess either way. In f64 a shorter chain is worth one more instruction. */
    const ir_value guess = reciprocal.type == IR_F64
                               ? ir_mul(b, x.part[0], ir_mul(b, scale, reciprocal))
                               : ir_mul(b, top, reciprocal);
    const ir_value over = excess(b, true, guess, y->at[SCALED].part[0], top);
    *is_sure = ir_and(b, *is_sure, is_ordinary(b, top));
    return real_number(ir_fma(b, ir_neg(b, over), reciprocal, guess));
}

ir_value are_all_sure(ir_builder *b, ir_value is_sure, number last)
{
    for (int p = 0; p < last.parts; p++)
        is_sure = ir_and(b, is_sure, is_finite(b, last.part[p]));
    return is_sure;
}

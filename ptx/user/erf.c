#include "ptx/user/floats.h"
#include "ptx/user/functions.h"

/* (x + SHIFT) e^(x^2) erfc x is nearly a polynomial in (x - SHIFT) / (x + SHIFT), as Shepherd and
 * Laframboise found. scripts/erfc_terms.py makes these. */
enum { SHIFT = 3, F32_TERMS = 10, F64_TERMS = 23, F32_END = 11, F64_END = 28 };

static double erfc_term_f32(int i)
{
    static const double terms[F32_TERMS] = {
        1.07400691,    -0.88339447,    0.590228481,   -0.310466335,   0.119526904,
        -0.0268387951, -0.00121794866, 0.00308217092, -0.00049362845, -0.000331862821};
    return terms[i];
}

static double erfc_term_f64(int i)
{
    static const double terms[F64_TERMS] = {
        1.0740069070883397,      -0.88339445316988376,   0.59022835710410036,
        -0.31046726190055268,    0.11952776128738794,    -0.026827234624950196,
        -0.0012124166297047624,  0.0030340620079733292,  -0.00054830965957788497,
        -0.00027677789834712394, 0.00010756124911146758, 3.0398391001005667e-5,
        -1.7469493531903411e-5,  -4.74978324582527e-6,   2.7623356535497897e-6,
        9.9950120886311851e-7,   -4.0247942021736004e-7, -2.3318719338409497e-7,
        4.0092594103050527e-8,   4.8813017932609655e-8,  2.4829562265305746e-9,
        -6.384304468234438e-9,   -1.6131849000325597e-9};
    return terms[i];
}

/* e^(-x^2) for x from 0 to 32. Rounding the square would cost x^2 units, so what it lost is found
 * from a leading part of x that is short enough to square exactly. */
static ir_value bell(ir_builder *b, ir_value x)
{
    const double scale = x.type == IR_F64 ? 0x1p21 : 0x1p7;
    const ir_value steps = ir_floor(b, ir_mul(b, x, real_number(x.type, scale)));
    const ir_value high = ir_mul(b, steps, real_number(x.type, 1 / scale));
    const ir_value exponent = ir_neg(b, ir_mul(b, x, x));
    const ir_value low = ir_sub(b, x, high), sum = ir_add(b, x, high);
    const ir_value lost = ir_fma(b, low, sum, ir_fma(b, high, high, exponent));
    const ir_value rough = compute_exp(b, exponent);
    return ir_fma(b, ir_neg(b, lost), rough, rough);
}

static ir_value erfc_of_size(ir_builder *b, ir_value x)
{
    const bool is_wide = x.type == IR_F64;
    const ir_value size = clamp(b, ir_abs(b, x), 0, is_wide ? F64_END : F32_END);
    const ir_value one = real_number(x.type, 1);
    const ir_value share = ir_quotient(b, one, ir_add(b, size, real_number(x.type, SHIFT)));
    const ir_value t = ir_fma(b, share, real_number(x.type, -2 * SHIFT), one);
    const ir_value series = is_wide ? sum_series(b, t, erfc_term_f64, F64_TERMS)
                                    : sum_series(b, t, erfc_term_f32, F32_TERMS);
    const ir_value scaled = ir_mul(b, series, share);
    return ir_mul(b, scaled, bell(b, size));
}

ir_value compute_erfc(ir_builder *b, ir_value x)
{
    const ir_value tail = erfc_of_size(b, x);
    const ir_value mirrored = ir_sub(b, real_number(x.type, 2), tail);
    return ir_select(b, ir_lt(b, x, real_number(x.type, 0)), mirrored, tail);
}

/* Of erf x / x, in powers of x^2. */
static double erf_term(int i)
{
    const double two_over_root_of_pi = 1.1283791670955126;
    return (i % 2 ? -1 : 1) * two_over_root_of_pi * inverse_factorial(i) / (2 * i + 1);
}

/* Under 1, taking erfc from 1 would cancel. */
ir_value compute_erf(ir_builder *b, ir_value x)
{
    const ir_value one = real_number(x.type, 1), size = ir_abs(b, x);
    const ir_value series = sum_series(b, ir_mul(b, x, x), erf_term, x.type == IR_F64 ? 18 : 11);
    const ir_value near = ir_mul(b, size, series), far = ir_sub(b, one, erfc_of_size(b, x));
    const ir_value result = ir_select(b, ir_lt(b, size, one), near, far);
    return negate_if(b, has_minus_sign(b, x), result);
}

#include "tests/support/gemm/error_bound.h"

#include <float.h>
#include <math.h>

/* Tensor cores truncate their f32 sums, so each step may lose a whole unit in the last place.
 * The reference's own rounding counts only beside f64's. */
static double unit_roundoff(const gemm_case *c)
{
    if (needs_float64(c->type))
        return 0x1p-53 + (double)LDBL_EPSILON;
    const bool may_truncate = !c->pedantic && c->type != CASE_F32 && c->type != CASE_C32;
    return may_truncate ? 0x1p-23 : 0x1p-24;
}

/* In whatever order k products are summed, each meets at most k roundings, then one for alpha, one
 * for adding beta * C, and one for the bias. Each part of a complex product is a real sum of twice
 * as many terms. After r roundings the relative error is at most r u / (1 - r u). TF32 first
 * rounds both factors to 11 bits. Fast math keeps 22 of each, and drops the product of the last 11.
 * Tensor cores cut each of up to 128 products of 8-bit floats, and 4 partial sums, to 13 bits. */
double relative_bound(const gemm_case *c)
{
    if (c->data != DATA_RANDOM || c->type == CASE_I8)
        return 0;
    const int64_t roundings = (c->k + 2) * value_parts(traits_of(c->type)->input) + c->bias;
    const double roundoff = (double)roundings * unit_roundoff(c);
    const double summing = roundoff / (1 - roundoff);
    if (has_fp8_inputs(c->type) && !c->pedantic)
        return (1 + (fmin((double)c->k, 128) + 4) * 0x1p-13) * (1 + summing) - 1;
    if (c->fast && !c->pedantic)
        return (1 + 3 * 0x1p-22) * (1 + summing) - 1;
    if (c->type != CASE_TF32 || c->pedantic)
        return summing;
    return (1 + 0x1p-11) * (1 + 0x1p-11) * (1 + summing) - 1;
}

/* x (1 + tanh z) / 2 is x / (1 + exp(-2 z)), which does not cancel. */
static double gelu(double x)
{
    return x / (1 + exp(-2 * sqrt(2 / M_PI) * (x + 0.044715 * x * x * x)));
}

/* GELU's slope is under 1.13. Evaluating it in f32 adds, in units of 2^-24 |x|: 2 for the
 * polynomial, 3 for an exponential as coarse as Vulkan allows, 5 for such a division, and 2 for the
 * other roundings. Subnormal results may be flushed. */
static expectation through_gelu(expectation x)
{
    const double size = fabs((double)x.value) + x.above;
    const double bound = 1.13 * x.above + 12 * 0x1p-24 * size + FLT_MIN;
    return (expectation){gelu((double)x.value), bound, bound};
}

/* Rounding keeps order, so the ends of the range round to the ends of the new one. */
static expectation rounded(anyblasDataType_t type, expectation x)
{
    const double exact = (double)x.value, value = value_round(type, exact);
    if (x.above == 0 || !isfinite(value))
        return (expectation){value, 0, 0};
    return (expectation){value, value - value_round(type, exact - x.below),
                         value_round(type, exact + x.above) - value};
}

expectation expect_output(const gemm_case *c, exact_sum sum, double relative)
{
    const anyblasDataType_t type = traits_of(c->type)->output;
    if (type == ANYBLAS_R_32I)
        return (expectation){(int32_t)(uint32_t)(int64_t)sum.value, 0, 0};
    const double bound = relative > 0 ? relative * (double)sum.magnitude : 0;
    expectation x = {sum.value, bound, bound};
    if (c->activation == ANYBLAS_ACTIVATION_RELU && x.value < 0)
        x = (expectation){0, 0, fmax(0, (double)x.value + bound)};
    if (c->activation == ANYBLAS_ACTIVATION_GELU)
        x = through_gelu(x);
    return value_bytes(type) == 2 ? rounded(type, x) : x;
}

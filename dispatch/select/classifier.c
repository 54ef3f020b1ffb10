#include "dispatch/select/classifier.h"

#include "base/numeric.h"

enum {
    /* With fewer rows or columns than this, each loaded value of the long operand feeds too few
     * FMAs for any GPU's memory to keep up. */
    MAX_SKINNY_EXTENT = 48,
    /* A compute unit needs about this many outputs to run at full speed. */
    UNIT_OUTPUTS = 128 * 128,
    /* The second kernel must be paid for, and k must be where the work is. */
    MIN_SPLIT_K = 1024,
    MIN_SPLIT_K_PER_EXTENT = 8,
};

static bool has_long_k(const gemm_shape *shape)
{
    return shape->k >= MIN_SPLIT_K &&
           shape->k / MIN_SPLIT_K_PER_EXTENT >= MAX(shape->extent[SIDE_A], shape->extent[SIDE_B]);
}

anyblasFamily_t classify_gemm(const gemm_shape *shape, const device_caps *caps)
{
    const int64_t m = shape->extent[SIDE_A];
    const int64_t n = shape->extent[SIDE_B];
    const double outputs = (double)m * (double)n * (double)shape->batch;
    if (has_long_k(shape) && outputs < (double)caps->units * UNIT_OUTPUTS)
        return ANYBLAS_FAMILY_SPLIT_K;
    return MIN(m, n) <= MAX_SKINNY_EXTENT ? ANYBLAS_FAMILY_SKINNY : ANYBLAS_FAMILY_STANDARD;
}

const char *explain_family(const gemm_shape *shape, const device_caps *caps)
{
    const anyblasFamily_t family = classify_gemm(shape, caps);
    if (family == ANYBLAS_FAMILY_SPLIT_K)
        return "k is at least 1024 and 8 times m and n, and C is too small to fill the device";
    if (family == ANYBLAS_FAMILY_SKINNY)
        return shape->extent[SIDE_A] < shape->extent[SIDE_B]
                   ? "m is at most 48, so each value of B feeds few products"
                   : "n is at most 48, so each value of A feeds few products";
    return has_long_k(shape) ? "m and n are over 48, and C fills the device though k is long"
                             : "m and n are over 48, and k is not long beside them";
}

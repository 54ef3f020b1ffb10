#include "classifier.h"

#include "numeric.h"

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

anyblasFamily_t classify_gemm(const gemm_shape *shape, const device_caps *caps)
{
    const int64_t m = shape->extent[SIDE_A];
    const int64_t n = shape->extent[SIDE_B];
    const double outputs = (double)m * (double)n * (double)shape->products;
    const bool k_is_long =
        shape->k >= MIN_SPLIT_K && shape->k / MIN_SPLIT_K_PER_EXTENT >= MAX(m, n);
    if (k_is_long && outputs < (double)caps->units * UNIT_OUTPUTS)
        return ANYBLAS_FAMILY_SPLIT_K;
    return MIN(m, n) <= MAX_SKINNY_EXTENT ? ANYBLAS_FAMILY_SKINNY : ANYBLAS_FAMILY_STANDARD;
}

#include "long_sums.h"

#include <math.h>

/* cuBLAS splits f64 and complex sums only where C is smaller than this. */
enum { LARGE_C = 1 << 22 };

/* The lower edge of the runs that cuBLAS's errors imply, as bench/long_sums.py lists them. It
 * splits k further the smaller C is, and most for a vector, but into short runs only where C is
 * thin. */
static double shortest_run_of_cublas(const gemm_shape *shape)
{
    enum { THIN = 16 };
    const int64_t m = shape->extent[SIDE_A], n = shape->extent[SIDE_B];
    const double outputs = (double)m * (double)n * (double)shape->products;
    if (outputs >= LARGE_C && shape->input != FORMAT_F32)
        return INFINITY;
    const double root = sqrt(sqrt(outputs)), root_of_k = sqrt((double)shape->k);
    const double of_blocks = MIN(m, n) <= THIN ? 0 : 3.5 * (root - 4) + 180 * outputs / LARGE_C;
    if (value_type(shape->input) == IR_F64)
        return MAX(3.5 * of_blocks, root_of_k * MAX(1.2, root / 6));
    return MAX(of_blocks, root_of_k * (MIN(m, n) == 1 ? 0.33 : MAX(0.6, root / 10)));
}

int64_t accurate_k(const gemm_shape *shape, const kernel_spec *kernel)
{
    enum { SHORT_RUN = 32 };
    const double error_ratio = 1.5;
    /* Narrow inputs err far more than their sums do, and limbs are summed in short steps. */
    const bool is_rounded_by_sums = shape->input == formats[shape->input].sum && !kernel->limbs;
    if (!is_rounded_by_sums || shape->invariant || shape->k <= (int64_t)SHORT_RUN * kernel->slices)
        return shape->k;
    const double run = MAX(SHORT_RUN, error_ratio * error_ratio * shortest_run_of_cublas(shape));
    /* A thread that sums each step apart makes one addition in a row for each. */
    const double k = run * (sums_steps_apart(kernel) ? kernel->block_k : kernel->slices);
    return k < (double)shape->k ? MAX(1, (int64_t)k / kernel->block_k) * kernel->block_k : shape->k;
}

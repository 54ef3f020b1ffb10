/* The part of a plan that no size changes: its kernel, and whether the device can run it. */
#ifndef DISPATCH_PLAN_KERNEL_H
#define DISPATCH_PLAN_KERNEL_H

#include "dispatch/plan/plan.h"

/* Fills in the kernel, its footprint and its wave, or returns why the algorithm cannot run the
 * shape on the device. Only a packed kernel looks at the sizes. */
const char *plan_kernel(const gemm_shape *shape, const device_caps *caps,
                        const anyblasAlgorithm_t *algorithm, gemm_plan *plan);

/* A public algorithm says it by its warp tile, of which the instruction's M has 16 real rows or, in
 * ping-pong, 32 beside a wider N. */
static inline bool swaps_ab(const anyblasAlgorithm_t *algorithm, format input)
{
    return algorithm->warpM != WGMMA_WARP_ROWS / formats[input].parts &&
           !(algorithm->warpM == 2 * WGMMA_WARP_ROWS && algorithm->warpN > algorithm->warpM);
}

/* The ANYBLAS_REPACK bits of those that the algorithm cannot read in whole chunks. */
int find_unfit_operands(const gemm_shape *shape, const anyblasAlgorithm_t *algorithm);

/* The kernels that copy a plan's operands, and that sum its partial tiles. */
kernel_spec specify_repack(const gemm_shape *shape);
kernel_spec specify_reduction(const gemm_shape *shape, const gemm_plan *plan);

/* Turns any tile's kernel into its form for a triangle. */
void specify_triangle(c_part part, bool is_hermitian, kernel_spec *kernel);

#endif

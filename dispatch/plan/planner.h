/* The part of a plan that depends on sizes: its pieces, splits and grids. */
#ifndef DISPATCH_PLAN_PLANNER_H
#define DISPATCH_PLAN_PLANNER_H

#include "dispatch/plan/kernel.h"

/* Like plan_kernel, each returns why the algorithm cannot run the shape on the device, or NULL. */

/* Adds the pieces and the repacked operands. */
const char *plan_sizes(const gemm_shape *shape, const device_caps *caps, gemm_plan *plan);
/* Adds split-K to such a plan. `splits` is lowered if k is too short for it. */
const char *plan_splits(const gemm_shape *shape, const device_caps *caps, int splits,
                        bool last_wave_only, gemm_plan *plan);

/* All three steps. Fails with ANYBLAS_STATUS_NOT_SUPPORTED. */
anyblasStatus_t plan_gemm(const gemm_shape *shape, const device_caps *caps,
                          const anyblasAlgorithm_t *algorithm, gemm_plan *plan);

/* Fails with ANYBLAS_STATUS_NOT_SUPPORTED, and says what has the limit. */
anyblasStatus_t refuse_long_k(const gemm_shape *shape, const char *limiter, int64_t longest);

enum { MAX_SPLITS = 4096 };

/* Why the kernel can have no splits, whatever the workspace; or NULL. */
const char *rule_out_splits(const gemm_shape *shape, const device_caps *caps,
                            const kernel_spec *kernel);

#endif

#ifndef DISPATCH_TUNE_COMPILE_H
#define DISPATCH_TUNE_COMPILE_H

#include "dispatch/cache/kernels.h"
#include "dispatch/plan/plan.h"

/* Builds the plans' kernels on all cores. A kernel that fails is left for the plan's first run to
 * report. */
anyblasStatus_t compile_plans(kernel_cache *cache, const gemm_shape *shape, const gemm_plan *plans,
                              int count);

#endif

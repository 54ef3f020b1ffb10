#ifndef DISPATCH_TUNING_COMPILE_H
#define DISPATCH_TUNING_COMPILE_H

#include "kernel_cache.h"
#include "plan.h"

/* Builds the plans' kernels on all cores. A kernel that fails is left for the plan's first run to
 * report. */
anyblasStatus_t compile_plans(kernel_cache *cache, const gemm_shape *shape, const gemm_plan *plans,
                              int count);

#endif

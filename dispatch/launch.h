/* Queues a plan's launches. */
#ifndef DISPATCH_LAUNCH_H
#define DISPATCH_LAUNCH_H

#include "plan.h"

typedef struct {
    device *dev;
    anyblasStream_t stream;
    device_kernel *kernels[PLAN_KERNELS]; /* those that the plan has */
    device_address workspace;
} launch_resources;

anyblasStatus_t launch_gemm(const gemm_problem *problem, const gemm_plan *plan,
                            const launch_resources *resources);

#endif

/* Queues the launches of a GEMM's plan, or of one kernel of another routine. */
#ifndef DISPATCH_LAUNCH_H
#define DISPATCH_LAUNCH_H

#include "dispatch/plan/plan.h"
#include "ptx/routines/arguments.h"

typedef struct {
    device *dev;
    anyblasStream_t stream;
    device_kernel *kernels[PLAN_KERNELS]; /* those that the plan has */
    device_address workspace;
    bool needs_plain_edges;
} launch_resources;

anyblasStatus_t launch_gemm(const gemm_problem *problem, const gemm_plan *plan,
                            const launch_resources *resources);

typedef struct {
    kernel_spec spec;
    routine_arguments arguments;
    int64_t blocks;
    double block_bytes; /* that a block moves, at most */
} routine_launch;

/* In as many parts as the device's limits need. Its kernel is the first of the resources. */
anyblasStatus_t launch_routine(routine_launch *launch, const launch_resources *resources);

#endif

/* One part of a call: a GEMM with its plan, or one kernel of another routine. */
#ifndef DISPATCH_LAUNCH_TASK_H
#define DISPATCH_LAUNCH_TASK_H

#include "dispatch/cache/kernels.h"
#include "dispatch/launch/steps.h"
#include "ptx/routines/arguments.h"

typedef struct {
    gemm_problem problem;
    gemm_plan plan;
    anyblasAlgorithm_t algorithm;
    bool is_pinned;           /* no other plan may stand in */
    device_address workspace; /* 0: scratch comes from the device's pool */
} gemm_task;

typedef struct {
    kernel_spec spec;
    routine_arguments arguments;
    int64_t blocks;
    double block_bytes; /* that a block moves, at most */
} routine_launch;

typedef struct {
    bool is_gemm;
    union {
        gemm_task gemm;
        routine_launch routine;
    };
    int held; /* steps, whose kernels are loaded */
    plan_step steps[MAX_PLAN_STEPS];
    cached_kernel *kernels[MAX_PLAN_STEPS];
} task;

typedef struct {
    device *dev;
    anyblasStream_t stream;
    device_address scratch; /* from the pool */
    bool needs_plain_edges;
} task_queue;

/* Lists the steps and loads their kernels, which stay until released, whether or not it fails. */
anyblasStatus_t hold_kernels(kernel_cache *cache, bool is_captured, task *t);
void release_kernels(kernel_cache *cache, const task *t);

anyblasStatus_t launch_task(const task_queue *queue, task *t);

#endif

/* All that one call will queue. Its scratch memory is taken and its kernels are loaded before the
 * first launch, so a call that fails for want of either has written nothing. */
#ifndef DISPATCH_STEPS_H
#define DISPATCH_STEPS_H

#include "dispatch/dispatcher.h"
#include "dispatch/launch.h"

typedef struct {
    gemm_problem problem;
    gemm_plan plan;
    anyblasAlgorithm_t algorithm;
    bool is_pinned;           /* no other plan may stand in */
    device_address workspace; /* 0: scratch comes from the device's pool */
} gemm_step;

typedef struct {
    bool is_gemm;
    union {
        gemm_step gemm;
        routine_launch routine;
    };
    cached_kernel *held[PLAN_KERNELS];
} call_step;

struct step_list {
    dispatcher *dispatcher;
    anyblasStream_t stream;
    bool keeps_edges_plain; /* in a graph */
    size_t count;
    call_step first; /* most calls have no other, and so allocate nothing */
    buffer later;
};

anyblasStatus_t add_gemm_step(step_list *list, const gemm_step *gemm);
anyblasStatus_t add_routine_step(step_list *list, const routine_launch *launch);

/* Queues the steps unless `status` is a failure, which it returns, and empties the list. Where the
 * pool has nothing to lend, GEMMs get plans that need nothing; `ran`, if not NULL, gets the last
 * one's algorithm. */
anyblasStatus_t run_steps(step_list *list, anyblasStatus_t status, anyblasAlgorithm_t *ran);

#endif

/* All that one call will queue. Its scratch memory is taken and its kernels are loaded before the
 * first launch, so a call that fails for want of either has written nothing. */
#ifndef DISPATCH_LAUNCH_CALL_H
#define DISPATCH_LAUNCH_CALL_H

#include "dispatch/dispatcher.h"
#include "dispatch/launch/task.h"

typedef struct {
    dispatcher *dispatcher;
    anyblasStream_t stream;
    bool keeps_edges_plain; /* in a graph */
    size_t count;
    task first; /* most calls have no other, and so allocate nothing */
    buffer later;
} task_list;

/* The problem has been checked and is not empty. `ran` gets the algorithm. */
anyblasStatus_t add_gemm(task_list *list, const gemm_problem *problem,
                         const dispatch_options *options, anyblasAlgorithm_t *ran);
anyblasStatus_t add_routine(task_list *list, const routine_launch *launch);

/* Queues the tasks unless `status` is a failure, which it returns, and empties the list. Where the
 * pool has nothing to lend, GEMMs get plans that need nothing, if there are any; `ran`, if not
 * NULL, gets the last one's algorithm. */
anyblasStatus_t run_tasks(task_list *list, anyblasStatus_t status, anyblasAlgorithm_t *ran);

/* A call of one GEMM. */
anyblasStatus_t dispatch_gemm(dispatcher *d, const gemm_problem *problem,
                              const dispatch_options *options, anyblasAlgorithm_t *ran);

/* The same with a plan for the problem's shape, whatever the options' algorithm and tuning. */
anyblasStatus_t dispatch_plan(dispatcher *d, const gemm_problem *problem,
                              const dispatch_options *options, const gemm_plan *plan);

#endif

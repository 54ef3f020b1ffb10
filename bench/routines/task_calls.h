/* A task's call on each set of its operands. */
#ifndef BENCH_ROUTINES_TASK_CALLS_H
#define BENCH_ROUTINES_TASK_CALLS_H

#include "bench/routines/operand_layout.h"

typedef struct {
    anyblasHandle_t owner;
    void *pointer_arrays;            /* a batch's, in the owner's device memory */
    void *host_lists[MAX_ARGUMENTS]; /* by position: the arguments that point to host memory */
    any_call on_set[MAX_SETS];
} task_calls;

/* `sets` is device memory that `owner` can reach. Release the calls even if this fails. */
bool prepare_calls(task_calls *calls, anyblasHandle_t owner, any_function *function, const task *t,
                   const operand_layout *layout, const char *sets);
void release_calls(task_calls *calls);

#endif

/* A task on both sides: checked first, and timed only if it is right. Its sets of operands lie in
 * the rig's C, and the first of them in that arena's host copy too. */
#ifndef BENCH_ROUTINES_TASK_TRIAL_H
#define BENCH_ROUTINES_TASK_TRIAL_H

#include "bench/measure/timing.h"
#include "bench/routines/task_choice.h"

typedef struct {
    rig *rig;
    task_list tasks;
    char *results; /* host memory for a set, as a call leaves it */
    int64_t result_bytes;
    bool results_are_pinned;
} task_bench;

/* Makes room for the largest task, and compiles the kernels of all. */
void task_bench_open(task_bench *b, rig *r, task_list tasks);
void task_bench_close(task_bench *b);

/* With a NULL plan it checks and does not time. A type that the device lacks is not run. */
void run_task(task_bench *b, const task *t, const timing_plan *plan, outcome sides[SIDE_COUNT]);

#endif

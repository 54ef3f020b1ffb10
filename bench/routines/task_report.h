/* The report of `routines`, as a table or as JSON. Each row is written when it is done. */
#ifndef BENCH_ROUTINES_TASK_REPORT_H
#define BENCH_ROUTINES_TASK_REPORT_H

#include "bench/measure/workload.h"
#include "bench/routines/task.h"

typedef struct {
    int count;
    double log_sum, worst;
    const task *worst_task;
} ratio_summary;

/* Starts zeroed, but for `json`. */
typedef struct {
    bool json;
    int run, skipped, wrong, failed;
    ratio_summary ratios[HOST_LEVEL + 1][ROUTINE_TYPES];
} task_report;

void begin_task_report(const task_report *report, const rig *r);
void report_task(task_report *report, const task *t, const outcome sides[SIDE_COUNT]);
void end_task_report(const task_report *report);

#endif

/* From the command line's filters, variants and sizes to tasks. */
#ifndef BENCH_ROUTINES_TASK_CHOICE_H
#define BENCH_ROUTINES_TASK_CHOICE_H

#include "bench/routines/task.h"
#include "cli/support/command_line.h"

/* Each is as it was typed, or NULL. */
typedef struct {
    words names;
    const char *levels, *types;
    const char *letters[OPTIONS];
    const char *length, *size, *band, *batch;
} task_filter;

typedef struct {
    task *at; /* for the caller to free */
    int count;
} task_list;

/* A mistake, or a filter that leaves nothing, is a usage error. */
task_list choose_tasks(const task_filter *filter);

#endif

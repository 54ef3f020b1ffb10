/* Appends the times of a shape's algorithms to a file that anyblas-fit reads. */
#ifndef BENCH_REPORT_TIMINGS_FILE_H
#define BENCH_REPORT_TIMINGS_FILE_H

#include "base/buffer.h"
#include "bench/measure/sweep.h"

#include <stdio.h>

typedef struct {
    const char *path;
    FILE *file;
    buffer rows;  /* that are still to be written */
    buffer tiles; /* of labels: those that this run has numbered */
} timings_file;

/* A file that holds anything else is refused and left alone.
 * Close it even if it failed to open. */
bool timings_file_open(timings_file *out, const char *path, anyblasSelector_t selector,
                       const anyblasDeviceInfo_t *device);

/* Leaves out algorithms that are wrong or have no time. */
bool timings_file_add(timings_file *out, const anyblasGemmProblem_t *problem, candidate_list list);

void timings_file_close(timings_file *out);

#endif

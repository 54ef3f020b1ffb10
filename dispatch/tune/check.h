/* Compares a plan's result with float64 sums: all of a small C, and of a large one some runs of
 * entries from every part, with the first and the last. */
#ifndef DISPATCH_TUNE_CHECK_H
#define DISPATCH_TUNE_CHECK_H

#include "dispatch/tune/rig.h"

enum { CHECKED_RUNS = 32, MOST_RUN_ENTRIES = 64 };

typedef struct {
    double part[MAX_PARTS];
    double tolerance;
} expected_entry;

typedef struct {
    int runs, run_entries;
    int64_t starts[CHECKED_RUNS]; /* entries into the first set's C */
    expected_entry entries[CHECKED_RUNS][MOST_RUN_ENTRIES];
} tuning_reference;

void tuning_reference_compute(const tuning_rig *rig, tuning_reference *reference);

/* Runs the plan once. A wrong result gives ANYBLAS_STATUS_EXECUTION_FAILED. */
anyblasStatus_t tuning_check(tuning_rig *rig, const tuning_reference *reference,
                             const gemm_plan *plan);

#endif

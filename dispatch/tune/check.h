/* Compares a plan's result with float64 sums: all of a small C, and of a large one some runs of
 * entries from every part, with the first and the last. */
#ifndef DISPATCH_TUNE_CHECK_H
#define DISPATCH_TUNE_CHECK_H

#include "base/reference/error_bound.h"
#include "dispatch/tune/rig.h"

enum { CHECKED_RUNS = 32, MOST_RUN_ENTRIES = 64 };

typedef struct {
    matrix_term product;
    error_model model;
    int runs, lengths[CHECKED_RUNS];
    int64_t entries[CHECKED_RUNS][MOST_RUN_ENTRIES]; /* of the first set's C */
    weighed_sum expected[CHECKED_RUNS][MOST_RUN_ENTRIES];
} tuning_reference;

/* `reference` starts zeroed. */
void tuning_reference_compute(const tuning_rig *rig, tuning_reference *reference);

/* Runs the plan once. A wrong result gives ANYBLAS_STATUS_EXECUTION_FAILED. */
anyblasStatus_t tuning_check(tuning_rig *rig, const tuning_reference *reference,
                             const gemm_plan *plan);

#endif

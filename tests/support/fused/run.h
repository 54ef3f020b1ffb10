/* Runs a fused case on a device, and judges it. A failure to set it up ends the test. */
#ifndef TESTS_SUPPORT_FUSED_RUN_H
#define TESTS_SUPPORT_FUSED_RUN_H

#include "tests/support/fused/arrays.h"

enum { SIZE_LISTS = 7 };

/* It points into itself, so it must not be moved. */
typedef struct {
    fused_case spec;
    anyblasHandle_t handle;
    tensor arrays[ARRAYS];
    device_block scalars, scalar_lists, ends, lists[SIZE_LISTS], workspace;

    anyblasGemmDescriptor_t call;
    anyblasOperand_t operands[ANYBLAS_MAX_OPERANDS];
    anyblasGroupSizes_t sizes;
    value_room host_scalars;
} fused_run;

void fused_prepare(anyblasHandle_t on, const fused_case *c, fused_run *run);

/* Makes the data anew at the same addresses, after a change to the case's ends. */
void fused_refill(fused_run *run);

/* Undoes what a call wrote. */
void fused_restore(fused_run *run);

/* Sets the modes that the case needs, makes the call, and puts the modes back. */
anyblasStatus_t fused_queue(const fused_run *run);

/* Returns a hash of the results, and describes in `faults` any that are wrong. */
uint64_t fused_judge(const fused_run *run, buffer *faults);

/* What the selector would be asked about the call. */
anyblasGemmProblem_t fused_problem(const fused_run *run);

void fused_release(fused_run *run);

#endif

/* Runs a case on a device, and judges it against a more precise result. */
#ifndef TESTS_SUPPORT_GEMM_RUN_H
#define TESTS_SUPPORT_GEMM_RUN_H

#include "tests/support/gemm/case.h"

gemm_outcome run_gemm_case(anyblasHandle_t handle, const gemm_case *c);

bool gemm_is_right(const gemm_outcome *got);

typedef struct {
    char text[1024];
} gemm_report;

/* All that is needed to repeat a failure. Call it before the library's last error changes.
 * `got` is NULL for a case that has not run. */
gemm_report describe_gemm(const gemm_case *c, const gemm_outcome *got);

/* run_gemm_case in steps, for tests that do something between them. */

/* Call gemm_release even if this fails. */
anyblasStatus_t gemm_prepare(anyblasHandle_t handle, const gemm_case *c, gemm_run *run);

/* The arguments of the call. Host scalars are put in `scalars`. */
anyblasGemmDescriptor_t gemm_arguments_of(const gemm_run *run, value_room *scalars);

/* Makes the BLAS call and no other, so the handle's modes must already suit the case. */
anyblasStatus_t gemm_queue(anyblasHandle_t handle, const gemm_run *run);

/* Sets the modes that the case needs, makes the call, and puts the modes back. */
anyblasStatus_t gemm_queue_in_modes(anyblasHandle_t handle, const gemm_run *run);

/* Changes the scalars, on the device too. */
anyblasStatus_t gemm_set_scalars(gemm_run *run, double alpha, double beta);

/* Makes the functions below use another handle than the one that prepared the run. */
void gemm_hand_over(gemm_run *run, anyblasHandle_t handle);

gemm_outcome gemm_judge(const gemm_run *run);

void gemm_release(gemm_run *run);

#endif

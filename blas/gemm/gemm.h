/* Every GEMM entry point describes its call, and this checks it and runs it. */
#ifndef BLAS_GEMM_GEMM_H
#define BLAS_GEMM_GEMM_H

#include "dispatch/launch/call.h"

#include <anyblas/gemm.h>
#include <stdbool.h>

anyblasStatus_t run_gemm(const char *routine, anyblasHandle_t handle,
                         const anyblasGemmDescriptor_t *call);

/* For a routine that makes several GEMMs with no operands, and holds the handle's lock. Once the
 * first has accepted a call, the second adds it to the tasks, which the routine then runs.
 * `problem` is zeros if there is nothing to do, and its formula is not held. */
anyblasStatus_t check_gemm(const char *routine, anyblasHandle_t handle,
                           const anyblasGemmDescriptor_t *call, gemm_problem *problem);
anyblasStatus_t queue_gemm(const char *routine, anyblasHandle_t handle, task_list *tasks,
                           const anyblasGemmDescriptor_t *call);

#endif

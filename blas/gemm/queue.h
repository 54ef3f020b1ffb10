/* Adds a checked GEMM to a call's tasks, by the handle's settings. The caller holds its lock. */
#ifndef BLAS_GEMM_QUEUE_H
#define BLAS_GEMM_QUEUE_H

#include "dispatch/launch/call.h"

/* NULL if the selector is to choose. */
const anyblasAlgorithm_t *pinned_algorithm(anyblasHandle_t handle, const gemm_problem *p);

anyblasStatus_t add_checked_gemm(anyblasHandle_t handle, task_list *tasks,
                                 const gemm_problem *problem, anyblasAlgorithm_t *ran);

#endif

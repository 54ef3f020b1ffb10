#ifndef BLAS_GEMM_BOUNDS_H
#define BLAS_GEMM_BOUNDS_H

#include "blas/gemm/checks.h"
#include "blas/runtime/handle.h"

/* Applies check_bounds to all that a call will touch. The call has work, and is otherwise sound. */
anyblasStatus_t check_gemm_bounds(anyblasHandle_t handle, const gemm_call *call);

#endif

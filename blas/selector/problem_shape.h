/* Turns a problem put to the selector into the shape that the same call would have, and back. */
#ifndef BLAS_SELECTOR_PROBLEM_SHAPE_H
#define BLAS_SELECTOR_PROBLEM_SHAPE_H

#include "blas/gemm/checks.h"

#include <anyblas/selector.h>

/* Checks the problem first. `pool_bytes` is its workspace if it names none. */
anyblasStatus_t shape_of_problem(const char *routine, const anyblasGemmProblem_t *problem,
                                 const device_caps *caps, int64_t pool_bytes, gemm_shape *shape);

/* The same with the matrices, whose addresses have just the alignments that were given. The caller
 * releases its formula. */
anyblasStatus_t imagine_problem(const char *routine, const anyblasGemmProblem_t *problem,
                                const device_caps *caps, int64_t pool_bytes,
                                gemm_problem *imagined);

/* The problem that has the shape of a call that ran. It leaves out what makes no difference to the
 * shape, so that calls which are alike give the same. */
anyblasGemmProblem_t problem_of_call(const gemm_call *call, anyblasDataType_t type,
                                     int64_t pool_bytes);

#endif

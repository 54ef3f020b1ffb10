/* Turns a problem put to the selector into the shape that the same call would have. */
#ifndef BLAS_PROBLEM_SHAPE_H
#define BLAS_PROBLEM_SHAPE_H

#include "problem.h"

#include <anyblas/selector.h>

/* Checks the problem first. `pool_bytes` is its workspace if it names none. */
anyblasStatus_t shape_of_problem(const char *routine, const anyblasGemmProblem_t *problem,
                                 const device_caps *caps, int64_t pool_bytes, gemm_shape *shape);

#endif

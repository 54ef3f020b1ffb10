/* Reaches the GEMMs of a triangle beneath the public API, where no call pins a rank update's
 * algorithm or insists on mirroring. */
#ifndef TESTS_SUPPORT_GEMM_PARTS_H
#define TESTS_SUPPORT_GEMM_PARTS_H

#include "dispatch/plan/plan.h"
#include "tests/support/gemm/case.h"

/* The plan that the problem gets if B is A. */
anyblasStatus_t plan_gram_product(anyblasHandle_t handle, const anyblasGemmProblem_t *asked,
                                  gemm_plan *plan);

/* The run's scalars must be whole numbers. To mirror, it takes A for B. */
anyblasStatus_t gemm_queue_part(anyblasHandle_t handle, const gemm_run *run,
                                const anyblasAlgorithm_t *algorithm, c_part part);

#endif

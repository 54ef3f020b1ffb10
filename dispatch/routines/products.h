/* Queues the product of two views: as a GEMM if they are dense, and else as a matvec. */
#ifndef DISPATCH_ROUTINES_PRODUCTS_H
#define DISPATCH_ROUTINES_PRODUCTS_H

#include "dispatch/routines/job.h"

/* C = alpha * A * B + beta * C. None is empty. B and C are dense, and either are vectors or were
 * given as BLAS's matrices, as A then was too. */
anyblasStatus_t multiply_views(const routine_job *job, gemm_scalar alpha, view a, view b,
                               gemm_scalar beta, view c);

/* The same for BLAS's matrices, where C is a triangle of a symmetric or Hermitian one. */
anyblasStatus_t multiply_into_triangle(const routine_job *job, gemm_scalar alpha, view a, view b,
                                       gemm_scalar beta, view c);

/* A stair must be one launch, which a device with limits may not allow. */
bool can_multiply_stairs(const routine_job *job, const view *c);

/* Adds to C, as one GEMM, the product of all of a triangle A but its diagonal blocks. Those have
 * STAIR_STEP rows, and A has more. */
anyblasStatus_t add_stair_product(const routine_job *job, gemm_scalar alpha, view a, view b,
                                  view c);

/* multiply_views, with a beta of 1. What lies wholly outside A's band costs nothing. */
anyblasStatus_t add_product(const routine_job *job, gemm_scalar alpha, view a, view b, view c);

/* y = alpha * A * x + beta * y in one launch, where `a` is a triangle of a symmetric or Hermitian
 * A. Its image is read against the grain, which is quick only from the cache. */
anyblasStatus_t multiply_mirrored(const routine_job *job, const routine_scalars *scalars,
                                  const view *a, const view *x, const view *y);

/* y = alpha * (the sum of A's columns) + beta * y */
anyblasStatus_t sum_rows(const routine_job *job, const routine_scalars *scalars, const view *a,
                         const view *y);

#endif

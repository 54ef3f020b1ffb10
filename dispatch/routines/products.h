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

/* multiply_views, with a beta of 1. What lies wholly outside A's band costs nothing. */
anyblasStatus_t add_product(const routine_job *job, gemm_scalar alpha, view a, view b, view c);

/* y = alpha * (the sum of A's columns) + beta * y */
anyblasStatus_t sum_rows(const routine_job *job, const routine_scalars *scalars, const view *a,
                         const view *y);

#endif

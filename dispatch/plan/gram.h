/* Keeps a matrix times its own transpose symmetric, or Hermitian, to the bit. */
#ifndef DISPATCH_PLAN_GRAM_H
#define DISPATCH_PLAN_GRAM_H

#include "dispatch/plan/plan.h"

/* With arrays of pointers, what any of the products may have. */
symmetry_kind find_gram_symmetry(const gemm_problem *problem);

/* The shape that has only the tiles of the lower triangle. Arrays of pointers cannot use it. */
gemm_shape mirrored_shape(const gemm_shape *whole);

/* Limbs and complex parts are summed in an order that tells A from B. Real products commute. */
static inline bool must_mirror(const kernel_spec *kernel)
{
    return kernel->limbs || formats[kernel->input].parts > 1;
}

/* Makes every tile take k in one order. */
void keep_one_order(anyblasAlgorithm_t *algorithm, gemm_plan *plan);

/* Adapts a plan that has all the tiles. */
void plan_whole_gram(symmetry_kind symmetry, anyblasAlgorithm_t *algorithm, gemm_plan *plan);

#endif

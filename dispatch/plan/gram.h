/* Keeps a matrix times its own transpose symmetric, or Hermitian, to the bit. */
#ifndef DISPATCH_PLAN_GRAM_H
#define DISPATCH_PLAN_GRAM_H

#include "dispatch/plan/plan.h"

/* With arrays of pointers, the kind that any of the products may be. */
gram_kind find_gram_kind(const gemm_problem *problem);

/* Adapts any algorithm's plan for a product of that kind. */
void plan_gram(gram_kind kind, anyblasAlgorithm_t *algorithm, gemm_plan *plan);

#endif

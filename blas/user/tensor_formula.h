/* What only an expression's formula has: tensors, statements, reductions and subscripts. */
#ifndef BLAS_USER_TENSOR_FORMULA_H
#define BLAS_USER_TENSOR_FORMULA_H

#include "blas/user/terms.h"

#include <anyblas/expressions.h>

/* The recipe starts empty, and gets the inputs as its first steps. */
anyblasStatus_t read_tensor_formula(const char *formula, const anyblasTensor_t *inputs, int count,
                                    recipe *r, term *result);

#endif

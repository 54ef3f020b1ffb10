/* Reads a formula into a recipe. docs/kernels.md has the language. */
#ifndef BLAS_USER_FORMULA_H
#define BLAS_USER_FORMULA_H

#include "blas/user/terms.h"

#include <anyblas/expressions.h>

/* The recipe starts empty, and gets the inputs as its first steps. */
anyblasStatus_t read_formula(const char *formula, const anyblasTensor_t *inputs, int count,
                             recipe *r, term *result);

#endif

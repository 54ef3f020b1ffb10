/* NumPy's rules for tensors of different shapes, for subscripts and for reductions. */
#ifndef BLAS_USER_BROADCAST_H
#define BLAS_USER_BROADCAST_H

#include "ptx/user/expression/expression.h"

/* Checks the inputs' layouts, and fills in the expression's zeroed shape and facts, and the rank
 * and shape of a zeroed result. The shape's result has its format already. */
anyblasStatus_t broadcast_inputs(const anyblasTensor_t *inputs, tensor_expression *e,
                                 anyblasTensor_t *result);

#endif

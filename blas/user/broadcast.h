/* NumPy's rules for tensors of different shapes. */
#ifndef BLAS_USER_BROADCAST_H
#define BLAS_USER_BROADCAST_H

#include "ptx/user/elementwise.h"

/* Checks the inputs' layouts, and fills in the rank and shape of a zeroed result. */
anyblasStatus_t broadcast_inputs(const anyblasTensor_t *inputs, int count, anyblasTensor_t *result,
                                 broadcast *shape);

#endif

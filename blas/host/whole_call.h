/* Running a column-major call with all its operands on the device at once. */
#ifndef BLAS_HOST_WHOLE_CALL_H
#define BLAS_HOST_WHOLE_CALL_H

#include "blas/host/worker.h"

/* Runs a call of level 1 or 2. Returns false if the device could not. */
bool run_whole(const blas_call *call, double complex *value);

/* Runs part of a call of level 3, and leaves the result in a block that the caller holds. */
anyblasStatus_t run_step(worker *self, const blas_call *step);

#endif

/* A call as the device's API takes it. */
#ifndef BLAS_HOST_LAUNCH_H
#define BLAS_HOST_LAUNCH_H

#include "blas/host/worker.h"

/* Queues a column-major call on copies of its operands, which `upload` laid out. If the call has a
 * value, this waits for it. */
anyblasStatus_t launch(anyblasHandle_t handle, const blas_call *call,
                       void *const copies[OPERAND_COUNT], double complex *value);

#endif

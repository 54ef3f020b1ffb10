/* Operands must lie in live allocations. Only a back end that knows them all can tell. */
#ifndef BLAS_RUNTIME_BOUNDS_H
#define BLAS_RUNTIME_BOUNDS_H

#include "backends/backend.h"

static inline device_address address_of(const void *pointer)
{
    return (uintptr_t)pointer;
}

static inline bool is_allocated(device *dev, device_address first, uint64_t bytes)
{
    return !dev->backend->bytes_from || bytes <= dev->backend->bytes_from(dev, first);
}

/* The column-major matrices that a call will touch. A vector is one row, with |inc| as `ld`. */
typedef struct {
    device_address address;
    int element_bytes;
    int64_t rows, cols, ld; /* none is negative */
    int64_t count, stride;  /* of matrices, and in elements between them, of either sign */
    bool is_array;          /* `address` is that of `count` pointers in device memory */
} operand_extent;

static inline operand_extent plain_bytes(device_address address, int64_t bytes)
{
    return (operand_extent){address, 1, .rows = bytes, .cols = 1, .count = 1};
}

/* Fails, naming the operand, unless it is empty or inside one allocation, as each matrix of an
 * array must be. Reading an array waits for the stream. */
anyblasStatus_t check_bounds(device *dev, anyblasStream_t stream, const char *routine,
                             const char *name, operand_extent operand);

#endif

/* What a thread needs to use the device, and its copies to and from there. */
#ifndef BLAS_HOST_WORKER_H
#define BLAS_HOST_WORKER_H

#include "blas/host/operands.h"

#include <anyblas/runtime.h>

#define TRY(call)                                  \
    do {                                           \
        const anyblasStatus_t try_status = (call); \
        if (try_status != ANYBLAS_STATUS_SUCCESS)  \
            return try_status;                     \
    } while (0)

enum { MAX_WORKERS = 8, MAX_TILE_BYTES = 64 << 20 };

typedef struct {
    anyblasHandle_t handle; /* with a stream of its own */
    char *staging;
    size_t staging_bytes;
} worker;

/* An operand's leading dimension, and its size, on the device. */
int64_t device_ld(const operand *array);
size_t device_bytes(const operand *array);

anyblasStatus_t upload(worker *self, void *to, const operand *from);

/* If this fails, an operand that the call reads is as it was, so the call can be made again. */
anyblasStatus_t download(worker *self, const operand *to, const void *from);

#endif

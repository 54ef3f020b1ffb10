/* The contexts that calls run in. They are the program's, which may end one at any time between
 * calls, and the driver says nothing when it does. */
#ifndef BACKENDS_CUDA_CONTEXTS_H
#define BACKENDS_CUDA_CONTEXTS_H

#include "backends/backend.h"
#include "backends/cuda/scope.h"
#include "backends/cuda/stages.h"

#include <pthread.h>

/* What is kept for a primary or a user's context, and ends with it. A green context shares its
 * primary one's modules and memory, so it has none of its own. */
typedef struct cuda_context {
    CUcontext handle;
    unsigned long long id; /* unlike the handle, never reused */
    CUdevice gpu;
    _Atomic bool is_retained; /* a primary one, which we hold */
    CUdeviceptr reserve;      /* SCRATCH_RESERVE_BYTES, or 0 if memory was full */
    unsigned long long reserve_id;
    pthread_mutex_t reserve_lock;
    _Atomic CUdeviceptr code_room; /* to be freed when a kernel finds memory full */
    cuda_stage_pool stages;
    struct cuda_context *next;
} cuda_context;

int cuda_current_device(void);
uint64_t cuda_current_context(void);
CUresult cuda_find_place(CUdevice gpu, cuda_place *place);

/* Starts it if need be. It is never released: memory and kernels outlive handles. */
CUresult cuda_primary_context(CUdevice gpu, cuda_context **primary);

/* By its id. NULL if it has ended. */
CUcontext cuda_living_context(uint64_t id);

#endif

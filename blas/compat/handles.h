/* A cuBLAS or cuBLASLt handle. Where NVIDIA's library serves some of its calls, it has a *twin*
 * there, with the same settings. The program holds either this struct's address or the twin. */
#ifndef BLAS_COMPAT_HANDLES_H
#define BLAS_COMPAT_HANDLES_H

#include "blas/compat/gpus.h"

#include <pthread.h>

/* The settings that are one number. */
typedef enum { POINTER_MODE, MATH_MODE, ATOMICS_MODE, SM_TARGET, EMULATION, MODES } compat_mode;

typedef struct {
    anyblasHandle_t native;
    anyblasMath_t default_math; /* that of ANYBLAS_MATH */
    bool allows_tf32;
    bool is_lt;
    int gpu;
    bool lacks_fast_path;

    pthread_mutex_t lock; /* guards the rest */
    void *twin;
    anyblasStream_t stream;
    bool has_workspace;
    void *workspace;
    size_t workspace_bytes;
    int modes[MODES];
    struct lt_gpu *_Atomic lt_gpus;
} compat_handle;

/* NULL for any value that is not a live handle of ours. It takes no lock. */
COMPAT_API compat_handle *compat_find_handle(const void *held);

/* For a value that was not found. */
static inline anyblasStatus_t status_without_handle(const void *held)
{
    return held ? ANYBLAS_STATUS_NOT_SUPPORTED : ANYBLAS_STATUS_NOT_INITIALIZED;
}

/* Whether a routine of the handle's may be queued: ARCH_MISMATCH while another GPU is current. */
COMPAT_API anyblasStatus_t compat_check_current(const compat_handle *handle);

COMPAT_API anyblasStatus_t compat_create(void **held);
COMPAT_API anyblasStatus_t compat_create_lt(void **held);
COMPAT_API anyblasStatus_t compat_destroy(compat_handle *handle);

/* NULL if it cannot be made. */
void *require_twin(compat_handle *handle);

#endif

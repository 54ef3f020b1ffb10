/* A cuBLAS or cuBLASLt handle. Where NVIDIA's library serves some of its calls, it has a *twin*
 * there, with the same settings. The program holds either this struct's address or the twin. */
#ifndef BLAS_COMPAT_HANDLES_H
#define BLAS_COMPAT_HANDLES_H

#include "entry.h"

#include <pthread.h>

/* The settings that are one number. */
typedef enum { POINTER_MODE, MATH_MODE, ATOMICS_MODE, SM_TARGET, EMULATION, MODES } compat_mode;

/* What each Lt call brings. `for_lt` starts with zeros. */
typedef struct {
    anyblasStream_t stream;
    char *workspace;
    size_t workspace_bytes;
    int pointer_mode;
} lt_settings;

typedef struct {
    anyblasHandle_t native;
    anyblasMath_t default_math; /* that of ANYBLAS_MATH */
    bool allows_tf32;
    bool is_lt;

    pthread_mutex_t lock; /* guards the rest */
    void *twin;
    anyblasStream_t stream;
    bool has_workspace;
    void *workspace;
    size_t workspace_bytes;
    int modes[MODES];
    /* Made for the first Lt call, which brings its own settings and must not disturb the others. */
    anyblasHandle_t for_lt;
    lt_settings last_lt_settings;
    anyblasSelector_t selector;
    int compute_units;
} compat_handle;

/* NULL for any value that is not a live handle of ours. It takes no lock. */
COMPAT_API compat_handle *compat_find_handle(const void *held);

/* For a value that was not found. */
static inline anyblasStatus_t status_without_handle(const void *held)
{
    return held ? ANYBLAS_STATUS_NOT_SUPPORTED : ANYBLAS_STATUS_NOT_INITIALIZED;
}

/* For the calls that take no handle: whether one could be made. */
COMPAT_API bool compat_has_device(void);

COMPAT_API anyblasStatus_t compat_create(void **held);
COMPAT_API anyblasStatus_t compat_create_lt(void **held);
COMPAT_API anyblasStatus_t compat_destroy(compat_handle *handle);

/* NULL if it cannot be made. */
void *require_twin(compat_handle *handle);

/* The caller holds the lock. */
anyblasStatus_t require_lt_parts(compat_handle *handle);

#endif

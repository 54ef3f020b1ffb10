#include "blas/compat/legacy/legacy.h"

#include "blas/compat/handles.h"
#include "blas/compat/versions.h"

#include <stdio.h>
#include <string.h>

/* Entry points, which take NVIDIA's handles too. */
anyblasStatus_t cublasCreate_v2(void *held);
anyblasStatus_t cublasDestroy_v2(void *held);
anyblasStatus_t cublasSetStream_v2(void *held, void *stream);

static pthread_mutex_t opening = PTHREAD_MUTEX_INITIALIZER;
static void *_Atomic handles[MOST_GPUS];
static _Atomic anyblasStatus_t last_error;

anyblasStatus_t legacy_report(anyblasStatus_t status)
{
    if (status != ANYBLAS_STATUS_SUCCESS)
        last_error = status;
    return status;
}

anyblasStatus_t legacy_get_error(void)
{
    return atomic_exchange(&last_error, ANYBLAS_STATUS_SUCCESS);
}

anyblasStatus_t legacy_init(void)
{
    void *_Atomic *kept = &handles[compat_current_gpu()];
    void *held = NULL;
    pthread_mutex_lock(&opening);
    const anyblasStatus_t status = *kept ? ANYBLAS_STATUS_SUCCESS : cublasCreate_v2(&held);
    if (held && status == ANYBLAS_STATUS_SUCCESS)
        *kept = held;
    pthread_mutex_unlock(&opening);
    return status;
}

anyblasStatus_t legacy_shutdown(void)
{
    void *held = atomic_exchange(&handles[compat_current_gpu()], NULL);
    return held ? cublasDestroy_v2(held) : ANYBLAS_STATUS_SUCCESS;
}

void *legacy_handle(void)
{
    void *_Atomic *kept = &handles[compat_current_gpu()];
    if (!*kept)
        (void)legacy_init();
    return *kept;
}

int legacy_option(const char *letters, char letter)
{
    const char *found = letter ? strchr(letters, letter | ('a' - 'A')) : NULL;
    return found ? (int)(found - letters) : -1;
}

anyblasStatus_t legacy_get_version(int *version)
{
    return compat_get_version(NULL, version);
}

anyblasStatus_t legacy_set_stream(anyblasStream_t stream)
{
    return cublasSetStream_v2(legacy_handle(), stream);
}

anyblasStatus_t legacy_alloc(int count, int element_bytes, void **pointer)
{
    if (count <= 0 || element_bytes <= 0)
        return ANYBLAS_STATUS_INVALID_VALUE;
    const void *held = legacy_handle();
    const compat_handle *handle = compat_find_handle(held);
    return handle ? anyblasMalloc(handle->native, pointer, (size_t)count * (size_t)element_bytes)
                  : status_without_handle(held);
}

anyblasStatus_t legacy_free(void *pointer)
{
    const void *held = legacy_handle();
    const compat_handle *handle = compat_find_handle(held);
    return handle ? anyblasFree(handle->native, pointer) : status_without_handle(held);
}

anyblasStatus_t legacy_xerbla(const char *routine, int argument)
{
    printf(" ** On entry to %6s parameter number %d had an illegal value\n", routine, argument);
    return ANYBLAS_STATUS_SUCCESS;
}

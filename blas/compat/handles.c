#include "blas/compat/handles.h"

#include "blas/compat/address_map.h"
#include "blas/compat/lt_gpus.h"
#include "blas/compat/nvidia.h"
#include "blas/compat/settings.h"

#include <stdlib.h>
#include <string.h>

static address_map handles;

compat_handle *compat_find_handle(const void *held)
{
    return map_find(&handles, held);
}

static void destroy_twin(compat_handle *handle)
{
    typedef anyblasStatus_t destroyer(void *);
    destroyer *destroy =
        (destroyer *)nvidia_function(handle->is_lt ? "cublasLtDestroy" : "cublasDestroy_v2");
    if (destroy)
        (void)destroy(handle->twin);
    handle->twin = NULL;
}

static void create_twin(compat_handle *handle)
{
    typedef anyblasStatus_t creator(void **);
    creator *create =
        (creator *)nvidia_function(handle->is_lt ? "cublasLtCreate" : "cublasCreate_v2");
    if (!create || create(&handle->twin) != ANYBLAS_STATUS_SUCCESS)
        handle->twin = NULL;
    else if (!handle->is_lt && copy_settings_to_twin(handle) != ANYBLAS_STATUS_SUCCESS)
        destroy_twin(handle);
}

void *require_twin(compat_handle *handle)
{
    pthread_mutex_lock(&handle->lock);
    if (!handle->twin) {
        /* It allocates, which would otherwise end a capture that is under way. */
        const int mode = exchange_capture_mode(CAPTURE_RELAXED);
        create_twin(handle);
        exchange_capture_mode(mode);
    }
    void *twin = handle->twin;
    pthread_mutex_unlock(&handle->lock);
    return twin;
}

anyblasStatus_t compat_check_current(const compat_handle *handle)
{
    return is_on_other_gpu(handle->gpu) ? ANYBLAS_STATUS_ARCH_MISMATCH : ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t compat_destroy(compat_handle *handle)
{
    map_remove(&handles, handle);
    map_remove(&handles, handle->twin);
    if (handle->twin)
        destroy_twin(handle);
    close_lt_gpus(handle->lt_gpus);
    const anyblasStatus_t status = anyblasDestroy(handle->native);
    pthread_mutex_destroy(&handle->lock);
    free(handle);
    return status;
}

/* Where we cannot run, the program gets a handle that is NVIDIA's alone. */
static anyblasStatus_t create(void **held, bool is_lt)
{
    if (!held)
        return ANYBLAS_STATUS_INVALID_VALUE;
    compat_handle *handle = calloc(1, sizeof *handle);
    const anyblasStatus_t status =
        handle ? or_nvidias(open_current_gpu(&handle->native)) : ANYBLAS_STATUS_ALLOC_FAILED;
    if (status != ANYBLAS_STATUS_SUCCESS) {
        free(handle);
        return status;
    }
    const char *tf32 = getenv("NVIDIA_TF32_OVERRIDE");
    handle->allows_tf32 = !tf32 || strcmp(tf32, "0") != 0;
    handle->is_lt = is_lt;
    handle->gpu = compat_current_gpu();
    handle->lacks_fast_path = lacks_fast_path(handle->native);
    (void)anyblasGetMathMode(handle->native, &handle->default_math);
    if (!handle->allows_tf32 && (handle->default_math & 3) == ANYBLAS_TF32_TENSOR_OP_MATH) {
        handle->default_math &= ANYBLAS_MATH_BATCH_INVARIANT;
        (void)anyblasSetMathMode(handle->native, handle->default_math);
    }
    pthread_mutex_init(&handle->lock, NULL);

    /* A twin is slow to make, but a handle that might reach NVIDIA's code unseen must be one. */
    void *shown = nvidia_may_read_handles() && require_twin(handle) ? handle->twin : handle;
    if (!map_add(&handles, shown, handle)) {
        (void)compat_destroy(handle);
        return ANYBLAS_STATUS_ALLOC_FAILED;
    }
    *held = shown;
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t compat_create(void **held)
{
    return create(held, false);
}

anyblasStatus_t compat_create_lt(void **held)
{
    return create(held, true);
}

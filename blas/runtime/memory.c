#include "blas/runtime/handle.h"

#include <anyblas/runtime.h>
#include <stdlib.h>

anyblasStatus_t anyblasMalloc(anyblasHandle_t handle, void **pointer, size_t bytes)
{
    REQUIRE_HANDLE(handle);
    REQUIRE_POINTER(pointer);
    if (bytes > PTRDIFF_MAX)
        return FAIL(ANYBLAS_STATUS_ALLOC_FAILED, "anyblasMalloc: no device has %zu bytes", bytes);
    VISIT_HOME(handle);
    device_address address = 0;
    if (bytes > 0)
        TRY(handle->dev->backend->allocate(handle->dev, bytes, &address));
    *pointer = (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
    return ANYBLAS_STATUS_SUCCESS;
}

/* The host's `data` has `period` bytes, which repeat. */
static anyblasStatus_t allocate_filled(anyblasHandle_t handle, void **pointer, size_t bytes,
                                       const void *data, size_t period)
{
    void *allocated = NULL;
    anyblasStatus_t status = anyblasMalloc(handle, &allocated, bytes);
    for (size_t done = 0; done < bytes && status == ANYBLAS_STATUS_SUCCESS; done += period)
        status = anyblasUpload(handle, (char *)allocated + done, data, MIN(period, bytes - done));
    if (status == ANYBLAS_STATUS_SUCCESS)
        *pointer = allocated;
    else
        (void)anyblasFree(handle, allocated);
    return status;
}

anyblasStatus_t anyblasMallocZeroed(anyblasHandle_t handle, void **pointer, size_t bytes)
{
    enum { MOST_ZEROS = 16 << 20 };
    REQUIRE_HANDLE(handle);
    REQUIRE_POINTER(pointer);
    const size_t period = MIN(MAX(bytes, 1), MOST_ZEROS);
    void *zeros = calloc(1, period);
    const anyblasStatus_t status =
        zeros ? allocate_filled(handle, pointer, bytes, zeros, period) : FAIL_OUT_OF_MEMORY();
    free(zeros);
    return status;
}

anyblasStatus_t anyblasMallocFrom(anyblasHandle_t handle, void **pointer, const void *data,
                                  size_t bytes)
{
    REQUIRE_HANDLE(handle);
    REQUIRE_POINTER(pointer);
    REQUIRE(data || bytes == 0, "data must not be null");
    return allocate_filled(handle, pointer, bytes, data, bytes);
}

anyblasStatus_t anyblasFree(anyblasHandle_t handle, void *pointer)
{
    REQUIRE_HANDLE(handle);
    if (!pointer)
        return ANYBLAS_STATUS_SUCCESS;
    VISIT_HOME(handle);
    return handle->dev->backend->free(handle->dev, address_of(pointer));
}

anyblasStatus_t anyblasUpload(anyblasHandle_t handle, void *dst, const void *src, size_t bytes)
{
    REQUIRE_HANDLE(handle);
    if (bytes == 0)
        return ANYBLAS_STATUS_SUCCESS;
    REQUIRE_POINTER(dst);
    REQUIRE_POINTER(src);
    anyblasStream_t stream = handle_stream(handle);
    VISIT_CONTEXT(handle, stream);
    return handle->dev->backend->upload(handle->dev, stream, address_of(dst), src, bytes);
}

anyblasStatus_t anyblasDownload(anyblasHandle_t handle, void *dst, const void *src, size_t bytes)
{
    REQUIRE_HANDLE(handle);
    if (bytes == 0)
        return ANYBLAS_STATUS_SUCCESS;
    REQUIRE_POINTER(dst);
    REQUIRE_POINTER(src);
    anyblasStream_t stream = handle_stream(handle);
    VISIT_CONTEXT(handle, stream);
    return handle->dev->backend->download(handle->dev, stream, dst, address_of(src), bytes);
}

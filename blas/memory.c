#include "handle.h"

#include <anyblas/runtime.h>

anyblasStatus_t anyblasMalloc(anyblasHandle_t handle, void **pointer, size_t bytes)
{
    REQUIRE_HANDLE(handle);
    REQUIRE_POINTER(pointer);
    if (bytes > PTRDIFF_MAX)
        return FAIL(ANYBLAS_STATUS_ALLOC_FAILED, "anyblasMalloc: no device has %zu bytes", bytes);
    device_address address = 0;
    if (bytes > 0)
        TRY(handle->dev->backend->allocate(handle->dev, bytes, &address));
    *pointer = (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t anyblasFree(anyblasHandle_t handle, void *pointer)
{
    REQUIRE_HANDLE(handle);
    if (!pointer)
        return ANYBLAS_STATUS_SUCCESS;
    return handle->dev->backend->free(handle->dev, address_of(pointer));
}

anyblasStatus_t anyblasUpload(anyblasHandle_t handle, void *dst, const void *src, size_t bytes)
{
    REQUIRE_HANDLE(handle);
    if (bytes == 0)
        return ANYBLAS_STATUS_SUCCESS;
    REQUIRE_POINTER(dst);
    REQUIRE_POINTER(src);
    return handle->dev->backend->upload(handle->dev, handle_stream(handle), address_of(dst), src,
                                        bytes);
}

anyblasStatus_t anyblasDownload(anyblasHandle_t handle, void *dst, const void *src, size_t bytes)
{
    REQUIRE_HANDLE(handle);
    if (bytes == 0)
        return ANYBLAS_STATUS_SUCCESS;
    REQUIRE_POINTER(dst);
    REQUIRE_POINTER(src);
    return handle->dev->backend->download(handle->dev, handle_stream(handle), dst, address_of(src),
                                          bytes);
}

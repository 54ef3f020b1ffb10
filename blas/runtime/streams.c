/* Streams and timing events. */
#include "blas/runtime/handle.h"

#include <anyblas/runtime.h>

anyblasStatus_t anyblasStreamCreate(anyblasHandle_t handle, anyblasStream_t *stream)
{
    REQUIRE_HANDLE(handle);
    REQUIRE_POINTER(stream);
    VISIT_CONTEXT(handle, NULL);
    return handle->dev->backend->create_stream(handle->dev, stream);
}

anyblasStatus_t anyblasStreamDestroy(anyblasHandle_t handle, anyblasStream_t stream)
{
    REQUIRE_HANDLE(handle);
    REQUIRE_POINTER(stream);
    VISIT_CONTEXT(handle, stream);
    pthread_mutex_lock(&handle->lock);
    const anyblasStatus_t status =
        handle->is_recording
            ? FAIL(ANYBLAS_STATUS_INVALID_VALUE, "%s: the handle must not be recording", __func__)
            : handle->dev->backend->destroy_stream(handle->dev, stream);
    if (status == ANYBLAS_STATUS_SUCCESS && handle->stream == stream)
        handle_switch_stream(handle, NULL);
    pthread_mutex_unlock(&handle->lock);
    return status;
}

anyblasStatus_t anyblasSynchronize(anyblasHandle_t handle)
{
    REQUIRE_HANDLE(handle);
    anyblasStream_t stream = handle_stream(handle);
    VISIT_CONTEXT(handle, stream);
    return handle->dev->backend->synchronize(handle->dev, stream);
}

anyblasStatus_t anyblasEventCreate(anyblasHandle_t handle, anyblasEvent_t *event)
{
    REQUIRE_HANDLE(handle);
    REQUIRE_POINTER(event);
    VISIT_CONTEXT(handle, NULL);
    return handle->dev->backend->create_event(handle->dev, event);
}

anyblasStatus_t anyblasEventDestroy(anyblasHandle_t handle, anyblasEvent_t event)
{
    REQUIRE_HANDLE(handle);
    REQUIRE_POINTER(event);
    VISIT_CONTEXT(handle, NULL);
    return handle->dev->backend->destroy_event(handle->dev, event);
}

anyblasStatus_t anyblasEventRecord(anyblasHandle_t handle, anyblasEvent_t event)
{
    REQUIRE_HANDLE(handle);
    REQUIRE_POINTER(event);
    anyblasStream_t stream = handle_stream(handle);
    VISIT_CONTEXT(handle, stream);
    return handle->dev->backend->record_event(handle->dev, stream, event);
}

anyblasStatus_t anyblasEventElapsedTime(anyblasHandle_t handle, float *milliseconds,
                                        anyblasEvent_t start, anyblasEvent_t stop)
{
    REQUIRE_HANDLE(handle);
    REQUIRE_POINTER(milliseconds);
    REQUIRE_POINTER(start);
    REQUIRE_POINTER(stop);
    VISIT_CONTEXT(handle, NULL);
    return handle->dev->backend->elapsed_time(handle->dev, start, stop, milliseconds);
}

/* The CUDA back end's table, and the entries that are little more than one driver call. */
#include "backends/cuda/device.h"

/* Finishing has done it, and had a context to do it in. */
static void trim(device *dev)
{
    (void)dev;
}

static anyblasStatus_t create_stream(device *dev, anyblasStream_t *stream)
{
    cuda_scope scope = cuda_enter(dev);
    CUDA_STEP(scope, cu.cuStreamCreate(stream, CU_STREAM_NON_BLOCKING));
    return cuda_leave(scope, "creating a stream");
}

static anyblasStatus_t destroy_stream(device *dev, anyblasStream_t stream)
{
    cuda_scope scope = cuda_enter(dev);
    CUDA_STEP(scope, cu.cuStreamDestroy(stream));
    return cuda_leave(scope, "destroying a stream");
}

static anyblasStatus_t synchronize(device *dev, anyblasStream_t stream)
{
    cuda_scope scope = cuda_enter(dev);
    CUDA_STEP(scope, cu.cuStreamSynchronize(stream));
    return cuda_leave(scope, "waiting for the stream");
}

bool cuda_is_capturing(device *dev, anyblasStream_t stream)
{
    if (!stream)
        return false; /* the default stream cannot be captured */
    CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
    cuda_scope scope = cuda_enter(dev);
    CUDA_STEP(scope, cu.cuStreamIsCapturing(stream, &capture));
    (void)cuda_leave(scope, "asking about graph capture");
    return capture != CU_STREAM_CAPTURE_STATUS_NONE;
}

static anyblasStatus_t create_event(device *dev, anyblasEvent_t *event)
{
    CUevent created = NULL;
    cuda_scope scope = cuda_enter_owner(dev);
    if (CUDA_STEP(scope, cu.cuEventCreate(&created, CU_EVENT_DEFAULT)) == CUDA_SUCCESS)
        *event = (anyblasEvent_t)created;
    return cuda_leave(scope, "creating an event");
}

static anyblasStatus_t destroy_event(device *dev, anyblasEvent_t event)
{
    cuda_scope scope = cuda_enter(dev);
    CUDA_STEP(scope, cu.cuEventDestroy((CUevent)event));
    return cuda_leave(scope, "destroying an event");
}

static anyblasStatus_t record_event(device *dev, anyblasStream_t stream, anyblasEvent_t event)
{
    cuda_scope scope = cuda_enter(dev);
    CUDA_STEP(scope, cu.cuEventRecord((CUevent)event, stream));
    return cuda_leave(scope, "recording an event");
}

static anyblasStatus_t elapsed_time(device *dev, anyblasEvent_t start, anyblasEvent_t stop,
                                    float *milliseconds)
{
    cuda_scope scope = cuda_enter(dev);
    CUDA_STEP(scope, cu.cuEventSynchronize((CUevent)start));
    CUDA_STEP(scope, cu.cuEventSynchronize((CUevent)stop));
    CUDA_STEP(scope, cu.elapsed_time(milliseconds, (CUevent)start, (CUevent)stop));
    return cuda_leave(scope, "timing two events, which must both have been recorded");
}

const backend cuda_backend = {
    .name = "cuda",
    .count_devices = cuda_count_devices,
    .describe = cuda_describe,
    .current_device = cuda_current_device,
    .current_context = cuda_current_context,
    .open = cuda_open,
    .begin_visit = cuda_begin_visit,
    .end_visit = cuda_end_visit,
    .narrow = cuda_narrow,
    .prepare = cuda_prepare,
    .finish = cuda_finish,
    .trim = trim,
    .allocate = cuda_allocate,
    .free = cuda_free,
    .upload = cuda_upload,
    .download = cuda_download,
    .upload_runs = cuda_upload_runs,
    .has_quick_uploads = true,
    .download_runs = cuda_download_runs,
    .acquire_scratch = cuda_acquire_scratch,
    .release_scratch = cuda_release_scratch,
    .create_stream = create_stream,
    .destroy_stream = destroy_stream,
    .synchronize = synchronize,
    .is_capturing = cuda_is_capturing,
    .create_event = create_event,
    .destroy_event = destroy_event,
    .record_event = record_event,
    .elapsed_time = elapsed_time,
    .compile = cuda_compile,
    .precompile = cuda_precompile,
    .load = cuda_load,
    .unload = cuda_unload,
    .encode_tma_map = cuda_encode_tma_map,
    .launch = cuda_launch,
    .launch_plainly = cuda_launch_plainly,
    .load_source = cuda_load_source,
    .unload_source = cuda_unload_source,
    .launch_source = cuda_launch_source,
};

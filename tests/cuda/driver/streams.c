/* Streams, their captures, and events. */
#include "tests/cuda/driver/objects.h"

static _Thread_local CUstreamCaptureMode capture_mode = CU_STREAM_CAPTURE_MODE_GLOBAL;

static bool is_default(CUstream stream)
{
    return !stream || stream == CU_STREAM_LEGACY || stream == CU_STREAM_PER_THREAD;
}

/* The legacy stream depends on those that block, and so cannot be used while one is captured. */
static CUresult check_legacy_stream(const object *context)
{
    for (object *stream = NULL; (stream = next_object(stream, PRETEND_STREAM));) {
        if (stream->context == context && stream->is_blocking && is_captured((CUstream)stream)) {
            stream->capture = CU_STREAM_CAPTURE_STATUS_INVALIDATED;
            return CUDA_ERROR_STREAM_CAPTURE_IMPLICIT;
        }
    }
    return CUDA_SUCCESS;
}

CUresult context_of_stream(CUstream stream, object **context)
{
    if (is_default(stream)) {
        CHECK(current_context(context));
        if (stream != CU_STREAM_PER_THREAD)
            return check_legacy_stream(*context);
        return (*context)->is_green ? CUDA_ERROR_INVALID_HANDLE : CUDA_SUCCESS;
    }
    CHECK(check_object(stream, PRETEND_STREAM));
    *context = ((object *)stream)->context;
    return CUDA_SUCCESS;
}

bool is_captured(CUstream stream)
{
    return !is_default(stream) && ((object *)stream)->capture != CU_STREAM_CAPTURE_STATUS_NONE;
}

static CUresult spoil_captures(void)
{
    CUresult result = CUDA_SUCCESS;
    for (object *stream = NULL; (stream = next_object(stream, PRETEND_STREAM));) {
        if (is_captured((CUstream)stream)) {
            stream->capture = CU_STREAM_CAPTURE_STATUS_INVALIDATED;
            result = CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
        }
    }
    return result;
}

CUresult check_no_capture(void)
{
    return capture_mode == CU_STREAM_CAPTURE_MODE_RELAXED ? CUDA_SUCCESS : spoil_captures();
}

void finish_context(object *context)
{
    finish_copies(state.queued_copies);
    finish_launches(context, NULL);
}

/* No mode lets this pass during a capture. */
CUresult cuCtxSynchronize(void)
{
    ENTER;
    object *context = NULL;
    CHECK(current_context(&context));
    CHECK(spoil_captures());
    finish_context(context);
    return CUDA_SUCCESS;
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags)
{
    ENTER;
    CHECK(make_in_context(PRETEND_STREAM, 0, (object **)stream));
    ((object *)*stream)->is_blocking = !(flags & CU_STREAM_NON_BLOCKING);
    return CUDA_SUCCESS;
}

CUresult cuStreamDestroy(CUstream stream)
{
    return destroy_handle(stream, PRETEND_STREAM);
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext *context)
{
    ENTER;
    return context_of_stream(stream, (object **)context);
}

CUresult cuStreamSynchronize(CUstream stream)
{
    ENTER;
    object *context = NULL;
    CHECK(context_of_stream(stream, &context));
    CHECK(is_captured(stream) ? spoil_captures() : check_no_capture());
    state.stream_waits++;
    finish_copies(state.queued_copies);
    finish_launches(context, &stream);
    return CUDA_SUCCESS;
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode)
{
    ENTER;
    (void)mode;
    if (is_default(stream))
        return CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED;
    ((object *)stream)->capture = CU_STREAM_CAPTURE_STATUS_ACTIVE;
    return CUDA_SUCCESS;
}

/* There is no graph: its launches are in the record. */
CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph)
{
    ENTER;
    const bool is_whole = ((object *)stream)->capture == CU_STREAM_CAPTURE_STATUS_ACTIVE;
    ((object *)stream)->capture = CU_STREAM_CAPTURE_STATUS_NONE;
    *graph = NULL;
    return is_whole ? CUDA_SUCCESS : CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *capture)
{
    ENTER;
    object *context = NULL;
    CHECK(context_of_stream(stream, &context));
    *capture = is_default(stream) ? CU_STREAM_CAPTURE_STATUS_NONE : ((object *)stream)->capture;
    return CUDA_SUCCESS;
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode)
{
    const CUstreamCaptureMode before = capture_mode;
    capture_mode = *mode;
    *mode = before;
    return CUDA_SUCCESS;
}

CUresult cuEventCreate(CUevent *event, unsigned flags)
{
    ENTER;
    (void)flags;
    return make_in_context(PRETEND_EVENT, 0, (object **)event);
}

CUresult cuEventDestroy(CUevent event)
{
    return destroy_handle(event, PRETEND_EVENT);
}

CUresult cuEventRecord(CUevent event, CUstream stream)
{
    ENTER;
    object *context = NULL;
    CHECK(check_object(event, PRETEND_EVENT));
    CHECK(context_of_stream(stream, &context));
    if (owner_of(context) != ((object *)event)->context)
        return CUDA_ERROR_INVALID_HANDLE;
    ((object *)event)->copies = state.queued_copies;
    return CUDA_SUCCESS;
}

CUresult cuEventSynchronize(CUevent event)
{
    ENTER;
    CHECK(check_object(event, PRETEND_EVENT));
    finish_copies(((object *)event)->copies);
    return CUDA_SUCCESS;
}

/* The library binds it by its first name. */
#undef cuEventElapsedTime
CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent stop)
{
    ENTER;
    *milliseconds = 1;
    CHECK(check_object(start, PRETEND_EVENT));
    return check_object(stop, PRETEND_EVENT);
}

/* Chooses the context that a device's driver calls run in. */
#include "backends/cuda/device.h"
#include "base/error.h"

/* The context of the thread's visit, so that the steps of a call need not ask the driver again.
 * Once a visit inside another has ended, they do ask. */
static _Thread_local cuda_context *visited;

/* Stays in the current context if that is on the GPU. Else takes the home, else the primary one. */
static void settle(cuda_scope *scope, CUdevice gpu, uint64_t home)
{
    if (CUDA_STEP(*scope, cuda_find_place(gpu, &scope->place)) != CUDA_SUCCESS ||
        scope->place.context)
        return;
    CUcontext other = cuda_living_context(home);
    cuda_context *primary = NULL;
    if (!other && CUDA_STEP(*scope, cuda_primary_context(gpu, &primary)) == CUDA_SUCCESS)
        other = primary->handle;
    cuda_make_current(scope, other);
    if (CUDA_STEP(*scope, cuda_find_place(gpu, &scope->place)) == CUDA_SUCCESS &&
        !scope->place.context)
        scope->result = CUDA_ERROR_INVALID_CONTEXT;
}

cuda_scope cuda_enter(device *dev)
{
    const CUdevice gpu = cuda_device_of(dev)->gpu;
    cuda_scope scope = {.place.context = visited};
    if (!visited || visited->gpu != gpu)
        settle(&scope, gpu, NO_CONTEXT);
    return scope;
}

cuda_scope cuda_enter_beside_capture(device *dev)
{
    cuda_scope scope = cuda_enter(dev);
    cuda_relax_capture(&scope);
    return scope;
}

cuda_scope cuda_enter_owner(device *dev)
{
    cuda_scope scope = cuda_enter_beside_capture(dev);
    if (scope.result == CUDA_SUCCESS)
        cuda_make_current(&scope, scope.place.context->handle);
    return scope;
}

/* A default stream is that of whichever context is current. */
static void follow_stream(cuda_scope *scope, CUstream stream)
{
    CUcontext context = NULL;
    const bool is_default = !stream || stream == CU_STREAM_LEGACY || stream == CU_STREAM_PER_THREAD;
    if (!is_default && cu.stream_context && cu.stream_context(stream, &context) == CUDA_SUCCESS)
        cuda_make_current(scope, context);
}

anyblasStatus_t cuda_begin_visit(device_visit *visit)
{
    cuda_scope scope = {0};
    if (visit->prefers_home)
        cuda_make_current(&scope, cuda_living_context(visit->home));
    follow_stream(&scope, visit->stream);
    settle(&scope, cuda_device_of(visit->dev)->gpu, visit->home);
    if (scope.result != CUDA_SUCCESS)
        return cuda_leave(scope, "entering the device's context");
    visited = scope.place.context;
    visit->context = visited->id;
    visit->units = scope.place.units;
    visit->switches = scope.pushes;
    return ANYBLAS_STATUS_SUCCESS;
}

void cuda_end_visit(const device_visit *visit)
{
    visited = NULL;
    cuda_restore((cuda_scope){.pushes = visit->switches});
}

#include "cuda_device.h"

cuda_scope cuda_enter(device *dev)
{
    CUcontext wanted = cuda_device_of(dev)->context;
    CUcontext current = NULL;
    cuda_scope scope = {.result = cu.cuCtxGetCurrent(&current)};
    if (current != wanted)
        scope.pushed = CUDA_STEP(scope, cu.cuCtxPushCurrent(wanted)) == CUDA_SUCCESS;
    return scope;
}

cuda_scope cuda_enter_beside_capture(device *dev)
{
    cuda_scope scope = cuda_enter(dev);
    scope.capture_mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    CUDA_STEP(scope, cu.cuThreadExchangeStreamCaptureMode(&scope.capture_mode));
    scope.relaxed = scope.result == CUDA_SUCCESS;
    return scope;
}

anyblasStatus_t cuda_leave(cuda_scope scope, const char *action)
{
    CUcontext popped = NULL;
    if (scope.relaxed)
        cu.cuThreadExchangeStreamCaptureMode(&scope.capture_mode);
    if (scope.pushed)
        cu.cuCtxPopCurrent(&popped);
    return cuda_check(scope.result, action);
}

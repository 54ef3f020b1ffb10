#include "backends/cuda/scope.h"

void cuda_make_current(cuda_scope *scope, CUcontext wanted)
{
    CUcontext current = NULL;
    if (wanted && CUDA_STEP(*scope, cu.cuCtxGetCurrent(&current)) == CUDA_SUCCESS &&
        current != wanted)
        scope->pushes += CUDA_STEP(*scope, cu.cuCtxPushCurrent(wanted)) == CUDA_SUCCESS;
}

void cuda_relax_capture(cuda_scope *scope)
{
    scope->capture_mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    CUDA_STEP(*scope, cu.cuThreadExchangeStreamCaptureMode(&scope->capture_mode));
    scope->relaxed = scope->result == CUDA_SUCCESS;
}

cuda_scope cuda_enter_context(CUcontext context)
{
    cuda_scope scope = {0};
    cuda_make_current(&scope, context);
    cuda_relax_capture(&scope);
    return scope;
}

void cuda_restore(cuda_scope scope)
{
    if (scope.relaxed)
        cu.cuThreadExchangeStreamCaptureMode(&scope.capture_mode);
    for (CUcontext popped = NULL; scope.pushes > 0; scope.pushes--)
        cu.cuCtxPopCurrent(&popped);
}

anyblasStatus_t cuda_leave(cuda_scope scope, const char *action)
{
    cuda_restore(scope);
    return cuda_check(scope.result, action);
}

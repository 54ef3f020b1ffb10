#include "tests/cuda/cuda_fixture.h"

#include <stdlib.h>

pretend_state *driver;

void start_driver(void)
{
    driver = pretend_driver();
    setenv("ANYBLAS_DEVICE", "cuda", 1);
    unsetenv("ANYBLAS_TARGET");
    do_without_disk_cache();
}

void stop_driver(void)
{
    close_handle();
    if (driver->stale_uses > 0)
        abort(); /* Criterion ignores a failed assertion here */
}

CUcontext primary_context(int gpu)
{
    CUcontext context = NULL;
    CUDA(cuDevicePrimaryCtxRetain(&context, gpu));
    return context;
}

CUcontext current_context(void)
{
    CUcontext context = NULL;
    CUDA(cuCtxGetCurrent(&context));
    return context;
}

void *absent_operand(uintptr_t number)
{
    return (void *)(number << 36);
}

anyblasStatus_t multiply(case_type type, int64_t m, int64_t n, int64_t k)
{
    const case_traits *traits = traits_of(type);
    const value_room scalars = case_scalars(&(gemm_case){type, .alpha = 1});
    static const double zero[2];
    return anyblasGemmEx(handle, ANYBLAS_OP_T, ANYBLAS_OP_N, m, n, k, &scalars, absent_operand(1),
                         traits->input, k, absent_operand(2), type_of_b(type), k, zero,
                         absent_operand(3), traits->output, m, traits->compute,
                         ANYBLAS_GEMM_DEFAULT);
}

#include "lt_matmul.h"

#include "settings.h"

static anyblasStatus_t use_workspace(anyblasHandle_t native, char *workspace, size_t bytes)
{
    enum { ALIGNMENT = 256 };
    const size_t skipped = -(uintptr_t)workspace % ALIGNMENT;
    return workspace && bytes > skipped
               ? anyblasSetWorkspace(native, workspace + skipped, bytes - skipped)
               : anyblasSetWorkspace(native, NULL, 0);
}

/* Each setter takes a lock, and most calls bring what the last one did. */
static void use_settings(lt_gpu *gpu, lt_settings next)
{
    const lt_settings *last = &gpu->last;
    if (next.stream != last->stream)
        (void)anyblasSetStream(gpu->native, next.stream);
    if (next.workspace != last->workspace || next.workspace_bytes != last->workspace_bytes ||
        next.stream != last->stream)
        (void)use_workspace(gpu->native, next.workspace, next.workspace_bytes);
    if (next.pointer_mode != last->pointer_mode)
        (void)anyblasSetPointerMode(gpu->native, (anyblasPointerMode_t)next.pointer_mode);
    if (next.sm_target != last->sm_target)
        limit_sms(gpu->native, next.sm_target);
    gpu->last = next;
}

static anyblasStatus_t multiply(anyblasHandle_t native, const anyblasGemmDescriptor_t *gemm,
                                const lt_algorithm *algorithm)
{
    if (kind_of_object(algorithm) == LT_ALGORITHM && !leaves_the_choice(algorithm)) {
        const anyblasAlgorithm_t pinned = unpack_algorithm(algorithm);
        anyblasStatus_t status = anyblasSetGemmAlgorithm(native, &pinned);
        if (status == ANYBLAS_STATUS_SUCCESS)
            status = anyblasGemmFused(native, gemm);
        (void)anyblasSetGemmAlgorithm(native, NULL);
        if (status != ANYBLAS_STATUS_NOT_SUPPORTED)
            return status;
    }
    return anyblasGemmFused(native, gemm);
}

anyblasStatus_t compat_matmul(compat_handle *handle, const lt_operation *operation,
                              const void *alpha, const void *A, const lt_layout *a, const void *B,
                              const lt_layout *b, const void *beta, const void *C,
                              const lt_layout *c, void *D, const lt_layout *d,
                              const lt_algorithm *algorithm, void *workspace,
                              size_t workspace_bytes, anyblasStream_t stream)
{
    lt_gpu *gpu = NULL;
    anyblasGemmDescriptor_t gemm;
    anyblasStatus_t status =
        describe_product(handle, &(lt_product){operation, {a, b, c, d}, {A, B, C, D}}, &gemm, &gpu);
    if (status != ANYBLAS_STATUS_SUCCESS)
        return status;
    if (operation->sm_target < 0)
        return ANYBLAS_STATUS_INVALID_VALUE;
    /* To us, a null D would mean that C is to be overwritten. */
    if (!D)
        gemm.C = NULL;
    gemm.alpha = alpha;
    gemm.beta = beta;
    pthread_mutex_lock(&handle->lock);
    const int sm_target = operation->sm_target ? operation->sm_target : handle->modes[SM_TARGET];
    use_settings(
        gpu, (lt_settings){stream, workspace, workspace_bytes, operation->pointer_mode, sm_target});
    status = multiply(gpu->native, &gemm, algorithm);
    pthread_mutex_unlock(&handle->lock);
    return status;
}

#include "blas/compat/lt_matmul.h"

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

/* Linked in front of anyblasGemmEx with --wrap, it commits the fault that SABOTAGE names. */
#include <anyblas/anyblas.h>

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

__typeof__(anyblasGemmEx) __real_anyblasGemmEx, __wrap_anyblasGemmEx;

static bool commits(const char *fault)
{
    const char *chosen = getenv("SABOTAGE");
    return chosen && strcmp(chosen, fault) == 0;
}

anyblasStatus_t __wrap_anyblasGemmEx(anyblasHandle_t handle, anyblasOperation_t transa,
                                     anyblasOperation_t transb, int64_t m, int64_t n, int64_t k,
                                     const void *alpha, const void *A, anyblasDataType_t Atype,
                                     int64_t lda, const void *B, anyblasDataType_t Btype,
                                     int64_t ldb, const void *beta, void *C,
                                     anyblasDataType_t Ctype, int64_t ldc,
                                     anyblasComputeType_t computeType, anyblasGemmAlgo_t algo)
{
    static _Atomic int calls;
    if (commits("refuse"))
        return ANYBLAS_STATUS_NOT_SUPPORTED;
    anyblasMath_t math = ANYBLAS_DEFAULT_MATH;
    anyblasGetMathMode(handle, &math);
    if (commits("crash-unless-fast") && math != ANYBLAS_FAST_MATH)
        _Exit(3);
    if (commits("work-once") && calls++ > 0)
        return ANYBLAS_STATUS_SUCCESS;
    return __real_anyblasGemmEx(handle, transa, transb, m - commits("drop-row"), n,
                                k - commits("drop-term"), alpha, A, Atype, lda, B, Btype, ldb, beta,
                                C, Ctype, ldc, computeType, algo);
}

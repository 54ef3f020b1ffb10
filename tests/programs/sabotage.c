/* Linked in front of anyblasSgemm with --wrap, it commits the fault that SABOTAGE names. */
#include <anyblas/anyblas.h>

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

__typeof__(anyblasSgemm) __real_anyblasSgemm, __wrap_anyblasSgemm;

static bool commits(const char *fault)
{
    const char *chosen = getenv("SABOTAGE");
    return chosen && strcmp(chosen, fault) == 0;
}

anyblasStatus_t __wrap_anyblasSgemm(anyblasHandle_t handle, anyblasOperation_t transa,
                                    anyblasOperation_t transb, int64_t m, int64_t n, int64_t k,
                                    const float *alpha, const float *A, int64_t lda, const float *B,
                                    int64_t ldb, const float *beta, float *C, int64_t ldc)
{
    static _Atomic int calls;
    if (commits("refuse"))
        return ANYBLAS_STATUS_NOT_SUPPORTED;
    if (commits("work-once") && calls++ > 0)
        return ANYBLAS_STATUS_SUCCESS;
    return __real_anyblasSgemm(handle, transa, transb, m - commits("drop-row"), n,
                               k - commits("drop-term"), alpha, A, lda, B, ldb, beta, C, ldc);
}

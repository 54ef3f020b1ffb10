#include "tests/support/gemm/entry_points.h"

#define SIZES handle, x->transa, x->transb, x->m, x->n, x->k, x->alpha

#define DEFINE_CALL(name, gemm)                                                                    \
    static anyblasStatus_t name(anyblasHandle_t handle, gemm_routine routine,                      \
                                const anyblasGemmDescriptor_t *x)                                  \
    {                                                                                              \
        if (routine == GEMM_STRIDED)                                                               \
            return gemm##StridedBatched(SIZES, x->A, x->lda, x->strideA, x->B, x->ldb, x->strideB, \
                                        x->beta, x->C, x->ldc, x->strideC, x->batchCount);         \
        if (routine == GEMM_POINTERS)                                                              \
            return gemm##Batched(SIZES, x->A, x->lda, x->B, x->ldb, x->beta, x->C, x->ldc,         \
                                 x->batchCount);                                                   \
        return gemm(SIZES, x->A, x->lda, x->B, x->ldb, x->beta, x->C, x->ldc);                     \
    }

DEFINE_CALL(call_sgemm, anyblasSgemm)
DEFINE_CALL(call_hgemm, anyblasHgemm)
DEFINE_CALL(call_dgemm, anyblasDgemm)
DEFINE_CALL(call_cgemm, anyblasCgemm)
DEFINE_CALL(call_zgemm, anyblasZgemm)

static anyblasStatus_t call_ex(anyblasHandle_t handle, gemm_routine routine,
                               const anyblasGemmDescriptor_t *x)
{
    if (routine == GEMM_STRIDED)
        return anyblasGemmStridedBatchedEx(SIZES, x->A, x->Atype, x->lda, x->strideA, x->B,
                                           x->Btype, x->ldb, x->strideB, x->beta, x->C, x->Ctype,
                                           x->ldc, x->strideC, x->batchCount, x->computeType,
                                           ANYBLAS_GEMM_DEFAULT_TENSOR_OP);
    if (routine == GEMM_POINTERS)
        return anyblasGemmBatchedEx(SIZES, x->A, x->Atype, x->lda, x->B, x->Btype, x->ldb, x->beta,
                                    x->C, x->Ctype, x->ldc, x->batchCount, x->computeType,
                                    (anyblasGemmAlgo_t)7);
    return anyblasGemmEx(SIZES, x->A, x->Atype, x->lda, x->B, x->Btype, x->ldb, x->beta, x->C,
                         x->Ctype, x->ldc, x->computeType, ANYBLAS_GEMM_DEFAULT);
}

anyblasStatus_t call_entry_point(anyblasHandle_t handle, gemm_routine routine, char letter,
                                 const anyblasGemmDescriptor_t *x)
{
    if (routine == GEMM_FUSED)
        return anyblasGemmFused(handle, x);
    switch (letter) {
    case 'S':
        return call_sgemm(handle, routine, x);
    case 'H':
        return call_hgemm(handle, routine, x);
    case 'D':
        return call_dgemm(handle, routine, x);
    case 'C':
        return call_cgemm(handle, routine, x);
    case 'Z':
        return call_zgemm(handle, routine, x);
    default:
        return call_ex(handle, routine, x);
    }
}

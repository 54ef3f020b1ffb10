/* The BLAS routines. Matrices are column-major and in device memory; calls are queued on the
 * handle's stream. Arguments are in cuBLAS's order. */
#ifndef ANYBLAS_BLAS_H
#define ANYBLAS_BLAS_H

#include <anyblas/types.h>

/* C = alpha * op(A) * op(B) + beta * C, where C is m x n and op(A) is m x k.
 * With beta == 0, C is not read and may hold NaNs. With alpha == 0 or k == 0, A and B are not read.
 * Returns ANYBLAS_STATUS_INVALID_VALUE, queueing nothing, for a negative size, a short leading
 * dimension, a matrix too large to address, or a null or misaligned pointer that would be used. */
ANYBLAS_API anyblasStatus_t anyblasSgemm(anyblasHandle_t handle, anyblasOperation_t transa,
                                         anyblasOperation_t transb, int64_t m, int64_t n, int64_t k,
                                         const float *alpha, const float *A, int64_t lda,
                                         const float *B, int64_t ldb, const float *beta, float *C,
                                         int64_t ldc);

/* anyblasSgemm on A + i * strideA, B + i * strideB and C + i * strideC for i < batchCount.
 * Strides count elements and may be negative; those of A and B may be 0. */
ANYBLAS_API anyblasStatus_t anyblasSgemmStridedBatched(
    anyblasHandle_t handle, anyblasOperation_t transa, anyblasOperation_t transb, int64_t m,
    int64_t n, int64_t k, const float *alpha, const float *A, int64_t lda, int64_t strideA,
    const float *B, int64_t ldb, int64_t strideB, const float *beta, float *C, int64_t ldc,
    int64_t strideC, int64_t batchCount);

/* anyblasSgemm on Aarray[i], Barray[i] and Carray[i]. The three arrays are in device memory. */
ANYBLAS_API anyblasStatus_t anyblasSgemmBatched(anyblasHandle_t handle, anyblasOperation_t transa,
                                                anyblasOperation_t transb, int64_t m, int64_t n,
                                                int64_t k, const float *alpha,
                                                const float *const Aarray[], int64_t lda,
                                                const float *const Barray[], int64_t ldb,
                                                const float *beta, float *const Carray[],
                                                int64_t ldc, int64_t batchCount);

#endif

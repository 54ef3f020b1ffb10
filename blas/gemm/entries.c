/* The GEMM entry points. Their parameters have the same names throughout, so the macros can say
 * once how each form becomes a descriptor. */
#include "blas/gemm/gemm.h"
#include "blas/runtime/handle.h"

#define SIZES_AND_SCALARS                                                                     \
    .transa = transa, .transb = transb, .m = m, .n = n, .k = k, .alpha = alpha, .beta = beta, \
    .lda = lda, .ldb = ldb, .ldc = ldc
#define ONE_PRODUCT SIZES_AND_SCALARS, .A = A, .B = B, .C = C, .batchCount = 1
#define STRIDED_BATCH                                                                  \
    SIZES_AND_SCALARS, .A = A, .B = B, .C = C, .strideA = strideA, .strideB = strideB, \
                       .strideC = strideC, .batchCount = batchCount
#define POINTER_BATCH                                                                             \
    SIZES_AND_SCALARS, .A = Aarray, .B = Barray, .C = writable(Carray), .batchCount = batchCount, \
                       .pointerArrays = 1
#define ALL_OF(type, compute) \
    .Atype = (type), .Btype = (type), .Ctype = (type), .computeType = (compute)
#define GIVEN_TYPES .Atype = Atype, .Btype = Btype, .Ctype = Ctype, .computeType = computeType

/* An array of pointers to C is not written, though a descriptor's C is. */
static void *writable(const void *array)
{
    void *pointer = NULL;
    memcpy((void *)&pointer, (const void *)&array, sizeof pointer);
    return pointer;
}

/* clang-tidy does not see that C is written through the descriptor. */
/* NOLINTBEGIN(readability-non-const-parameter) */

anyblasStatus_t anyblasSgemm(anyblasHandle_t handle, anyblasOperation_t transa,
                             anyblasOperation_t transb, int64_t m, int64_t n, int64_t k,
                             const float *alpha, const float *A, int64_t lda, const float *B,
                             int64_t ldb, const float *beta, float *C, int64_t ldc)
{
    const anyblasGemmDescriptor_t call = {ONE_PRODUCT, ALL_OF(ANYBLAS_R_32F, ANYBLAS_COMPUTE_32F)};
    return run_gemm(__func__, handle, &call);
}

anyblasStatus_t anyblasSgemmStridedBatched(anyblasHandle_t handle, anyblasOperation_t transa,
                                           anyblasOperation_t transb, int64_t m, int64_t n,
                                           int64_t k, const float *alpha, const float *A,
                                           int64_t lda, int64_t strideA, const float *B,
                                           int64_t ldb, int64_t strideB, const float *beta,
                                           float *C, int64_t ldc, int64_t strideC,
                                           int64_t batchCount)
{
    const anyblasGemmDescriptor_t call = {STRIDED_BATCH,
                                          ALL_OF(ANYBLAS_R_32F, ANYBLAS_COMPUTE_32F)};
    return run_gemm(__func__, handle, &call);
}

anyblasStatus_t anyblasSgemmBatched(anyblasHandle_t handle, anyblasOperation_t transa,
                                    anyblasOperation_t transb, int64_t m, int64_t n, int64_t k,
                                    const float *alpha, const float *const Aarray[], int64_t lda,
                                    const float *const Barray[], int64_t ldb, const float *beta,
                                    float *const Carray[], int64_t ldc, int64_t batchCount)
{
    const anyblasGemmDescriptor_t call = {POINTER_BATCH,
                                          ALL_OF(ANYBLAS_R_32F, ANYBLAS_COMPUTE_32F)};
    return run_gemm(__func__, handle, &call);
}

anyblasStatus_t anyblasHgemm(anyblasHandle_t handle, anyblasOperation_t transa,
                             anyblasOperation_t transb, int64_t m, int64_t n, int64_t k,
                             const anyblasHalf *alpha, const anyblasHalf *A, int64_t lda,
                             const anyblasHalf *B, int64_t ldb, const anyblasHalf *beta,
                             anyblasHalf *C, int64_t ldc)
{
    const anyblasGemmDescriptor_t call = {ONE_PRODUCT, ALL_OF(ANYBLAS_R_16F, ANYBLAS_COMPUTE_16F)};
    return run_gemm(__func__, handle, &call);
}

anyblasStatus_t anyblasHgemmStridedBatched(anyblasHandle_t handle, anyblasOperation_t transa,
                                           anyblasOperation_t transb, int64_t m, int64_t n,
                                           int64_t k, const anyblasHalf *alpha,
                                           const anyblasHalf *A, int64_t lda, int64_t strideA,
                                           const anyblasHalf *B, int64_t ldb, int64_t strideB,
                                           const anyblasHalf *beta, anyblasHalf *C, int64_t ldc,
                                           int64_t strideC, int64_t batchCount)
{
    const anyblasGemmDescriptor_t call = {STRIDED_BATCH,
                                          ALL_OF(ANYBLAS_R_16F, ANYBLAS_COMPUTE_16F)};
    return run_gemm(__func__, handle, &call);
}

anyblasStatus_t anyblasHgemmBatched(anyblasHandle_t handle, anyblasOperation_t transa,
                                    anyblasOperation_t transb, int64_t m, int64_t n, int64_t k,
                                    const anyblasHalf *alpha, const anyblasHalf *const Aarray[],
                                    int64_t lda, const anyblasHalf *const Barray[], int64_t ldb,
                                    const anyblasHalf *beta, anyblasHalf *const Carray[],
                                    int64_t ldc, int64_t batchCount)
{
    const anyblasGemmDescriptor_t call = {POINTER_BATCH,
                                          ALL_OF(ANYBLAS_R_16F, ANYBLAS_COMPUTE_16F)};
    return run_gemm(__func__, handle, &call);
}

anyblasStatus_t anyblasDgemm(anyblasHandle_t handle, anyblasOperation_t transa,
                             anyblasOperation_t transb, int64_t m, int64_t n, int64_t k,
                             const double *alpha, const double *A, int64_t lda, const double *B,
                             int64_t ldb, const double *beta, double *C, int64_t ldc)
{
    const anyblasGemmDescriptor_t call = {ONE_PRODUCT, ALL_OF(ANYBLAS_R_64F, ANYBLAS_COMPUTE_64F)};
    return run_gemm(__func__, handle, &call);
}

anyblasStatus_t anyblasDgemmStridedBatched(anyblasHandle_t handle, anyblasOperation_t transa,
                                           anyblasOperation_t transb, int64_t m, int64_t n,
                                           int64_t k, const double *alpha, const double *A,
                                           int64_t lda, int64_t strideA, const double *B,
                                           int64_t ldb, int64_t strideB, const double *beta,
                                           double *C, int64_t ldc, int64_t strideC,
                                           int64_t batchCount)
{
    const anyblasGemmDescriptor_t call = {STRIDED_BATCH,
                                          ALL_OF(ANYBLAS_R_64F, ANYBLAS_COMPUTE_64F)};
    return run_gemm(__func__, handle, &call);
}

anyblasStatus_t anyblasDgemmBatched(anyblasHandle_t handle, anyblasOperation_t transa,
                                    anyblasOperation_t transb, int64_t m, int64_t n, int64_t k,
                                    const double *alpha, const double *const Aarray[], int64_t lda,
                                    const double *const Barray[], int64_t ldb, const double *beta,
                                    double *const Carray[], int64_t ldc, int64_t batchCount)
{
    const anyblasGemmDescriptor_t call = {POINTER_BATCH,
                                          ALL_OF(ANYBLAS_R_64F, ANYBLAS_COMPUTE_64F)};
    return run_gemm(__func__, handle, &call);
}

anyblasStatus_t anyblasCgemm(anyblasHandle_t handle, anyblasOperation_t transa,
                             anyblasOperation_t transb, int64_t m, int64_t n, int64_t k,
                             const anyblasComplex *alpha, const anyblasComplex *A, int64_t lda,
                             const anyblasComplex *B, int64_t ldb, const anyblasComplex *beta,
                             anyblasComplex *C, int64_t ldc)
{
    const anyblasGemmDescriptor_t call = {ONE_PRODUCT, ALL_OF(ANYBLAS_C_32F, ANYBLAS_COMPUTE_32F)};
    return run_gemm(__func__, handle, &call);
}

anyblasStatus_t anyblasCgemmStridedBatched(anyblasHandle_t handle, anyblasOperation_t transa,
                                           anyblasOperation_t transb, int64_t m, int64_t n,
                                           int64_t k, const anyblasComplex *alpha,
                                           const anyblasComplex *A, int64_t lda, int64_t strideA,
                                           const anyblasComplex *B, int64_t ldb, int64_t strideB,
                                           const anyblasComplex *beta, anyblasComplex *C,
                                           int64_t ldc, int64_t strideC, int64_t batchCount)
{
    const anyblasGemmDescriptor_t call = {STRIDED_BATCH,
                                          ALL_OF(ANYBLAS_C_32F, ANYBLAS_COMPUTE_32F)};
    return run_gemm(__func__, handle, &call);
}

anyblasStatus_t anyblasCgemmBatched(anyblasHandle_t handle, anyblasOperation_t transa,
                                    anyblasOperation_t transb, int64_t m, int64_t n, int64_t k,
                                    const anyblasComplex *alpha,
                                    const anyblasComplex *const Aarray[], int64_t lda,
                                    const anyblasComplex *const Barray[], int64_t ldb,
                                    const anyblasComplex *beta, anyblasComplex *const Carray[],
                                    int64_t ldc, int64_t batchCount)
{
    const anyblasGemmDescriptor_t call = {POINTER_BATCH,
                                          ALL_OF(ANYBLAS_C_32F, ANYBLAS_COMPUTE_32F)};
    return run_gemm(__func__, handle, &call);
}

anyblasStatus_t anyblasZgemm(anyblasHandle_t handle, anyblasOperation_t transa,
                             anyblasOperation_t transb, int64_t m, int64_t n, int64_t k,
                             const anyblasDoubleComplex *alpha, const anyblasDoubleComplex *A,
                             int64_t lda, const anyblasDoubleComplex *B, int64_t ldb,
                             const anyblasDoubleComplex *beta, anyblasDoubleComplex *C, int64_t ldc)
{
    const anyblasGemmDescriptor_t call = {ONE_PRODUCT, ALL_OF(ANYBLAS_C_64F, ANYBLAS_COMPUTE_64F)};
    return run_gemm(__func__, handle, &call);
}

anyblasStatus_t anyblasZgemmStridedBatched(
    anyblasHandle_t handle, anyblasOperation_t transa, anyblasOperation_t transb, int64_t m,
    int64_t n, int64_t k, const anyblasDoubleComplex *alpha, const anyblasDoubleComplex *A,
    int64_t lda, int64_t strideA, const anyblasDoubleComplex *B, int64_t ldb, int64_t strideB,
    const anyblasDoubleComplex *beta, anyblasDoubleComplex *C, int64_t ldc, int64_t strideC,
    int64_t batchCount)
{
    const anyblasGemmDescriptor_t call = {STRIDED_BATCH,
                                          ALL_OF(ANYBLAS_C_64F, ANYBLAS_COMPUTE_64F)};
    return run_gemm(__func__, handle, &call);
}

anyblasStatus_t anyblasZgemmBatched(anyblasHandle_t handle, anyblasOperation_t transa,
                                    anyblasOperation_t transb, int64_t m, int64_t n, int64_t k,
                                    const anyblasDoubleComplex *alpha,
                                    const anyblasDoubleComplex *const Aarray[], int64_t lda,
                                    const anyblasDoubleComplex *const Barray[], int64_t ldb,
                                    const anyblasDoubleComplex *beta,
                                    anyblasDoubleComplex *const Carray[], int64_t ldc,
                                    int64_t batchCount)
{
    const anyblasGemmDescriptor_t call = {POINTER_BATCH,
                                          ALL_OF(ANYBLAS_C_64F, ANYBLAS_COMPUTE_64F)};
    return run_gemm(__func__, handle, &call);
}

anyblasStatus_t anyblasGemmEx(anyblasHandle_t handle, anyblasOperation_t transa,
                              anyblasOperation_t transb, int64_t m, int64_t n, int64_t k,
                              const void *alpha, const void *A, anyblasDataType_t Atype,
                              int64_t lda, const void *B, anyblasDataType_t Btype, int64_t ldb,
                              const void *beta, void *C, anyblasDataType_t Ctype, int64_t ldc,
                              anyblasComputeType_t computeType, anyblasGemmAlgo_t algo)
{
    (void)algo;
    const anyblasGemmDescriptor_t call = {ONE_PRODUCT, GIVEN_TYPES};
    return run_gemm(__func__, handle, &call);
}

anyblasStatus_t anyblasGemmStridedBatchedEx(
    anyblasHandle_t handle, anyblasOperation_t transa, anyblasOperation_t transb, int64_t m,
    int64_t n, int64_t k, const void *alpha, const void *A, anyblasDataType_t Atype, int64_t lda,
    int64_t strideA, const void *B, anyblasDataType_t Btype, int64_t ldb, int64_t strideB,
    const void *beta, void *C, anyblasDataType_t Ctype, int64_t ldc, int64_t strideC,
    int64_t batchCount, anyblasComputeType_t computeType, anyblasGemmAlgo_t algo)
{
    (void)algo;
    const anyblasGemmDescriptor_t call = {STRIDED_BATCH, GIVEN_TYPES};
    return run_gemm(__func__, handle, &call);
}

anyblasStatus_t anyblasGemmBatchedEx(anyblasHandle_t handle, anyblasOperation_t transa,
                                     anyblasOperation_t transb, int64_t m, int64_t n, int64_t k,
                                     const void *alpha, const void *const Aarray[],
                                     anyblasDataType_t Atype, int64_t lda,
                                     const void *const Barray[], anyblasDataType_t Btype,
                                     int64_t ldb, const void *beta, void *const Carray[],
                                     anyblasDataType_t Ctype, int64_t ldc, int64_t batchCount,
                                     anyblasComputeType_t computeType, anyblasGemmAlgo_t algo)
{
    (void)algo;
    const anyblasGemmDescriptor_t call = {POINTER_BATCH, GIVEN_TYPES};
    return run_gemm(__func__, handle, &call);
}

static bool has_strides(const anyblasGemmDescriptor_t *d)
{
    return (d->strideA | d->strideB | d->strideC | (d->D ? d->strideD : 0)) != 0;
}

/* An empty batch has strides. With none, the caller has left the field out. */
static bool omits_batch_count(const anyblasGemmDescriptor_t *d)
{
    return d->batchCount == 0 && d->m > 0 && d->n > 0 && !has_strides(d) && !d->pointerArrays &&
           !d->grouping;
}

anyblasStatus_t anyblasGemmFused(anyblasHandle_t handle, const anyblasGemmDescriptor_t *descriptor)
{
    REFUSE_NULL_HANDLE(handle);
    REQUIRE_POINTER(descriptor);
    REQUIRE(all_zero(descriptor->reserved, COUNT_OF(descriptor->reserved)),
            "the descriptor's reserved words must be 0");
    REQUIRE(descriptor->pointerArrays == 0 ||
                (descriptor->pointerArrays == 1 && !has_strides(descriptor)),
            "pointerArrays must be 0, or else 1 with every stride 0");
    REQUIRE((unsigned)descriptor->activation <= ANYBLAS_ACTIVATION_GELU,
            "activation must be an anyblasActivation_t");
    REQUIRE(!omits_batch_count(descriptor),
            "batchCount is 0 and so is every stride; set it to 1 for one product");
    return run_gemm(__func__, handle, descriptor);
}

/* NOLINTEND(readability-non-const-parameter) */

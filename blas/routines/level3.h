/* Level 3 for every type and storage. Each function ends the call that it is given. */
#ifndef BLAS_ROUTINES_LEVEL3_H
#define BLAS_ROUTINES_LEVEL3_H

#include "blas/routines/call.h"

anyblasStatus_t run_symm(routine_call *call, anyblasSideMode_t side, anyblasFillMode_t uplo,
                         int64_t m, int64_t n, const void *alpha, const void *A, int64_t lda,
                         const void *B, int64_t ldb, const void *beta, void *C, int64_t ldc);
anyblasStatus_t run_syrk(routine_call *call, anyblasFillMode_t uplo, anyblasOperation_t trans,
                         int64_t n, int64_t k, const void *alpha, const void *A, int64_t lda,
                         const void *B, int64_t ldb, const void *beta, void *C, int64_t ldc);
anyblasStatus_t run_trmm(routine_call *call, anyblasSideMode_t side, anyblasFillMode_t uplo,
                         anyblasOperation_t trans, anyblasDiagType_t diag, int64_t m, int64_t n,
                         const void *alpha, const void *A, int64_t lda, const void *B, int64_t ldb,
                         const void *C, int64_t ldc, int64_t batchCount);
anyblasStatus_t run_geam(routine_call *call, anyblasOperation_t transa, anyblasOperation_t transb,
                         int64_t m, int64_t n, const void *alpha, const void *A, int64_t lda,
                         const void *beta, const void *B, int64_t ldb, void *C, int64_t ldc);
anyblasStatus_t run_dgmm(routine_call *call, anyblasSideMode_t side, int64_t m, int64_t n,
                         const void *A, int64_t lda, const void *x, int64_t incx, void *C,
                         int64_t ldc);

#endif

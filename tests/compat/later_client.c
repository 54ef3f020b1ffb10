/* A program, or a module, built on a cuBLAS with functions that we have never seen. */
#include <stdlib.h>

int cublasCreate_v2(void **handle);
int cublasFromALaterRelease(void *handle);
int cublasLtMatmulDescCreate(void **operation, int compute, int scale);
int cublasLtReadsObject(void *operation);
int cublasGemmEx(void *handle, int transa, int transb, int m, int n, int k, const void *alpha,
                 const void *A, int Atype, int lda, const void *B, int Btype, int ldb,
                 const void *beta, void *C, int Ctype, int ldc, int compute, int algorithm);

enum { COMPUTE_32F = 68 };
static int has_failed;

/* It runs when the module is opened, too. */
__attribute__((constructor)) static void call(void)
{
    static const float one = 1;
    void *handle = NULL, *operation = NULL;
    has_failed = cublasLtMatmulDescCreate(&operation, COMPUTE_32F, 0) ||
                 cublasLtReadsObject(operation) || cublasCreate_v2(&handle) ||
                 cublasFromALaterRelease(handle) ||
                 cublasGemmEx(handle, 0, 0, 0, 0, 0, &one, NULL, 0, 1, NULL, 0, 1, &one, NULL, 0, 1,
                              COMPUTE_32F, -1);
}

int main(void)
{
    return has_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

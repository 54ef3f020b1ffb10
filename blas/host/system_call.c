#include "blas/host/system_call.h"

#include <stdio.h>

static system_function level3_function(system_function sibling, const blas_call *call)
{
    static const char *const stems[] = {
        [GEMM] = "gemm",   [SYMM] = "symm",   [HEMM] = "hemm", [SYRK] = "syrk", [HERK] = "herk",
        [SYR2K] = "syr2k", [HER2K] = "her2k", [TRMM] = "trmm", [TRSM] = "trsm",
    };
    char name[16];
    snprintf(name, sizeof name, "%c%s_", "sdcz"[call->type], stems[call->op]);
    return find_system_function(name, (uintptr_t)sibling);
}

/* Fortran takes each argument by reference, and then the length of each letter. */
typedef const void *ref;
typedef void gemm_function(ref, ref, ref, ref, ref, ref, ref, ref, ref, ref, ref, ref, ref, size_t,
                           size_t);
typedef void symm_function(ref, ref, ref, ref, ref, ref, ref, ref, ref, ref, ref, ref, size_t,
                           size_t);
typedef void syrk_function(ref, ref, ref, ref, ref, ref, ref, ref, ref, ref, size_t, size_t);
typedef void trmm_function(ref, ref, ref, ref, ref, ref, ref, ref, ref, ref, ref, size_t, size_t,
                           size_t, size_t);
typedef symm_function syr2k_function;

bool run_on_system(system_function sibling, const blas_call *call)
{
    const system_function function = level3_function(sibling, call);
    if (!function)
        return false;
    const blas_call c = *call;
    const element alpha = element_from(c.type, c.alpha);
    const element beta = element_from(c.type, c.beta);
    if (c.op == GEMM)
        ((gemm_function *)function)(&c.trans, &c.trans_b, &c.m, &c.n, &c.k, &alpha, c.a, &c.lda,
                                    c.b, &c.ldb, &beta, c.c, &c.ldc, 1, 1);
    else if (c.op == SYMM || c.op == HEMM)
        ((symm_function *)function)(&c.side, &c.uplo, &c.m, &c.n, &alpha, c.a, &c.lda, c.b, &c.ldb,
                                    &beta, c.c, &c.ldc, 1, 1);
    else if (c.op == SYRK || c.op == HERK)
        ((syrk_function *)function)(&c.uplo, &c.trans, &c.n, &c.k, &alpha, c.a, &c.lda, &beta, c.c,
                                    &c.ldc, 1, 1);
    else if (c.op == SYR2K || c.op == HER2K)
        ((syr2k_function *)function)(&c.uplo, &c.trans, &c.n, &c.k, &alpha, c.a, &c.lda, c.b,
                                     &c.ldb, &beta, c.c, &c.ldc, 1, 1);
    else
        ((trmm_function *)function)(&c.side, &c.uplo, &c.trans, &c.diag, &c.m, &c.n, &alpha, c.a,
                                    &c.lda, c.c, &c.ldc, 1, 1, 1, 1);
    return true;
}

#include "tests/host/extension/pretend_blas.h"

#ifndef MARK
#define MARK 0
#endif

INTEGER isamax_(const INTEGER *n, const float *x, const INTEGER *incx)
{
    (void)x, (void)incx;
    return *n > 0 ? *n : 0;
}

float cblas_sasum(INTEGER n, const float *x, INTEGER incx)
{
    (void)x, (void)incx;
    return MARK * (float)n;
}

void cblas_sgemm(int layout, int transa, int transb, INTEGER m, INTEGER n, INTEGER k, float alpha,
                 const float *a, INTEGER lda, const float *b, INTEGER ldb, float beta, float *c,
                 INTEGER ldc)
{
    (void)layout, (void)transa, (void)transb, (void)m, (void)n, (void)k, (void)alpha;
    (void)a, (void)lda, (void)b, (void)ldb, (void)beta;
    *c = MARK * (float)ldc;
}

void cdotu_(float result[2], const INTEGER *n, const float *x, const INTEGER *incx, const float *y,
            const INTEGER *incy)
{
    (void)n, (void)x, (void)incx, (void)y;
    result[0] = MARK;
    result[1] = (float)*incy;
}

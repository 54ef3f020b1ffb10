#include "pretend_blas.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

#ifndef MARK
#define MARK 0
#endif

INTEGER isamax_(const INTEGER *n, const float *x, const INTEGER *incx)
{
    return *n > 0 ? *n : 0;
}

float cblas_sasum(INTEGER n, const float *x, INTEGER incx)
{
    return MARK * (float)n;
}

void cblas_sgemm(int layout, int transa, int transb, INTEGER m, INTEGER n, INTEGER k, float alpha,
                 const float *a, INTEGER lda, const float *b, INTEGER ldb, float beta, float *c,
                 INTEGER ldc)
{
    *c = MARK * (float)ldc;
}

void cdotu_(float result[2], const INTEGER *n, const float *x, const INTEGER *incx, const float *y,
            const INTEGER *incy)
{
    result[0] = MARK;
    result[1] = (float)*incy;
}

/* A BLAS that only signs its results with MARK. Its integers are of the type INTEGER. */
#ifndef TESTS_HOST_EXTENSION_PRETEND_BLAS_H
#define TESTS_HOST_EXTENSION_PRETEND_BLAS_H

#include <stdint.h>

#ifndef INTEGER
#define INTEGER int
#endif

INTEGER isamax_(const INTEGER *n, const float *x, const INTEGER *incx);
float cblas_sasum(INTEGER n, const float *x, INTEGER incx);
void cblas_sgemm(int layout, int transa, int transb, INTEGER m, INTEGER n, INTEGER k, float alpha,
                 const float *a, INTEGER lda, const float *b, INTEGER ldb, float beta, float *c,
                 INTEGER ldc);

/* As f2c and Intel's compiler return a complex value. */
void cdotu_(float result[2], const INTEGER *n, const float *x, const INTEGER *incx, const float *y,
            const INTEGER *incy);

#endif

/* The entry points of level 1. */
#include "blas/routines/level1.h"

#include <anyblas/level1.h>

anyblasStatus_t anyblasScopy(anyblasHandle_t handle, int64_t n, const float *x, int64_t incx,
                             float *y, int64_t incy)
{
    return run_copy(BEGIN(FORMAT_F32, 0), n, x, incx, y, incy);
}

anyblasStatus_t anyblasDcopy(anyblasHandle_t handle, int64_t n, const double *x, int64_t incx,
                             double *y, int64_t incy)
{
    return run_copy(BEGIN(FORMAT_F64, 0), n, x, incx, y, incy);
}

anyblasStatus_t anyblasCcopy(anyblasHandle_t handle, int64_t n, const anyblasComplex *x,
                             int64_t incx, anyblasComplex *y, int64_t incy)
{
    return run_copy(BEGIN(FORMAT_C32, 0), n, x, incx, y, incy);
}

anyblasStatus_t anyblasZcopy(anyblasHandle_t handle, int64_t n, const anyblasDoubleComplex *x,
                             int64_t incx, anyblasDoubleComplex *y, int64_t incy)
{
    return run_copy(BEGIN(FORMAT_C64, 0), n, x, incx, y, incy);
}

anyblasStatus_t anyblasSswap(anyblasHandle_t handle, int64_t n, float *x, int64_t incx, float *y,
                             int64_t incy)
{
    return run_swap(BEGIN(FORMAT_F32, 0), n, x, incx, y, incy);
}

anyblasStatus_t anyblasDswap(anyblasHandle_t handle, int64_t n, double *x, int64_t incx, double *y,
                             int64_t incy)
{
    return run_swap(BEGIN(FORMAT_F64, 0), n, x, incx, y, incy);
}

anyblasStatus_t anyblasCswap(anyblasHandle_t handle, int64_t n, anyblasComplex *x, int64_t incx,
                             anyblasComplex *y, int64_t incy)
{
    return run_swap(BEGIN(FORMAT_C32, 0), n, x, incx, y, incy);
}

anyblasStatus_t anyblasZswap(anyblasHandle_t handle, int64_t n, anyblasDoubleComplex *x,
                             int64_t incx, anyblasDoubleComplex *y, int64_t incy)
{
    return run_swap(BEGIN(FORMAT_C64, 0), n, x, incx, y, incy);
}

anyblasStatus_t anyblasSscal(anyblasHandle_t handle, int64_t n, const float *alpha, float *x,
                             int64_t incx)
{
    return run_scal(BEGIN(FORMAT_F32, 0), n, alpha, x, incx);
}

anyblasStatus_t anyblasDscal(anyblasHandle_t handle, int64_t n, const double *alpha, double *x,
                             int64_t incx)
{
    return run_scal(BEGIN(FORMAT_F64, 0), n, alpha, x, incx);
}

anyblasStatus_t anyblasCscal(anyblasHandle_t handle, int64_t n, const anyblasComplex *alpha,
                             anyblasComplex *x, int64_t incx)
{
    return run_scal(BEGIN(FORMAT_C32, 0), n, alpha, x, incx);
}

anyblasStatus_t anyblasZscal(anyblasHandle_t handle, int64_t n, const anyblasDoubleComplex *alpha,
                             anyblasDoubleComplex *x, int64_t incx)
{
    return run_scal(BEGIN(FORMAT_C64, 0), n, alpha, x, incx);
}

anyblasStatus_t anyblasCsscal(anyblasHandle_t handle, int64_t n, const float *alpha,
                              anyblasComplex *x, int64_t incx)
{
    return run_scal(BEGIN(FORMAT_C32, REAL_ALPHA), n, alpha, x, incx);
}

anyblasStatus_t anyblasZdscal(anyblasHandle_t handle, int64_t n, const double *alpha,
                              anyblasDoubleComplex *x, int64_t incx)
{
    return run_scal(BEGIN(FORMAT_C64, REAL_ALPHA), n, alpha, x, incx);
}

anyblasStatus_t anyblasSaxpy(anyblasHandle_t handle, int64_t n, const float *alpha, const float *x,
                             int64_t incx, float *y, int64_t incy)
{
    return run_axpy(BEGIN(FORMAT_F32, 0), n, alpha, x, incx, y, incy);
}

anyblasStatus_t anyblasDaxpy(anyblasHandle_t handle, int64_t n, const double *alpha,
                             const double *x, int64_t incx, double *y, int64_t incy)
{
    return run_axpy(BEGIN(FORMAT_F64, 0), n, alpha, x, incx, y, incy);
}

anyblasStatus_t anyblasCaxpy(anyblasHandle_t handle, int64_t n, const anyblasComplex *alpha,
                             const anyblasComplex *x, int64_t incx, anyblasComplex *y, int64_t incy)
{
    return run_axpy(BEGIN(FORMAT_C32, 0), n, alpha, x, incx, y, incy);
}

anyblasStatus_t anyblasZaxpy(anyblasHandle_t handle, int64_t n, const anyblasDoubleComplex *alpha,
                             const anyblasDoubleComplex *x, int64_t incx, anyblasDoubleComplex *y,
                             int64_t incy)
{
    return run_axpy(BEGIN(FORMAT_C64, 0), n, alpha, x, incx, y, incy);
}

anyblasStatus_t anyblasSdot(anyblasHandle_t handle, int64_t n, const float *x, int64_t incx,
                            const float *y, int64_t incy, float *result)
{
    return run_dot(BEGIN(FORMAT_F32, 0), n, x, incx, y, incy, result);
}

anyblasStatus_t anyblasDdot(anyblasHandle_t handle, int64_t n, const double *x, int64_t incx,
                            const double *y, int64_t incy, double *result)
{
    return run_dot(BEGIN(FORMAT_F64, 0), n, x, incx, y, incy, result);
}

anyblasStatus_t anyblasCdotu(anyblasHandle_t handle, int64_t n, const anyblasComplex *x,
                             int64_t incx, const anyblasComplex *y, int64_t incy,
                             anyblasComplex *result)
{
    return run_dot(BEGIN(FORMAT_C32, 0), n, x, incx, y, incy, result);
}

anyblasStatus_t anyblasZdotu(anyblasHandle_t handle, int64_t n, const anyblasDoubleComplex *x,
                             int64_t incx, const anyblasDoubleComplex *y, int64_t incy,
                             anyblasDoubleComplex *result)
{
    return run_dot(BEGIN(FORMAT_C64, 0), n, x, incx, y, incy, result);
}

anyblasStatus_t anyblasCdotc(anyblasHandle_t handle, int64_t n, const anyblasComplex *x,
                             int64_t incx, const anyblasComplex *y, int64_t incy,
                             anyblasComplex *result)
{
    return run_dot(BEGIN(FORMAT_C32, CONJUGATES), n, x, incx, y, incy, result);
}

anyblasStatus_t anyblasZdotc(anyblasHandle_t handle, int64_t n, const anyblasDoubleComplex *x,
                             int64_t incx, const anyblasDoubleComplex *y, int64_t incy,
                             anyblasDoubleComplex *result)
{
    return run_dot(BEGIN(FORMAT_C64, CONJUGATES), n, x, incx, y, incy, result);
}

anyblasStatus_t anyblasDotEx(anyblasHandle_t handle, int64_t n, const void *x,
                             anyblasDataType_t xType, int64_t incx, const void *y,
                             anyblasDataType_t yType, int64_t incy, void *result,
                             anyblasDataType_t resultType, anyblasDataType_t executionType)
{
    return run_typed_dot(BEGIN(FORMAT_F32, 0), n, x, xType, incx, y, yType, incy, result,
                         resultType, executionType);
}

anyblasStatus_t anyblasDotcEx(anyblasHandle_t handle, int64_t n, const void *x,
                              anyblasDataType_t xType, int64_t incx, const void *y,
                              anyblasDataType_t yType, int64_t incy, void *result,
                              anyblasDataType_t resultType, anyblasDataType_t executionType)
{
    return run_typed_dot(BEGIN(FORMAT_F32, CONJUGATES), n, x, xType, incx, y, yType, incy, result,
                         resultType, executionType);
}

anyblasStatus_t anyblasSnrm2(anyblasHandle_t handle, int64_t n, const float *x, int64_t incx,
                             float *result)
{
    return run_measure(BEGIN(FORMAT_F32, 0), REDUCE_NORM, n, x, incx, result);
}

anyblasStatus_t anyblasDnrm2(anyblasHandle_t handle, int64_t n, const double *x, int64_t incx,
                             double *result)
{
    return run_measure(BEGIN(FORMAT_F64, 0), REDUCE_NORM, n, x, incx, result);
}

anyblasStatus_t anyblasScnrm2(anyblasHandle_t handle, int64_t n, const anyblasComplex *x,
                              int64_t incx, float *result)
{
    return run_measure(BEGIN(FORMAT_C32, 0), REDUCE_NORM, n, x, incx, result);
}

anyblasStatus_t anyblasDznrm2(anyblasHandle_t handle, int64_t n, const anyblasDoubleComplex *x,
                              int64_t incx, double *result)
{
    return run_measure(BEGIN(FORMAT_C64, 0), REDUCE_NORM, n, x, incx, result);
}

anyblasStatus_t anyblasSasum(anyblasHandle_t handle, int64_t n, const float *x, int64_t incx,
                             float *result)
{
    return run_measure(BEGIN(FORMAT_F32, 0), REDUCE_MAGNITUDES, n, x, incx, result);
}

anyblasStatus_t anyblasDasum(anyblasHandle_t handle, int64_t n, const double *x, int64_t incx,
                             double *result)
{
    return run_measure(BEGIN(FORMAT_F64, 0), REDUCE_MAGNITUDES, n, x, incx, result);
}

anyblasStatus_t anyblasScasum(anyblasHandle_t handle, int64_t n, const anyblasComplex *x,
                              int64_t incx, float *result)
{
    return run_measure(BEGIN(FORMAT_C32, 0), REDUCE_MAGNITUDES, n, x, incx, result);
}

anyblasStatus_t anyblasDzasum(anyblasHandle_t handle, int64_t n, const anyblasDoubleComplex *x,
                              int64_t incx, double *result)
{
    return run_measure(BEGIN(FORMAT_C64, 0), REDUCE_MAGNITUDES, n, x, incx, result);
}

anyblasStatus_t anyblasIsamax(anyblasHandle_t handle, int64_t n, const float *x, int64_t incx,
                              int *result)
{
    return run_measure(BEGIN(FORMAT_F32, 0), REDUCE_LARGEST, n, x, incx, result);
}

anyblasStatus_t anyblasIdamax(anyblasHandle_t handle, int64_t n, const double *x, int64_t incx,
                              int *result)
{
    return run_measure(BEGIN(FORMAT_F64, 0), REDUCE_LARGEST, n, x, incx, result);
}

anyblasStatus_t anyblasIcamax(anyblasHandle_t handle, int64_t n, const anyblasComplex *x,
                              int64_t incx, int *result)
{
    return run_measure(BEGIN(FORMAT_C32, 0), REDUCE_LARGEST, n, x, incx, result);
}

anyblasStatus_t anyblasIzamax(anyblasHandle_t handle, int64_t n, const anyblasDoubleComplex *x,
                              int64_t incx, int *result)
{
    return run_measure(BEGIN(FORMAT_C64, 0), REDUCE_LARGEST, n, x, incx, result);
}

anyblasStatus_t anyblasIsamax_64(anyblasHandle_t handle, int64_t n, const float *x, int64_t incx,
                                 int64_t *result)
{
    return run_measure(BEGIN(FORMAT_F32, WIDE_INDEX), REDUCE_LARGEST, n, x, incx, result);
}

anyblasStatus_t anyblasIdamax_64(anyblasHandle_t handle, int64_t n, const double *x, int64_t incx,
                                 int64_t *result)
{
    return run_measure(BEGIN(FORMAT_F64, WIDE_INDEX), REDUCE_LARGEST, n, x, incx, result);
}

anyblasStatus_t anyblasIcamax_64(anyblasHandle_t handle, int64_t n, const anyblasComplex *x,
                                 int64_t incx, int64_t *result)
{
    return run_measure(BEGIN(FORMAT_C32, WIDE_INDEX), REDUCE_LARGEST, n, x, incx, result);
}

anyblasStatus_t anyblasIzamax_64(anyblasHandle_t handle, int64_t n, const anyblasDoubleComplex *x,
                                 int64_t incx, int64_t *result)
{
    return run_measure(BEGIN(FORMAT_C64, WIDE_INDEX), REDUCE_LARGEST, n, x, incx, result);
}

anyblasStatus_t anyblasIsamin(anyblasHandle_t handle, int64_t n, const float *x, int64_t incx,
                              int *result)
{
    return run_measure(BEGIN(FORMAT_F32, 0), REDUCE_SMALLEST, n, x, incx, result);
}

anyblasStatus_t anyblasIdamin(anyblasHandle_t handle, int64_t n, const double *x, int64_t incx,
                              int *result)
{
    return run_measure(BEGIN(FORMAT_F64, 0), REDUCE_SMALLEST, n, x, incx, result);
}

anyblasStatus_t anyblasIcamin(anyblasHandle_t handle, int64_t n, const anyblasComplex *x,
                              int64_t incx, int *result)
{
    return run_measure(BEGIN(FORMAT_C32, 0), REDUCE_SMALLEST, n, x, incx, result);
}

anyblasStatus_t anyblasIzamin(anyblasHandle_t handle, int64_t n, const anyblasDoubleComplex *x,
                              int64_t incx, int *result)
{
    return run_measure(BEGIN(FORMAT_C64, 0), REDUCE_SMALLEST, n, x, incx, result);
}

anyblasStatus_t anyblasIsamin_64(anyblasHandle_t handle, int64_t n, const float *x, int64_t incx,
                                 int64_t *result)
{
    return run_measure(BEGIN(FORMAT_F32, WIDE_INDEX), REDUCE_SMALLEST, n, x, incx, result);
}

anyblasStatus_t anyblasIdamin_64(anyblasHandle_t handle, int64_t n, const double *x, int64_t incx,
                                 int64_t *result)
{
    return run_measure(BEGIN(FORMAT_F64, WIDE_INDEX), REDUCE_SMALLEST, n, x, incx, result);
}

anyblasStatus_t anyblasIcamin_64(anyblasHandle_t handle, int64_t n, const anyblasComplex *x,
                                 int64_t incx, int64_t *result)
{
    return run_measure(BEGIN(FORMAT_C32, WIDE_INDEX), REDUCE_SMALLEST, n, x, incx, result);
}

anyblasStatus_t anyblasIzamin_64(anyblasHandle_t handle, int64_t n, const anyblasDoubleComplex *x,
                                 int64_t incx, int64_t *result)
{
    return run_measure(BEGIN(FORMAT_C64, WIDE_INDEX), REDUCE_SMALLEST, n, x, incx, result);
}

anyblasStatus_t anyblasSrot(anyblasHandle_t handle, int64_t n, float *x, int64_t incx, float *y,
                            int64_t incy, const float *c, const float *s)
{
    return run_rot(BEGIN(FORMAT_F32, REAL_ALPHA), n, x, incx, y, incy, c, s);
}

anyblasStatus_t anyblasDrot(anyblasHandle_t handle, int64_t n, double *x, int64_t incx, double *y,
                            int64_t incy, const double *c, const double *s)
{
    return run_rot(BEGIN(FORMAT_F64, REAL_ALPHA), n, x, incx, y, incy, c, s);
}

anyblasStatus_t anyblasCrot(anyblasHandle_t handle, int64_t n, anyblasComplex *x, int64_t incx,
                            anyblasComplex *y, int64_t incy, const float *c,
                            const anyblasComplex *s)
{
    return run_rot(BEGIN(FORMAT_C32, REAL_ALPHA), n, x, incx, y, incy, c, s);
}

anyblasStatus_t anyblasZrot(anyblasHandle_t handle, int64_t n, anyblasDoubleComplex *x,
                            int64_t incx, anyblasDoubleComplex *y, int64_t incy, const double *c,
                            const anyblasDoubleComplex *s)
{
    return run_rot(BEGIN(FORMAT_C64, REAL_ALPHA), n, x, incx, y, incy, c, s);
}

anyblasStatus_t anyblasCsrot(anyblasHandle_t handle, int64_t n, anyblasComplex *x, int64_t incx,
                             anyblasComplex *y, int64_t incy, const float *c, const float *s)
{
    return run_rot(BEGIN(FORMAT_C32, REAL_ALPHA | REAL_BETA), n, x, incx, y, incy, c, s);
}

anyblasStatus_t anyblasZdrot(anyblasHandle_t handle, int64_t n, anyblasDoubleComplex *x,
                             int64_t incx, anyblasDoubleComplex *y, int64_t incy, const double *c,
                             const double *s)
{
    return run_rot(BEGIN(FORMAT_C64, REAL_ALPHA | REAL_BETA), n, x, incx, y, incy, c, s);
}

anyblasStatus_t anyblasSrotm(anyblasHandle_t handle, int64_t n, float *x, int64_t incx, float *y,
                             int64_t incy, const float *param)
{
    return run_rotm(BEGIN(FORMAT_F32, 0), n, x, incx, y, incy, param);
}

anyblasStatus_t anyblasDrotm(anyblasHandle_t handle, int64_t n, double *x, int64_t incx, double *y,
                             int64_t incy, const double *param)
{
    return run_rotm(BEGIN(FORMAT_F64, 0), n, x, incx, y, incy, param);
}

anyblasStatus_t anyblasSrotg(anyblasHandle_t handle, float *a, float *b, float *c, float *s)
{
    return run_rotg(BEGIN(FORMAT_F32, 0), a, b, c, s);
}

anyblasStatus_t anyblasDrotg(anyblasHandle_t handle, double *a, double *b, double *c, double *s)
{
    return run_rotg(BEGIN(FORMAT_F64, 0), a, b, c, s);
}

anyblasStatus_t anyblasCrotg(anyblasHandle_t handle, anyblasComplex *a, anyblasComplex *b, float *c,
                             anyblasComplex *s)
{
    return run_rotg(BEGIN(FORMAT_C32, 0), a, b, c, s);
}

anyblasStatus_t anyblasZrotg(anyblasHandle_t handle, anyblasDoubleComplex *a,
                             anyblasDoubleComplex *b, double *c, anyblasDoubleComplex *s)
{
    return run_rotg(BEGIN(FORMAT_C64, 0), a, b, c, s);
}

anyblasStatus_t anyblasSrotmg(anyblasHandle_t handle, float *d1, float *d2, float *x1,
                              const float *y1, float *param)
{
    return run_rotmg(BEGIN(FORMAT_F32, 0), d1, d2, x1, y1, param);
}

anyblasStatus_t anyblasDrotmg(anyblasHandle_t handle, double *d1, double *d2, double *x1,
                              const double *y1, double *param)
{
    return run_rotmg(BEGIN(FORMAT_F64, 0), d1, d2, x1, y1, param);
}

/* Level 1 for every type. Each function ends the call that it is given. */
#ifndef BLAS_ROUTINES_LEVEL1_H
#define BLAS_ROUTINES_LEVEL1_H

#include "blas/routines/call.h"

anyblasStatus_t run_copy(routine_call *call, int64_t n, const void *x, int64_t incx, void *y,
                         int64_t incy);
anyblasStatus_t run_swap(routine_call *call, int64_t n, void *x, int64_t incx, void *y,
                         int64_t incy);
anyblasStatus_t run_scal(routine_call *call, int64_t n, const void *alpha, void *x, int64_t incx);
anyblasStatus_t run_axpy(routine_call *call, int64_t n, const void *alpha, const void *x,
                         int64_t incx, void *y, int64_t incy);
anyblasStatus_t run_rot(routine_call *call, int64_t n, void *x, int64_t incx, void *y, int64_t incy,
                        const void *c, const void *s);
anyblasStatus_t run_rotm(routine_call *call, int64_t n, void *x, int64_t incx, void *y,
                         int64_t incy, const void *param);
anyblasStatus_t run_dot(routine_call *call, int64_t n, const void *x, int64_t incx, const void *y,
                        int64_t incy, void *result);
anyblasStatus_t run_typed_dot(routine_call *call, int64_t n, const void *x,
                              anyblasDataType_t x_type, int64_t incx, const void *y,
                              anyblasDataType_t y_type, int64_t incy, void *result,
                              anyblasDataType_t result_type, anyblasDataType_t execution_type);
anyblasStatus_t run_measure(routine_call *call, routine_operation operation, int64_t n,
                            const void *x, int64_t incx, void *result);
anyblasStatus_t run_rotg(routine_call *call, void *a, void *b, void *c, void *s);
anyblasStatus_t run_rotmg(routine_call *call, void *d1, void *d2, void *x1, const void *y1,
                          void *param);

#endif

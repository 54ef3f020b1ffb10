/* Expressions over tensors, with NumPy's broadcasting, reductions along an axis, and subscripts.
 * Each is compiled to one kernel, for every back end. docs/kernels.md has the language. */
#ifndef ANYBLAS_EXPRESSIONS_H
#define ANYBLAS_EXPRESSIONS_H

#include <anyblas/runtime.h>

/* It belongs to a device, and may outlive the handle that made it. Threads may share it. */
typedef struct anyblasExpression *anyblasExpression_t;

enum { ANYBLAS_MAX_RANK = 8, ANYBLAS_MAX_INPUTS = 32, ANYBLAS_MAX_LENGTHS = 8 };

/* In a shape or among strides, this stands for the ith of the lengths that each run gives. */
#define ANYBLAS_LENGTH(i) (INT64_MIN + 1 + (i))

/* How a tensor lies in device memory. As in NumPy the last axis varies fastest, so a BLAS matrix of
 * m by n has the shape {n, m}. A rank of 0 is a scalar. */
typedef struct {
    const char *name;
    anyblasDataType_t type; /* R_32F, R_64F, R_16F, R_16BF, R_8I, R_32I or R_64I */
    int32_t rank;
    int64_t shape[ANYBLAS_MAX_RANK];
    int64_t strides[ANYBLAS_MAX_RANK]; /* in elements, and of either sign; all 0: it is dense */
    uint64_t reserved[6];
} anyblasTensor_t;

/* Compiles a formula such as "max(a * x + b, 0)" for inputs with these names and layouts. A mistake
 * in the formula, or shapes that do not fit, give ANYBLAS_STATUS_INVALID_VALUE and are named. */
ANYBLAS_API anyblasStatus_t anyblasExpressionCreate(anyblasHandle_t handle, const char *formula,
                                                    int inputCount, const anyblasTensor_t inputs[],
                                                    anyblasExpression_t *expression);

/* Queued runs still happen. NULL is accepted. */
ANYBLAS_API anyblasStatus_t anyblasExpressionDestroy(anyblasExpression_t expression);

/* The type and shape that were inferred for the result, which is dense, and the bytes that it
 * takes. Either pointer may be NULL, and `bytes` must be if the shape has a length. */
ANYBLAS_API anyblasStatus_t anyblasExpressionGetResult(anyblasExpression_t expression,
                                                       anyblasTensor_t *result, size_t *bytes);

/* Queues it on the handle's stream. `inputs` has the device address of each one's first element.
 * The result may be an input that is dense and has its shape and type, but must not otherwise
 * overlap one, or be one that takes a subscript. */
ANYBLAS_API anyblasStatus_t anyblasExpressionRun(anyblasHandle_t handle,
                                                 anyblasExpression_t expression, int inputCount,
                                                 const void *const inputs[], void *result);

/* The same, with lengths from 0 to 2^31 - 1. It compiles nothing. Any beyond those that the
 * expression has are ignored. */
ANYBLAS_API anyblasStatus_t anyblasExpressionRunWithLengths(
    anyblasHandle_t handle, anyblasExpression_t expression, int inputCount,
    const void *const inputs[], int lengthCount, const int64_t lengths[], void *result);

#endif

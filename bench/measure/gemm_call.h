/* One GEMM, C = op(A) * op(B) + beta * C, as either side is asked to run it. */
#ifndef BENCH_MEASURE_GEMM_CALL_H
#define BENCH_MEASURE_GEMM_CALL_H

#include "base/reference/elements.h"
#include "cli/support/shape.h"

typedef struct {
    char *a, *b, *c;
} operand_set;

/* The bytes in each operand. */
typedef struct {
    int64_t a, b, c;
} extents;

/* Fails if the operands are too large to address. */
bool operand_extents(const shape *s, extents *sizes);

static inline int64_t leading_dimension_a(const shape *s)
{
    return s->transa == ANYBLAS_OP_N ? s->m : s->k;
}

static inline int64_t leading_dimension_b(const shape *s)
{
    return s->transb == ANYBLAS_OP_N ? s->k : s->n;
}

/* C is filled with this before a call: a NaN in every floating-point type. */
enum { POISON_BYTE = 0xff };

/* Alpha or beta, in the type's own format. cuBLAS may load a complex one as a vector. */
typedef struct {
    _Alignas(16) char bytes[sizeof(anyblasDoubleComplex)];
} coefficient;

coefficient coefficient_of(const shape *s, double complex value);

bool call_anyblas(anyblasHandle_t handle, const shape *s, operand_set on);

#endif

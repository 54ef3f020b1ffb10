/* One SGEMM, C = op(A) * op(B), as either side is asked to run it. */
#ifndef BENCH_GEMM_CALL_H
#define BENCH_GEMM_CALL_H

#include "shape.h"

typedef struct {
    float *a, *b, *c;
} operand_set;

/* The number of elements in each operand. */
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

bool call_anyblas(anyblasHandle_t handle, const shape *s, operand_set on);

#endif

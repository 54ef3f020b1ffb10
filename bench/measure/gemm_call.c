#include "gemm_call.h"

#include "failure.h"

bool operand_extents(const shape *s, extents *sizes)
{
    const int64_t most_per_product = (INT64_C(1) << 48) / s->batch;
    const extents one = {s->m * s->k, s->k * s->n, s->m * s->n};
    if (one.a > most_per_product || one.b > most_per_product || one.c > most_per_product)
        return fail("the operands are too large to address");
    *sizes = (extents){one.a * s->batch, one.b * s->batch, one.c * s->batch};
    return true;
}

bool call_anyblas(anyblasHandle_t handle, const shape *s, operand_set on)
{
    const float alpha = 1;
    const float beta = 0;
    const int64_t lda = leading_dimension_a(s);
    const int64_t ldb = leading_dimension_b(s);
    if (s->batch == 1)
        return succeeded(anyblasSgemm(handle, s->transa, s->transb, s->m, s->n, s->k, &alpha, on.a,
                                      lda, on.b, ldb, &beta, on.c, s->m));
    return succeeded(anyblasSgemmStridedBatched(
        handle, s->transa, s->transb, s->m, s->n, s->k, &alpha, on.a, lda, s->m * s->k, on.b, ldb,
        s->k * s->n, &beta, on.c, s->m, s->m * s->n, s->batch));
}

#include "bench/measure/gemm_call.h"

#include "cli/support/failure.h"

bool operand_extents(const shape *s, extents *sizes)
{
    const int64_t most_per_product = (INT64_C(1) << 48) / s->batch;
    const extents one = {s->m * s->k, s->k * s->n, s->m * s->n};
    if (one.a > most_per_product || one.b > most_per_product || one.c > most_per_product)
        return fail("the operands are too large to address");
    const int64_t input = s->batch * shape_type(s)->bytes;
    const int64_t output = s->batch * shape_type(s)->output->bytes;
    *sizes = (extents){one.a * input, one.b * input, one.c * output};
    return true;
}

coefficient coefficient_of(const shape *s, double complex value)
{
    union {
        coefficient whole;
        float f32[2];
        double f64[2];
        int32_t i32;
    } typed = {0};
    encode_element(shape_type(s)->sum, &typed, 0, value);
    return typed.whole;
}

bool call_anyblas(anyblasHandle_t handle, const shape *s, operand_set on)
{
    const gemm_type *type = shape_type(s);
    const anyblasDataType_t in = type->code;
    const anyblasDataType_t out = type->output->code;
    const int64_t lda = leading_dimension_a(s);
    const int64_t ldb = leading_dimension_b(s);
    const coefficient alpha = coefficient_of(s, 1), beta = coefficient_of(s, s->beta);
    if (s->batch == 1)
        return succeeded(anyblasGemmEx(handle, s->transa, s->transb, s->m, s->n, s->k, &alpha, on.a,
                                       in, lda, on.b, in, ldb, &beta, on.c, out, s->m,
                                       type->compute, ANYBLAS_GEMM_DEFAULT));
    return succeeded(anyblasGemmStridedBatchedEx(handle, s->transa, s->transb, s->m, s->n, s->k,
                                                 &alpha, on.a, in, lda, s->m * s->k, on.b, in, ldb,
                                                 s->k * s->n, &beta, on.c, out, s->m, s->m * s->n,
                                                 s->batch, type->compute, ANYBLAS_GEMM_DEFAULT));
}

/* A matrix product with one thread for each entry, and the SGEMM that it is measured against. */
#include "base/reference/error_bound.h"
#include "bench/kernels/benchmark.h"
#include "bench/measure/host_sgemm.h"

static double gigaflops(double side)
{
    return 2e-9 * side * side * side;
}

static expectation expect_entry(const operands *on, int64_t i, anyblasMath_t math)
{
    const gemm_type *f32 = &gemm_types[ELEMENT_F32];
    const int64_t n = on->size;
    const matrix_term product = {1, dense_matrix(f32, on->x, ANYBLAS_OP_N, n, n),
                                 .right = dense_matrix(f32, on->y, ANYBLAS_OP_N, n, n)};
    weighed_sum sum = {0};
    add_entries(&product, &i, (index_range){0, 1}, &sum);
    const error_model model = error_model_of((error_sources){f32, f32, n, .math = math});
    return (expectation){creal(sum.value), error_bound(&model, 1, sum, sum)};
}

static anyblasStatus_t sgemm(anyblasHandle_t handle, const operands *on)
{
    const int64_t n = on->size;
    const float one = 1, zero = 0;
    return anyblasSgemm(handle, ANYBLAS_OP_N, ANYBLAS_OP_N, n, n, n, &one, on->x, n, on->y, n,
                        &zero, on->result, n);
}

static expectation expect_sgemm(const operands *on, int64_t i)
{
    return expect_entry(on, i, on->math);
}

static const benchmark sgemm_benchmark = {
    .name = "sgemm",
    .type = ANYBLAS_R_32F,
    .unit = "GFLOP/s",
    .amount = gigaflops,
    .routine = sgemm,
    .expect = expect_sgemm,
};

static anyblasValue_t product(const frame *f, anyblasValue_t row, anyblasValue_t column)
{
    const anyblasValue_t sum = anyblasBuildVariable(f->builder, real(f, 0));
    const anyblasValue_t l = repeat(f, f->size);
    const anyblasValue_t a = load(f, f->x, index_of(f, row, l));
    const anyblasValue_t b = load(f, f->y, index_of(f, l, column));
    anyblasBuildAssign(f->builder, sum, anyblasBuildMultiplyAdd(f->builder, a, b, sum));
    anyblasBuildEnd(f->builder);
    return sum;
}

static void product_on_cpu(const operands *on, int64_t begin, int64_t end)
{
    const shape s = {on->size, on->size, .k = on->size};
    multiply_naively(&s, (operand_set){on->x, on->y, .c = on->result}, begin, end);
}

static expectation expect_product(const operands *on, int64_t i)
{
    return expect_entry(on, i, ANYBLAS_PEDANTIC_MATH);
}

const benchmark product_benchmark = {
    .name = "product",
    .type = ANYBLAS_R_32F,
    .default_side = 512,
    .unit = "GFLOP/s",
    .amount = gigaflops,
    .of_square = product,
    .on_cpu = product_on_cpu,
    .expect = expect_product,
    .yardstick = &sgemm_benchmark,
};

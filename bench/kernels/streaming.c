/* The benchmarks that memory bounds, and the copy that they are measured against. */
#include "base/numeric.h"
#include "bench/kernels/benchmark.h"

#include <math.h>

double gigabytes_of_two_vectors(double length)
{
    return 2e-9 * sizeof(float) * length;
}

static double gigabytes_of_three_vectors(double length)
{
    return 3e-9 * sizeof(float) * length;
}

/* For a sum in which no term is rounded more than twice (Higham's gamma_2). */
static double two_roundings(double sum_of_sizes)
{
    return 0x1p-23 / (1 - 0x1p-23) * sum_of_sizes;
}

static expectation expect_multiply_add(double a, const operands *on, int64_t i)
{
    const float *x = on->x, *y = on->y;
    return (expectation){a * x[i] + y[i], two_roundings(fabs(a * x[i]) + fabsf(y[i]))};
}

/* Copy */

static anyblasStatus_t copy(anyblasHandle_t handle, const operands *on)
{
    return anyblasScopy(handle, on->size, on->x, 1, on->result, 1);
}

static expectation expect_copy(const operands *on, int64_t i)
{
    const float *x = on->x;
    return (expectation){x[i], 0};
}

const benchmark copy_benchmark = {
    .name = "copy",
    .type = ANYBLAS_R_32F,
    .unit = "GB/s",
    .amount = gigabytes_of_two_vectors,
    .routine = copy,
    .expect = expect_copy,
};

/* SAXPY */

static const float alpha = 0.7F;

static anyblasValue_t saxpy(const frame *f, anyblasValue_t i)
{
    const anyblasValue_t x = load(f, f->x, i);
    const anyblasValue_t y = load(f, f->result, i);
    return anyblasBuildMultiplyAdd(f->builder, real(f, alpha), x, y);
}

static void saxpy_on_cpu(const operands *on, int64_t begin, int64_t end)
{
    const float *x = on->x;
    float *y = on->result;
    for (int64_t i = begin; i < end; i++)
        y[i] += alpha * x[i];
}

static expectation expect_saxpy(const operands *on, int64_t i)
{
    return expect_multiply_add(alpha, on, i);
}

const benchmark saxpy_benchmark = {
    .name = "saxpy",
    .type = ANYBLAS_R_32F,
    .starts_as_y = true,
    .unit = "GB/s",
    .amount = gigabytes_of_three_vectors,
    .of_vector = saxpy,
    .on_cpu = saxpy_on_cpu,
    .expect = expect_saxpy,
    .yardstick = &copy_benchmark,
};

/* Stencil: weights of 1/4, 1/2 and 1/4, where an end stands in for its missing neighbour. */

static anyblasValue_t stencil(const frame *f, anyblasValue_t i)
{
    const anyblasValue_t one = whole(f, 1);
    const anyblasValue_t last = whole(f, f->size - 1);
    const anyblasValue_t before = apply(f, apply(f, i, ANYBLAS_MAX, one), ANYBLAS_SUBTRACT, one);
    const anyblasValue_t after = apply(f, apply(f, i, ANYBLAS_ADD, one), ANYBLAS_MIN, last);
    const anyblasValue_t left = load(f, f->x, before);
    const anyblasValue_t middle = load(f, f->x, i);
    const anyblasValue_t sides = apply(f, left, ANYBLAS_ADD, load(f, f->x, after));
    const anyblasValue_t half = apply(f, middle, ANYBLAS_MULTIPLY, real(f, 0.5F));
    return anyblasBuildMultiplyAdd(f->builder, sides, real(f, 0.25F), half);
}

static float smooth(float left, float middle, float right)
{
    return 0.25F * (left + right) + 0.5F * middle;
}

/* Only the range's ends test for the vector's, so that the loop can be vectorised. */
static void stencil_on_cpu(const operands *on, int64_t begin, int64_t end)
{
    const float *x = on->x;
    float *result = on->result;
    for (int64_t i = begin + 1; i < end - 1; i++)
        result[i] = smooth(x[i - 1], x[i], x[i + 1]);
    for (int64_t i = begin; i < end; i = MAX(i + 1, end - 1))
        result[i] = smooth(x[MAX(i - 1, 0)], x[i], x[MIN(i + 1, on->size - 1)]);
}

static expectation expect_stencil(const operands *on, int64_t i)
{
    const float *x = on->x;
    double sum = 0, sizes = 0;
    for (int offset = -1; offset <= 1; offset++) {
        const double term = (offset ? 0.25 : 0.5) * x[CLAMP(i + offset, 0, on->size - 1)];
        sum += term;
        sizes += fabs(term);
    }
    return (expectation){sum, two_roundings(sizes)};
}

const benchmark stencil_benchmark = {
    .name = "stencil",
    .type = ANYBLAS_R_32F,
    .unit = "GB/s",
    .amount = gigabytes_of_two_vectors,
    .of_vector = stencil,
    .on_cpu = stencil_on_cpu,
    .expect = expect_stencil,
    .yardstick = &copy_benchmark,
};

/* A fused expression */

static void expression_on_cpu(const operands *on, int64_t begin, int64_t end)
{
    const float *x = on->x, *y = on->y;
    const float a = y[0];
    float *result = on->result;
    for (int64_t i = begin; i < end; i++) {
        const float sum = a * x[i] + y[i];
        result[i] = sum < 0 ? 0 : sum;
    }
}

static expectation expect_expression(const operands *on, int64_t i)
{
    const expectation sum = expect_multiply_add(*(const float *)on->y, on, i);
    return (expectation){fmax(sum.value, 0), sum.value < -sum.bound ? 0 : sum.bound};
}

const benchmark expression_benchmark = {
    .name = "expression",
    .type = ANYBLAS_R_32F,
    .unit = "GB/s",
    .amount = gigabytes_of_three_vectors,
    .formula = "max(a * x + y, 0)",
    .on_cpu = expression_on_cpu,
    .expect = expect_expression,
    .yardstick = &copy_benchmark,
};

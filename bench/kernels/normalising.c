/* The benchmarks that scale each row by what they reduce it to. */
#include "base/numeric.h"
#include "bench/kernels/benchmark.h"

#include <math.h>

/* Of a row's sum in any order, as for asum, and of the few steps around it. */
static double relative_bound(const operands *on)
{
    return (8 * sqrt((double)on->row_length) + 16) * 0x1p-24;
}

static double sum_of(const float *x, int64_t count)
{
    double sum = 0;
    for (int64_t i = 0; i < count; i++)
        sum += x[i];
    return sum;
}

/* Softmax */

static row_summary summarise_exponentials(const float *x, int64_t count)
{
    float most = x[0];
    for (int64_t i = 1; i < count; i++)
        most = MAX(most, x[i]);
    double sum = 0;
    for (int64_t i = 0; i < count; i++)
        sum += exp((double)x[i] - most);
    return (row_summary){most, 1 / sum};
}

static void softmax_on_cpu(const operands *on, int64_t begin, int64_t end)
{
    const int64_t length = on->row_length;
    for (int64_t first = ROUND_UP(begin, length); first < end; first += length) {
        const float *x = (const float *)on->x + first;
        float *result = (float *)on->result + first;
        float most = x[0];
        for (int64_t i = 1; i < length; i++)
            most = MAX(most, x[i]);
        for (int64_t i = 0; i < length; i++)
            result[i] = expf(x[i] - most);
        const float scale = (float)(1 / sum_of(result, length));
        for (int64_t i = 0; i < length; i++)
            result[i] *= scale;
    }
}

static expectation expect_softmax(const operands *on, int64_t i)
{
    const double value = exp(((const float *)on->x)[i] - on->row.centre) * on->row.scale;
    return (expectation){value, value * relative_bound(on)};
}

const benchmark softmax_benchmark = {
    .name = "softmax",
    .type = ANYBLAS_R_32F,
    .unit = "GB/s",
    .amount = gigabytes_of_two_vectors,
    .formula = "e = exp(x - max(x)); e / sum(e)",
    .summarise = summarise_exponentials,
    .on_cpu = softmax_on_cpu,
    .expect = expect_softmax,
    .yardstick = &copy_benchmark,
};

/* Layer norm */

static row_summary summarise_moments(const float *x, int64_t count)
{
    const double mean = sum_of(x, count) / (double)count;
    double squares = 0;
    for (int64_t i = 0; i < count; i++)
        squares += (x[i] - mean) * (x[i] - mean);
    return (row_summary){mean, 1 / sqrt(squares / (double)count + 1e-5)};
}

static void layernorm_on_cpu(const operands *on, int64_t begin, int64_t end)
{
    const int64_t length = on->row_length;
    const float *y = on->y;
    for (int64_t first = ROUND_UP(begin, length); first < end; first += length) {
        const float *x = (const float *)on->x + first;
        float *result = (float *)on->result + first;
        const row_summary row = summarise_moments(x, length);
        const float mean = (float)row.centre, scale = (float)row.scale, a = y[0];
        for (int64_t i = 0; i < length; i++)
            result[i] = (x[i] - mean) * scale * y[i] + a;
    }
}

/* The mean errs in proportion to the elements' size, which is under its own and the deviation. */
static expectation expect_layernorm(const operands *on, int64_t i)
{
    const float *x = on->x, *y = on->y;
    const double d = x[i] - on->row.centre, factor = on->row.scale * y[i % on->row_length];
    const double sizes = fabs(d) + fabs(on->row.centre) + 1 / on->row.scale;
    return (expectation){d * factor + y[0],
                         relative_bound(on) * sizes * fabs(factor) + 0x1p-23 * fabsf(y[0])};
}

const benchmark layernorm_benchmark = {
    .name = "layernorm",
    .type = ANYBLAS_R_32F,
    .unit = "GB/s",
    .amount = gigabytes_of_two_vectors,
    .formula = "d = x - mean(x); d * rsqrt(mean(d * d) + 1e-5) * y + a",
    .summarise = summarise_moments,
    .on_cpu = layernorm_on_cpu,
    .expect = expect_layernorm,
    .yardstick = &copy_benchmark,
};

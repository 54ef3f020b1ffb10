#include "reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* One column of op(A) * op(B), and of |op(A)| * |op(B)|. */
typedef struct {
    double *sum, *magnitude;
} column_sums;

static float element(const operand *x, anyblasOperation_t op, int64_t matrix, int64_t row,
                     int64_t column)
{
    const int64_t offset = op == ANYBLAS_OP_N ? row + column * x->ld : column + row * x->ld;
    return x->host[operand_start(x, matrix) + offset];
}

/* A tight copy of op(A) lets the inner loop vectorise. */
static void pack_a(const gemm_run *run, int64_t product, float *packed)
{
    const gemm_case *c = &run->spec;
    for (int64_t l = 0; l < c->k; l++)
        for (int64_t i = 0; i < c->m; i++)
            packed[i + l * c->m] = element(&run->a, c->transa, product, i, l);
}

static void multiply_column(const gemm_run *run, const float *packed_a, int64_t product,
                            int64_t column, column_sums out)
{
    const gemm_case *c = &run->spec;
    memset(out.sum, 0, (size_t)c->m * sizeof(double));
    memset(out.magnitude, 0, (size_t)c->m * sizeof(double));
    if (c->alpha == 0)
        return;
    for (int64_t l = 0; l < c->k; l++) {
        const double b = element(&run->b, c->transb, product, l, column);
        for (int64_t i = 0; i < c->m; i++) {
            const double term = packed_a[i + l * c->m] * b;
            out.sum[i] += term;
            out.magnitude[i] += fabs(term);
        }
    }
}

/* In whatever order k products are summed, each meets at most k roundings, then one for alpha and
 * one for adding beta * C. After r roundings the relative error is at most r u / (1 - r u). */
static double relative_bound(const gemm_case *c)
{
    const double roundoff = (double)(c->k + 2) * 0x1p-24;
    return c->data == DATA_RANDOM ? roundoff / (1 - roundoff) : 0;
}

/* Checks one column, then puts back what it held, so that only stray stores still differ. */
static void judge_column(const gemm_run *run, int64_t product, int64_t column, column_sums sums,
                         float *result, gemm_outcome *got)
{
    const gemm_case *c = &run->spec;
    const int64_t start = operand_start(&run->c, product) + column * run->c.ld;
    const double relative = relative_bound(c);
    for (int64_t i = 0; i < c->m; i++) {
        const double old = c->beta == 0 ? 0 : (double)c->beta * run->c.host[start + i];
        const double difference = fabs(result[start + i] - (c->alpha * sums.sum[i] + old));
        const double error = isnan(difference) ? INFINITY : difference;
        const double bound = relative * (fabsf(c->alpha) * sums.magnitude[i] + fabs(old));
        if (error - bound > got->error - got->error_bound) {
            got->error = error;
            got->error_bound = bound;
            got->product = product;
            got->row = i;
            got->column = column;
        }
        uint32_t bits = 0;
        memcpy(&bits, &result[start + i], sizeof bits);
        got->result_hash = (got->result_hash + bits) * 0x100000001b3U;
    }
    memcpy(result + start, run->c.host + start, (size_t)c->m * sizeof(float));
}

static size_t count_changed_bytes(const unsigned char *x, const unsigned char *y, size_t bytes)
{
    size_t changed = 0;
    for (size_t i = 0; i < bytes; i++)
        changed += x[i] != y[i];
    return changed;
}

gemm_outcome compare_with_reference(const gemm_run *run, float *result)
{
    const gemm_case *c = &run->spec;
    gemm_outcome got = {.error_bound = INFINITY};
    float *packed_a = host_array(c->m * c->k, sizeof(float));
    const column_sums sums = {host_array(c->m, sizeof(double)), host_array(c->m, sizeof(double))};
    for (int64_t product = 0; product < run->c.count; product++) {
        pack_a(run, product, packed_a);
        for (int64_t column = 0; column < c->n; column++) {
            multiply_column(run, packed_a, product, column, sums);
            judge_column(run, product, column, sums, result, &got);
        }
    }
    got.guard_bytes_changed =
        count_changed_bytes((const unsigned char *)result, (const unsigned char *)run->c.host,
                            (size_t)run->c.elements * sizeof(float));
    free(packed_a);
    free(sums.sum);
    free(sums.magnitude);
    return got;
}

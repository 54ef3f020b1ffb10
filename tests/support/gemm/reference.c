#include "tests/support/gemm/reference.h"

#include "base/numeric.h"
#include "tests/support/gemm/error_bound.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { REAL, IMAGINARY, PARTS };

typedef struct {
    const gemm_run *run;
    int parts;
    int64_t rows, columns; /* of C, before it repeats */
    double alpha[PARTS], beta[PARTS];
    bool multiplies;
    double relative;
    double *a, *b;         /* the rows of op(A), and one column of op(B), as lines */
    expectation *expected; /* one column */
} reference;

/* A line is k real parts, then any imaginary ones. */
static void pack_line(const reference *r, const operand *x, int64_t start, int64_t step,
                      bool conjugate, double *line)
{
    const int64_t k = r->run->spec.k;
    for (int part = 0; part < r->parts; part++) {
        const double sign = part == IMAGINARY && conjugate ? -1 : 1;
        for (int64_t l = 0; l < k; l++)
            line[part * k + l] =
                sign * value_read(x->type, x->host, (start + l * step) * r->parts + part);
    }
}

static void pack_a(const reference *r, int64_t product)
{
    const gemm_case *c = &r->run->spec;
    const operand *a = &r->run->a;
    const bool plain = c->transa == ANYBLAS_OP_N;
    for (int64_t i = 0; i < r->rows; i++)
        pack_line(r, a, operand_start(a, product) + (plain ? i : i * a->ld), plain ? a->ld : 1,
                  c->transa == ANYBLAS_OP_C, r->a + i * r->parts * c->k);
}

static void pack_b(const reference *r, int64_t product, int64_t column)
{
    const gemm_case *c = &r->run->spec;
    const operand *b = &r->run->b;
    const bool plain = c->transb == ANYBLAS_OP_N;
    pack_line(r, b, operand_start(b, product) + (plain ? column * b->ld : column),
              plain ? 1 : b->ld, c->transb == ANYBLAS_OP_C, r->b);
}

static exact_sum dot(const double *x, const double *y, int64_t k)
{
    long double value = 0;
    double magnitude = 0;
    for (int64_t l = 0; l < k; l++) {
        value += (long double)x[l] * y[l];
        magnitude += fabs(x[l] * y[l]);
    }
    return (exact_sum){value, magnitude};
}

/* Adds factor * term to a complex sum, where each of the two is the given part of its number. */
static void add_part(exact_sum *sum, double factor, int factor_part, exact_sum term, int term_part)
{
    exact_sum *to = &sum[factor_part ^ term_part];
    to->value += (factor_part & term_part ? -factor : factor) * term.value;
    to->magnitude += fabs(factor) * term.magnitude;
}

static bool is_zero(const double *scalar)
{
    return scalar[REAL] == 0 && scalar[IMAGINARY] == 0;
}

static void add_scaled(const reference *r, exact_sum *sum, const double *scalar,
                       const exact_sum *term)
{
    for (int p = 0; p < r->parts; p++)
        for (int q = 0; q < r->parts; q++)
            add_part(sum, scalar[p], p, term[q], q);
}

static void add_product(const reference *r, exact_sum *sum, int64_t row)
{
    const int64_t k = r->run->spec.k;
    exact_sum product[PARTS] = {0};
    for (int p = 0; p < r->parts; p++)
        for (int q = 0; q < r->parts; q++)
            add_part(product, 1, p, dot(r->a + (row * r->parts + p) * k, r->b + q * k, k), q);
    add_scaled(r, sum, r->alpha, product);
}

static void add_element(const reference *r, exact_sum *sum, const double *scalar, const operand *x,
                        int64_t element)
{
    exact_sum term[PARTS] = {0};
    for (int part = 0; part < r->parts; part++) {
        const double value = value_read(x->type, x->host, element * r->parts + part);
        term[part] = (exact_sum){value, fabs(value)};
    }
    add_scaled(r, sum, scalar, term);
}

static void expect_column(const reference *r, int64_t product, int64_t column)
{
    static const double one[PARTS] = {1, 0};
    const gemm_run *run = r->run;
    const int64_t start = operand_start(&run->c, product) + column * run->c.ld;
    if (r->multiplies)
        pack_b(r, product, column);
    for (int64_t i = 0; i < r->rows; i++) {
        exact_sum sum[PARTS] = {0};
        if (r->multiplies)
            add_product(r, sum, i);
        if (!is_zero(r->beta))
            add_element(r, sum, r->beta, &run->c, start + i);
        if (run->spec.bias)
            add_element(r, sum, one, &run->bias, run->bias.first + i);
        for (int part = 0; part < r->parts; part++)
            r->expected[i * r->parts + part] = expect_output(&run->spec, sum[part], r->relative);
    }
}

/* Returns whether the value is the worst so far. */
static bool judge_value(const gemm_case *c, double value, const expectation *x, gemm_outcome *got)
{
    const bool same = value == x->value || (c->yields_nan && isnan(value) && isnan(x->value));
    const double difference = same ? 0 : (double)(value - x->value);
    const double error = isnan(difference) ? INFINITY : fabs(difference);
    const double allowed = difference < 0 ? x->below : x->above;
    const double bound = isfinite(allowed) ? allowed : 0;
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    got->result_hash = (got->result_hash + (bits ^ bits >> 32)) * 0x100000001b3U;
    got->wrong_values += error > bound;
    if (error - bound <= got->error - got->error_bound)
        return false;
    got->error = error;
    got->error_bound = bound;
    got->value = value;
    got->expected = (double)x->value;
    return true;
}

/* Checks one column, then puts back what it held, so that only stray stores still differ. */
static void judge_column(const reference *r, int64_t product, int64_t column, char *result,
                         gemm_outcome *got)
{
    const operand *c = &r->run->c;
    const size_t start = operand_bytes(c, operand_start(c, product) + column * c->ld);
    for (int64_t i = 0, cycle = 0; i < c->rows * r->parts; i++) {
        if (judge_value(&r->run->spec, value_read(c->type, result + start, i), &r->expected[cycle],
                        got)) {
            got->product = product;
            got->row = i / r->parts;
            got->column = column;
        }
        cycle = cycle + 1 < r->rows * r->parts ? cycle + 1 : 0;
    }
    memcpy(result + start, (const char *)c->host + start, operand_bytes(c, c->rows));
}

static size_t count_changed_bytes(const unsigned char *x, const unsigned char *y, size_t bytes)
{
    size_t changed = 0;
    for (size_t i = 0; i < bytes; i++)
        changed += x[i] != y[i];
    return changed;
}

static reference start_reference(const gemm_run *run)
{
    const gemm_case *c = &run->spec;
    const anyblasDataType_t scalar = traits_of(c->type)->scalar;
    const value_room scalars = case_scalars(c);
    reference r = {.run = run, .parts = value_parts(scalar), .relative = relative_bound(c)};
    r.rows = c->periodic ? MIN(c->m, CASE_PERIOD) : c->m;
    r.columns = c->periodic ? MIN(c->n, CASE_PERIOD) : c->n;
    for (int part = 0; part < r.parts; part++) {
        r.alpha[part] = value_read(scalar, &scalars, part);
        r.beta[part] = value_read(scalar, &scalars, r.parts + part);
    }
    r.multiplies = c->k > 0 && !is_zero(r.alpha);
    r.a = host_array(r.rows * r.parts * c->k, sizeof *r.a);
    r.b = host_array(r.parts * c->k, sizeof *r.b);
    r.expected = host_array(r.rows * r.parts, sizeof *r.expected);
    return r;
}

gemm_outcome compare_with_reference(const gemm_run *run, void *result)
{
    const reference r = start_reference(run);
    gemm_outcome got = {.error_bound = INFINITY};
    for (int64_t product = 0; product < run->c.count; product++) {
        if (r.multiplies && (product == 0 || run->a.stride != 0))
            pack_a(&r, product);
        for (int64_t first = 0; first < r.columns; first++) {
            expect_column(&r, product, first);
            for (int64_t column = first; column < run->spec.n; column += r.columns)
                judge_column(&r, product, column, result, &got);
        }
    }
    got.guard_bytes_changed =
        count_changed_bytes(result, run->c.host, operand_bytes(&run->c, run->c.elements));
    free(r.a);
    free(r.b);
    free(r.expected);
    return got;
}

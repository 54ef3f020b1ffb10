#include "reference.h"

#include "arithmetic.h"
#include "failure.h"
#include "parallel.h"
#include "random.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum {
    WHOLE_MAX_ENTRIES = 1 << 18,
    WHOLE_MAX_PRODUCTS = 1 << 24,
    SAMPLED_PRODUCTS = 1 << 23,
    MIN_SAMPLES = 32,
    MAX_SAMPLES = 1024,
    CORNERS = 8,      /* of the batch, seen as a box */
    PANEL_ROWS = 1024 /* their sums stay in the first-level cache */
};

/* A batch of matrices, each rows * cols elements after the last. */
typedef struct {
    const float *data;
    int64_t rows, cols, batch;
    int64_t row_stride, col_stride;
} matrices;

static matrices view(const float *data, int64_t rows, int64_t cols, int64_t batch,
                     anyblasOperation_t op)
{
    const bool plain = op == ANYBLAS_OP_N;
    return (matrices){data, rows, cols, batch, plain ? 1 : cols, plain ? rows : 1};
}

static const float *element(const matrices *m, int64_t product, int64_t row, int64_t col)
{
    return m->data + product * m->rows * m->cols + row * m->row_stride + col * m->col_stride;
}

static sums sums_create(int64_t count)
{
    return (sums){allocate((size_t)count, sizeof(double)), allocate((size_t)count, sizeof(double))};
}

static void sums_destroy(sums s)
{
    free(s.value);
    free(s.energy);
}

static sums sums_from(sums s, int64_t index)
{
    return (sums){s.value + index, s.energy + index};
}

/* Matrix times vector */

static void sum_by_columns(const matrices *m, const float *panel, int64_t rows, sums x, sums y)
{
    double *restrict value = y.value;
    double *restrict energy = y.energy;
    for (int64_t i = 0; i < rows; i++)
        value[i] = energy[i] = 0;
    for (int64_t j = 0; j < m->cols; j++) {
        const float *column = panel + j * m->col_stride;
        const double x_value = x.value[j];
        const double x_energy = x.energy[j];
        for (int64_t i = 0; i < rows; i++) {
            const double entry = column[i];
            value[i] += entry * x_value;
            energy[i] += entry * entry * x_energy;
        }
    }
}

static void sum_by_rows(const matrices *m, const float *panel, int64_t rows, sums x, sums y)
{
    for (int64_t i = 0; i < rows; i++) {
        const float *row = panel + i * m->row_stride;
        double value = 0;
        double energy = 0;
        for (int64_t j = 0; j < m->cols; j++) {
            const double entry = row[j];
            value += entry * x.value[j];
            energy += entry * entry * x.energy[j];
        }
        y.value[i] = value;
        y.energy[i] = energy;
    }
}

typedef struct {
    matrices m;
    sums x, y;
} multiplication;

/* Sums on the stack, because threads that share cache lines of y would slow each other down. */
static void multiply_panel(const multiplication *job, int64_t first, int64_t rows)
{
    const matrices *m = &job->m;
    const int64_t product = first / m->rows;
    const float *panel = element(m, product, first % m->rows, 0);
    const sums x = sums_from(job->x, product * m->cols);
    double value[PANEL_ROWS];
    double energy[PANEL_ROWS];
    (m->row_stride == 1 ? sum_by_columns : sum_by_rows)(m, panel, rows, x, (sums){value, energy});
    for (int64_t i = 0; i < rows; i++) {
        job->y.value[first + i] = value[i];
        job->y.energy[first + i] = energy[i];
    }
}

/* Rows are numbered through the whole batch. */
static void multiply_rows(void *context, int64_t begin, int64_t end)
{
    const multiplication *job = context;
    while (begin < end) {
        const int64_t left_in_matrix = job->m.rows - begin % job->m.rows;
        const int64_t rows = smaller(smaller(end - begin, left_in_matrix), PANEL_ROWS);
        multiply_panel(job, begin, rows);
        begin += rows;
    }
}

static void multiply(matrices m, sums x, sums y)
{
    parallel_for(m.batch * m.rows, m.cols, multiply_rows, &(multiplication){m, x, y});
}

static void project(reference *ref, matrices a, matrices b)
{
    ref->vector = sums_create(b.batch * b.cols);
    for (int64_t i = 0; i < b.batch * b.cols; i++) {
        /* Sizes from 1 to 2: every entry has weight, and no two can be swapped unseen. */
        const uint64_t bits = random_bits(SEED_VECTOR, i);
        const double size = 1 + (double)(bits >> 32) * 0x1p-32;
        ref->vector.value[i] = bits & 1 ? size : -size;
        ref->vector.energy[i] = size * size;
    }
    const sums bx = sums_create(b.batch * b.rows);
    multiply(b, ref->vector, bx);
    ref->projection = sums_create(a.batch * a.rows);
    multiply(a, bx, ref->projection);
    sums_destroy(bx);
}

/* Single entries */

/* The first samples are the corners. Of the rest, half lie on an edge along each axis. */
static int64_t sample_coordinate(int64_t sample, int axis, int64_t size)
{
    if (sample < CORNERS)
        return (sample >> axis & 1) * (size - 1);
    const uint64_t bits = random_bits(SEED_SAMPLES, sample * 3 + axis);
    return bits & 1 ? (int64_t)(bits >> 1 & 1) * (size - 1) : (int64_t)(bits >> 2) % size;
}

static int64_t sample_offset(const shape *s, int64_t sample)
{
    const int64_t row = sample_coordinate(sample, 0, s->m);
    const int64_t col = sample_coordinate(sample, 1, s->n);
    return (sample_coordinate(sample, 2, s->batch) * s->n + col) * s->m + row;
}

static void choose_entries(reference *ref)
{
    const shape *s = &ref->shape;
    const int64_t all = s->m * s->n * s->batch;
    const int64_t samples = clamp(SAMPLED_PRODUCTS / s->k, MIN_SAMPLES, MAX_SAMPLES);
    const bool whole =
        all <= samples || (all <= WHOLE_MAX_ENTRIES && all * s->k <= WHOLE_MAX_PRODUCTS);
    ref->entry_count = whole ? all : samples;
    ref->entry_offsets = allocate((size_t)ref->entry_count, sizeof *ref->entry_offsets);
    for (int64_t i = 0; i < ref->entry_count; i++)
        ref->entry_offsets[i] = whole ? i : sample_offset(s, i);
}

typedef struct {
    int64_t product, row, col;
} position;

static position position_of(const shape *s, int64_t offset)
{
    return (position){offset / s->m / s->n, offset % s->m, offset / s->m % s->n};
}

typedef struct {
    reference *ref;
    matrices a, b;
} entry_job;

static void compute_entries(void *context, int64_t begin, int64_t end)
{
    const entry_job *job = context;
    for (int64_t i = begin; i < end; i++) {
        const position at = position_of(&job->ref->shape, job->ref->entry_offsets[i]);
        const float *a = element(&job->a, at.product, at.row, 0);
        const float *b = element(&job->b, at.product, 0, at.col);
        double value = 0;
        double energy = 0;
        for (int64_t l = 0; l < job->a.cols; l++) {
            const double term = (double)a[l * job->a.col_stride] * b[l * job->b.row_stride];
            value += term;
            energy += term * term;
        }
        job->ref->entries.value[i] = value;
        job->ref->entries.energy[i] = energy;
    }
}

reference reference_create(const shape *s, const float *a, const float *b)
{
    reference ref = {.shape = *s, .scratch = sums_create(s->batch * s->m)};
    entry_job job = {&ref, view(a, s->m, s->k, s->batch, s->transa),
                     view(b, s->k, s->n, s->batch, s->transb)};
    choose_entries(&ref);
    ref.entries = sums_create(ref.entry_count);
    parallel_for(ref.entry_count, s->k, compute_entries, &job);
    project(&ref, job.a, job.b);
    return ref;
}

void reference_destroy(reference *ref)
{
    free(ref->entry_offsets);
    sums_destroy(ref->entries);
    sums_destroy(ref->vector);
    sums_destroy(ref->projection);
    sums_destroy(ref->scratch);
    *ref = (reference){0};
}

/* Comparing */

/* Each of the k additions errs by at most u = 2^-24 times its partial sum. The worst case,
 * k * u * sum |a * b|, outgrows the result itself at large k and would pass anything. With terms of
 * mean zero the partial sums are a random walk of size sqrt(energy), and k independent roundings
 * add up as sqrt(k) (Higham and Mary, 2020). The chance of exceeding t times that falls as
 * exp(-t * pi / 2): below 1e-21 at t = 32. */
static double error_bound(int64_t k, double energy)
{
    return 32 * 0x1p-24 * sqrt((double)k * energy);
}

typedef struct {
    int64_t k;
    double error_squares, expected_squares;
    int64_t wrong;
} tally;

/* Whether this is the first value that is out of bounds. NaN always is out. */
static bool is_first_wrong(tally *t, double got, sums expected)
{
    const double error = got - *expected.value;
    t->error_squares += error * error;
    t->expected_squares += *expected.value * *expected.value;
    if (fabs(error) <= error_bound(t->k, *expected.energy))
        return false;
    return ++t->wrong == 1;
}

static void compare_entries(const reference *ref, const float *c, tally *t)
{
    for (int64_t i = 0; i < ref->entry_count; i++) {
        const double got = c[ref->entry_offsets[i]];
        if (!is_first_wrong(t, got, sums_from(ref->entries, i)))
            continue;
        const position at = position_of(&ref->shape, ref->entry_offsets[i]);
        fail("C(%" PRId64 ", %" PRId64 ") of product %" PRId64 " is %.9g, not %.9g", at.row, at.col,
             at.product, got, ref->entries.value[i]);
    }
}

static void compare_projection(reference *ref, const float *c, tally *t)
{
    const shape *s = &ref->shape;
    multiply(view(c, s->m, s->n, s->batch, ANYBLAS_OP_N), ref->vector, ref->scratch);
    for (int64_t i = 0; i < s->batch * s->m; i++)
        if (is_first_wrong(t, ref->scratch.value[i], sums_from(ref->projection, i)))
            fail("row %" PRId64 " of product %" PRId64 " times a random vector is %.9g, not %.9g",
                 i % s->m, i / s->m, ref->scratch.value[i], ref->projection.value[i]);
}

bool reference_check(reference *ref, const float *c, double *relative_error)
{
    tally t = {.k = ref->shape.k};
    compare_entries(ref, c, &t);
    compare_projection(ref, c, &t);
    *relative_error = sqrt(t.error_squares / t.expected_squares);
    return t.wrong == 0;
}

#include "bench/measure/reference.h"

#include "bench/measure/arithmetic.h"
#include "bench/measure/parallel.h"
#include "bench/measure/random.h"
#include "bench/measure/scalars.h"
#include "cli/support/failure.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    WHOLE_MAX_ENTRIES = 1 << 18,
    WHOLE_MAX_PRODUCTS = 1 << 24,
    SAMPLED_PRODUCTS = 1 << 23,
    MIN_SAMPLES = 32,
    MAX_SAMPLES = 1024,
    CORNERS = 8 /* of the batch, seen as a box */
};

typedef struct {
    int parts;
    plane a[MAX_PARTS], b[MAX_PARTS];
} factors;

static factors factors_of(const shape *s, const void *a, const void *b)
{
    const gemm_type *type = shape_type(s);
    const scalar input = type->input.scalar;
    factors f = {.parts = type->parts};
    for (int part = 0; part < MAX_PARTS; part++) {
        f.a[part] = plane_of(a, input, part, f.parts, s->transa, s->m, s->k, s->batch);
        f.b[part] = plane_of(b, input, part, f.parts, s->transb, s->k, s->n, s->batch);
    }
    return f;
}

/* Part i of A, as it multiplies part j of B to add to part i ^ j of C. */
static plane left_factor(const factors *f, int i, int j)
{
    plane a = f->a[i];
    if (i == 1 && j == 1)
        a.sign = -a.sign;
    return a;
}

static term_sum *zero_sums(int64_t count)
{
    return allocate((size_t)count, sizeof(term_sum));
}

/* The random vector */

static term_sum *random_vector(int64_t count)
{
    term_sum *x = zero_sums(count);
    for (int64_t i = 0; i < count; i++) {
        /* Sizes from 1 to 2: every entry has weight, and no two can be swapped unseen. */
        const uint64_t bits = random_bits(SEED_VECTOR, i);
        const double size = 1 + (double)(bits >> 32) * 0x1p-32;
        x[i] = (term_sum){bits & 1 ? size : -size, size * size};
    }
    return x;
}

static void project(reference *ref, const factors *f)
{
    const shape *s = &ref->shape;
    ref->vector = random_vector(s->batch * s->n);
    for (int j = 0; j < f->parts; j++) {
        term_sum *bx = zero_sums(s->batch * s->k);
        add_product(&f->b[j], ref->vector, bx);
        for (int i = 0; i < f->parts; i++) {
            const plane a = left_factor(f, i, j);
            add_product(&a, bx, ref->projection[i ^ j]);
        }
        free(bx);
    }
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

static position position_of(const shape *s, int64_t offset)
{
    return (position){offset / s->m / s->n, offset % s->m, offset / s->m % s->n};
}

typedef struct {
    reference *ref;
    factors factors;
} entry_job;

static void compute_entries(void *context, int64_t begin, int64_t end)
{
    const entry_job *job = context;
    const factors *f = &job->factors;
    for (int64_t entry = begin; entry < end; entry++) {
        const position at = position_of(&job->ref->shape, job->ref->entry_offsets[entry]);
        for (int i = 0; i < f->parts; i++) {
            for (int j = 0; j < f->parts; j++) {
                const plane a = left_factor(f, i, j);
                add_entry(&a, &f->b[j], at, &job->ref->entries[i ^ j][entry]);
            }
        }
    }
}

reference reference_create(const shape *s, const void *a, const void *b)
{
    reference ref = {.shape = *s, .scratch = zero_sums(s->batch * s->m)};
    entry_job job = {&ref, factors_of(s, a, b)};
    choose_entries(&ref);
    for (int part = 0; part < job.factors.parts; part++) {
        ref.entries[part] = zero_sums(ref.entry_count);
        ref.projection[part] = zero_sums(s->batch * s->m);
    }
    parallel_for(ref.entry_count, s->k, compute_entries, &job);
    project(&ref, &job.factors);
    return ref;
}

void reference_destroy(reference *ref)
{
    for (int part = 0; part < MAX_PARTS; part++) {
        free(ref->entries[part]);
        free(ref->projection[part]);
    }
    free(ref->entry_offsets);
    free(ref->vector);
    free(ref->scratch);
    *ref = (reference){0};
}

/* A result, in the reference's terms */

static term_sum entry_of(const reference *ref, const void *c, int part, int64_t entry)
{
    const gemm_type *type = shape_type(&ref->shape);
    const double value =
        read_scalar(type->output.scalar, c, ref->entry_offsets[entry] * type->parts + part);
    return (term_sum){value, value * value};
}

/* C * x, which lasts until the next call. */
static const term_sum *projection_of(reference *ref, const void *c, int part)
{
    const shape *s = &ref->shape;
    const gemm_type *type = shape_type(s);
    const plane result =
        plane_of(c, type->output.scalar, part, type->parts, ANYBLAS_OP_N, s->m, s->n, s->batch);
    memset(ref->scratch, 0, (size_t)(s->batch * s->m) * sizeof(term_sum));
    add_product(&result, ref->vector, ref->scratch);
    return ref->scratch;
}

/* Alpha and beta */

/* Adds `factor` times one part of a number to the parts of sums[][at]. */
static void add_multiple(term_sum *const sums[MAX_PARTS], int64_t at, int parts,
                         const double factor[MAX_PARTS], int part, term_sum x)
{
    for (int i = 0; i < parts; i++) {
        const double weight = i == 1 && part == 1 ? -factor[i] : factor[i];
        sums[i ^ part][at].value += weight * x.value;
        sums[i ^ part][at].energy += weight * weight * x.energy;
    }
}

static void scale_sums(term_sum *const sums[MAX_PARTS], int64_t count, int parts,
                       const double factor[MAX_PARTS])
{
    for (int64_t at = 0; at < count; at++) {
        term_sum old[MAX_PARTS];
        for (int part = 0; part < parts; part++) {
            old[part] = sums[part][at];
            sums[part][at] = (term_sum){0};
        }
        for (int part = 0; part < parts; part++)
            add_multiple(sums, at, parts, factor, part, old[part]);
    }
}

void reference_scale(reference *ref, const double alpha[MAX_PARTS], const double beta[MAX_PARTS],
                     const void *c)
{
    const int parts = shape_type(&ref->shape)->parts;
    const int64_t rows = ref->shape.batch * ref->shape.m;
    scale_sums(ref->entries, ref->entry_count, parts, alpha);
    scale_sums(ref->projection, rows, parts, alpha);
    for (int part = 0; part < parts; part++) {
        for (int64_t i = 0; i < ref->entry_count; i++)
            add_multiple(ref->entries, i, parts, beta, part, entry_of(ref, c, part, i));
        const term_sum *projected = projection_of(ref, c, part);
        for (int64_t i = 0; i < rows; i++)
            add_multiple(ref->projection, i, parts, beta, part, projected[i]);
    }
}

/* Comparing */

typedef struct {
    const gemm_type *type;
    error_model model;
    double error_squares, expected_squares;
    int64_t wrong;
} tally;

/* Whether this sum over entries of C is the first that is out of bounds. */
static bool is_first_wrong(tally *t, int64_t entries, term_sum got, term_sum expected)
{
    const double error = got.value - expected.value;
    t->error_squares += error * error;
    t->expected_squares += expected.value * expected.value;
    if (isfinite(got.energy) &&
        fabs(error) <= error_bound(&t->model, entries, expected.energy, got.energy))
        return false;
    return ++t->wrong == 1;
}

static const char *part_prefix(const tally *t, int part)
{
    if (t->type->parts == 1)
        return "";
    return part == 0 ? "the real part of " : "the imaginary part of ";
}

static void compare_entries(const reference *ref, const void *c, int part, tally *t)
{
    for (int64_t i = 0; i < ref->entry_count; i++) {
        const term_sum got = entry_of(ref, c, part, i), expected = ref->entries[part][i];
        if (!is_first_wrong(t, 1, got, expected))
            continue;
        const position at = position_of(&ref->shape, ref->entry_offsets[i]);
        fail("%sC(%" PRId64 ", %" PRId64 ") of product %" PRId64 " is %.17g, not %.17g",
             part_prefix(t, part), at.row, at.col, at.product, got.value, expected.value);
    }
}

static void compare_projection(reference *ref, const void *c, int part, tally *t)
{
    const shape *s = &ref->shape;
    const term_sum *got = projection_of(ref, c, part), *expected = ref->projection[part];
    for (int64_t i = 0; i < s->batch * s->m; i++)
        if (is_first_wrong(t, s->n, got[i], expected[i]))
            fail("%srow %" PRId64 " of product %" PRId64
                 " times a random vector is %.17g, not %.17g",
                 part_prefix(t, part), i % s->m, i / s->m, got[i].value, expected[i].value);
}

bool reference_check(reference *ref, const void *c, error_sources sources, double *relative_error)
{
    tally t = {.type = shape_type(&ref->shape), .model = error_model_of(&ref->shape, sources)};
    for (int part = 0; part < t.type->parts; part++)
        compare_entries(ref, c, part, &t);
    for (int part = 0; part < t.type->parts; part++)
        compare_projection(ref, c, part, &t);
    *relative_error = t.error_squares == 0 ? 0 : sqrt(t.error_squares / t.expected_squares);
    return t.wrong == 0;
}

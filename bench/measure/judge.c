#include "bench/measure/judge.h"

#include "base/numeric.h"
#include "base/reference/random.h"
#include "bench/measure/parallel.h"
#include "cli/support/failure.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum {
    WHOLE_MAX_ENTRIES = 1 << 18,
    WHOLE_MAX_PRODUCTS = 1 << 24,
    SAMPLED_PRODUCTS = 1 << 23,
    MIN_SAMPLES = 32,
    MAX_SAMPLES = 1024,
    CORNERS = 8 /* of the batch, seen as a box */
};

static weighed_sum *zero_sums(int64_t count)
{
    return allocate((size_t)count, sizeof(weighed_sum));
}

/* The products in one entry. */
static int64_t depth_of(const matrix_term *t)
{
    return t->vector || t->right.type ? width_of(&t->left) : 1;
}

/* Evaluating */

typedef struct {
    matrix_term term;
    const int64_t *places;
    weighed_sum *sums;
} evaluation;

static void evaluate_range(void *context, int64_t begin, int64_t end)
{
    const evaluation *e = context;
    add_entries(&e->term, e->places, (index_range){begin, end}, e->sums);
}

static void evaluate(matrix_term t, const int64_t *places, int64_t count, weighed_sum *sums)
{
    parallel_for(count, depth_of(&t), evaluate_range, &(evaluation){t, places, sums});
}

static void add_term(const reference *ref, const matrix_term *t, weighed_sum *entries,
                     weighed_sum *rows)
{
    evaluate(*t, ref->entries.places, ref->entries.count, entries);
    weighed_sum *inner = NULL;
    if (t->right.type) {
        const int64_t count = ref->batch * height_of(&t->right);
        inner = zero_sums(count);
        evaluate((matrix_term){1, t->right, .vector = ref->vector}, NULL, count, inner);
    }
    evaluate((matrix_term){t->coefficient, t->left, .vector = inner ? inner : ref->vector},
             ref->rows.places, ref->rows.count, rows);
    free(inner);
}

/* What is compared */

static weighed_sum *random_vector(int64_t count)
{
    weighed_sum *x = zero_sums(count);
    for (int64_t i = 0; i < count; i++) {
        /* Sizes from 1 to 2: every entry has weight, and no two can be swapped unseen. */
        const uint64_t bits = random_bits(SEED_VECTOR, i);
        const double size = 1 + (double)(bits >> 32) * 0x1p-32;
        x[i] = (weighed_sum){bits & 1 ? size : -size, size * size};
    }
    return x;
}

static probes make_probes(int64_t count)
{
    return (probes){count, allocate((size_t)count, sizeof(int64_t)), zero_sums(count)};
}

/* The first samples are the corners. Of the rest, half lie on an edge along each axis. */
static int64_t sample_coordinate(int64_t sample, int axis, int64_t size)
{
    if (sample < CORNERS)
        return (sample >> axis & 1) * (size - 1);
    const uint64_t bits = random_bits(SEED_SAMPLES, sample * 3 + axis);
    return bits & 1 ? (int64_t)(bits >> 1 & 1) * (size - 1) : (int64_t)(bits >> 2) % size;
}

static probes choose_entries(int64_t m, int64_t n, int64_t k, int64_t batch)
{
    const int64_t all = m * n * batch;
    const int64_t samples = CLAMP(SAMPLED_PRODUCTS / k, MIN_SAMPLES, MAX_SAMPLES);
    const bool whole =
        all <= samples || (all <= WHOLE_MAX_ENTRIES && all * k <= WHOLE_MAX_PRODUCTS);
    const probes entries = make_probes(whole ? all : samples);
    for (int64_t i = 0; i < entries.count; i++) {
        const int64_t column = sample_coordinate(i, 2, batch) * n + sample_coordinate(i, 1, n);
        entries.places[i] = whole ? i : column * m + sample_coordinate(i, 0, m);
    }
    return entries;
}

static probes choose_rows(int64_t all, int64_t most)
{
    const probes rows = make_probes(MIN(all, most));
    for (int64_t i = 0; i < rows.count; i++)
        rows.places[i] = rows.count == all ? i : spread_place(i, rows.count, all);
    return rows;
}

reference reference_create(const matrix_term *terms, int count, int64_t batch, int64_t most_rows)
{
    const int64_t m = height_of(&terms->left), n = width_of_term(terms);
    const reference ref = {batch, random_vector(batch * n),
                           choose_entries(m, n, depth_of(terms), batch),
                           .rows = choose_rows(batch * m, most_rows)};
    for (int i = 0; i < count; i++)
        add_term(&ref, &terms[i], ref.entries.expected, ref.rows.expected);
    return ref;
}

void reference_destroy(reference *ref)
{
    free(ref->vector);
    free(ref->entries.places);
    free(ref->entries.expected);
    free(ref->rows.places);
    free(ref->rows.expected);
    *ref = (reference){0};
}

void reference_activate(reference *ref, anyblasActivation_t activation)
{
    ref->is_activated = activation != ANYBLAS_ACTIVATION_NONE;
    for (int64_t i = 0; i < ref->entries.count; i++)
        ref->entries.expected[i] = activate(ref->entries.expected[i], activation);
}

/* Comparing */

bool is_first_wrong(comparison *seen, double complex got, double complex expected, double bound)
{
    seen->error_squares += squared(got - expected);
    seen->expected_squares += squared(expected);
    return !(cabs(got - expected) <= bound) && ++seen->wrong == 1;
}

double relative_error_of(const comparison *seen)
{
    return seen->error_squares == 0 ? 0 : sqrt(seen->error_squares / seen->expected_squares);
}

/* Returns the probe that gave the first wrong value, or -1. Each sums `entries` entries. */
static int64_t compare(const probes *p, const weighed_sum *got, int64_t entries,
                       const error_model *model, comparison *seen)
{
    int64_t first = -1;
    for (int64_t i = 0; i < p->count; i++)
        if (is_first_wrong(seen, got[i].value, p->expected[i].value,
                           error_bound(model, entries, got[i], p->expected[i])))
            first = i;
    return first;
}

static int64_t find_infinite(const weighed_sum *got, int64_t count, comparison *seen)
{
    for (int64_t i = 0; i < count; i++)
        if (!isfinite(got[i].energy) && ++seen->wrong == 1)
            return i;
    return -1;
}

bool reference_check(const reference *ref, const matrix_term *result, const char *name,
                     error_sources sources, comparison *seen)
{
    const error_model model = error_model_of(sources);
    const gemm_type *type = sources.output;
    const int64_t m = height_of(&result->left);
    weighed_sum *entries = zero_sums(ref->entries.count), *rows = zero_sums(ref->rows.count);
    add_term(ref, result, entries, rows);
    const int64_t entry = compare(&ref->entries, entries, 1, &model, seen);
    const int64_t row = ref->is_activated
                            ? find_infinite(rows, ref->rows.count, seen)
                            : compare(&ref->rows, rows, width_of_term(result), &model, seen);
    if (entry >= 0) {
        const entry_position at = position_in(result, ref->entries.places[entry]);
        fail("%s(%" PRId64 ", %" PRId64 ") of product %" PRId64 " is %s, not %s", name, at.row,
             at.col, at.product, describe_number(type, entries[entry].value).text,
             describe_number(type, ref->entries.expected[entry].value).text);
    } else if (row >= 0) {
        fail("in %s, row %" PRId64 " of product %" PRId64 " times a random vector is %s, not %s",
             name, ref->rows.places[row] % m, ref->rows.places[row] / m,
             describe_number(type, rows[row].value).text,
             ref->is_activated ? "finite"
                               : describe_number(type, ref->rows.expected[row].value).text);
    }
    free(entries);
    free(rows);
    return seen->wrong == 0;
}

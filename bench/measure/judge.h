/* Judges a result of level 1, 2 or 3 by the equation that it must satisfy.
 *
 * A small result is compared entry by entry. A large one is compared on sampled entries, edges
 * included. Both sides are also multiplied by a random vector, which touches every entry of a row
 * in O(n^2). The operands must be random: the error bound relies on it. */
#ifndef BENCH_MEASURE_JUDGE_H
#define BENCH_MEASURE_JUDGE_H

#include "base/reference/error_bound.h"

/* Of the values compared so far. Starts zeroed. */
typedef struct {
    double error_squares, expected_squares;
    int64_t wrong;
} comparison;

/* Counts a value. Returns whether it is the first to lie outside its bound, as any NaN does. */
bool is_first_wrong(comparison *seen, double complex got, double complex expected, double bound);

/* ||got - expected|| / ||expected|| */
double relative_error_of(const comparison *seen);

typedef struct {
    int64_t count, *places;
    weighed_sum *expected;
} probes;

typedef struct {
    int64_t batch;
    weighed_sum *vector;
    probes entries, rows; /* the rows are multiplied by the vector */
    bool is_activated;
} reference;

#define EVERY_ROW INT64_MAX

/* For the sum of the terms, whose matrices are not needed afterwards. If the batch has more than
 * `most_rows`, that many are sampled, with the first and the last. */
reference reference_create(const matrix_term *terms, int count, int64_t batch, int64_t most_rows);
void reference_destroy(reference *ref);

/* An activation is not linear, so after one the rows need only be finite. */
void reference_activate(reference *ref, anyblasActivation_t activation);

/* Whether `result` is within the error bound everywhere. If not, the last failure says where, and
 * calls it `name`. */
bool reference_check(const reference *ref, const matrix_term *result, const char *name,
                     error_sources sources, comparison *seen);

#endif

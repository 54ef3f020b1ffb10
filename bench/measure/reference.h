/* The float64 reference for C = op(A) * op(B), and the check of a result against it.
 *
 * A small product is compared entry by entry. A large one is compared on sampled entries, edges
 * included, and as C * x with op(A) * (op(B) * x) for a random x, which touches every entry in
 * O(n^2). The operands must be random: the error bound relies on it. */
#ifndef BENCH_MEASURE_REFERENCE_H
#define BENCH_MEASURE_REFERENCE_H

#include "bench/measure/error_bound.h"
#include "bench/measure/planes.h"

enum { MAX_PARTS = 2 };

/* Real parts are at index 0 of each pair, and imaginary ones at 1. */
typedef struct {
    shape shape;
    int64_t entry_count;
    int64_t *entry_offsets; /* into C */
    term_sum *entries[MAX_PARTS];
    term_sum *vector;                /* x, which is real */
    term_sum *projection[MAX_PARTS]; /* op(A) * op(B) * x */
    term_sum *scratch;
} reference;

/* `a` and `b` are host copies, and are not needed afterwards. */
reference reference_create(const shape *s, const void *a, const void *b);
void reference_destroy(reference *ref);

/* Makes it the reference for alpha * op(A) * op(B) + beta * C, where `c` is a host copy of C as it
 * is before the call. A real type ignores the imaginary parts. */
void reference_scale(reference *ref, const double alpha[MAX_PARTS], const double beta[MAX_PARTS],
                     const void *c);

/* Whether `c` is within the error bound everywhere; if not, the last failure says where.
 * `relative_error` gets ||got - expected|| / ||expected|| over the values compared. */
bool reference_check(reference *ref, const void *c, error_sources sources, double *relative_error);

#endif

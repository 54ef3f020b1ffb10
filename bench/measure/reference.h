/* The float64 reference for C = op(A) * op(B), and the check of a result against it.
 *
 * A small product is compared entry by entry. A large one is compared on sampled entries, edges
 * included, and as C * x with op(A) * (op(B) * x) for a random x, which touches every entry in
 * O(n^2). The operands must be random with mean zero: the error bound relies on it. */
#ifndef BENCH_REFERENCE_H
#define BENCH_REFERENCE_H

#include "shape.h"

/* Sums of products, each with the sum of its products' squares, which scales its error bound. */
typedef struct {
    double *value, *energy;
} sums;

typedef struct {
    shape shape;
    int64_t entry_count;
    int64_t *entry_offsets; /* into C */
    sums entries;
    sums vector;     /* x */
    sums projection; /* op(A) * op(B) * x */
    sums scratch;
} reference;

/* `a` and `b` are host copies, and are not needed afterwards. */
reference reference_create(const shape *s, const float *a, const float *b);
void reference_destroy(reference *ref);

/* Whether `c` is within the error bound everywhere; if not, the last failure says where.
 * `relative_error` gets ||got - expected|| / ||expected|| over the values compared. */
bool reference_check(reference *ref, const float *c, double *relative_error);

#endif

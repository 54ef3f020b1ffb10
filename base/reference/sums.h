/* The reference for every routine: entries of products of matrices, by compensated float64 sums. */
#ifndef BASE_REFERENCE_SUMS_H
#define BASE_REFERENCE_SUMS_H

#include "base/reference/matrix.h"

#include <anyblas/gemm.h>

/* A sum of products, with the sum of their squares, which scales its error bound. */
typedef struct {
    double complex value;
    double energy;
} weighed_sum;

/* A multiple of a matrix, of a product of two, or of a matrix times a vector. */
typedef struct {
    double complex coefficient;
    host_matrix left, right;   /* `right` may be zeroed */
    const weighed_sum *vector; /* in place of `right`, or NULL; one for each matrix, end to end */
} matrix_term;

static inline int64_t width_of_term(const matrix_term *t)
{
    return t->vector ? 1 : width_of(t->right.type ? &t->right : &t->left);
}

typedef struct {
    int64_t product, row, col;
} entry_position;

/* Entries are numbered down each column, and on through the batch. */
entry_position position_in(const matrix_term *t, int64_t entry);

/* Adds the term's entry number `entries[i]` to `sums[i]`, for each i in the range. With NULL, that
 * number is i. */
void add_entries(const matrix_term *t, const int64_t *entries, index_range range,
                 weighed_sum *sums);

/* Of a real sum. The energy grows to cover the activation's slope and its own roundings. */
weighed_sum activate(weighed_sum sum, anyblasActivation_t activation);

#endif

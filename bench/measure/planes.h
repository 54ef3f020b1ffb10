/* Sums of products over matrices of any type, more accurate than float64 arithmetic alone. */
#ifndef BENCH_MEASURE_PLANES_H
#define BENCH_MEASURE_PLANES_H

#include "cli/support/gemm_type.h"

/* One part, real or imaginary, of a batch of matrices. Indices and strides count scalars. */
typedef struct {
    const void *data;
    scalar type;
    int64_t rows, cols, batch;
    int64_t first, row_stride, col_stride, batch_stride;
    double sign; /* of every entry */
} plane;

/* Part `part` of op(X), which is rows x cols, for a tight X with `parts` scalars an element. */
plane plane_of(const void *data, scalar type, int part, int parts, anyblasOperation_t op,
               int64_t rows, int64_t cols, int64_t batch);

/* A sum of products, with the sum of their squares, which scales its error bound. */
typedef struct {
    double value, energy;
} term_sum;

typedef struct {
    int64_t product, row, col;
} position;

/* Adds an entry of a * b to `total`. */
void add_entry(const plane *a, const plane *b, position at, term_sum *total);

/* y += m * x for each matrix of the batch, on all cores. */
void add_product(const plane *m, const term_sum *x, term_sum *y);

#endif

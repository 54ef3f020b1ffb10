/* A batch of matrices in host memory, as BLAS stores them. A vector is a matrix of one column. */
#ifndef BASE_REFERENCE_MATRIX_H
#define BASE_REFERENCE_MATRIX_H

#include "base/reference/elements.h"

typedef enum { GENERAL, SYMMETRIC, HERMITIAN, TRIANGULAR } matrix_structure;
typedef enum { WHOLE, BANDED, PACKED } matrix_storage;

typedef struct {
    const gemm_type *type;
    const void *data;
    int64_t rows, cols;   /* as stored */
    int64_t below, above; /* the diagonals that are stored on each side of the main one */
    int64_t ld, stride;   /* in elements */
    int64_t period;       /* if not 0, `data` holds only so many elements, which repeat */
    matrix_storage storage;
    matrix_structure structure;
    bool has_unit_diagonal;
    bool transposed, conjugated; /* what a routine makes of it */
} host_matrix;

/* The general matrices of which op() has these sizes, with no gaps. */
host_matrix dense_matrix(const gemm_type *type, const void *data, anyblasOperation_t op,
                         int64_t height, int64_t width);

/* Matrices in which every column is the same vector. */
host_matrix repeated_column(const gemm_type *type, const void *data, int64_t height, int64_t width);

/* Sets `ld` and `stride` so as to leave no gaps. */
void close_gaps(host_matrix *m);

/* Whether two of a batch of whole matrices share an element. Their span must fit an int64_t. */
bool batch_overlaps(const host_matrix *m, int64_t batch);

/* In the first matrix. */
int64_t stored_index(const host_matrix *m, int64_t row, int64_t col);

/* The rest see a matrix as the routine does: whole, and transposed if it is. */

static inline int64_t height_of(const host_matrix *m)
{
    return m->transposed ? m->cols : m->rows;
}

static inline int64_t width_of(const host_matrix *m)
{
    return m->transposed ? m->rows : m->cols;
}

typedef struct {
    int64_t begin, end;
} index_range;

/* The columns in which some rows are not zero by their structure. */
index_range columns_of(const host_matrix *m, index_range rows);

/* Gives the values row by row. */
void read_block(const host_matrix *m, int64_t product, index_range rows, index_range cols,
                double complex *values);

#endif

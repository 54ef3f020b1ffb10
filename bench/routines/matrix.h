/* An operand as BLAS stores it, and its elements in float64. A vector is a matrix of one column. */
#ifndef BENCH_ROUTINES_MATRIX_H
#define BENCH_ROUTINES_MATRIX_H

#include "cli/support/gemm_type.h"

#include <complex.h>
#include <stdbool.h>

typedef enum { GENERAL, SYMMETRIC, HERMITIAN, TRIANGULAR } structure;
typedef enum { WHOLE, BANDED, PACKED } storage;

typedef struct {
    const gemm_type *type;
    int64_t rows, cols;   /* as stored; 0 for an operand that the routine lacks */
    int64_t below, above; /* the diagonals that are stored on each side of the main one */
    storage storage;
    structure structure;
    bool has_unit_diagonal;
    bool transposed, conjugated; /* what the routine makes of it */
} matrix;

/* Of the storage, in elements. */
int64_t leading_dimension(const matrix *m);
int64_t stored_elements(const matrix *m);
int64_t stored_index(const matrix *m, int64_t row, int64_t col);

/* Those that a routine must touch, near enough for a rate. */
double touched_elements(const matrix *m);

double complex read_element(const gemm_type *type, const void *data, int64_t index);
void write_element(const gemm_type *type, void *data, int64_t index, double complex value);

/* The rest see the matrix as the routine does: whole, and transposed if it is. */

static inline int64_t height_of(const matrix *m)
{
    return m->transposed ? m->cols : m->rows;
}

static inline int64_t width_of(const matrix *m)
{
    return m->transposed ? m->rows : m->cols;
}

typedef struct {
    int64_t begin, end;
} span;

/* The columns in which a row is not zero by its structure. */
span columns_of(const matrix *m, int64_t row);

/* For a column in that span. */
double complex element_of(const matrix *m, const void *data, int64_t row, int64_t col);

#endif

/* A batch of vectors or matrices in one of BLAS's kinds of storage, before and after a call. All
 * that the storage leaves out holds NaN. */
#ifndef TESTS_SUPPORT_ROUTINES_ARRAY_H
#define TESTS_SUPPORT_ROUTINES_ARRAY_H

#include "tests/support/gemm/operand.h"

#include <complex.h>

typedef long double complex number;

/* Unlike real + imaginary * I, it makes no NaN of an infinity. */
static inline double complex complex_of(double real, double imaginary)
{
    return __builtin_complex(real, imaginary);
}

typedef enum { STORED_WHOLE, STORED_BANDED, STORED_PACKED, STORED_AS_VECTOR } storage;
typedef enum { MIRROR_NONE, MIRROR_SYMMETRIC, MIRROR_HERMITIAN } mirror;

/* A vector is one column. */
typedef struct {
    anyblasDataType_t type;
    int64_t rows, columns, count;
    storage storage;
    int64_t below, above; /* the diagonals that are stored on each side of the main one */
    mirror mirror;
    bool unit_diagonal;
    int64_t increment;
} array_form;

typedef struct {
    array_form form;
    operand before;
    void *after;
    /* If not 0, the device keeps columns, or a vector's elements, this many elements apart. */
    int64_t far_step;
} array;

typedef struct {
    int64_t item, row, column; /* `item` counts the batch */
} cell;

array array_lay_out(array_form form, arrangement where, bool fenced, int64_t far_step);
void array_free(array *x);

static inline bool array_exists(const array *x)
{
    return x->before.host;
}

/* Visits what is stored: `for (cell at = BEFORE_FIRST_CELL; next_cell(x, &at);)`. */
#define BEFORE_FIRST_CELL ((cell){0, -1, 0})
bool next_cell(const array *x, cell *at);

/* `values` is `before.host` or `after`. The cell may also be mirrored, or on a unit diagonal. */
number array_get(const array *x, const void *values, cell at);

/* The same for a stored cell, which gives even the imaginary part of a Hermitian diagonal. */
number array_get_stored(const array *x, const void *values, cell at);

/* Changes a stored cell of `before`. */
void array_set(array *x, cell at, number value);

anyblasStatus_t array_send(anyblasHandle_t handle, array *x);
anyblasStatus_t array_fetch(array *x);

/* What a call is told: the leading dimension or the increment, and the stride of the batch. */
int64_t array_step(const array *x);
int64_t array_stride(const array *x);

/* Puts the stored cells of `after` back as they were, so that only stray writes remain. */
void array_undo_cells(array *x);
size_t array_count_changed_bytes(const array *x);

#endif

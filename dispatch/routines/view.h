/* A matrix, a vector or a batch of either, in device memory. One description serves dense, banded,
 * triangular and packed storage, and stays true of a block or a transpose. */
#ifndef DISPATCH_ROUTINES_VIEW_H
#define DISPATCH_ROUTINES_VIEW_H

#include "backends/backend.h"
#include "ptx/routines/arguments.h"

typedef enum {
    DIAGONAL_PLAIN,
    DIAGONAL_UNIT, /* ones, which are not stored */
    DIAGONAL_REAL, /* of a Hermitian matrix */
} diagonal_kind;

/* An index i along an axis adds i * (step + i * curve) bytes. Distances wrap if negative. */
typedef struct {
    device_address address;
    int64_t extent[AXES];
    uint64_t step[AXES], curve[AXES];
    int64_t below, above; /* it has the elements with -above <= row - column <= below */
    diagonal_kind diagonal;
    bool is_conjugated;

    /* Product i is at address + i * stride or, in an array of pointers, at address[i] + stride. */
    int64_t batch;
    uint64_t stride;
    bool is_array;
} view;

view dense_view(format f, device_address address, int64_t rows, int64_t columns, int64_t ld);

/* One column, with an increment that is not negative. */
view vector_view(format f, device_address address, int64_t length, int64_t increment);

/* These reread a dense view's memory as BLAS's compact forms. */
view as_band(view v, int64_t below, int64_t above);
view as_packed(view v, bool is_lower);

view triangle_of(view v, bool is_lower);
view without_diagonal(view v);

view transposed(view v);
view adjoint(view v, bool conjugates);

/* With rows and columns each in the opposite order, or only the rows. */
view reversed(view v);
view upside_down(view v);

/* A block that is not on the diagonal must not touch it. */
view block_of(view v, int64_t row, int64_t column, int64_t rows, int64_t columns);
view rows_of(view v, int64_t first, int64_t count);

/* A batch of a block, each so many rows and columns on from the last. */
view repeated(view block, int64_t batch, int64_t rows_on, int64_t columns_on);

/* A vector as every column of a matrix. */
view spread(view vector, int64_t columns);

static inline int64_t band_width(const view *v)
{
    return MAX(0, v->below + v->above + 1);
}

static inline bool is_packed(const view *v)
{
    return v->curve[ROW] || v->curve[COLUMN];
}

static inline bool is_dense(const view *v)
{
    return v->below == v->extent[ROW] - 1 && v->above == v->extent[COLUMN] - 1 &&
           v->diagonal == DIAGONAL_PLAIN && !is_packed(v);
}

/* Whether neighbours in a row are nearer than those in a column. */
bool runs_across(const view *v);

#endif

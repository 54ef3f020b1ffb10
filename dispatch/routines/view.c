#include "dispatch/routines/view.h"

static view with_band(view v, int64_t below, int64_t above)
{
    v.below = MIN(below, v.extent[ROW] - 1);
    v.above = MIN(above, v.extent[COLUMN] - 1);
    return v;
}

static view starting_at(view v, int axis, int64_t index)
{
    const uint64_t i = (uint64_t)index;
    *(v.is_array ? &v.stride : &v.address) += i * (v.step[axis] + i * v.curve[axis]);
    v.step[axis] += 2 * i * v.curve[axis];
    return v;
}

view dense_view(format f, device_address address, int64_t rows, int64_t columns, int64_t ld)
{
    const uint64_t bytes = (uint64_t)formats[f].bytes;
    const view v = {.address = address,
                    .extent = {rows, columns},
                    .step = {bytes, (uint64_t)ld * bytes},
                    .batch = 1};
    return with_band(v, rows, columns);
}

view vector_view(format f, device_address address, int64_t length, int64_t increment)
{
    view v = dense_view(f, address, length, 1, length);
    v.step[ROW] *= (uint64_t)increment;
    return v;
}

view as_band(view v, int64_t below, int64_t above)
{
    v.address += (uint64_t)above * v.step[ROW];
    v.step[COLUMN] -= v.step[ROW];
    return with_band(v, below, above);
}

/* Column j starts at j * (j + 1) / 2 in an upper triangle, and at j * (2n - 1 - j) / 2 in a lower
 * one, counting the rows that it lacks. */
view as_packed(view v, bool is_lower)
{
    const uint64_t half = v.step[ROW] / 2;
    v.step[COLUMN] = is_lower ? (2 * (uint64_t)v.extent[ROW] - 1) * half : half;
    v.curve[COLUMN] = is_lower ? 0 - half : half;
    return triangle_of(v, is_lower);
}

view triangle_of(view v, bool is_lower)
{
    return is_lower ? with_band(v, v.below, 0) : with_band(v, 0, v.above);
}

view without_diagonal(view v)
{
    v.diagonal = DIAGONAL_PLAIN;
    return v.above == 0 ? with_band(v, v.below, -1) : with_band(v, -1, v.above);
}

view transposed(view v)
{
    view t = v;
    for (int axis = 0; axis < AXES; axis++) {
        t.extent[axis] = v.extent[1 - axis];
        t.step[axis] = v.step[1 - axis];
        t.curve[axis] = v.curve[1 - axis];
    }
    return with_band(t, v.above, v.below);
}

view adjoint(view v, bool conjugates)
{
    v.is_conjugated = v.is_conjugated != conjugates;
    return transposed(v);
}

static view backwards(view v, int axis)
{
    v = starting_at(v, axis, v.extent[axis] - 1);
    v.step[axis] = 0 - v.step[axis];
    return v;
}

view reversed(view v)
{
    return with_band(backwards(backwards(v, ROW), COLUMN), v.above, v.below);
}

view upside_down(view v)
{
    return backwards(v, ROW);
}

view block_of(view v, int64_t row, int64_t column, int64_t rows, int64_t columns)
{
    v = starting_at(starting_at(v, ROW, row), COLUMN, column);
    v.extent[ROW] = rows;
    v.extent[COLUMN] = columns;
    v.diagonal = row == column ? v.diagonal : DIAGONAL_PLAIN;
    return with_band(v, v.below - (row - column), v.above + (row - column));
}

view rows_of(view v, int64_t first, int64_t count)
{
    return block_of(v, first, 0, count, v.extent[COLUMN]);
}

view repeated(view block, int64_t batch, int64_t rows_on, int64_t columns_on)
{
    block.batch = batch;
    block.stride = (uint64_t)rows_on * block.step[ROW] + (uint64_t)columns_on * block.step[COLUMN];
    return block;
}

view spread(view vector, int64_t columns)
{
    vector.extent[COLUMN] = columns;
    vector.step[COLUMN] = 0;
    return with_band(vector, vector.below, columns);
}

/* Between the elements in the middle of the axis. */
static uint64_t typical_distance(const view *v, int axis)
{
    const uint64_t step = v->step[axis] + (uint64_t)v->extent[axis] * v->curve[axis];
    return MIN(step, 0 - step);
}

bool runs_across(const view *v)
{
    return typical_distance(v, COLUMN) < typical_distance(v, ROW);
}

#include "base/reference/matrix.h"

#include "base/numeric.h"

#include <stdlib.h>
#include <string.h>

host_matrix dense_matrix(const gemm_type *type, const void *data, anyblasOperation_t op,
                         int64_t height, int64_t width)
{
    const bool transposed = op != ANYBLAS_OP_N;
    const int64_t rows = transposed ? width : height, cols = transposed ? height : width;
    host_matrix m = {type,
                     data,
                     rows,
                     cols,
                     .below = rows - 1,
                     .above = cols - 1,
                     .transposed = transposed,
                     .conjugated = op == ANYBLAS_OP_C};
    close_gaps(&m);
    return m;
}

host_matrix repeated_column(const gemm_type *type, const void *data, int64_t height, int64_t width)
{
    host_matrix m = dense_matrix(type, data, ANYBLAS_OP_N, height, width);
    m.ld = m.stride = 0;
    return m;
}

void close_gaps(host_matrix *m)
{
    m->ld = m->storage == BANDED ? m->below + m->above + 1 : m->rows;
    m->stride = m->storage == PACKED ? m->rows * (m->rows + 1) / 2 : m->ld * m->cols;
}

bool batch_overlaps(const host_matrix *m, int64_t batch)
{
    const int64_t stride = llabs(m->stride);
    for (int64_t apart = 1; apart < batch && apart * stride < m->ld * m->cols; apart++) {
        const int64_t col = apart * stride / m->ld, row = apart * stride % m->ld;
        if (row < m->rows || (row + m->rows > m->ld && col + 1 < m->cols))
            return true;
    }
    return false;
}

int64_t stored_index(const host_matrix *m, int64_t row, int64_t col)
{
    if (m->storage == PACKED)
        return row + (m->below == 0 ? col * (col + 1) : col * (2 * m->rows - col - 1)) / 2;
    return (m->storage == BANDED ? m->above + row - col : row) + col * m->ld;
}

static bool is_mirrored(const host_matrix *m)
{
    return m->structure == SYMMETRIC || m->structure == HERMITIAN;
}

index_range columns_of(const host_matrix *m, index_range rows)
{
    int64_t left = m->transposed ? m->above : m->below;
    int64_t right = m->transposed ? m->below : m->above;
    if (is_mirrored(m))
        left = right = MAX(left, right);
    return (index_range){MAX(rows.begin - left, 0), MIN(rows.end + right, width_of(m))};
}

/* One axis of a block: its indices, and the distance between their values. */
typedef struct {
    index_range range;
    int64_t step;
} axis;

static int64_t length_of(axis a)
{
    return a.range.end - a.range.begin;
}

/* As decode_elements, but starting again after each period. */
static void read_run(const host_matrix *m, int64_t first, int64_t stride, int64_t count,
                     double complex *values, int64_t step)
{
    for (int64_t done = 0, part = count; done < count; done += part) {
        int64_t index = first + done * stride;
        if (m->period) {
            index %= m->period;
            part = MIN(count - done, (m->period - 1 - index) / MAX(stride, 1) + 1);
        }
        decode_elements(m->type, m->data, index, stride, part, values + done * step, step);
    }
}

/* Every kind of storage keeps a column's elements together. */
static void copy_stored(const host_matrix *m, int64_t product, axis rows, axis cols,
                        bool conjugates, double complex *values)
{
    for (int64_t col = cols.range.begin; col < cols.range.end; col++, values += cols.step) {
        const int64_t row = MAX(rows.range.begin, col - m->above);
        const int64_t count = MIN(rows.range.end, col + m->below + 1) - row;
        if (count <= 0)
            continue;
        double complex *run = values + (row - rows.range.begin) * rows.step;
        read_run(m, product * m->stride + stored_index(m, row, col), 1, count, run, rows.step);
        for (int64_t i = 0; conjugates && i < count; i++)
            run[i * rows.step] = conj(run[i * rows.step]);
    }
}

void read_block(const host_matrix *m, int64_t product, index_range rows, index_range cols,
                double complex *values)
{
    const int64_t width = cols.end - cols.begin;
    const axis down = {rows, width}, across = {cols, 1};
    const axis along = m->transposed ? across : down, between = m->transposed ? down : across;
    const bool is_hermitian = m->structure == HERMITIAN;
    const bool is_dense = m->storage == WHOLE && m->structure == GENERAL;
    if (is_dense && !m->conjugated &&
        length_of(along) == 1) { /* one stored row is quicker as one run */
        read_run(m, product * m->stride + stored_index(m, along.range.begin, between.range.begin),
                 m->ld, length_of(between), values, between.step);
        return;
    }
    if (!is_dense)
        memset(values, 0, (size_t)(length_of(down) * width) * sizeof *values);
    copy_stored(m, product, along, between, m->conjugated, values);
    if (is_mirrored(m))
        copy_stored(m, product, between, along, m->conjugated != is_hermitian, values);
    if (!is_hermitian && !m->has_unit_diagonal)
        return;
    for (int64_t i = MAX(rows.begin, cols.begin); i < MIN(rows.end, cols.end); i++) {
        double complex *diagonal = &values[(i - rows.begin) * width + i - cols.begin];
        *diagonal = is_hermitian ? creal(*diagonal) : 1;
    }
}

#include "bench/routines/matrix.h"

#include "bench/measure/arithmetic.h"
#include "bench/measure/scalars.h"

#include <math.h>

int64_t leading_dimension(const matrix *m)
{
    return m->storage == BANDED ? m->below + m->above + 1 : m->rows;
}

int64_t stored_elements(const matrix *m)
{
    return m->storage == PACKED ? m->rows * (m->rows + 1) / 2 : leading_dimension(m) * m->cols;
}

int64_t stored_index(const matrix *m, int64_t row, int64_t col)
{
    if (m->storage == PACKED)
        return row + (m->below == 0 ? col * (col + 1) : col * (2 * m->rows - col - 1)) / 2;
    return (m->storage == BANDED ? m->above + row - col : row) + col * leading_dimension(m);
}

double touched_elements(const matrix *m)
{
    const bool is_half_used = m->storage == WHOLE && m->structure != GENERAL;
    return (double)(is_half_used ? m->rows * (m->rows + 1) / 2 : stored_elements(m));
}

double complex read_element(const gemm_type *type, const void *data, int64_t index)
{
    const double real = read_scalar(type->sum, data, index * type->parts);
    return type->parts == 1 ? real : real + read_scalar(type->sum, data, 2 * index + 1) * I;
}

void write_element(const gemm_type *type, void *data, int64_t index, double complex value)
{
    write_scalar(type->sum, data, index * type->parts, creal(value));
    if (type->parts == 2)
        write_scalar(type->sum, data, 2 * index + 1, cimag(value));
}

span columns_of(const matrix *m, int64_t row)
{
    int64_t left = m->transposed ? m->above : m->below;
    int64_t right = m->transposed ? m->below : m->above;
    if (m->structure == SYMMETRIC || m->structure == HERMITIAN)
        left = right = larger(left, right);
    return (span){larger(row - left, 0), smaller(row + right + 1, width_of(m))};
}

double complex element_of(const matrix *m, const void *data, int64_t row, int64_t col)
{
    const int64_t i = m->transposed ? col : row, j = m->transposed ? row : col;
    if (i == j && m->has_unit_diagonal)
        return 1;
    const bool is_mirrored = i - j > m->below || j - i > m->above;
    const double complex value =
        read_element(m->type, data, is_mirrored ? stored_index(m, j, i) : stored_index(m, i, j));
    if (i == j && m->structure == HERMITIAN)
        return creal(value);
    return m->conjugated != (is_mirrored && m->structure == HERMITIAN) ? conj(value) : value;
}

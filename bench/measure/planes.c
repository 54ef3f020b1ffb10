#include "bench/measure/planes.h"

#include "bench/measure/arithmetic.h"
#include "bench/measure/parallel.h"
#include "bench/measure/scalars.h"

#include <stdbool.h>

enum { CHUNK = 512 }; /* so many values and their sums stay in the first-level cache */

plane plane_of(const void *data, scalar type, int part, int parts, anyblasOperation_t op,
               int64_t rows, int64_t cols, int64_t batch)
{
    const bool plain = op == ANYBLAS_OP_N;
    return (plane){.data = data,
                   .type = type,
                   .rows = rows,
                   .cols = cols,
                   .batch = batch,
                   .first = part,
                   .row_stride = parts * (plain ? 1 : cols),
                   .col_stride = parts * (plain ? rows : 1),
                   .batch_stride = parts * rows * cols,
                   .sign = part == 1 && op == ANYBLAS_OP_C ? -1 : 1};
}

/* Without the plane's sign. */
static void read_run(const plane *m, position at, int64_t stride, int64_t count, double *values)
{
    const int64_t first =
        m->first + at.product * m->batch_stride + at.row * m->row_stride + at.col * m->col_stride;
    read_scalars(m->type, m->data, first, stride, count, values);
}

/* Knuth's two-sum: `lost` gathers exactly what each addition rounds away. */
static inline void add_term(double *value, double *lost, double term)
{
    const double total = *value + term;
    const double taken = total - *value;
    *lost += (*value - (total - taken)) + (term - taken);
    *value = total;
}

static void add_signed(term_sum *total, double sign, double value, double energy)
{
    total->value += sign * value;
    total->energy += energy;
}

void add_entry(const plane *a, const plane *b, position at, term_sum *total)
{
    double value = 0, lost = 0, energy = 0;
    for (int64_t first = 0; first < a->cols; first += CHUNK) {
        const int64_t count = smaller(CHUNK, a->cols - first);
        double row[CHUNK], column[CHUNK];
        read_run(a, (position){at.product, at.row, first}, a->col_stride, count, row);
        read_run(b, (position){at.product, first, at.col}, b->row_stride, count, column);
        for (int64_t l = 0; l < count; l++) {
            const double term = row[l] * column[l];
            add_term(&value, &lost, term);
            energy += term * term;
        }
    }
    add_signed(total, a->sign * b->sign, value + lost, energy);
}

static void add_by_columns(const plane *m, position at, int64_t rows, const term_sum *x,
                           term_sum *y)
{
    double column[CHUNK], value[CHUNK], lost[CHUNK], energy[CHUNK];
    for (int64_t i = 0; i < rows; i++)
        value[i] = lost[i] = energy[i] = 0;
    for (; at.col < m->cols; at.col++) {
        read_run(m, at, m->row_stride, rows, column);
        const term_sum factor = x[at.col];
        for (int64_t i = 0; i < rows; i++) {
            add_term(&value[i], &lost[i], column[i] * factor.value);
            energy[i] += column[i] * column[i] * factor.energy;
        }
    }
    for (int64_t i = 0; i < rows; i++)
        add_signed(&y[i], m->sign, value[i] + lost[i], energy[i]);
}

static void add_row(const plane *m, position at, const term_sum *x, term_sum *y)
{
    double value = 0, lost = 0, energy = 0;
    for (; at.col < m->cols; at.col += CHUNK) {
        const int64_t count = smaller(CHUNK, m->cols - at.col);
        double row[CHUNK];
        read_run(m, at, m->col_stride, count, row);
        for (int64_t j = 0; j < count; j++) {
            add_term(&value, &lost, row[j] * x[at.col + j].value);
            energy += row[j] * row[j] * x[at.col + j].energy;
        }
    }
    add_signed(y, m->sign, value + lost, energy);
}

typedef struct {
    const plane *m;
    const term_sum *x;
    term_sum *y;
} multiplication;

/* Rows are numbered through the whole batch. */
static void add_rows(void *context, int64_t begin, int64_t end)
{
    const multiplication *job = context;
    const plane *m = job->m;
    while (begin < end) {
        const position at = {begin / m->rows, begin % m->rows, 0};
        const term_sum *x = job->x + at.product * m->cols;
        int64_t rows = 1;
        if (m->row_stride < m->col_stride) {
            rows = smaller(smaller(end - begin, m->rows - at.row), CHUNK);
            add_by_columns(m, at, rows, x, job->y + begin);
        } else {
            add_row(m, at, x, job->y + begin);
        }
        begin += rows;
    }
}

void add_product(const plane *m, const term_sum *x, term_sum *y)
{
    parallel_for(m->batch * m->rows, m->cols, add_rows, &(multiplication){m, x, y});
}

#include "bench/measure/epilogue/judge.h"

#include "bench/measure/parallel.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef struct {
    const fused_work *work;
    const bare_sums *sums;
    output written;
    host_matrix got;
    _Atomic int64_t wrong; /* an entry, or -1 */
    atomic_bool checked_any;
} inquiry;

/* A matrix of one row or one column is broadcast. */
static double entry_of(const host_matrix *m, entry_position at)
{
    const int64_t row = m->rows > 1 ? at.row : 0, col = m->cols > 1 ? at.col : 0;
    return creal(decode_element(m->type, m->data, at.product * m->stride + col * m->ld + row));
}

static interval input_at(const inquiry *q, int input, entry_position at)
{
    const shape *s = &q->work->shape;
    if (input == INPUT_X || input == INPUT_GATE || input == INPUT_UP) {
        at.row += input == INPUT_UP ? s->m : 0;
        const double sum = entry_of(&q->sums->values, at);
        return widened((interval){sum, sum}, q->sums->radius);
    }
    const double value = entry_of(&q->work->arrays[input].layout, at);
    if (input != INPUT_C)
        return (interval){value, value};
    const double scaled = s->beta * value;
    return widened((interval){scaled, scaled}, rounding_unit(shape_type(s)->sum) * fabs(scaled));
}

/* `values` has room for the calculation's. */
static interval value_at(const inquiry *q, entry_position at, interval *values)
{
    const calculation *c = &q->work->calculation;
    for (int input = 0; input < INPUT_COUNT; input++)
        if (calculation_reads(c, input))
            values[input] = input_at(q, input, at);
    calculate(c, values, q->written.value);
    return values[q->written.value];
}

static int64_t terms_of_entry(const inquiry *q)
{
    return q->work->shape.m / q->got.rows * (q->work->shape.n / q->got.cols);
}

/* The roundings of a sum, in any order, are bounded as asum's are. */
static interval reduction_at(const inquiry *q, entry_position at, interval *values)
{
    const shape *s = &q->work->shape;
    const int64_t rows = s->m / q->got.rows, terms = terms_of_entry(q);
    interval sum = {0, 0}, largest = {-INFINITY, -INFINITY};
    double size = 0;
    for (int64_t i = 0; i < terms; i++) {
        const entry_position from = {at.product, at.row + i % rows, at.col + i / rows};
        const interval term = value_at(q, from, values);
        if (!is_bounded(term))
            return unbounded;
        sum = (interval){sum.low + term.low, sum.high + term.high};
        largest = (interval){fmax(largest.low, term.low), fmax(largest.high, term.high)};
        size += magnitude(term);
    }
    const gemm_type *type = shape_type(s)->sum;
    if (q->written.how == MAXIMISED)
        return rounded_to(type, largest);
    return widened(sum, DEVIATIONS * rounding_unit(type) * sqrt((double)terms) * size);
}

static interval expected_at(const inquiry *q, entry_position at, interval *values)
{
    return rounded_to(q->got.type, q->written.how == STORED ? value_at(q, at, values)
                                                            : reduction_at(q, at, values));
}

static entry_position position_of(const inquiry *q, int64_t entry)
{
    return position_in(&(matrix_term){.left = q->got}, entry);
}

static interval *room_for_values(const inquiry *q)
{
    return allocate((size_t)q->work->calculation.count, sizeof(interval));
}

static void judge_entries(void *context, int64_t begin, int64_t end)
{
    inquiry *q = context;
    interval *values = room_for_values(q);
    for (int64_t entry = begin; entry < end && q->wrong < 0; entry++) {
        const entry_position at = position_of(q, entry);
        const interval expected = expected_at(q, at, values);
        const double got = entry_of(&q->got, at);
        if (is_bounded(expected) && !q->checked_any)
            q->checked_any = true;
        if (is_bounded(expected) && !(expected.low <= got && got <= expected.high))
            q->wrong = entry;
    }
    free(values);
}

static void blame(const inquiry *q, const char *name)
{
    const entry_position at = position_of(q, q->wrong);
    interval *values = room_for_values(q);
    const interval expected = expected_at(q, at, values);
    free(values);
    fail("%s(%" PRId64 ", %" PRId64 ") of product %" PRId64 " is %.17g, not from %.17g to %.17g",
         name, at.row, at.col, at.product, entry_of(&q->got, at), expected.low, expected.high);
}

verdict judge_output(const fused_work *work, const bare_sums *sums, int input, const char *after)
{
    const fused_array *array = &work->arrays[input];
    const char *name = input == INPUT_C ? "C" : work->operands[input].name;
    inquiry q = {work, sums, work->calculation.outputs[input], array->layout, .wrong = -1};
    q.got.data = after + ((const char *)array->layout.data - array->before);
    parallel_for(work->shape.batch * q.got.rows * q.got.cols,
                 terms_of_entry(&q) * work->calculation.count, judge_entries, &q);
    if (q.wrong >= 0)
        blame(&q, name);
    else if (!q.checked_any)
        fail("no value of %s can be checked, as none need be finite", name);
    return q.wrong >= 0 ? VERDICT_WRONG : q.checked_any ? VERDICT_RIGHT : VERDICT_FAILED;
}

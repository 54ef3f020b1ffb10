/* Both sides of an equation are multiplied by a random vector, which takes O(n^2) and touches every
 * entry of a row. A large result is compared on sampled rows, with the first and the last. */
#include "bench/routines/judgement.h"

#include "base/error_terms.h"
#include "bench/measure/arithmetic.h"
#include "bench/measure/parallel.h"
#include "bench/measure/random.h"
#include "cli/support/failure.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_ROWS = 1 << 18, LEAST_ROWS = 64, MOST_ELEMENTS = 1 << 23, MOST_PRODUCTS = 16 };

/* The energy is the sum of the squares of the products that were added. */
typedef struct {
    double complex value;
    double energy;
} weighed_sum;

/* Some rows of a factor times a vector. */
typedef struct {
    matrix matrix;
    const char *data;
    const weighed_sum *vector;
    int64_t rows;
    weighed_sum *sums;
} multiplication;

/* One from each of `samples` equal stretches. */
static int64_t sampled(int64_t sample, int64_t samples, int64_t count)
{
    if (sample == 0 || sample == samples - 1)
        return sample == 0 ? 0 : count - 1;
    return sample * count / samples +
           (int64_t)(random_bits(SEED_SAMPLES, sample) % (uint64_t)(count / samples));
}

static void multiply_rows(void *context, int64_t begin, int64_t end)
{
    const multiplication *m = context;
    for (int64_t sample = begin; sample < end; sample++) {
        const int64_t row = sampled(sample, m->rows, height_of(&m->matrix));
        const span columns = columns_of(&m->matrix, row);
        weighed_sum sum = {0};
        for (int64_t col = columns.begin; col < columns.end; col++) {
            const double complex element = element_of(&m->matrix, m->data, row, col);
            sum.value += element * m->vector[col].value;
            sum.energy += squared(element) * m->vector[col].energy;
        }
        m->sums[sample] = sum;
    }
}

static matrix matrix_of(const task *t, factor f)
{
    matrix m = t->operands[f.operand];
    m.transposed ^= f.transposed;
    m.conjugated ^= f.conjugated;
    return m;
}

/* The most elements in a row. */
static int64_t reach_of(const task *t, factor f)
{
    const matrix m = matrix_of(t, f);
    return smaller(width_of(&m), 2 * larger(m.below, m.above) + 1);
}

/* `rows` is 0 for all of them. The caller frees the sums. */
static weighed_sum *multiply(const judgement *j, int64_t product, factor f,
                             const weighed_sum *vector, int64_t rows)
{
    multiplication m = {.matrix = matrix_of(j->task, f), .vector = vector};
    m.data = (f.is_result ? j->after : j->before) +
             operand_offset(j->task, j->layout, f.operand, product);
    m.rows = rows ? rows : height_of(&m.matrix);
    m.sums = allocate((size_t)m.rows, sizeof *m.sums);
    parallel_for(m.rows, reach_of(j->task, f), multiply_rows, &m);
    return m.sums;
}

static weighed_sum *evaluate(const judgement *j, int64_t product, const term *t,
                             const weighed_sum *vector, int64_t rows)
{
    weighed_sum *inner = t->count == 2 ? multiply(j, product, t->factors[1], vector, 0) : NULL;
    weighed_sum *sums = multiply(j, product, t->factors[0], inner ? inner : vector, rows);
    free(inner);
    return sums;
}

/* Of either sign and at least a half, so that no column counts for little. */
static weighed_sum *random_vector(int64_t length)
{
    weighed_sum *vector = allocate((size_t)length, sizeof *vector);
    for (int64_t i = 0; i < length; i++) {
        const uint64_t bits = random_bits(SEED_VECTOR, i);
        const double value =
            length == 1 ? 1 : (bits & 1 ? -0.5 : 0.5) * (1 + (double)(bits >> 44) * 0x1p-20);
        vector[i] = (weighed_sum){value, value * value};
    }
    return vector;
}

/* The longest sum that the device makes for an entry, and the longest that the check makes. */
typedef struct {
    int64_t device, check;
} sum_lengths;

static sum_lengths sum_lengths_of(const task *t, const equation *e)
{
    sum_lengths longest = {1, 1};
    for (const term *x = e->terms; x < e->terms + e->count; x++) {
        if (x->count == 2)
            longest.device = larger(longest.device, reach_of(t, x->factors[0]));
        for (int i = 0; i < x->count; i++)
            longest.check = larger(longest.check, reach_of(t, x->factors[i]));
    }
    return longest;
}

/* As a multiple of the root of a row's energy. */
static double tolerance(const judgement *j, sum_lengths longest)
{
    const gemm_type *type = j->task->type;
    const bool may_split =
        j->math == ANYBLAS_FAST_MATH && type->sum == SCALAR_F32 && j->task->routine->level == 3;
    return rounded_sums(unit_roundoff(type), (double)(longest.device * type->parts)) +
           rounded_sums(0x1p-53, (double)longest.check) + (may_split ? f16_pieces(0x1p-15) : 0);
}

static bool judge_row(judgement *j, const equation *e, weighed_sum *const sums[MAX_TERMS],
                      int64_t sample, double allowed, const char *what)
{
    double complex expected = 0;
    double energy = sums[0][sample].energy;
    for (int i = 1; i < e->count; i++) {
        expected += e->terms[i].coefficient * sums[i][sample].value;
        energy += squared(e->terms[i].coefficient) * sums[i][sample].energy;
    }
    /* On a rank update's diagonal, the sum outgrows the root of its energy. */
    const double bound = allowed * sqrt(energy + squared(expected));
    return isfinite(bound) ? expect_within(j, what, sums[0][sample].value, expected, bound)
                           : fail("%s is not finite", what);
}

static bool judge_equation(judgement *j, const equation *e, int64_t product)
{
    const term *left = &e->terms[0];
    const matrix first = matrix_of(j->task, left->factors[0]);
    const matrix last = matrix_of(j->task, left->factors[left->count - 1]);
    const sum_lengths longest = sum_lengths_of(j->task, e);
    const int64_t rows =
        smaller(height_of(&first), clamp(MOST_ELEMENTS / longest.check, LEAST_ROWS, MOST_ROWS));
    weighed_sum *vector = random_vector(width_of(&last));
    weighed_sum *sums[MAX_TERMS] = {evaluate(j, product, left, vector, rows)};
    for (int i = 1; i < e->count; i++)
        sums[i] = evaluate(j, product, &e->terms[i], vector, rows);

    const double allowed = tolerance(j, longest);
    const char *what = width_of(&last) == 1 ? "the entry" : "its product with a random vector";
    int64_t sample = 0;
    while (sample < rows && judge_row(j, e, sums, sample, allowed, what))
        sample++;
    for (int i = 0; i < MAX_TERMS; i++)
        free(sums[i]);
    free(vector);
    if (sample == rows)
        return true;
    char reason[FAILURE_CAPACITY];
    snprintf(reason, sizeof reason, "%s", last_failure());
    return fail("in row %" PRId64 " of product %" PRId64 ", %s",
                sampled(sample, rows, height_of(&first)), product, reason);
}

bool judge_formula(judgement *j)
{
    const formula *f = &j->task->formula;
    const int64_t batch = j->task->sizes.batch, products = smaller(batch, MOST_PRODUCTS);
    for (int64_t sample = 0; sample < products; sample++)
        for (const equation *e = f->equations; e < f->equations + f->count; e++)
            if (!judge_equation(j, e, sampled(sample, products, batch)))
                return false;
    return true;
}

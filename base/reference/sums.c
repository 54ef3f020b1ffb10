#include "base/reference/sums.h"

#include "base/numeric.h"

#include <math.h>

/* Neighbouring rows are summed together, a block at a time, so that either layout is read in whole
 * cache lines. */
enum { BLOCK_ROWS = 64, BLOCK_COLUMNS = 256, BLOCK_VALUES = 2048 };

typedef struct {
    double value[2], lost[2]; /* by part */
    double energy;
} running_sum;

/* Knuth's two-sum: `lost` gathers exactly what each addition rounds away. */
static inline void add_to_part(running_sum *sum, int part, double term)
{
    const double total = sum->value[part] + term;
    const double taken = total - sum->value[part];
    sum->lost[part] += (sum->value[part] - (total - taken)) + (term - taken);
    sum->value[part] = total;
}

static running_sum add_products(running_sum sum, bool is_real, const double complex *row,
                                const weighed_sum *x, int64_t count)
{
    for (int64_t l = 0; is_real && l < count; l++) {
        add_to_part(&sum, 0, creal(row[l]) * creal(x[l].value));
        sum.energy += creal(row[l]) * creal(row[l]) * x[l].energy;
    }
    for (int64_t l = 0; !is_real && l < count; l++) {
        const double complex product = row[l] * x[l].value;
        add_to_part(&sum, 0, creal(product));
        add_to_part(&sum, 1, cimag(product));
        sum.energy += squared(row[l]) * x[l].energy;
    }
    return sum;
}

/* Part of the column that multiplies the left factor. Alone, that factor is multiplied by 1. */
static const weighed_sum *right_column(const matrix_term *t, entry_position at, index_range rows,
                                       weighed_sum room[BLOCK_COLUMNS])
{
    static const weighed_sum one = {1, 1};
    if (t->vector)
        return t->vector + at.product * width_of(&t->left) + rows.begin;
    if (!t->right.type)
        return &one;
    double complex values[BLOCK_COLUMNS];
    read_block(&t->right, at.product, rows, (index_range){at.col, at.col + 1}, values);
    for (int64_t l = 0; l < rows.end - rows.begin; l++)
        room[l] = (weighed_sum){values[l], squared(values[l])};
    return room;
}

static void add_run(const matrix_term *t, entry_position first, int64_t count, weighed_sum *sums)
{
    const index_range rows = {first.row, first.row + count};
    const index_range all = t->vector || t->right.type ? columns_of(&t->left, rows)
                                                       : (index_range){first.col, first.col + 1};
    running_sum running[BLOCK_ROWS];
    for (int64_t i = 0; i < count; i++)
        running[i] = (running_sum){0};
    for (int64_t col = all.begin, width = 0; col < all.end; col += width) {
        width = MIN(MIN(BLOCK_VALUES / count, BLOCK_COLUMNS), all.end - col);
        double complex block[BLOCK_VALUES];
        weighed_sum room[BLOCK_COLUMNS];
        const weighed_sum *x = right_column(t, first, (index_range){col, col + width}, room);
        read_block(&t->left, first.product, rows, (index_range){col, col + width}, block);
        for (int64_t i = 0; i < count; i++)
            running[i] =
                add_products(running[i], t->left.type->parts == 1, &block[i * width], x, width);
    }
    for (int64_t i = 0; i < count; i++) {
        const running_sum *r = &running[i];
        sums[i].value +=
            t->coefficient * complex_of(r->value[0] + r->lost[0], r->value[1] + r->lost[1]);
        sums[i].energy += squared(t->coefficient) * r->energy;
    }
}

entry_position position_in(const matrix_term *t, int64_t entry)
{
    const int64_t height = height_of(&t->left), width = width_of_term(t);
    return (entry_position){entry / height / width, entry % height, entry / height % width};
}

void add_entries(const matrix_term *t, const int64_t *entries, index_range range, weighed_sum *sums)
{
    for (int64_t i = range.begin, count = 0; i < range.end; i += count) {
        const entry_position first = position_in(t, entries ? entries[i] : i);
        const int64_t most = MIN(MIN(range.end - i, height_of(&t->left) - first.row), BLOCK_ROWS);
        count = 1;
        while (count < most && (!entries || entries[i + count] == entries[i] + count))
            count++;
        add_run(t, first, count, &sums[i]);
    }
}

/* Every f32 bound is at least 32 * 2^-24 times the root of the energy, and GELU's roundings are
 * 12 * 2^-24 times the size of its argument. */
weighed_sum activate(weighed_sum sum, anyblasActivation_t activation)
{
    const double x = creal(sum.value), most_slope = 1.13, roundings = 12.0 / 32;
    if (activation != ANYBLAS_ACTIVATION_GELU)
        return activation == ANYBLAS_ACTIVATION_RELU ? (weighed_sum){fmax(x, 0), sum.energy} : sum;
    const double inner = sqrt(2 / acos(-1)) * (x + 0.044715 * x * x * x);
    const double root = most_slope * sqrt(sum.energy) + roundings * fabs(x);
    return (weighed_sum){x / (1 + exp(-2 * inner)), root * root};
}

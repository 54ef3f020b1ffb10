#include "tests/support/fused/reference.h"

#include "tests/support/gemm/error_bound.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    const fused_case *spec;
    tensor *arrays;
    int operand_count;
    bool wide, is_undefined;
    totals *totals[ANYBLAS_MAX_OPERANDS]; /* indexed as their operands are */

    /* Of the product at hand. */
    int64_t product, depth;
    product_part part;
    double relative;
    double *a, *b; /* scaled: the rows of op(A), and one column of op(B) */
} reference;

/* Beyond a plain product's roundings, a term may meet one for each scale, one where a block's sum
 * joins the rest, and the reference's own to double. int8 meets only those, alpha's and a cast's.
 */
static double bound_of_x(const fused_case *c, int64_t k)
{
    enum { MORE_ROUNDINGS = 4 };
    if (!c->random || type_of_x(c) == ANYBLAS_R_32I)
        return 0;
    if (c->type == CASE_I8)
        return after_roundings(MORE_ROUNDINGS + 2, false);
    return relative_bound(&(gemm_case){c->type, .k = k + MORE_ROUNDINGS});
}

static void pack_line(const reference *r, int side, int64_t row, double *line)
{
    const tensor *x = &r->arrays[ARRAY_A + side], *scale = &r->arrays[ARRAY_SCALE_A + side];
    for (int64_t l = 0; l < r->depth; l++) {
        const int64_t depth = r->part.depth_start + l;
        line[l] = tensor_get(x, tensor_index(x, r->product, row, depth));
        if (tensor_exists(scale))
            line[l] *= tensor_get(scale, tensor_index(scale, r->product, row, depth));
    }
}

static estimate x_of_row(const reference *r, int64_t row)
{
    const double *a = r->a + row * r->depth;
    long double sum = 0;
    double magnitude = 0;
    for (int64_t l = 0; l < r->depth; l++) {
        sum += (long double)a[l] * r->b[l];
        magnitude += fabs(a[l] * r->b[l]);
    }
    const double error = r->relative * fabs(r->part.alpha) * magnitude;
    return (estimate){r->depth > 0 ? (double)(r->part.alpha * sum) : 0, isfinite(error) ? error : 0,
                      r->wide};
}

static estimate read_at(const reference *r, int array, int64_t row, int64_t column)
{
    const tensor *t = &r->arrays[array];
    const bool wide = t->form.type == ANYBLAS_R_64F || (t->form.type == ANYBLAS_R_32I && r->wide);
    return (estimate){tensor_get(t, tensor_index(t, r->product, row, column)), 0, wide};
}

static void expect_at(const reference *r, int array, int64_t row, int64_t column, estimate value)
{
    tensor *t = &r->arrays[array];
    const int64_t index = tensor_index(t, r->product, row, column);
    if (r->is_undefined)
        tensor_allow_anything(t, index);
    else
        tensor_expect(t, index, value);
}

static void assign(const reference *r, int slot, int64_t row, int64_t column, estimate value)
{
    enum { MASK_ROWS = 16 };
    const int array = ARRAY_OPERANDS + slot;
    const tensor *t = &r->arrays[array];
    if (r->totals[slot]) {
        totals_add(&r->totals[slot][tensor_index(t, r->product, row, column)], value);
        return;
    }
    expect_at(r, array, row, column, value);
    if (t->form.type == ANYBLAS_R_1U && row == r->part.rows - 1)
        while (++row % MASK_ROWS != 0)
            expect_at(r, array, row, column, exactly(0));
}

static void expect_element(const reference *r, int64_t row, int64_t column)
{
    const formula *f = r->spec->formula;
    element e = {.x = x_of_row(r, row), .c = exactly(0)};
    if (f->gated)
        e.gate = e.x, e.up = x_of_row(r, r->part.rows + row);
    if (r->part.beta != 0)
        e.c = times(exactly(r->part.beta), read_at(r, ARRAY_C, row, column));
    for (int i = 0; i < r->operand_count; i++)
        e.at[i] = read_at(r, array_of_operand(r->spec, i), row, column);
    const estimate result = f->meaning(&e);
    for (int i = 0; i < r->operand_count; i++)
        if (f->operands[i].use != IS_READ && f->operands[i].use != IS_OLD_RESULT)
            assign(r, i, row, column, e.at[i]);
    if (!f->has_no_result)
        expect_at(r, array_of_result(r->spec), row, column, result);
}

static void expect_product(reference *r)
{
    r->depth = r->part.alpha != 0 ? r->part.depth_end - r->part.depth_start : 0;
    r->relative = bound_of_x(r->spec, r->depth);
    const int64_t rows_of_a = r->part.rows * (r->spec->formula->gated ? 2 : 1);
    r->a = host_array(rows_of_a * r->depth, sizeof *r->a);
    r->b = host_array(r->depth, sizeof *r->b);
    for (int64_t row = 0; row < rows_of_a; row++)
        pack_line(r, 0, row, r->a + row * r->depth);
    for (int64_t column = r->part.column_start; column < r->part.column_end; column++) {
        pack_line(r, 1, column, r->b);
        for (int64_t row = 0; row < r->part.rows; row++)
            expect_element(r, row, column);
    }
    free(r->a);
    free(r->b);
}

/* A total is due even if it has no terms. */
static void expect_totals(const reference *r, int slot)
{
    const operand_case *x = &r->spec->formula->operands[slot];
    const tensor *t = &r->arrays[ARRAY_OPERANDS + slot];
    const bool by_column = x->broadcast == ANYBLAS_PER_COLUMN;
    const int64_t rows = x->broadcast == ANYBLAS_PER_ROW ? r->part.rows : 1;
    const int64_t first = by_column ? r->part.column_start : 0;
    for (int64_t j = first; j < (by_column ? r->part.column_end : 1); j++) {
        for (int64_t i = 0; i < rows; i++) {
            const totals *all = &r->totals[slot][tensor_index(t, r->product, i, j)];
            expect_at(r, ARRAY_OPERANDS + slot, i, j,
                      x->use == IS_SUM ? sum_of(all, r->wide) : maximum_of(all));
        }
    }
}

void expect_results(const fused_case *c, tensor arrays[ARRAYS])
{
    reference r = {c, arrays, count_operands(c->formula), .wide = type_of_x(c) != ANYBLAS_R_32F,
                   .is_undefined = ends_fall(c)};
    for (int i = 0; i < r.operand_count; i++)
        if (is_total(&c->formula->operands[i]))
            r.totals[i] = host_array(tensor_length(&arrays[ARRAY_OPERANDS + i]), sizeof(totals));
    /* A shared total is expected anew after each product, and the last time it is whole. */
    for (; r.product < count_products(c); r.product++) {
        r.part = part_of(c, r.product);
        expect_product(&r);
        for (int i = 0; i < r.operand_count; i++)
            if (r.totals[i])
                expect_totals(&r, i);
    }
    for (int i = 0; i < r.operand_count; i++)
        free(r.totals[i]);
}

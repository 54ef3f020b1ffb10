#include "tests/support/gemm/case_data.h"

#include "base/numeric.h"
#include "tests/support/random.h"

#include <math.h>
#include <string.h>

typedef struct {
    gemm_data data;
    float constant; /* if not 0, used in place of data */
    random_source *source;
} filling;

/* Every bit of the type is in use. */
static double random_value(anyblasDataType_t type, random_source *source)
{
    if (type == ANYBLAS_R_8I)
        return random_between(source, INT8_MIN, INT8_MAX);
    const double leading = random_float(source);
    if (type == ANYBLAS_R_32I)
        return leading * 0x1p31 + random_between(source, 0, 127);
    if (type == ANYBLAS_R_64F || type == ANYBLAS_C_64F)
        return leading + random_between(source, 0, (1 << 30) - 1) * 0x1p-54;
    return leading;
}

static double next_value(anyblasDataType_t type, const filling *with)
{
    /* No zero, so that every term counts. */
    static const float integers[] = {-3, -2, -1, 1, 2, 3};
    if (with->constant != 0)
        return with->constant;
    if (with->data == DATA_INTEGERS)
        return integers[random_between(with->source, 0, COUNT_OF(integers) - 1)];
    return with->data == DATA_ONES ? 1 : random_value(type, with->source);
}

static void fill_column(const operand *x, char *column, int64_t period, const filling *with)
{
    for (int64_t i = 0; i < MIN(period, x->rows) * value_parts(x->type); i++)
        value_write(x->type, column, i, next_value(x->type, with));
    for (int64_t i = period; i < x->rows; i += period)
        memcpy(column + operand_bytes(x, i), column, operand_bytes(x, MIN(period, x->rows - i)));
}

static void fill(operand *x, int64_t row_period, int64_t column_period, filling with)
{
    for (int64_t matrix = 0; matrix < (x->stride ? x->count : 1) && x->rows > 0; matrix++) {
        for (int64_t j = 0; j < x->columns; j++) {
            char *column = (char *)x->host + operand_bytes(x, operand_start(x, matrix) + j * x->ld);
            if (j < column_period)
                fill_column(x, column, row_period, &with);
            else
                memcpy(column, column - operand_bytes(x, column_period * x->ld),
                       operand_bytes(x, x->rows));
        }
    }
}

static int64_t period_of(const gemm_case *c)
{
    return c->periodic ? CASE_PERIOD : INT64_MAX;
}

/* `outer` is m for A, and n for B. */
static operand make_input(const gemm_case *c, anyblasDataType_t type, int64_t outer, bool k_major,
                          arrangement where, filling with)
{
    operand x = operand_lay_out(type, k_major ? c->k : outer, k_major ? outer : c->k,
                                MAX(c->batch, 1), where, c->fenced);
    fill(&x, k_major ? INT64_MAX : period_of(c), k_major ? period_of(c) : INT64_MAX, with);
    return x;
}

static operand make_output(const gemm_case *c, int64_t columns, int64_t count, arrangement where,
                           filling with)
{
    operand x = operand_lay_out(traits_of(c->type)->output, c->m, columns, count, where, c->fenced);
    fill(&x, period_of(c), period_of(c), with);
    return x;
}

gemm_run make_operands(const gemm_case *c)
{
    const bool is_complex = value_parts(traits_of(c->type)->scalar) == 2;
    const bool zero_alpha = c->alpha == 0 && (!is_complex || c->alpha_imaginary == 0);
    const bool zero_beta = c->beta == 0 && (!is_complex || c->beta_imaginary == 0);
    random_source source = random_start((uint64_t)(c->m * 1000003 + c->n * 1009 + c->k));
    const filling input = {c->data, zero_alpha ? NAN : 0, &source};
    const filling output = {c->data, zero_beta && c->c_fill == 0 ? NAN : c->c_fill, &source};

    gemm_run run = {.spec = *c};
    run.a = make_input(c, traits_of(c->type)->input, c->m, c->transa != ANYBLAS_OP_N, c->a, input);
    run.b = make_input(c, type_of_b(c->type), c->n, c->transb == ANYBLAS_OP_N, c->b, input);
    run.c = make_output(c, c->n, MAX(c->batch, 1), c->c, output);
    if (c->bias)
        run.bias = make_output(c, 1, 1, (arrangement){.offset = c->c.offset},
                               (filling){c->data, 0, &source});
    return run;
}

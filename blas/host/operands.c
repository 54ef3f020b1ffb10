#include "blas/host/operands.h"

#include <math.h>
#include <string.h>

bool is_banded(operation op)
{
    return op == GBMV || op == SBMV || op == TBMV || op == TBSV;
}

static bool is_packed(operation op)
{
    return op == SPMV || op == TPMV || op == TPSV || op == SPR || op == SPR2;
}

static operand matrix(const blas_call *call, const void *first, int64_t rows, int64_t cols,
                      int64_t ld, operand_use use)
{
    return (operand){.first = first,
                     .type = call->type,
                     .rows = rows,
                     .cols = cols,
                     .ld = ld,
                     .use = rows > 0 && cols > 0 ? use : UNUSED};
}

static operand vector(const blas_call *call, const void *array, int64_t length, int64_t increment,
                      operand_use use)
{
    operand row = matrix(call, array, 1, length, increment, use);
    if (row.use && increment < 0)
        row.first += (1 - length) * increment * (int64_t)size_of(call->type);
    row.conjugated = call->conjugates_vectors;
    return row;
}

static operand_use use_of_factors(const blas_call *call)
{
    return call->alpha == 0 ? UNUSED : READ;
}

static operand_use use_of_result(const blas_call *call)
{
    return call->beta == 0 ? WRITTEN : UPDATED;
}

static operand_list level1_operands(const blas_call *call)
{
    static const struct {
        operand_use x, y;
    } uses[GEMV] = {
        [COPY] = {READ, WRITTEN},        [SWAP] = {UPDATED, UPDATED}, [SCAL] = {UPDATED, UNUSED},
        [REAL_SCAL] = {UPDATED, UNUSED}, [AXPY] = {READ, UPDATED},    [DOT] = {READ, READ},
        [DOTC] = {READ, READ},           [DSDOT] = {READ, READ},      [SDSDOT] = {READ, READ},
        [NRM2] = {READ, UNUSED},         [ASUM] = {READ, UNUSED},     [IAMAX] = {READ, UNUSED},
        [ROT] = {UPDATED, UPDATED},      [ROTM] = {UPDATED, UPDATED},
    };
    /* With an increment of 0, each turn of a loop that writes sees what the one before it wrote. */
    const bool writes = uses[call->op].y & WRITTEN;
    return (operand_list){{
        [OPERAND_X] = vector(call, call->x, writes && call->incx == 0 ? 1 : call->n, call->incx,
                             uses[call->op].x),
        [OPERAND_Y] = vector(call, call->y, writes && call->incy == 0 ? 1 : call->n, call->incy,
                             uses[call->op].y),
    }};
}

static operand level2_matrix(const blas_call *call, operand_use use)
{
    const int64_t n = call->n;
    if (is_packed(call->op))
        return matrix(call, call->a, n * (n + 1) / 2, 1, n * (n + 1) / 2, use);
    if (is_banded(call->op))
        return matrix(call, call->a, (int64_t)call->k + call->kl + call->ku + 1, n, call->lda, use);
    operand whole = matrix(call, call->a, call->uplo ? n : call->m, n, call->lda, use);
    whole.triangle = call->uplo;
    return whole;
}

static operand_list level2_operands(const blas_call *call)
{
    operand_use a = use_of_factors(call);
    operand_use x = a;
    operand_use y = use_of_result(call);
    if (call->diag) {
        a = READ;
        x = UPDATED;
        y = UNUSED;
    } else if (call->op >= GER) {
        a = UPDATED;
        y = call->op == SYR || call->op == SPR ? UNUSED : READ;
    }
    const int rows = call->uplo ? call->n : call->m;
    const bool x_spans_a_row = call->trans == 'N';
    return (operand_list){{
        [OPERAND_A] = level2_matrix(call, a),
        [OPERAND_X] = vector(call, call->x, x_spans_a_row ? call->n : rows, call->incx, x),
        [OPERAND_Y] = vector(call, call->y, x_spans_a_row ? rows : call->n, call->incy, y),
    }};
}

/* The matrix that is rows x cols once `trans` has acted on it. */
static operand factor(const blas_call *call, const void *first, char trans, int rows, int cols,
                      int ld)
{
    return matrix(call, first, trans == 'N' ? rows : cols, trans == 'N' ? cols : rows, ld,
                  use_of_factors(call));
}

static operand_list level3_operands(const blas_call *call)
{
    const int depth = depth_of(call);
    operand a;
    operand b = {0};
    operand c = matrix(call, call->c, call->m, call->n, call->ldc,
                       call->diag ? UPDATED : use_of_result(call));
    if (call->op == GEMM) {
        a = factor(call, call->a, call->trans, call->m, depth, call->lda);
        b = factor(call, call->b, call->trans_b, depth, call->n, call->ldb);
    } else if (call->side) {
        a = factor(call, call->a, 'N', depth, depth, call->lda);
        if (!call->diag)
            b = factor(call, call->b, 'N', call->m, call->n, call->ldb);
    } else {
        a = factor(call, call->a, call->trans, call->n, depth, call->lda);
        if (call->op == SYR2K || call->op == HER2K)
            b = factor(call, call->b, call->trans, call->n, depth, call->ldb);
        c = matrix(call, call->c, call->n, call->n, call->ldc, use_of_result(call));
        c.triangle = call->uplo;
    }
    return (operand_list){{[OPERAND_A] = a, [OPERAND_B] = b, [OPERAND_C] = c}};
}

operand_list operands_of(const blas_call *call)
{
    switch (level_of(call->op)) {
    case 1:
        return level1_operands(call);
    case 2:
        return level2_operands(call);
    default:
        return level3_operands(call);
    }
}

typedef struct {
    int64_t first, count;
} row_range;

static row_range writable_rows(const operand *array, int64_t col)
{
    const int64_t first = array->triangle == 'L' ? col : 0;
    const int64_t end = array->triangle == 'U' ? col + 1 : array->rows;
    return (row_range){first, end - first};
}

static char *address_in(const operand *array, int64_t row, int64_t col)
{
    return writable(array->first + (row + col * array->ld) * (int64_t)size_of(array->type));
}

/* Only vectors are conjugated, and a column of one is an element. */
static void copy_column(const operand *array, void *to, const void *from, int64_t rows)
{
    memcpy(to, from, (size_t)rows * size_of(array->type));
    if (array->conjugated && array->type == C32)
        ((float *)to)[1] *= -1;
    else if (array->conjugated)
        ((double *)to)[1] *= -1;
}

void scatter(const operand *to, const char *from)
{
    const int64_t size = (int64_t)size_of(to->type);
    for (int64_t col = 0; col < to->cols; col++) {
        const row_range rows = writable_rows(to, col);
        copy_column(to, address_in(to, rows.first, col),
                    from + (rows.first + col * to->rows) * size, rows.count);
    }
}

void gather(char *to, const operand *from)
{
    const int64_t size = (int64_t)size_of(from->type);
    for (int64_t col = 0; col < from->cols; col++)
        copy_column(from, to + col * from->rows * size, address_in(from, 0, col), from->rows);
}

static void fill_with_nan(const operand *array)
{
    const element not_a_number = element_from(array->type, NAN);
    for (int64_t col = 0; col < array->cols; col++) {
        const row_range rows = writable_rows(array, col);
        for (int64_t row = rows.first; row < rows.first + rows.count; row++)
            memcpy(address_in(array, row, col), &not_a_number, size_of(array->type));
    }
}

void fill_results_with_nan(const blas_call *call)
{
    const operand_list operands = operands_of(call);
    for (int i = 0; i < OPERAND_COUNT; i++)
        if (operands.at[i].use & WRITTEN)
            fill_with_nan(&operands.at[i]);
}

#include "blas/host/aliasing.h"

#include "blas/host/operands.h"

#include <stdlib.h>

static bool overlap(const operand *factor, const operand *result)
{
    const int64_t size = (int64_t)size_of(result->type);
    const int64_t height = result->rows * size, pitch = result->ld * size;
    for (int64_t col = 0; factor->use && result->use && col < factor->cols; col++) {
        const int64_t begin =
            (intptr_t)factor->first - (intptr_t)result->first + col * factor->ld * size;
        /* The result's first column that ends past the start of this one. */
        const int64_t next = begin < height ? 0 : (begin - height) / pitch + 1;
        if (next < result->cols && next * pitch < begin + factor->rows * size)
            return true;
    }
    return false;
}

bool overwrites_a_factor(const blas_call *call)
{
    const operand_list operands = operands_of(call);
    const operand *result = &operands.at[OPERAND_C];
    return overlap(&operands.at[OPERAND_A], result) || overlap(&operands.at[OPERAND_B], result);
}

static bool copy_if_overwritten(const operand *factor, const operand *result, void **copy,
                                const void **first, int *ld)
{
    if (!overlap(factor, result))
        return true;
    *copy = malloc((size_t)(factor->rows * factor->cols) * size_of(factor->type));
    if (!*copy)
        return false;
    gather(*copy, factor);
    *first = *copy;
    *ld = (int)factor->rows;
    return true;
}

bool copy_overwritten_factors(blas_call *call, factor_copies *copies)
{
    const operand_list operands = operands_of(call);
    const operand *result = &operands.at[OPERAND_C];
    *copies = (factor_copies){0};
    return copy_if_overwritten(&operands.at[OPERAND_A], result, &copies->a, &call->a, &call->lda) &&
           copy_if_overwritten(&operands.at[OPERAND_B], result, &copies->b, &call->b, &call->ldb);
}

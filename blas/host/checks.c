#include "blas/host/checks.h"

#include "blas/host/operands.h"

#include <limits.h>
#include <string.h>

_Static_assert(sizeof(blas_call) <= UCHAR_MAX, "a signature keeps offsets in bytes");

static bool is_one_of(char letter, const char *letters)
{
    return letter && strchr(letters, letter);
}

static const char *transposes_of(const blas_call *call)
{
    if (call->op == HERK || call->op == HER2K)
        return "NC";
    return (call->op == SYRK || call->op == SYR2K) && is_complex(call->type) ? "NT" : "NTC";
}

static bool has_room(const blas_call *call, int which)
{
    const operand array = operands_of(call).at[which];
    const bool in_rows = call->layout == 'R' && !is_banded(call->op);
    return array.ld >= 1 && array.ld >= (in_rows ? array.cols : array.rows);
}

static bool is_valid(const blas_call *call, size_t field)
{
    switch (field) {
    case offsetof(blas_call, layout):
        return is_one_of(call->layout, "RC");
    case offsetof(blas_call, side):
        return is_one_of(call->side, "LR");
    case offsetof(blas_call, uplo):
        return is_one_of(call->uplo, "UL");
    case offsetof(blas_call, trans):
        return is_one_of(call->trans, transposes_of(call));
    case offsetof(blas_call, trans_b):
        return is_one_of(call->trans_b, "NTC");
    case offsetof(blas_call, diag):
        return is_one_of(call->diag, "NU");
    case offsetof(blas_call, m):
        return call->m >= 0;
    case offsetof(blas_call, n):
        return call->n >= 0;
    case offsetof(blas_call, k):
        return call->k >= 0;
    case offsetof(blas_call, kl):
        return call->kl >= 0;
    case offsetof(blas_call, ku):
        return call->ku >= 0;
    case offsetof(blas_call, lda):
        return has_room(call, OPERAND_A);
    case offsetof(blas_call, ldb):
        return has_room(call, OPERAND_B);
    case offsetof(blas_call, ldc):
        return has_room(call, OPERAND_C);
    case offsetof(blas_call, incx):
        return call->incx != 0;
    case offsetof(blas_call, incy):
        return call->incy != 0;
    default:
        return true;
    }
}

int first_invalid_argument(const signature *arguments, const blas_call *call)
{
    if (level_of(call->op) == 1)
        return 0;
    for (int i = 0; i < arguments->count; i++)
        if (!is_valid(call, arguments->fields[i]))
            return i + 1;
    return 0;
}

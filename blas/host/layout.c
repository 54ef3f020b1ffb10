/* A matrix stored in rows is its transpose stored in columns, so a row-major call is the
 * column-major call for the transposed equation. */
#include "blas/host/call.h"

static char other_of(char letter, const char pair[2])
{
    if (letter == pair[0])
        return pair[1];
    if (letter == pair[1])
        return pair[0];
    return letter;
}

static void swap_sizes(blas_call *to, const blas_call *from)
{
    to->m = from->n;
    to->n = from->m;
    to->kl = from->ku;
    to->ku = from->kl;
}

/* No routine conjugates a matrix without transposing it, so all else is conjugated. */
static void conjugate_all_but_matrix(blas_call *call)
{
    call->conjugates_vectors = is_complex(call->type);
    call->alpha = conj(call->alpha);
    call->beta = conj(call->beta);
}

static void transpose_level2(blas_call *to, const blas_call *from)
{
    if (!from->uplo)
        swap_sizes(to, from);
    if (from->op == GER || from->op == GERC) {
        to->x = from->y;
        to->y = from->x;
        to->incx = from->incy;
        to->incy = from->incx;
        to->conjugates_vectors = from->op == GERC;
    } else if (from->trans) {
        to->trans = from->trans == 'N' ? 'T' : 'N';
        if (from->trans == 'C')
            conjugate_all_but_matrix(to);
    } else {
        conjugate_all_but_matrix(to); /* a Hermitian matrix's transpose is its conjugate */
    }
}

static void transpose_level3(blas_call *to, const blas_call *from)
{
    if (from->op == GEMM) {
        swap_sizes(to, from);
        to->a = from->b;
        to->b = from->a;
        to->lda = from->ldb;
        to->ldb = from->lda;
        to->trans = from->trans_b;
        to->trans_b = from->trans;
    } else if (from->side) {
        swap_sizes(to, from);
        to->side = other_of(from->side, "LR");
    } else {
        to->trans = 'N';
        if (from->trans == 'N')
            to->trans = transpose_letter(from->op);
        if (from->op == HER2K)
            to->alpha = conj(from->alpha);
    }
}

blas_call in_column_major(const blas_call *call)
{
    blas_call transposed = *call;
    if (call->layout != 'R')
        return transposed;
    transposed.layout = 'C';
    transposed.uplo = other_of(call->uplo, "UL");
    if (level_of(call->op) == 2)
        transpose_level2(&transposed, call);
    else
        transpose_level3(&transposed, call);
    return transposed;
}

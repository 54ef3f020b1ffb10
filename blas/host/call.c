#include "blas/host/call.h"

element element_from(element_type type, double complex value)
{
    if (is_single(type))
        return (element){.f32 = {(float)creal(value), (float)cimag(value)}};
    return (element){.f64 = {creal(value), cimag(value)}};
}

double complex value_of(element_type type, element number)
{
    /* Adding a multiple of I would turn an infinite part into a NaN in the other. */
    const union {
        double parts[2];
        double complex whole;
    } value = {{is_single(type) ? number.f32[0] : number.f64[0],
                is_single(type) ? number.f32[1] : number.f64[1]}};
    return value.whole;
}

char transpose_letter(operation op)
{
    return op == HEMM || op == HERK || op == HER2K ? 'C' : 'T';
}

int rows_of(const blas_call *call)
{
    return call->op == GEMM || call->side ? call->m : call->n;
}

int depth_of(const blas_call *call)
{
    return call->side == 'L' ? call->m : call->side == 'R' ? call->n : call->k;
}

bool does_nothing(const blas_call *call)
{
    const bool keeps_result = call->alpha == 0 && call->beta == 1;
    const bool adds_no_terms = call->k == 0 && call->beta == 1;
    if (call->n <= 0)
        return call->op != ROTG && call->op != ROTMG;
    switch (call->op) {
    case SCAL:
    case REAL_SCAL:
        return call->incx <= 0 || call->alpha == 1;
    case ASUM:
    case IAMAX:
        return call->incx <= 0;
    case AXPY:
    case SYR:
    case SPR:
    case SYR2:
    case SPR2:
        return call->alpha == 0;
    case GER:
    case GERC:
        return call->m == 0 || call->alpha == 0;
    case SYMV:
    case SBMV:
    case SPMV:
        return keeps_result;
    case GEMV:
    case GBMV:
    case SYMM:
    case HEMM:
        return call->m == 0 || keeps_result;
    case GEMM:
        return call->m == 0 || keeps_result || adds_no_terms;
    case SYRK:
    case HERK:
    case SYR2K:
    case HER2K:
        return keeps_result || adds_no_terms;
    case TRMM:
    case TRSM:
        return call->m == 0;
    default:
        return false;
    }
}

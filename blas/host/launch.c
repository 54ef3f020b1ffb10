#include "blas/host/launch.h"

#include <anyblas/anyblas.h>
#include <string.h>

typedef struct {
    anyblasHandle_t handle;
    anyblasOperation_t trans, trans_b;
    anyblasFillMode_t uplo;
    anyblasDiagType_t diag;
    anyblasSideMode_t side;
    const void *alpha, *beta;
    void *a, *b, *c, *x, *y;
    int64_t lda, ldb, ldc;
} api_arguments;

/* Call the function for the type of `call`, on the handle of `on`. */
#define IN_PRECISION(single, twice, ...) \
    (is_single(call->type) ? single(on.handle, __VA_ARGS__) : twice(on.handle, __VA_ARGS__))
#define IN_TYPE(s, d, c, z, ...) \
    (is_complex(call->type) ? IN_PRECISION(c, z, __VA_ARGS__) : IN_PRECISION(s, d, __VA_ARGS__))

/* The caller's complex numbers are only as aligned as their parts. */
static anyblasStatus_t make_rotation(const blas_call *call, api_arguments on)
{
    const size_t size = size_of(call->type);
    element numbers[3];
    void *a = memcpy(&numbers[0], call->a, size);
    void *b = memcpy(&numbers[1], call->b, size);
    void *sine = &numbers[2];
    TRY(IN_TYPE(anyblasSrotg, anyblasDrotg, anyblasCrotg, anyblasZrotg, a, b,
                writable(call->cosine), sine));
    memcpy(writable(call->a), a, size);
    if (!is_complex(call->type))
        memcpy(writable(call->b), b, size);
    memcpy(writable(call->sine), sine, size);
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t launch_level1(const blas_call *call, api_arguments on, void *result)
{
    const int n = call->n;
    const int incx = call->incx != 0, incy = call->incy != 0; /* of the routines that write y */
    switch (call->op) {
    case COPY:
        return IN_TYPE(anyblasScopy, anyblasDcopy, anyblasCcopy, anyblasZcopy, n, on.x, incx, on.y,
                       incy);
    case SWAP:
        return IN_TYPE(anyblasSswap, anyblasDswap, anyblasCswap, anyblasZswap, n, on.x, incx, on.y,
                       incy);
    case SCAL:
        return IN_TYPE(anyblasSscal, anyblasDscal, anyblasCscal, anyblasZscal, n, on.alpha, on.x,
                       1);
    case REAL_SCAL:
        return IN_PRECISION(anyblasCsscal, anyblasZdscal, n, on.alpha, on.x, 1);
    case AXPY:
        return IN_TYPE(anyblasSaxpy, anyblasDaxpy, anyblasCaxpy, anyblasZaxpy, n, on.alpha, on.x,
                       incx, on.y, incy);
    case DOT:
        return IN_TYPE(anyblasSdot, anyblasDdot, anyblasCdotu, anyblasZdotu, n, on.x, 1, on.y, 1,
                       result);
    case DOTC:
        return IN_PRECISION(anyblasCdotc, anyblasZdotc, n, on.x, 1, on.y, 1, result);
    case DSDOT:
    case SDSDOT:
        return anyblasDotEx(on.handle, n, on.x, ANYBLAS_R_32F, 1, on.y, ANYBLAS_R_32F, 1, result,
                            ANYBLAS_R_64F, ANYBLAS_R_64F);
    case NRM2:
        return IN_TYPE(anyblasSnrm2, anyblasDnrm2, anyblasScnrm2, anyblasDznrm2, n, on.x, 1,
                       result);
    case ASUM:
        return IN_TYPE(anyblasSasum, anyblasDasum, anyblasScasum, anyblasDzasum, n, on.x, 1,
                       result);
    case IAMAX:
        return IN_TYPE(anyblasIsamax, anyblasIdamax, anyblasIcamax, anyblasIzamax, n, on.x, 1,
                       result);
    case ROT:
        return IN_TYPE(anyblasSrot, anyblasDrot, anyblasCsrot, anyblasZdrot, n, on.x, incx, on.y,
                       incy, on.alpha, on.beta);
    case ROTM:
        return IN_PRECISION(anyblasSrotm, anyblasDrotm, n, on.x, incx, on.y, incy, call->param);
    case ROTMG:
        return IN_PRECISION(anyblasSrotmg, anyblasDrotmg, writable(call->d1), writable(call->d2),
                            writable(call->x), on.beta, writable(call->param));
    default:
        return make_rotation(call, on);
    }
}

static anyblasStatus_t launch_level2(const blas_call *call, api_arguments on)
{
    const int m = call->m;
    const int n = call->n;
    switch (call->op) {
    case GEMV:
        return IN_TYPE(anyblasSgemv, anyblasDgemv, anyblasCgemv, anyblasZgemv, on.trans, m, n,
                       on.alpha, on.a, on.lda, on.x, 1, on.beta, on.y, 1);
    case GBMV:
        return IN_TYPE(anyblasSgbmv, anyblasDgbmv, anyblasCgbmv, anyblasZgbmv, on.trans, m, n,
                       call->kl, call->ku, on.alpha, on.a, on.lda, on.x, 1, on.beta, on.y, 1);
    case SYMV:
        return IN_TYPE(anyblasSsymv, anyblasDsymv, anyblasChemv, anyblasZhemv, on.uplo, n, on.alpha,
                       on.a, on.lda, on.x, 1, on.beta, on.y, 1);
    case SBMV:
        return IN_TYPE(anyblasSsbmv, anyblasDsbmv, anyblasChbmv, anyblasZhbmv, on.uplo, n, call->k,
                       on.alpha, on.a, on.lda, on.x, 1, on.beta, on.y, 1);
    case SPMV:
        return IN_TYPE(anyblasSspmv, anyblasDspmv, anyblasChpmv, anyblasZhpmv, on.uplo, n, on.alpha,
                       on.a, on.x, 1, on.beta, on.y, 1);
    case TRMV:
        return IN_TYPE(anyblasStrmv, anyblasDtrmv, anyblasCtrmv, anyblasZtrmv, on.uplo, on.trans,
                       on.diag, n, on.a, on.lda, on.x, 1);
    case TBMV:
        return IN_TYPE(anyblasStbmv, anyblasDtbmv, anyblasCtbmv, anyblasZtbmv, on.uplo, on.trans,
                       on.diag, n, call->k, on.a, on.lda, on.x, 1);
    case TPMV:
        return IN_TYPE(anyblasStpmv, anyblasDtpmv, anyblasCtpmv, anyblasZtpmv, on.uplo, on.trans,
                       on.diag, n, on.a, on.x, 1);
    case TRSV:
        return IN_TYPE(anyblasStrsv, anyblasDtrsv, anyblasCtrsv, anyblasZtrsv, on.uplo, on.trans,
                       on.diag, n, on.a, on.lda, on.x, 1);
    case TBSV:
        return IN_TYPE(anyblasStbsv, anyblasDtbsv, anyblasCtbsv, anyblasZtbsv, on.uplo, on.trans,
                       on.diag, n, call->k, on.a, on.lda, on.x, 1);
    case TPSV:
        return IN_TYPE(anyblasStpsv, anyblasDtpsv, anyblasCtpsv, anyblasZtpsv, on.uplo, on.trans,
                       on.diag, n, on.a, on.x, 1);
    case GER:
        return IN_TYPE(anyblasSger, anyblasDger, anyblasCgeru, anyblasZgeru, m, n, on.alpha, on.x,
                       1, on.y, 1, on.a, on.lda);
    case GERC:
        return IN_PRECISION(anyblasCgerc, anyblasZgerc, m, n, on.alpha, on.x, 1, on.y, 1, on.a,
                            on.lda);
    case SYR:
        return IN_TYPE(anyblasSsyr, anyblasDsyr, anyblasCher, anyblasZher, on.uplo, n, on.alpha,
                       on.x, 1, on.a, on.lda);
    case SPR:
        return IN_TYPE(anyblasSspr, anyblasDspr, anyblasChpr, anyblasZhpr, on.uplo, n, on.alpha,
                       on.x, 1, on.a);
    case SYR2:
        return IN_TYPE(anyblasSsyr2, anyblasDsyr2, anyblasCher2, anyblasZher2, on.uplo, n, on.alpha,
                       on.x, 1, on.y, 1, on.a, on.lda);
    default:
        return IN_TYPE(anyblasSspr2, anyblasDspr2, anyblasChpr2, anyblasZhpr2, on.uplo, n, on.alpha,
                       on.x, 1, on.y, 1, on.a);
    }
}

static anyblasStatus_t launch_level3(const blas_call *call, api_arguments on)
{
    const int m = call->m;
    const int n = call->n;
    const int k = call->k;
    switch (call->op) {
    case GEMM:
        return IN_TYPE(anyblasSgemm, anyblasDgemm, anyblasCgemm, anyblasZgemm, on.trans, on.trans_b,
                       m, n, k, on.alpha, on.a, on.lda, on.b, on.ldb, on.beta, on.c, on.ldc);
    case SYMM:
        return IN_TYPE(anyblasSsymm, anyblasDsymm, anyblasCsymm, anyblasZsymm, on.side, on.uplo, m,
                       n, on.alpha, on.a, on.lda, on.b, on.ldb, on.beta, on.c, on.ldc);
    case HEMM:
        return IN_PRECISION(anyblasChemm, anyblasZhemm, on.side, on.uplo, m, n, on.alpha, on.a,
                            on.lda, on.b, on.ldb, on.beta, on.c, on.ldc);
    case SYRK:
        return IN_TYPE(anyblasSsyrk, anyblasDsyrk, anyblasCsyrk, anyblasZsyrk, on.uplo, on.trans, n,
                       k, on.alpha, on.a, on.lda, on.beta, on.c, on.ldc);
    case HERK:
        return IN_PRECISION(anyblasCherk, anyblasZherk, on.uplo, on.trans, n, k, on.alpha, on.a,
                            on.lda, on.beta, on.c, on.ldc);
    case SYR2K:
        return IN_TYPE(anyblasSsyr2k, anyblasDsyr2k, anyblasCsyr2k, anyblasZsyr2k, on.uplo,
                       on.trans, n, k, on.alpha, on.a, on.lda, on.b, on.ldb, on.beta, on.c, on.ldc);
    case HER2K:
        return IN_PRECISION(anyblasCher2k, anyblasZher2k, on.uplo, on.trans, n, k, on.alpha, on.a,
                            on.lda, on.b, on.ldb, on.beta, on.c, on.ldc);
    case TRMM:
        return IN_TYPE(anyblasStrmm, anyblasDtrmm, anyblasCtrmm, anyblasZtrmm, on.side, on.uplo,
                       on.trans, on.diag, m, n, on.alpha, on.a, on.lda, on.c, on.ldc, on.c, on.ldc);
    default:
        return IN_TYPE(anyblasStrsm, anyblasDtrsm, anyblasCtrsm, anyblasZtrsm, on.side, on.uplo,
                       on.trans, on.diag, m, n, on.alpha, on.a, on.lda, on.c, on.ldc);
    }
}

static anyblasStatus_t launch_for_value(const blas_call *call, api_arguments on,
                                        double complex *value)
{
    union {
        element number;
        int place;
    } result = {.number.f64 = {0, 0}};
    TRY(launch_level1(call, on, &result));
    const element_type type = call->op == DSDOT || call->op == SDSDOT ? F64 : call->type;
    *value = call->op == IAMAX ? result.place : value_of(type, result.number);
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasOperation_t operation_of(char trans, element_type type)
{
    if (trans == 'N')
        return ANYBLAS_OP_N;
    return trans == 'C' && is_complex(type) ? ANYBLAS_OP_C : ANYBLAS_OP_T;
}

anyblasStatus_t launch(anyblasHandle_t handle, const blas_call *call,
                       void *const copies[OPERAND_COUNT], double complex *value)
{
    const operand_list operands = operands_of(call);
    const element alpha = element_from(call->type, call->alpha);
    const element beta = element_from(call->type, call->beta);
    const api_arguments on = {
        .handle = handle,
        .trans = operation_of(call->trans, call->type),
        .trans_b = operation_of(call->trans_b, call->type),
        .uplo = call->uplo == 'U' ? ANYBLAS_FILL_MODE_UPPER : ANYBLAS_FILL_MODE_LOWER,
        .diag = call->diag == 'U' ? ANYBLAS_DIAG_UNIT : ANYBLAS_DIAG_NON_UNIT,
        .side = call->side == 'R' ? ANYBLAS_SIDE_RIGHT : ANYBLAS_SIDE_LEFT,
        .alpha = &alpha,
        .beta = &beta,
        .a = copies[OPERAND_A],
        .b = copies[OPERAND_B],
        .c = copies[OPERAND_C],
        .x = copies[OPERAND_X],
        .y = copies[OPERAND_Y],
        .lda = device_ld(&operands.at[OPERAND_A]),
        .ldb = device_ld(&operands.at[OPERAND_B]),
        .ldc = device_ld(&operands.at[OPERAND_C]),
    };
    if (level_of(call->op) == 1)
        return launch_for_value(call, on, value);
    return level_of(call->op) == 2 ? launch_level2(call, on) : launch_level3(call, on);
}

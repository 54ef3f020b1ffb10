/* The argument lists of the entry points, taken from `call_arguments *a`. */
#ifndef TESTS_SUPPORT_ROUTINES_SIGNATURES_H
#define TESTS_SUPPORT_ROUTINES_SIGNATURES_H

#define AT(name) a->address[ROLE_##name]
#define STEPPED(name) AT(name), a->step[ROLE_##name]
#define STRIDED(name) STEPPED(name), a->stride[ROLE_##name]

#define COPY() a->n, STEPPED(X), STEPPED(Y)
#define SCAL() a->n, AT(ALPHA), STEPPED(X)
#define AXPY() SCAL(), STEPPED(Y)
#define ROT() COPY(), AT(ALPHA), AT(BETA)
#define ROTM() COPY(), AT(ALPHA)
#define NORM() a->n, STEPPED(X), AT(RESULT)
#define DOT() COPY(), AT(RESULT)
#define DOT_EX()                                                                        \
    a->n, AT(X), a->type, a->step[ROLE_X], AT(Y), a->type, a->step[ROLE_Y], AT(RESULT), \
        a->result_type, value_bytes(a->type) == 2 ? ANYBLAS_R_32F : a->result_type

#define X_BETA_Y() STEPPED(X), AT(BETA), STEPPED(Y)
#define GEMV() a->trans, a->m, a->n, AT(ALPHA), STEPPED(A), X_BETA_Y()
#define GEMV_POINTERS() GEMV(), a->batchCount
#define GEMV_STRIDED() \
    a->trans, a->m, a->n, AT(ALPHA), STRIDED(A), STRIDED(X), AT(BETA), STRIDED(Y), a->batchCount
#define GBMV() a->trans, a->m, a->n, a->kl, a->ku, AT(ALPHA), STEPPED(A), X_BETA_Y()
#define SYMV() a->uplo, a->n, AT(ALPHA), STEPPED(A), X_BETA_Y()
#define SBMV() a->uplo, a->n, a->k, AT(ALPHA), STEPPED(A), X_BETA_Y()
#define SPMV() a->uplo, a->n, AT(ALPHA), AT(A), X_BETA_Y()
#define TRIANGLE() a->uplo, a->trans, a->diag
#define TRMV() TRIANGLE(), a->n, STEPPED(A), STEPPED(X)
#define TBMV() TRIANGLE(), a->n, a->k, STEPPED(A), STEPPED(X)
#define TPMV() TRIANGLE(), a->n, AT(A), STEPPED(X)
#define GER() a->m, AXPY(), STEPPED(A)
#define SYR() a->uplo, SCAL(), STEPPED(A)
#define SPR() a->uplo, SCAL(), AT(A)
#define SYR2() a->uplo, AXPY(), STEPPED(A)
#define SPR2() a->uplo, AXPY(), AT(A)

#define GEAM() \
    a->trans, a->transb, a->m, a->n, AT(ALPHA), STEPPED(A), AT(BETA), STEPPED(B), STEPPED(C)
#define DGMM() a->side, a->m, a->n, STEPPED(A), STEPPED(X), STEPPED(C)
#define SYMM() a->side, a->uplo, a->m, a->n, AT(ALPHA), STEPPED(A), STEPPED(B), AT(BETA), STEPPED(C)
#define SYRK() a->uplo, a->trans, a->n, a->k, AT(ALPHA), STEPPED(A), AT(BETA), STEPPED(C)
#define SYR2K() \
    a->uplo, a->trans, a->n, a->k, AT(ALPHA), STEPPED(A), STEPPED(B), AT(BETA), STEPPED(C)
#define TRSM() a->side, TRIANGLE(), a->m, a->n, AT(ALPHA), STEPPED(A), STEPPED(B)
#define TRSM_POINTERS() TRSM(), a->batchCount
#define TRMM() TRSM(), STEPPED(C)

#endif

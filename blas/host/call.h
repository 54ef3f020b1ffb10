/* Any BLAS call, as data. A field that the routine has no argument for is zero. */
#ifndef BLAS_HOST_CALL_H
#define BLAS_HOST_CALL_H

#include <complex.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { F32, F64, C32, C64 } element_type;

/* In level 2 a symmetric operation on complex numbers is the Hermitian one. */
/* clang-format off */
typedef enum {
    COPY, SWAP, SCAL, REAL_SCAL, AXPY, DOT, DOTC, DSDOT, SDSDOT, NRM2, ASUM, IAMAX,
    ROT, ROTM, ROTG, ROTMG,

    GEMV, GBMV, SYMV, SBMV, SPMV, TRMV, TBMV, TPMV, TRSV, TBSV, TPSV,
    GER, GERC, SYR, SPR, SYR2, SPR2,

    GEMM, SYMM, HEMM, SYRK, HERK, SYR2K, HER2K, TRMM, TRSM,
} operation;
/* clang-format on */

typedef struct {
    operation op;
    element_type type;
    /* Fortran's letters, in upper case. The layout is 'R' or 'C', for rows or columns. */
    char layout, side, uplo, trans, trans_b, diag;
    bool conjugates_vectors; /* x and y, on their way to the device and back */
    bool is_symmetric;       /* a GEMM whose upper triangle stands for all of its result */
    int m, n, k, kl, ku;
    int lda, ldb, ldc, incx, incy;
    double complex alpha, beta; /* a rotation's cosine and sine */
    const void *a, *b, *x, *y;
    const void *c; /* level 3's result, and so the B of trmm and trsm */
    const void *param, *d1, *d2, *cosine, *sine;
} blas_call;

/* A number of any element type, aligned as the API wants it. */
typedef union {
    _Alignas(16) double f64[2];
    float f32[2];
} element;

static inline int level_of(operation op)
{
    return op >= GEMM ? 3 : op >= GEMV ? 2 : 1;
}

static inline bool is_complex(element_type type)
{
    return type == C32 || type == C64;
}

static inline bool is_single(element_type type)
{
    return type == F32 || type == C32;
}

static inline size_t size_of(element_type type)
{
    return (is_single(type) ? sizeof(float) : sizeof(double)) * (is_complex(type) ? 2 : 1);
}

/* Unlike toupper, it is the same in every locale. */
static inline char capital(char letter)
{
    return (char)(letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter);
}

/* A call's pointers are all const, for only its operation says which are results. */
static inline void *writable(const void *pointer)
{
    return (void *)(uintptr_t)pointer;
}

element element_from(element_type type, double complex value);
double complex value_of(element_type type, element number);

/* 'C' in a Hermitian operation of level 3, and otherwise 'T'. */
char transpose_letter(operation op);

/* In level 3, the rows of the result and the length of the sums. */
int rows_of(const blas_call *call);
int depth_of(const blas_call *call);

/* Whether the reference returns at once, having touched nothing. */
bool does_nothing(const blas_call *call);

/* A call that gives the same results, in columns. */
blas_call in_column_major(const blas_call *call);

#endif

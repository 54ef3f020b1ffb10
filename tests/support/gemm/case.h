/* One GEMM call, described as data. */
#ifndef TESTS_SUPPORT_GEMM_CASE_H
#define TESTS_SUPPORT_GEMM_CASE_H

#include "tests/support/gemm/case_type.h"
#include "tests/support/gemm/entry_points.h"
#include "tests/support/gemm/operand.h"

/* The rounding bound grows as k squared, and from a k of a few thousand it would hide a lost term.
 * With integers or ones, and scalars that are small powers of two, every order of summation is
 * exact, and the only error allowed is one rounding to C's type. */
typedef enum { DATA_RANDOM, DATA_INTEGERS, DATA_ONES } gemm_data;

static inline gemm_data data_for(case_type type, int64_t k)
{
    return k <= (has_fp8_inputs(type) ? 32
                 : type == CASE_TF32  ? 128
                                      : 512)
               ? DATA_RANDOM
               : DATA_INTEGERS;
}

enum { CASE_PERIOD = 61 };

typedef struct {
    case_type type;
    gemm_routine routine;
    bool ex; /* use the Ex form even if the type has routines of its own */
    bool
        pedantic; /* like TF32, asked for by the compute type if there is one, else the math mode */
    bool fast;    /* ANYBLAS_FAST_MATH */
    anyblasOperation_t transa, transb;
    int64_t m, n, k;
    int64_t batch; /* 0: one product */
    /* Rounded to their type, integers away from zero. Real types ignore the imaginary parts. */
    double alpha, beta, alpha_imaginary, beta_imaginary;
    bool device_scalars;
    bool bias; /* these two need GEMM_FUSED; the bias is as far from alignment as C */
    anyblasActivation_t activation;
    bool scaled; /* so do these: powers of two of alpha are passed as the scales of 8-bit floats */
    bool apart;  /* C is read from another matrix, in another layout */
    gemm_data data; /* with alpha == 0, A and B hold NaN instead */
    /* The data repeats every CASE_PERIOD rows and columns of C, so a large product is cheap to
     * judge. The period is prime, so a misplaced tile still shows. */
    bool periodic;
    float c_fill;    /* 0: C holds data or, with beta == 0, NaN */
    bool yields_nan; /* a NaN is right where the reference has one */
    arrangement a, b, c;
    bool fenced;      /* allocations end where the operands do: see block_allocate */
    size_t workspace; /* if not 0, run_gemm_case sets one of this many bytes */
} gemm_case;

typedef struct {
    anyblasStatus_t status;
    /* Of the element that is furthest over, or least under, its own bound. A NaN errs infinitely.
     */
    double error, error_bound;
    double value, expected;
    int64_t product, row, column;
    int64_t wrong_values;
    size_t guard_bytes_changed; /* around C, and in its padding */
    uint64_t result_hash;
} gemm_outcome;

/* What the selector would be asked about the case, if its operands are tight and aligned. */
anyblasGemmProblem_t problem_of_case(const gemm_case *c);

/* The letter of the typed routine that the case calls, or 0. */
char case_letter(const gemm_case *c);

/* Alpha and then beta, in their own type. */
value_room case_scalars(const gemm_case *c);

/* A case with its operands. */
typedef struct {
    gemm_case spec;
    operand a, b, c, bias, source;
    device_block scalars, scales;
} gemm_run;

#endif

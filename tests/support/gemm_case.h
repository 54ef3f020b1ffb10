/* One GEMM call, described as data, run on a device and judged against float64. */
#ifndef TESTS_GEMM_CASE_H
#define TESTS_GEMM_CASE_H

#include "operand.h"

typedef enum { GEMM_SINGLE, GEMM_STRIDED, GEMM_POINTERS } gemm_routine;

/* The rounding bound grows as k squared, and from a k of a few thousand it would hide a lost term.
 * With integers or ones, and scalars that are small powers of two, every order of summation is
 * exact, and the bound is zero. */
typedef enum { DATA_RANDOM, DATA_INTEGERS, DATA_ONES } gemm_data;

static inline gemm_data data_for(int64_t k)
{
    return k <= 512 ? DATA_RANDOM : DATA_INTEGERS;
}

typedef struct {
    gemm_routine routine;
    anyblasOperation_t transa, transb;
    int64_t m, n, k;
    int64_t batch; /* 0: one product */
    float alpha, beta;
    bool device_scalars;
    gemm_data data; /* with alpha == 0, A and B hold NaN instead */
    float c_fill;   /* 0: C holds data or, with beta == 0, NaN */
    arrangement a, b, c;
    bool fenced; /* allocations end where the operands do: see block_allocate */
} gemm_case;

typedef struct {
    anyblasStatus_t status;
    /* Of the element that is furthest over, or least under, its own bound. A NaN errs infinitely.
     */
    double error, error_bound;
    int64_t product, row, column;
    size_t guard_bytes_changed; /* around C, and in its padding */
    uint64_t result_hash;
} gemm_outcome;

gemm_outcome run_gemm_case(anyblasHandle_t handle, const gemm_case *c);

bool gemm_is_right(const gemm_outcome *got);

typedef struct {
    char text[1024];
} gemm_report;

/* All that is needed to repeat a failure. Call it before the library's last error changes. */
gemm_report describe_gemm(const gemm_case *c, const gemm_outcome *got);

/* run_gemm_case in steps, for tests that do something between them. */

typedef struct {
    gemm_case spec;
    operand a, b, c;
    device_block scalars;
} gemm_run;

/* Call gemm_release even if this fails. */
anyblasStatus_t gemm_prepare(anyblasHandle_t handle, const gemm_case *c, gemm_run *run);

/* Makes the BLAS call and no other, so the pointer mode must already suit the case. */
anyblasStatus_t gemm_queue(anyblasHandle_t handle, const gemm_run *run);

/* Changes the scalars, on the device too. */
anyblasStatus_t gemm_set_scalars(gemm_run *run, float alpha, float beta);

/* Makes the functions below use another handle than the one that prepared the run. */
void gemm_hand_over(gemm_run *run, anyblasHandle_t handle);

gemm_outcome gemm_judge(const gemm_run *run);

void gemm_release(gemm_run *run);

#endif

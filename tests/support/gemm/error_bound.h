/* How far a right result may be from the exact one. */
#ifndef TESTS_SUPPORT_GEMM_ERROR_BOUND_H
#define TESTS_SUPPORT_GEMM_ERROR_BOUND_H

#include "tests/support/gemm/case.h"

/* An exact sum, and the sum of the sizes of its terms. */
typedef struct {
    long double value, magnitude;
} exact_sum;

/* A right result is from `value - below` to `value + above`. */
typedef struct {
    long double value;
    double below, above;
} expectation;

/* The greatest error before the activation, as a share of the magnitude. */
double relative_bound(const gemm_case *c);

/* Takes alpha * A * B + beta * C + bias through the activation and into C's type. */
expectation expect_output(const gemm_case *c, exact_sum sum, double relative);

#endif

/* Arithmetic that carries its own error bound, so that a formula's bound follows from its steps. */
#ifndef TESTS_SUPPORT_FUSED_ESTIMATE_H
#define TESTS_SUPPORT_FUSED_ESTIMATE_H

#include <stdbool.h>
#include <stdint.h>

/* A right result is within `error` of `value`. A step that rounds nothing adds no error. */
typedef struct {
    double value, error;
    bool wide; /* the device holds it in f64, or as an integer, and not in f32 */
} estimate;

estimate exactly(double value);

/* The relative error after so many roundings. */
double after_roundings(int64_t count, bool wide);

estimate plus(estimate x, estimate y);
estimate minus(estimate x, estimate y);
estimate times(estimate x, estimate y);
estimate abs_of(estimate x);
estimate is_positive(estimate x);

estimate relu_of(estimate x);
estimate sigmoid_of(estimate x);
estimate silu_of(estimate x);
estimate gelu_of(estimate x);
estimate gelu_tanh_of(estimate x);
estimate erf_of(estimate x);
estimate rsqrt_of(estimate x); /* x must be at least 1 */

/* The sum and the maximum of terms that are taken in any order. Zeros are those of no terms. */
typedef struct {
    int64_t count;
    long double sum;
    double magnitude, error;
    double grain; /* a power of two that divides every term, or 0 if all are 0 */
    double greatest_low, greatest_high;
} totals;

void totals_add(totals *so_far, estimate term);
estimate sum_of(const totals *all, bool wide);
estimate maximum_of(const totals *all);

#endif

#include "tests/support/fused/estimate.h"

#include <math.h>

estimate exactly(double value)
{
    return (estimate){.value = value};
}

/* In f64 the host rounds as often as the device. */
double after_roundings(int64_t count, bool wide)
{
    const double roundoff = (double)count * (wide ? 0x1p-52 : 0x1p-24 + 0x1p-53);
    return roundoff / (1 - roundoff);
}

static estimate rounded(estimate x, bool is_exact_in_f64)
{
    if (!isfinite(x.value))
        x.error = 0;
    else if (x.error > 0 || !is_exact_in_f64 || (!x.wide && (float)x.value != x.value))
        x.error += after_roundings(1, x.wide) * (fabs(x.value) + x.error);
    return x;
}

estimate plus(estimate x, estimate y)
{
    const double sum = x.value + y.value;
    return rounded((estimate){sum, x.error + y.error, x.wide || y.wide},
                   sum - x.value == y.value && sum - y.value == x.value);
}

estimate minus(estimate x, estimate y)
{
    y.value = -y.value;
    return plus(x, y);
}

estimate times(estimate x, estimate y)
{
    const double product = x.value * y.value;
    const double error = fabs(x.value) * y.error + fabs(y.value) * x.error + x.error * y.error;
    return rounded((estimate){product, error, x.wide || y.wide},
                   fma(x.value, y.value, -product) == 0);
}

estimate abs_of(estimate x)
{
    x.value = fabs(x.value);
    return x;
}

estimate is_positive(estimate x)
{
    const bool is_certain = x.error == 0 || fabs(x.value) > x.error;
    return is_certain ? exactly(x.value > 0) : (estimate){.value = 0.5, .error = 0.5};
}

estimate relu_of(estimate x)
{
    return x.value < 0 ? (estimate){0, fmax(0, x.value + x.error), x.wide} : x;
}

/* No activation's slope reaches 1.13. Its own error in f32 is what docs/epilogues.md promises.
 * In f64 it is under 32 epsilons on the same scale, by docs/kernels.md, and so is the host's. */
static estimate activated(estimate x, double value)
{
    if (isinf(x.value))
        return (estimate){x.value < 0 ? 0 : value, 0, x.wide};
    const double own = (x.wide ? 0x1p-46 : 0x1p-21) * fmax(1, fabs(x.value) + x.error);
    return (estimate){value, 1.13 * x.error + own, x.wide};
}

static double logistic(double x)
{
    return 1 / (1 + exp(-x));
}

estimate sigmoid_of(estimate x)
{
    return activated(x, logistic(x.value));
}

estimate silu_of(estimate x)
{
    return activated(x, x.value * logistic(x.value));
}

estimate gelu_of(estimate x)
{
    return activated(x, x.value * erfc(-x.value / M_SQRT2) / 2);
}

estimate gelu_tanh_of(estimate x)
{
    const double v = x.value;
    return activated(x, v * logistic(sqrt(8 / M_PI) * (v + 0.044715 * v * v * v)));
}

/* docs/kernels.md allows each of the two below 7 units in the last place, which is 14 roundings. */
static estimate through_function(estimate x, double value, double slope)
{
    const double inherited = slope * x.error;
    return (estimate){value, inherited + after_roundings(14, x.wide) * (fabs(value) + inherited),
                      x.wide};
}

estimate erf_of(estimate x)
{
    return through_function(x, erf(x.value), M_2_SQRTPI);
}

estimate rsqrt_of(estimate x)
{
    return through_function(x, 1 / sqrt(x.value), 0.5);
}

static double grain_of(double x)
{
    int exponent = 0;
    const int64_t significand = (int64_t)(frexp(x, &exponent) * 0x1p53);
    return ldexp((double)(significand & -significand), exponent - 53);
}

static double greater_or_nan(double x, double y)
{
    return isnan(x) || x > y ? x : y;
}

void totals_add(totals *so_far, estimate term)
{
    if (so_far->count++ == 0)
        so_far->greatest_low = so_far->greatest_high = -INFINITY;
    so_far->greatest_low = greater_or_nan(so_far->greatest_low, term.value - term.error);
    so_far->greatest_high = greater_or_nan(so_far->greatest_high, term.value + term.error);
    so_far->sum += term.value;
    so_far->magnitude += fabs(term.value) + term.error;
    so_far->error += term.error;
    if (term.value != 0 && isfinite(term.value))
        so_far->grain = fmin(so_far->grain > 0 ? so_far->grain : INFINITY, grain_of(term.value));
}

/* If every partial sum is a small multiple of the grain, none is rounded. */
estimate sum_of(const totals *all, bool wide)
{
    const bool is_exact = all->error == 0 && all->magnitude <= all->grain * 0x1p24;
    const double rounding = is_exact ? 0 : after_roundings(all->count, wide) * all->magnitude;
    return (estimate){(double)all->sum, all->error + rounding, wide};
}

estimate maximum_of(const totals *all)
{
    if (all->count == 0)
        return exactly(-INFINITY);
    return (estimate){.value = (all->greatest_low + all->greatest_high) / 2,
                      .error = (all->greatest_high - all->greatest_low) / 2};
}

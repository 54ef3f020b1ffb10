/* What the fit minimises over the shapes that are not held out, as a function of the logarithms of
 * the constants. */
#ifndef BENCH_FIT_LOSS_H
#define BENCH_FIT_LOSS_H

#include "bench/fit/timings.h"

/* The loss near a profile. The curvature is Gauss and Newton's, and only its lower triangle is set.
 */
typedef struct {
    double slope[PROFILE_CONSTANTS];
    double curvature[PROFILE_CONSTANTS][PROFILE_CONSTANTS];
} quadratic;

/* The squared errors of log time, plus `regret_weight` times how much slower than the best the
 * first choice is. Adds to `near`, unless that is NULL. */
double measure_loss(const cost_profile *costs, const timing_set *set, double regret_weight,
                    quadratic *near);

#endif

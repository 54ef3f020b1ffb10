/* Finds the constants that suit some timings. The same timings always give the same constants. */
#ifndef BENCH_FIT_FIT_H
#define BENCH_FIT_FIT_H

#include "bench/fit/timings.h"

bool is_fitted(int constant, const char *prefix);

/* A constant moves from `start` only as far as the timings pay for, and one that is 0 stays so.
 * Only those whose names start with `prefix` move at all. */
cost_profile fit_profile(const cost_profile *start, const timing_set *set, const char *prefix);

#endif

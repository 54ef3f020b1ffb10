/* Recorded timings, planned again for the devices that they were taken on. */
#ifndef BENCH_FIT_TIMINGS_H
#define BENCH_FIT_TIMINGS_H

#include "dispatch/select/cost.h"

typedef struct {
    gemm_plan plan;
    launch_work work;
    double log_us;   /* as measured */
    bool is_weighed; /* by the selector, for a shape of this size */
} timing;

typedef struct {
    gemm_shape shape;
    device_caps caps;
    timing *at; /* the fastest first; at least one is weighed */
    int count;
    bool is_held_out; /* from the fit: one shape in five, by its sizes */
} timed_shape;

typedef struct {
    timed_shape *at;
    int count;
    int stale; /* timings of algorithms that this release cannot plan */
} timing_set;

/* All must be of one back end. Ends the program if a file is bad, or if there are no timings. */
timing_set read_timings(char *const *paths, int count);
void timing_set_free(timing_set *set);

static inline double predict_us(const cost_profile *costs, const timed_shape *s, const timing *t)
{
    const kernel_rates rates = rate_kernel(costs, &s->caps, &t->plan);
    return predict(&t->work, &rates).microseconds;
}

#endif

/* How well a profile chooses among recorded timings. */
#ifndef BENCH_FIT_SCORE_H
#define BENCH_FIT_SCORE_H

#include "bench/fit/timings.h"

typedef enum { SHAPES_FITTED = 1, SHAPES_HELD_OUT = 2, SHAPES_ALL = 3 } shape_part;

typedef struct {
    int shapes;
    double choice, worst; /* the best time over the first choice's: geometric mean and least */
    double error;         /* the geometric mean of the factor that its prediction is off by */
} score;

/* The first choice is the selector's, among the algorithms that were timed. */
score score_profile(const cost_profile *costs, const timing_set *set, shape_part part);

/* The shapes for which the selector would choose one that was not timed. */
int count_untimed_choices(const cost_profile *costs, const timing_set *set, shape_part part);

/* The shapes for which the two choose differently. */
int count_changed_choices(const cost_profile *one, const cost_profile *other,
                          const timing_set *set);

#endif

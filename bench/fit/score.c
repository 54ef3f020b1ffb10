#include "bench/fit/score.h"

#include "cli/support/failure.h"
#include "dispatch/plan/planner.h"
#include "dispatch/select/selector.h"

#include <stdlib.h>

typedef struct {
    const timing *timed;
    double predicted_us;
} choice;

static choice choose(const cost_profile *costs, const timed_shape *s)
{
    choice first = {s->at, INFINITY};
    for (const timing *t = s->at; t < s->at + s->count; t++) {
        const double us = t->is_weighed ? predict_us(costs, s, t) : INFINITY;
        if (us <= first.predicted_us)
            first = (choice){t, us};
    }
    return first;
}

static bool is_in(const timed_shape *s, shape_part part)
{
    return part & (s->is_held_out ? SHAPES_HELD_OUT : SHAPES_FITTED);
}

score score_profile(const cost_profile *costs, const timing_set *set, shape_part part)
{
    int shapes = 0;
    double lost = 0, most_lost = 0, off = 0;
    for (const timed_shape *s = set->at; s < set->at + set->count; s++) {
        if (!is_in(s, part))
            continue;
        const choice first = choose(costs, s);
        shapes++;
        lost += first.timed->log_us - s->at->log_us;
        most_lost = MAX(most_lost, first.timed->log_us - s->at->log_us);
        off += fabs(log(first.predicted_us) - first.timed->log_us);
    }
    return (score){shapes, exp(-lost / shapes), exp(-most_lost), exp(off / shapes)};
}

static bool chooses_untimed(const cost_profile *costs, const timed_shape *s)
{
    const double timed_us = choose(costs, s).predicted_us;
    const int count = rank_algorithms(&s->shape, &s->caps, NULL, 0);
    anyblasAlgorithm_t *all = allocate((size_t)count, sizeof *all);
    rank_algorithms(&s->shape, &s->caps, all, count);
    bool has_faster = false;
    for (int i = 0; i < count && !has_faster; i++) {
        timing t;
        require(parsed_well(plan_gemm(&s->shape, &s->caps, &all[i], &t.plan)));
        count_work(&s->shape, &s->caps, &t.plan, &t.work);
        has_faster = predict_us(costs, s, &t) < timed_us;
    }
    free(all);
    return has_faster;
}

int count_untimed_choices(const cost_profile *costs, const timing_set *set, shape_part part)
{
    int count = 0;
    for (const timed_shape *s = set->at; s < set->at + set->count; s++)
        count += is_in(s, part) && chooses_untimed(costs, s);
    return count;
}

int count_changed_choices(const cost_profile *one, const cost_profile *other, const timing_set *set)
{
    int count = 0;
    for (const timed_shape *s = set->at; s < set->at + set->count; s++)
        count += choose(one, s).timed != choose(other, s).timed;
    return count;
}

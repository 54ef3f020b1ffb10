#include "results.h"

#include <math.h>
#include <string.h>
#include <strings.h>

double measured(double value)
{
    return value > 0 ? value : NAN;
}

double measured_error(const outcome *result)
{
    const bool compared = result->verdict == VERDICT_RIGHT || result->verdict == VERDICT_WRONG;
    return compared ? result->relative_error : NAN;
}

static double first_choice_share(const shape_result *result)
{
    const int best = fastest_outcome(result->outcomes, result->algorithm_count);
    if (best < 0)
        return NAN;
    return result->outcomes[best].device_us / measured(result->outcomes[0].device_us);
}

/* In the other types the errors are as small as the reference's own. */
static double accuracy_ratio(const shape_result *result)
{
    const outcome *ours = &result->sides[SIDE_ANYBLAS];
    const outcome *peer = &result->sides[SIDE_PEER];
    if (ours->verdict != VERDICT_RIGHT || peer->verdict != VERDICT_RIGHT ||
        shape_type(&result->shape)->sum != SCALAR_F32)
        return NAN;
    return measured(peer->relative_error) / measured(ours->relative_error);
}

bool is_imprecise(const shape_result *result)
{
    return accuracy_ratio(result) < 0.5;
}

double figure_of(const shape_result *result, figure which)
{
    const outcome *ours = &result->sides[SIDE_ANYBLAS];
    const outcome *peer = &result->sides[SIDE_PEER];
    switch (which) {
    case FIGURE_GFLOPS:
        return shape_flops(&result->shape) * 1e-3 / measured(ours->device_us);
    case FIGURE_RATIO:
        return measured(peer->device_us) / measured(ours->device_us);
    case FIGURE_HOST_RATIO:
        return measured(peer->host_us) / measured(ours->host_us);
    case FIGURE_ACCURACY:
        return accuracy_ratio(result);
    default:
        return first_choice_share(result);
    }
}

double geometric_mean(const figure_summary *sum)
{
    return exp(sum->log_sum / sum->count);
}

static void add_to_figure(figure_summary *sum, double value, const shape *s)
{
    if (isnan(value))
        return;
    if (sum->count++ == 0 || value < sum->worst) {
        sum->worst = value;
        sum->worst_shape = *s;
    }
    sum->log_sum += log(value);
}

static void add_to_group(group_summary *group, const shape_result *result)
{
    group->shapes++;
    for (figure which = 0; which < FIGURE_COUNT; which++)
        add_to_figure(&group->figures[which], figure_of(result, which), &result->shape);
}

static group_summary *group_of(summary *total, const shape *s)
{
    for (int i = 0; i < total->group_count; i++)
        if (strcasecmp(total->groups[i].name, s->group) == 0 &&
            strcmp(total->groups[i].type, s->type) == 0)
            return &total->groups[i];
    group_summary *added = &total->groups[total->group_count++];
    *added = (group_summary){0};
    memcpy(added->name, s->group, sizeof added->name);
    memcpy(added->type, s->type, sizeof added->type);
    return added;
}

static void count_verdicts(summary *total, const outcome *outcomes, int count)
{
    for (int i = 0; i < count; i++) {
        total->wrong += outcomes[i].verdict == VERDICT_WRONG;
        total->failed += outcomes[i].verdict == VERDICT_FAILED;
    }
}

void summary_add(summary *total, const shape_result *result)
{
    add_to_group(group_of(total, &result->shape), result);
    add_to_group(&total->all, result);
    total->imprecise += is_imprecise(result);
    count_verdicts(total, result->sides, SIDE_COUNT);
    count_verdicts(total, result->outcomes, result->algorithm_count);
}

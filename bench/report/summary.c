#include "bench/report/summary.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static void count_verdict(run_tally *tally, const outcome *result)
{
    tally->wrong += result->verdict == VERDICT_WRONG;
    tally->failed += result->verdict == VERDICT_FAILED;
}

void tally_add(run_tally *tally, const shape_result *result)
{
    if (!was_swept(result))
        count_verdict(tally, &result->sides[SIDE_ANYBLAS]);
    count_verdict(tally, &result->sides[SIDE_PEER]);
    for (int i = 0; i < result->candidates.count; i++) {
        count_verdict(tally, &result->candidates.at[i].brief);
        tally->tried += result->candidates.at[i].brief.verdict != VERDICT_NOT_RUN;
    }
    tally->left_out += result->left_out;
    tally->imprecise += is_imprecise(result);
    tally->tuned += result->has_choice && result->choice.tuned;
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

prediction_error prediction_error_of(const prediction_summary *sum)
{
    return (prediction_error){exp(sum->log_sum / sum->count), exp(sum->distance_sum / sum->count),
                              exp(sum->greatest_distance)};
}

const char *prediction_title(prediction_set which)
{
    return which == OF_FIRST_CHOICES ? "predictions, first choices" : "predictions, all algorithms";
}

static void add_prediction(prediction_summary *sum, const anyblasAlgorithm_t *algorithm, double us)
{
    const double error = log(measured(algorithm->predictedMicroseconds) / measured(us));
    if (isnan(error))
        return;
    sum->count++;
    sum->log_sum += error;
    sum->distance_sum += fabs(error);
    sum->greatest_distance = fmax(sum->greatest_distance, fabs(error));
}

static void add_to_group(group_summary *group, const shape_result *result)
{
    group->shapes++;
    for (figure which = 0; which < FIGURE_COUNT; which++)
        add_to_figure(&group->figures[which], figure_of(result, which), &result->shape);
    add_prediction(&group->predictions[OF_FIRST_CHOICES], &result->choice,
                   result->sides[SIDE_ANYBLAS].device_us);
    for (int i = 0; i < result->candidates.count; i++) {
        const candidate *c = &result->candidates.at[i];
        add_prediction(&group->predictions[OF_ALL_ALGORITHMS], &c->algorithm, candidate_us(c));
    }
}

static bool is_named(const group_summary *group, const char *name, const char *type)
{
    return strcasecmp(group->name, name) == 0 && strcmp(group->type, type) == 0;
}

group_summary *find_group(const summary *total, const char *name, const char *type)
{
    for (int i = 0; i < total->group_count; i++)
        if (is_named(&total->groups[i], name, type))
            return &total->groups[i];
    return NULL;
}

static group_summary *group_of(summary *total, const char *name, const char *type)
{
    group_summary *found = find_group(total, name, type);
    if (found)
        return found;
    group_summary *added = &total->groups[total->group_count++];
    snprintf(added->name, sizeof added->name, "%s", name);
    snprintf(added->type, sizeof added->type, "%s", type);
    return added;
}

static const char *name_of(const shape_result *result, grouping by)
{
    if (by == BY_GROUP)
        return *result->shape.group ? result->shape.group : "-";
    return result->has_choice ? anyblasGetFamilyName(result->family) : "none";
}

bool is_in_group(const shape_result *result, grouping by, const group_summary *group)
{
    return is_named(group, name_of(result, by), result->shape.type);
}

summary summarise(const shape_result *results, int count, grouping by)
{
    summary total = {.groups = allocate(3 * (size_t)count, sizeof *total.groups)};
    const shape_result *const end = results + count;
    bool has_totals = false;
    for (const shape_result *r = results; r < end; r++) {
        add_to_group(&total.all, r);
        add_to_group(group_of(&total, name_of(r, by), r->shape.type), r);
        has_totals |= by == BY_FAMILY && strcmp(r->shape.type, results->shape.type) != 0;
    }
    for (const shape_result *r = results; has_totals && r < end; r++)
        add_to_group(group_of(&total, name_of(r, by), ""), r);
    for (const shape_result *r = results; has_totals && r < end; r++)
        add_to_group(group_of(&total, "", r->shape.type), r);
    return total;
}

slowest_data find_slowest_data(const shape_result *results, int count)
{
    slowest_data slowest = {0};
    const shape_result *normal = NULL;
    for (const shape_result *r = results; r < results + count; r++) {
        /* A shape's kinds are in order, from uniform, which normal follows. */
        if (r + 1 < results + count && r[0].shape.data == DATA_UNIFORM &&
            r[1].shape.data == DATA_NORMAL)
            normal = r + 1;
        const double slowdown =
            normal ? figure_of(normal, FIGURE_GFLOPS) / figure_of(r, FIGURE_GFLOPS) : NAN;
        if (slowdown > slowest.slowdown)
            slowest = (slowest_data){&r->shape, slowdown};
    }
    return slowest;
}

int find_worst_choices(const shape_result *results, int count,
                       const shape_result *worst[WORST_LISTED])
{
    int found = 0;
    for (const shape_result *r = results; r < results + count; r++) {
        const double share = figure_of(r, FIGURE_CHOICE);
        if (isnan(share) || share == 1)
            continue;
        int place = found;
        for (; place > 0 && share < figure_of(worst[place - 1], FIGURE_CHOICE); place--)
            if (place < WORST_LISTED)
                worst[place] = worst[place - 1];
        if (place < WORST_LISTED)
            worst[place] = r;
        found += found < WORST_LISTED;
    }
    return found;
}

/* Ratios, geometric means and worst cases, from times that are made up. */
#include "bench/report/summary.h"
#include "tests/programs/expect.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Allows for the few roundings of log, sum and exp. */
static bool is_near(double got, double expected)
{
    return fabs(got - expected) <= 16 * DBL_EPSILON * expected;
}

static outcome timed(double device_us)
{
    return (outcome){.verdict = VERDICT_RIGHT, .device_us = device_us, .host_us = 1};
}

static shape_result result_of(const char *group, int64_t m, outcome ours, outcome peer)
{
    shape_result result = {.shape = {.m = m, .n = 10, .k = 10, .batch = 5, .type = "f32"},
                           .sides = {ours, peer}};
    snprintf(result.shape.group, sizeof result.shape.group, "%s", group);
    return result;
}

static run_tally tally_of(const shape_result *results, int count)
{
    run_tally tally = {0};
    for (int i = 0; i < count; i++)
        tally_add(&tally, &results[i]);
    return tally;
}

static void groups_get_mean_and_worst(void)
{
    const shape_result results[] = {
        result_of("small", 1, timed(1), timed(8)),
        result_of("large", 2, timed(4), timed(1)),
        result_of("Small", 3, timed(2), timed(1)),
        result_of("small", 4, (outcome){.verdict = VERDICT_WRONG}, timed(1)),
    };
    const summary total = summarise(results, 4, BY_GROUP);
    const group_summary *groups = total.groups;
    const run_tally tally = tally_of(results, 4);

    const figure_summary *small = &groups[0].figures[FIGURE_RATIO];
    EXPECT(total.group_count == 2 && groups[0].shapes == 3, __func__);
    EXPECT(small->count == 2 && is_near(geometric_mean(small), 2), __func__);
    EXPECT(small->worst == 0.5 && small->worst_shape.m == 3, __func__);
    EXPECT(is_near(geometric_mean(&total.all.figures[FIGURE_RATIO]), 1), __func__);
    EXPECT(total.all.figures[FIGURE_RATIO].worst == 0.25, __func__);
    EXPECT(tally.wrong == 1 && tally.failed == 0, __func__);
    EXPECT(is_near(figure_of(&results[2], FIGURE_GFLOPS), 1.5), __func__);
    free(total.groups);
}

/* The first choice takes `first_us` as predicted, and the best 3 us, a quarter of its prediction.
 */
static shape_result swept(const char *type, anyblasFamily_t family, double first_us,
                          candidate pair[2])
{
    pair[0] = (candidate){{.predictedMicroseconds = first_us}, timed(1), first_us, true};
    pair[1] = (candidate){{.predictedMicroseconds = 12}, timed(2), 3, true};
    shape_result result = result_of("-", 1, timed(first_us), timed(6));
    snprintf(result.shape.type, sizeof result.shape.type, "%s", type);
    result.family = family;
    result.has_choice = true;
    result.choice = pair->algorithm;
    result.candidates = (candidate_list){pair, 2};
    return result;
}

static void sweeps_are_summed_by_family_and_type(void)
{
    candidate pairs[3][2];
    shape_result results[] = {swept("f32", ANYBLAS_FAMILY_SKINNY, 3, pairs[0]),
                              swept("f16", ANYBLAS_FAMILY_SKINNY, 12, pairs[1]),
                              swept("f16", ANYBLAS_FAMILY_SPLIT_K, 6, pairs[2])};
    results[1].choice.tuned = 1;
    const summary total = summarise(results, 3, BY_FAMILY);
    const group_summary *skinny = &total.groups[3], *f16 = &total.groups[6];
    EXPECT(total.group_count == 7 && total.all.shapes == 3, __func__);
    EXPECT(strcmp(skinny->name, "skinny") == 0 && !*skinny->type, __func__);
    EXPECT(is_near(geometric_mean(&skinny->figures[FIGURE_CHOICE]), 0.5), __func__);
    EXPECT(!*f16->name && f16->shapes == 2 && f16->figures[FIGURE_RATIO].worst == 0.5, __func__);
    EXPECT(f16->figures[FIGURE_BEST_RATIO].worst == 2, __func__);
    EXPECT(prediction_error_of(&total.all.predictions[OF_FIRST_CHOICES]).worst == 1, __func__);
    const prediction_error all = prediction_error_of(&total.all.predictions[OF_ALL_ALGORITHMS]);
    EXPECT(is_near(all.bias, 2) && is_near(all.typical, 2) && is_near(all.worst, 4), __func__);
    EXPECT(tally_of(results, 3).tuned == 1 && tally_of(results, 3).tried == 6, __func__);
    free(total.groups);
}

static void the_worst_choices_come_first(void)
{
    enum { SHAPES = 13 };
    candidate pairs[SHAPES][2];
    shape_result results[SHAPES];
    for (int i = 0; i < SHAPES; i++)
        results[i] = swept("f32", ANYBLAS_FAMILY_STANDARD, 3 + i * 5 % SHAPES, pairs[i]);
    const shape_result *worst[WORST_LISTED];
    EXPECT(find_worst_choices(results, 2, worst) == 1, __func__);
    EXPECT(find_worst_choices(results, SHAPES, worst) == WORST_LISTED, __func__);
    for (int i = 0; i < WORST_LISTED; i++)
        EXPECT(worst[i]->sides[SIDE_ANYBLAS].device_us == 15 - i, __func__);
}

static shape_result result_with_errors(const char *type, double ours, double peer)
{
    shape_result result = result_of("small", 1, timed(1), timed(1));
    snprintf(result.shape.type, sizeof result.shape.type, "%s", type);
    result.sides[SIDE_ANYBLAS].relative_error = ours;
    result.sides[SIDE_PEER].relative_error = peer;
    return result;
}

static void types_are_kept_apart_and_large_errors_flagged(void)
{
    const shape_result results[] = {
        result_with_errors("bf16", 2, 1),
        result_with_errors("c32", 1, 3),
        result_with_errors("bf16", 4, 1),
        result_with_errors("f64", 9, 1),
    };
    const summary total = summarise(results, 4, BY_GROUP);
    const group_summary *groups = total.groups;
    const run_tally tally = tally_of(results, 4);

    EXPECT(total.group_count == 3 && groups[0].shapes == 2, __func__);
    EXPECT(groups[0].figures[FIGURE_ACCURACY].worst == 0.25, __func__);
    EXPECT(tally.imprecise == 1 && is_imprecise(&results[2]), __func__);
    EXPECT(is_near(figure_of(&results[1], FIGURE_GFLOPS), 4), __func__);
    free(total.groups);
}

int main(void)
{
    groups_get_mean_and_worst();
    sweeps_are_summed_by_family_and_type();
    the_worst_choices_come_first();
    types_are_kept_apart_and_large_errors_flagged();
    return failures != 0;
}

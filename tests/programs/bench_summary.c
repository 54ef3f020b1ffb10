/* Ratios, geometric means and worst cases, from times that are made up. */
#include "expect.h"
#include "results.h"

#include <float.h>
#include <math.h>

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

static void groups_get_mean_and_worst(void)
{
    const shape_result results[] = {
        result_of("small", 1, timed(1), timed(8)),
        result_of("large", 2, timed(4), timed(1)),
        result_of("Small", 3, timed(2), timed(1)),
        result_of("small", 4, (outcome){.verdict = VERDICT_WRONG}, timed(1)),
    };
    group_summary groups[4];
    summary total = {.groups = groups};
    for (int i = 0; i < 4; i++)
        summary_add(&total, &results[i]);

    const figure_summary *small = &groups[0].figures[FIGURE_RATIO];
    EXPECT(total.group_count == 2 && groups[0].shapes == 3, __func__);
    EXPECT(small->count == 2 && is_near(geometric_mean(small), 2), __func__);
    EXPECT(small->worst == 0.5 && small->worst_shape.m == 3, __func__);
    EXPECT(is_near(geometric_mean(&total.all.figures[FIGURE_RATIO]), 1), __func__);
    EXPECT(total.all.figures[FIGURE_RATIO].worst == 0.25, __func__);
    EXPECT(total.wrong == 1 && total.failed == 0, __func__);
    EXPECT(is_near(figure_of(&results[2], FIGURE_GFLOPS), 1.5), __func__);
}

static void first_choice_is_held_against_the_best_right_one(void)
{
    outcome outcomes[] = {timed(4), {.verdict = VERDICT_WRONG}, timed(3), timed(5)};
    const shape_result result = {.algorithm_count = 4, .outcomes = outcomes};
    EXPECT(figure_of(&result, FIGURE_CHOICE) == 0.75, __func__);
    EXPECT(isnan(figure_of(&result, FIGURE_RATIO)), __func__);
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
    group_summary groups[4];
    summary total = {.groups = groups};
    for (int i = 0; i < 4; i++)
        summary_add(&total, &results[i]);

    EXPECT(total.group_count == 3 && groups[0].shapes == 2, __func__);
    EXPECT(groups[0].figures[FIGURE_ACCURACY].worst == 0.25, __func__);
    EXPECT(total.imprecise == 1 && is_imprecise(&results[2]), __func__);
    EXPECT(is_near(figure_of(&results[1], FIGURE_GFLOPS), 4), __func__);
}

int main(void)
{
    groups_get_mean_and_worst();
    first_choice_is_held_against_the_best_right_one();
    types_are_kept_apart_and_large_errors_flagged();
    return failures != 0;
}

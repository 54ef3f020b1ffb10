#include "report.h"

#include "math_mode.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static void print_figure(int width, int decimals, double value)
{
    if (isnan(value))
        printf(" %*s", width, "-");
    else
        printf(" %*.*f", width, decimals, value);
}

static void print_error(const outcome *result)
{
    if (result->verdict == VERDICT_RIGHT)
        printf(" %7.1e", result->relative_error);
    else if (result->verdict == VERDICT_NOT_RUN)
        printf(" %7s", "-");
    else
        printf(" %7s", result->verdict == VERDICT_WRONG ? "WRONG" : "FAILED");
}

static void print_side(const outcome *result)
{
    print_figure(10, 2, measured(result->device_us));
    print_figure(7, 2, measured(result->host_us));
    print_error(result);
}

static void begin(const rig *r)
{
    printf("device: %s, %s (%s), %s\n", r->home.device.id, r->home.device.name,
           r->home.device.target, r->home.device.driver);
    printf("peer: %s%s%s\n", r->peer ? peer_label().text : "none", has_twin(r) ? " on " : "",
           r->twin.device.id);
    printf("math: %s%s\n", math_mode_name(r->options.math), r->peer ? " (cuBLAS: default)" : "");
    printf("data: %s\n", data_kind_name(r->options.data));
    printf("workspace: %s\n\n", r->options.no_workspace ? "none set" : "32 MiB");
    printf("%-10s %-4s %-5s %7s %7s %7s %7s %10s %10s %7s %7s", "group", "type", "trans", "m", "n",
           "k", "batch", "GFLOP/s", "us", "host us", "error");
    if (r->peer)
        printf(" %10s %7s %7s %6s", "cuBLAS us", "host us", "error", "ratio");
    printf("  algorithm\n");
}

static void print_algorithms(const shape_result *result)
{
    const int best = fastest_outcome(result->outcomes, result->algorithm_count);
    printf("    %4s %12s %12s %7s  %s\n", "rank", "predicted us", "measured us", "error",
           "algorithm");
    for (int i = 0; i < result->algorithm_count; i++) {
        printf("    %4d", i + 1);
        print_figure(12, 2, result->algorithms[i].predictedMicroseconds);
        print_figure(12, 2, measured(result->outcomes[i].device_us));
        print_error(&result->outcomes[i]);
        printf("  %s%s\n", algorithm_label(&result->algorithms[i]).text, i == best ? "  best" : "");
    }
    const double share = figure_of(result, FIGURE_CHOICE);
    if (!isnan(share))
        printf("    the first choice reaches %.3f of the best, which has rank %d\n", share,
               best + 1);
}

static void add(const rig *r, const shape_result *result)
{
    const shape *s = &result->shape;
    printf("%-10s %-4s %-5s %7" PRId64 " %7" PRId64 " %7" PRId64 " %7" PRId64, s->group, s->type,
           shape_trans(s), s->m, s->n, s->k, s->batch);
    print_figure(10, 2, figure_of(result, FIGURE_GFLOPS));
    print_side(&result->sides[SIDE_ANYBLAS]);
    if (r->peer) {
        print_side(&result->sides[SIDE_PEER]);
        print_figure(6, 2, figure_of(result, FIGURE_RATIO));
    }
    printf("  %s%s\n", result->has_choice ? algorithm_label(&result->choice).text : "-",
           is_imprecise(result) ? "  IMPRECISE" : "");
    if (result->algorithm_count > 0)
        print_algorithms(result);
}

static void print_group(const char *name, const char *type, const figure_summary *sum)
{
    if (sum->count > 0)
        printf("%-21s %-4s %6d %10.3f %10.3f  %s\n", name, type, sum->count, geometric_mean(sum),
               sum->worst, shape_label(&sum->worst_shape).text);
}

static void print_figure_by_group(const summary *total, figure which)
{
    static const char *const titles[FIGURE_COUNT] = {
        [FIGURE_GFLOPS] = "GFLOP/s",
        [FIGURE_RATIO] = "cuBLAS's time over ours",
        [FIGURE_HOST_RATIO] = "the same, on the host",
        [FIGURE_ACCURACY] = "cuBLAS's error over ours",
        [FIGURE_CHOICE] = "first choice over best",
    };
    printf("\n%-26s %6s %10s %10s\n", titles[which], "shapes", "geomean", "worst");
    for (int i = 0; total->group_count > 1 && i < total->group_count; i++)
        print_group(total->groups[i].name, total->groups[i].type, &total->groups[i].figures[which]);
    print_group("all", "", &total->all.figures[which]);
}

static void end(const summary *total)
{
    for (figure which = 0; which < FIGURE_COUNT; which++)
        if (total->all.figures[which].count > 1)
            print_figure_by_group(total, which);
    printf("\nshapes: %d run, %d skipped; results: %d wrong, %d failed\n", total->all.shapes,
           total->skipped, total->wrong, total->failed);
    if (total->imprecise > 0)
        printf("%d marked IMPRECISE: the error is over twice cuBLAS's\n", total->imprecise);
}

const report_format table_report = {begin, add, end};

#include "bench/routines/task_report.h"

#include "bench/report/table.h"
#include "cli/support/json.h"

#include <math.h>
#include <stdio.h>

static double ratio_of(const outcome sides[SIDE_COUNT])
{
    return measured(sides[SIDE_PEER].device_us) / measured(sides[SIDE_ANYBLAS].device_us);
}

/* In billions a second. */
static double rate_of(double amount, const outcome *result)
{
    return measured(amount) * 1e-3 / measured(result->device_us);
}

void begin_task_report(const task_report *report, const rig *r)
{
    if (report->json) {
        json_begin_object(NULL);
        write_rig_members(r);
        json_begin_array("routines");
        return;
    }
    print_rig(r);
    printf("%-12s %-4s %-7s %-23s %10s %9s %-7s %7s %10s %7s %6s\n", "routine", "type", "variant",
           "size", "us", "rate", "", "error", "peer us", "error", "ratio");
}

static void print_row(const task *t, const outcome sides[SIDE_COUNT])
{
    const outcome *ours = &sides[SIDE_ANYBLAS];
    const double flops = task_flops(t);
    printf("%-12s %-4s %-7s %-23s", t->routine->name, t->type->name, variant_label(t).text,
           size_label(t).text);
    print_figure(10, 1, measured(ours->device_us));
    print_figure(9, 1, rate_of(flops > 0 ? flops : task_bytes(t), ours));
    printf(" %-7s", flops > 0 ? "GFLOP/s" : "GB/s");
    print_error(ours);
    print_figure(10, 1, measured(sides[SIDE_PEER].device_us));
    print_error(&sides[SIDE_PEER]);
    print_figure(6, 3, ratio_of(sides));
    putchar('\n');
}

static void write_row(const task *t, const outcome sides[SIDE_COUNT])
{
    static const char *const keys[SIDE_COUNT] = {"anyblas", "peer"};
    const routine *r = t->routine;
    json_begin_object(NULL);
    json_string("routine", r->name);
    json_string("function", t->form->name);
    json_string("level", level_name(r->level));
    json_string("type", t->type->name);
    for (variant_option which = 0; which < OPTIONS; which++)
        if (has_option(r, which))
            json_string(option_names[which], (char[]){option_letters[which][t->variant[which]], 0});
    if (takes(r, "m"))
        json_integer("m", t->sizes.m);
    if (takes(r, "n"))
        json_integer("n", t->sizes.n);
    if (takes(r, "k") || is_banded(r))
        json_integer("k", t->sizes.k);
    json_integer("batch", t->sizes.batch);
    json_number("gb_per_s", rate_of(task_bytes(t), &sides[SIDE_ANYBLAS]));
    json_number("gflops", rate_of(task_flops(t), &sides[SIDE_ANYBLAS]));
    json_number("ratio", ratio_of(sides));
    for (side who = 0; who < SIDE_COUNT; who++) {
        json_begin_object(keys[who]);
        write_outcome_members(&sides[who]);
        json_end_object();
    }
    json_end_object();
}

static void add_ratio(ratio_summary *sum, const task *t, double ratio)
{
    if (isnan(ratio))
        return;
    if (sum->count++ == 0 || ratio < sum->worst) {
        sum->worst = ratio;
        sum->worst_task = t;
    }
    sum->log_sum += log(ratio);
}

void report_task(task_report *report, const task *t, const outcome sides[SIDE_COUNT])
{
    (report->json ? write_row : print_row)(t, sides);
    *(sides[SIDE_ANYBLAS].verdict == VERDICT_NOT_RUN ? &report->skipped : &report->run) += 1;
    for (side who = 0; who < SIDE_COUNT; who++) {
        report->wrong += sides[who].verdict == VERDICT_WRONG;
        report->failed += sides[who].verdict == VERDICT_FAILED;
    }
    add_ratio(&report->ratios[t->routine->level][t->form - t->routine->forms], t, ratio_of(sides));
}

static void print_group(const ratio_summary *sum, bool is_first)
{
    const task *worst = sum->worst_task;
    if (is_first)
        printf("\nthe peer's time over ours\n%-5s %-4s %5s %8s %8s\n", "level", "type", "rows",
               "geomean", "worst");
    printf("%-5s %-4s %5d %8.3f %8.3f  %s\n", level_name(worst->routine->level), worst->type->name,
           sum->count, exp(sum->log_sum / sum->count), sum->worst, task_label(worst).text);
}

static void write_group(const ratio_summary *sum)
{
    const task *worst = sum->worst_task;
    json_begin_object(NULL);
    json_string("level", level_name(worst->routine->level));
    json_string("type", worst->type->name);
    json_integer("rows", sum->count);
    json_number("geomean", exp(sum->log_sum / sum->count));
    json_number("worst", sum->worst);
    json_string("worst_row", task_label(worst).text);
    json_end_object();
}

static void report_groups(const task_report *report)
{
    int reported = 0;
    for (int level = 1; level <= HOST_LEVEL; level++) {
        for (int type = 0; type < ROUTINE_TYPES; type++) {
            const ratio_summary *sum = &report->ratios[level][type];
            if (sum->count > 0 && report->json)
                write_group(sum);
            else if (sum->count > 0)
                print_group(sum, reported++ == 0);
        }
    }
}

void end_task_report(const task_report *report)
{
    if (!report->json) {
        report_groups(report);
        printf("\nrows: %d run, %d skipped; results: %d wrong, %d failed\n", report->run,
               report->skipped, report->wrong, report->failed);
        return;
    }
    json_end_array();
    json_begin_array("groups");
    report_groups(report);
    json_end_array();
    json_integer("skipped", report->skipped);
    json_integer("wrong", report->wrong);
    json_integer("failed", report->failed);
    json_end_object();
}

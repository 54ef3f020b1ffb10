#include "bench/kernels/benchmark_report.h"

#include "bench/measure/parallel.h"
#include "bench/report/table.h"
#include "cli/support/json.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static bool has_row(const benchmark *b, runner who)
{
    return who != BY_YARDSTICK || b->yardstick;
}

static const char *title_of(const benchmark *b, runner who)
{
    static const char *const titles[RUNNER_COUNT] = {
        [BY_DEVICE] = "kernel", [BY_ONE_THREAD] = "one thread", [BY_ALL_THREADS] = "all threads"};
    return who == BY_YARDSTICK ? b->yardstick->name : titles[who];
}

static const char *key_of(const benchmark *b, runner who)
{
    static const char *const keys[RUNNER_COUNT] = {
        [BY_DEVICE] = "kernel", [BY_ONE_THREAD] = "one_thread", [BY_ALL_THREADS] = "all_threads"};
    return who == BY_YARDSTICK ? b->yardstick->name : keys[who];
}

static double throughput_of(const benchmark_result *result, runner who)
{
    const benchmark *b = who == BY_YARDSTICK ? result->of->yardstick : result->of;
    const double amount = b->amount((double)result->size);
    return amount * 1e6 / measured(result->by[who].outcome.device_us);
}

/* The kernel's throughput over this runner's. */
static double ratio_to(const benchmark_result *result, runner who)
{
    return throughput_of(result, BY_DEVICE) / throughput_of(result, who);
}

static bool was_compared(const benchmark_run *run)
{
    return run->outcome.verdict == VERDICT_RIGHT || run->outcome.verdict == VERDICT_WRONG;
}

static void print_row(const benchmark_result *result, runner who)
{
    const benchmark_run *run = &result->by[who];
    printf("%-10s %10" PRId64 "  %-11s", result->of->name, result->size, title_of(result->of, who));
    print_figure(10, 1, measured(run->outcome.best_us));
    print_figure(10, 1, measured(run->outcome.device_us));
    print_figure(10, 1, throughput_of(result, who));
    printf(" %-8s", result->of->unit);
    print_figure(9, 3, who == BY_DEVICE ? NAN : ratio_to(result, who));
    if (was_compared(run))
        printf(" %9.1e %9.1e %10" PRId64, run->absolute_error, run->outcome.relative_error,
               run->mismatches);
    if (run->outcome.verdict != VERDICT_RIGHT)
        print_error(&run->outcome);
    putchar('\n');
}

static void write_run(const benchmark_result *result, runner who)
{
    const benchmark_run *run = &result->by[who];
    json_begin_object(key_of(result->of, who));
    json_string("verdict", verdict_name(run->outcome.verdict));
    json_number("best_us", measured(run->outcome.best_us));
    json_number("median_us", measured(run->outcome.device_us));
    json_number("throughput", throughput_of(result, who));
    if (who != BY_DEVICE)
        json_number("ratio", ratio_to(result, who));
    if (was_compared(run)) {
        json_number("max_absolute_error", run->absolute_error);
        json_number("max_relative_error", run->outcome.relative_error);
        json_integer("mismatches", run->mismatches);
    }
    if (*run->outcome.message)
        json_string("message", run->outcome.message);
    json_end_object();
}

void begin_benchmark_report(const rig *r, bool json)
{
    if (json) {
        json_begin_object(NULL);
        write_rig_members(r);
        json_integer("cpu_threads", core_count());
        json_begin_array("benchmarks");
        return;
    }
    print_device(r);
    printf("CPU threads: %d\n", core_count());
    printf("ratio: the kernel's throughput over the row's\n\n");
    printf("%-10s %10s  %-11s %10s %10s %10s %-8s %9s %9s %9s %10s\n", "benchmark", "size",
           "run by", "best us", "median us", "throughput", "", "ratio", "abs error", "rel error",
           "mismatches");
}

void report_benchmark(const benchmark_result *result, bool json, trouble_count *troubles)
{
    const benchmark *b = result->of;
    if (json) {
        json_begin_object(NULL);
        json_string("name", b->name);
        json_integer("size", result->size);
        json_string("unit", b->unit);
    } else {
        putchar('\n');
    }
    for (runner who = 0; who < RUNNER_COUNT; who++)
        if (has_row(b, who))
            (json ? write_run : print_row)(result, who);
    if (json)
        json_end_object();
    for (runner who = 0; who < RUNNER_COUNT; who++)
        if (has_row(b, who))
            count_trouble(troubles, b->name, title_of(b, who), &result->by[who].outcome);
}

#include "bench/cpu/comparison_report.h"

#include "bench/commands/rig_run.h"
#include "bench/cpu/comparison.h"
#include "bench/cpu/system_sgemm.h"
#include "bench/measure/progress.h"
#include "bench/report/table.h"
#include "cli/support/json.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static const struct {
    const char *key, *title;
} names[WAY_COUNT] = {[WAY_DEVICE] = {"anyblas", "anyblas"},
                      [WAY_WITH_TRANSFERS] = {"with_transfers", "with transfers"},
                      [WAY_NAIVE] = {"naive", "naive CPU"},
                      [WAY_SYSTEM_BLAS] = {"system_blas", "system BLAS"}};

static double gflops_of(const shape *s, const outcome *result)
{
    return shape_flops(s) * 1e-3 / measured(result->device_us);
}

/* The time of the CPU's faster way over this one's. */
static double speedup_of(const outcome ways[WAY_COUNT], way how)
{
    const double cpu_us =
        fmin(measured(ways[WAY_NAIVE].device_us), measured(ways[WAY_SYSTEM_BLAS].device_us));
    return cpu_us / measured(ways[how].device_us);
}

static void print_rows(const shape *s, const outcome ways[WAY_COUNT])
{
    putchar('\n');
    for (way how = 0; how < WAY_COUNT; how++) {
        printf("%7" PRId64 " %7" PRId64 " %7" PRId64 "  %-14s", s->m, s->n, s->k, names[how].title);
        print_figure(11, 1, measured(ways[how].device_us));
        print_figure(9, 1, gflops_of(s, &ways[how]));
        print_error(&ways[how]);
        print_figure(9, 3, speedup_of(ways, how));
        putchar('\n');
    }
}

static void write_shape(const shape *s, const outcome ways[WAY_COUNT])
{
    json_begin_object(NULL);
    json_shape_members(s);
    for (way how = 0; how < WAY_COUNT; how++) {
        json_begin_object(names[how].key);
        write_outcome_members(&ways[how]);
        json_number("gflops", gflops_of(s, &ways[how]));
        json_number("speedup", speedup_of(ways, how));
        json_end_object();
    }
    json_end_object();
}

static void begin(const rig *r, const system_blas *blas, bool json)
{
    if (json) {
        json_begin_object(NULL);
        write_rig_members(r);
        json_string("system_blas", blas->sgemm ? blas->path : NULL);
        json_begin_array("shapes");
        return;
    }
    printf("system BLAS: %s\n", blas->sgemm ? blas->path : "none");
    print_rig(r);
    printf("%7s %7s %7s  %-14s %11s %9s %7s %9s\n", "m", "n", "k", "run by", "us", "GFLOP/s",
           "error", "speedup");
}

static bool run_on(rig *r, const void *context)
{
    const request *asked = context;
    const system_blas blas = open_system_blas();
    const shape_list shapes = asked->chosen.shapes;
    trouble_count troubles = {0};
    reserve_for_shapes(r, shapes.at, shapes.count); /* if they do not all fit, each finds out */
    begin(r, &blas, asked->json);
    for (int i = 0; i < shapes.count && can_go_on(r, troubles.failed); i++) {
        const shape *s = &shapes.at[i];
        outcome ways[WAY_COUNT] = {0};
        fflush(stdout);
        show_progress("%d of %d: %s", i + 1, shapes.count, shape_label(s).text);
        compare_with_cpu(r, s, blas.sgemm, ways);
        clear_progress();
        (asked->json ? write_shape : print_rows)(s, ways);
        for (way how = 0; how < WAY_COUNT; how++)
            count_trouble(&troubles, shape_label(s).text, names[how].title, &ways[how]);
    }
    return end_with_troubles(troubles, asked->json);
}

bool report_cpu_comparisons(const request *asked)
{
    rig_options options = asked->rig;
    options.no_peer = true;
    return run_with_rig(&options, asked->json, run_on, asked);
}

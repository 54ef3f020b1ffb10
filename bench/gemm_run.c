#include "gemm_run.h"

#include "arithmetic.h"
#include "precompile.h"
#include "progress.h"
#include "report.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static bool ask_selector(const rig *r, const gemm_settings *settings, shape_result *result)
{
    const anyblasGemmProblem_t problem = shape_problem_in_mode(&result->shape, r->options.math);
    result->has_choice =
        succeeded(anyblasSelectorClassify(r->selector, &problem, &result->family)) &&
        succeeded(anyblasSelectorGetHeuristic(r->selector, &problem, &result->choice));
    if (!result->has_choice || settings->algorithms == 0)
        return result->has_choice;
    int count = 0;
    result->algorithms = list_algorithms(r->selector, &problem, &count);
    if (!result->algorithms)
        return false;
    result->algorithm_count = (int)smaller(count, settings->algorithms);
    result->outcomes = allocate((size_t)result->algorithm_count, sizeof *result->outcomes);
    return true;
}

static void measure(rig *r, const gemm_settings *settings, shape_result *result)
{
    workload work;
    if (!ask_selector(r, settings, result) || !workload_open(&work, r, &result->shape)) {
        condemn(&result->sides[SIDE_ANYBLAS], VERDICT_FAILED);
        return;
    }
    compare_sides(&work, settings->check_only ? NULL : &careful_timing, result->sides);
    if (result->algorithm_count > 0)
        sweep_algorithms(&work, settings->check_only ? NULL : &quick_timing, result->algorithms,
                         result->algorithm_count, result->outcomes);
    workload_close(&work);
}

static void explain_trouble(const shape *s, const char *who, const outcome *result)
{
    if (result->verdict == VERDICT_WRONG || result->verdict == VERDICT_FAILED)
        notice("%s: %s %s: %s", shape_label(s).text, who,
               result->verdict == VERDICT_WRONG ? "is wrong" : "failed", result->message);
}

static void explain_troubles(const shape_result *result)
{
    explain_trouble(&result->shape, "anyblas", &result->sides[SIDE_ANYBLAS]);
    explain_trouble(&result->shape, "cuBLAS", &result->sides[SIDE_PEER]);
    for (int i = 0; i < result->algorithm_count; i++)
        explain_trouble(&result->shape, algorithm_label(&result->algorithms[i]).text,
                        &result->outcomes[i]);
}

static const report_format *format_of(const gemm_settings *settings)
{
    return settings->json ? &json_report : &table_report;
}

static void run_shape(rig *r, const gemm_settings *settings, const shape *s, summary *total)
{
    shape_result result = {.shape = *s};
    measure(r, settings, &result);
    clear_progress();
    format_of(settings)->add(r, &result);
    fflush(stdout);
    explain_troubles(&result);
    summary_add(total, &result);
    free(result.algorithms);
    free(result.outcomes);
}

static void run_in_order(rig *r, const gemm_settings *settings, shape_list shapes, summary *total)
{
    for (int i = 0; i < shapes.count; i++) {
        show_progress("%d of %d: %s", i + 1, shapes.count, shape_label(&shapes.at[i]).text);
        run_shape(r, settings, &shapes.at[i], total);
        if (total->failed > 0 && !rig_is_alive(r)) {
            notice("stopping, because the device is lost: %s", last_failure());
            return;
        }
    }
}

bool run_shapes(shape_list shapes, const gemm_settings *settings)
{
    if (settings->json && isatty(STDOUT_FILENO))
        disable_progress();
    rig r;
    if (!rig_open(&r, &settings->rig)) {
        notice("%s", last_failure());
        rig_close(&r);
        return false;
    }
    /* If they do not all fit, each shape finds out for itself. */
    if (reserve_for_shapes(&r, shapes.at, shapes.count))
        precompile_shapes(&r, shapes.at, shapes.count);

    summary total = {.groups = allocate((size_t)shapes.count, sizeof *total.groups),
                     .skipped = settings->skipped};
    format_of(settings)->begin(&r);
    run_in_order(&r, settings, shapes, &total);
    format_of(settings)->end(&total);
    free(total.groups);
    rig_close(&r);
    return total.wrong == 0 && total.failed == 0;
}

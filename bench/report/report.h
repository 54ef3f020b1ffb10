/* The forms of a run's output. Each shape is printed as soon as it is done. */
#ifndef BENCH_REPORT_REPORT_H
#define BENCH_REPORT_REPORT_H

#include "bench/commands/request.h"
#include "bench/report/summary.h"

typedef struct {
    const request *asked;
    const rig *rig;
    shape_result *results;
    int count; /* of those that are done */
    run_tally tally;
} run_record;

static inline grouping grouping_of(const run_record *run)
{
    return run->asked->sweeps ? BY_FAMILY : BY_GROUP;
}

static inline summary summarise_run(const run_record *run)
{
    return summarise(run->results, run->count, grouping_of(run));
}

typedef struct {
    void (*begin)(const run_record *run);
    void (*add)(const run_record *run, const shape_result *result);
    void (*end)(const run_record *run);
} report_format;

extern const report_format gemm_table, heuristics_table, json_report;

/* The parts of the JSON report that others share. */
void write_rig_members(const rig *r);
void write_outcome_members(const outcome *result);

#endif

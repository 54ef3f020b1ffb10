/* What `kernels` prints: a table, or JSON. end_with_troubles ends either. */
#ifndef BENCH_KERNELS_BENCHMARK_REPORT_H
#define BENCH_KERNELS_BENCHMARK_REPORT_H

#include "bench/commands/rig_run.h"
#include "bench/kernels/benchmark_trial.h"

void begin_benchmark_report(const rig *r, bool json);
void report_benchmark(const benchmark_result *result, bool json, trouble_count *troubles);

#endif

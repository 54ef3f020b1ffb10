/* What `gemm --cpu` prints. */
#ifndef BENCH_CPU_COMPARISON_REPORT_H
#define BENCH_CPU_COMPARISON_REPORT_H

#include "bench/commands/request.h"

/* Runs the shapes, and prints each as it is done. Returns whether all results were right. */
bool report_cpu_comparisons(const request *asked);

#endif

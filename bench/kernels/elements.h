/* Compares every element of a benchmark's result with what is expected of it. */
#ifndef BENCH_KERNELS_ELEMENTS_H
#define BENCH_KERNELS_ELEMENTS_H

#include "bench/kernels/benchmark.h"
#include "bench/measure/workload.h"

typedef struct {
    outcome outcome; /* whose relative error is the largest of any element */
    double absolute_error;
    int64_t mismatches; /* elements that are outside their bounds */
} benchmark_run;

benchmark_run judge_elements(const benchmark *b, operands on_host, int64_t count);

#endif

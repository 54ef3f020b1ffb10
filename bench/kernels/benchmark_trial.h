/* One benchmark, on the device and on the CPU. Only a right result is timed. */
#ifndef BENCH_KERNELS_BENCHMARK_TRIAL_H
#define BENCH_KERNELS_BENCHMARK_TRIAL_H

#include "bench/kernels/elements.h"

typedef enum { BY_DEVICE, BY_YARDSTICK, BY_ONE_THREAD, BY_ALL_THREADS, RUNNER_COUNT } runner;

typedef struct {
    const benchmark *of;
    int64_t size;
    benchmark_run by[RUNNER_COUNT];
} benchmark_result;

benchmark_result run_benchmark(rig *r, const benchmark *b, benchmark_size size);

#endif

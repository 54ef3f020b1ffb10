/* One SGEMM, checked and timed on the device and on the CPU. */
#ifndef BENCH_CPU_COMPARISON_H
#define BENCH_CPU_COMPARISON_H

#include "bench/measure/host_sgemm.h"
#include "bench/measure/workload.h"

typedef enum {
    WAY_DEVICE,
    WAY_WITH_TRANSFERS, /* A and B go up, and C comes down */
    WAY_NAIVE,
    WAY_SYSTEM_BLAS, /* not run if there is none */
    WAY_COUNT
} way;

/* `ways` starts zeroed, and `system_sgemm` may be NULL. */
void compare_with_cpu(rig *r, const shape *s, fortran_sgemm *system_sgemm, outcome ways[WAY_COUNT]);

#endif

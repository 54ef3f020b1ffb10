/* sgemm_ on pageable host memory, from libanyblas_host beside NVBLAS. Times are the host's, and so
 * include the copies. */
#ifndef BENCH_ROUTINES_HOST_GEMM_H
#define BENCH_ROUTINES_HOST_GEMM_H

#include "bench/measure/timing.h"
#include "bench/routines/task.h"

/* Once in a process. With a NULL plan it checks and does not time. */
void run_host_gemm(const rig *r, const task *t, const timing_plan *plan, outcome sides[SIDE_COUNT]);

#endif

/* Fills the device's kernel cache on all cores, by making calls. Failures are left to the checks.
 */
#ifndef BENCH_MEASURE_PRECOMPILE_H
#define BENCH_MEASURE_PRECOMPILE_H

#include "bench/measure/rig.h"

/* Each thread has a handle with the rig's device and math mode. The calls may share their operands,
 * which the default stream keeps in order. A lone call is left to its first use. */
typedef void compiling_call(const void *context, anyblasHandle_t handle, int index);
void compile_on_all_cores(const rig *r, int count, compiling_call *call, const void *context);

/* A GEMM's kernels are compiled on tiny problems, but for the few that sum splits. */
typedef struct {
    shape shape;
    anyblasAlgorithm_t algorithm;
} kernel_job;

/* A tiny problem that has the same main kernel as `algorithm` has on `s`. */
kernel_job stand_in_for(const shape *s, const anyblasAlgorithm_t *algorithm);

/* Starts zeroed. */
typedef struct {
    kernel_job *at;
    int count, capacity;
} kernel_jobs;

/* Adds the stand-in, unless the list has it. */
void want_kernel(kernel_jobs *jobs, const shape *s, const anyblasAlgorithm_t *algorithm);

/* Compiles them, and frees the list. */
void precompile(const rig *r, kernel_jobs *jobs);

#endif

/* Fills the device's kernel cache on all cores, by running each kernel on a tiny problem. The few
 * kernels that sum splits are left to their first use, and failures to the checks. */
#ifndef BENCH_MEASURE_PRECOMPILE_H
#define BENCH_MEASURE_PRECOMPILE_H

#include "bench/measure/rig.h"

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

/* A handle for a thread that compiles, with the rig's device and math mode; or NULL. */
anyblasHandle_t open_compiling_handle(const rig *r);

/* Compiles them, and frees the list. */
void precompile(const rig *r, kernel_jobs *jobs);

#endif

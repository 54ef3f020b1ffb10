/* NVBLAS, NVIDIA's BLAS for host memory, which reads a configuration file at its first call. */
#ifndef BENCH_ROUTINES_NVBLAS_H
#define BENCH_ROUTINES_NVBLAS_H

#include "bench/measure/host_sgemm.h"

#include <stdio.h>

typedef struct {
    char path[32];
    FILE *stream;
} temporary_file;

typedef struct {
    fortran_sgemm *sgemm;
    temporary_file configuration, log; /* neither under the user's own configuration */
} nvblas;

/* Unless NVBLAS_CONFIG_FILE is set, it runs on one GPU ("cuda:1"), and its CPU BLAS is the library
 * that holds `fallback`. Close it after its first call, or if this fails. */
bool nvblas_open(nvblas *library, const char *device, fortran_sgemm *fallback);
void nvblas_close(nvblas *library);

/* Fails if a call was passed to the CPU BLAS, as small ones are. */
bool nvblas_used_gpu(const nvblas *library);

#endif

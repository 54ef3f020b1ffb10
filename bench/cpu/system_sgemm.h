/* The CPU's own BLAS, if the system has one. */
#ifndef BENCH_CPU_SYSTEM_SGEMM_H
#define BENCH_CPU_SYSTEM_SGEMM_H

#include "bench/measure/host_sgemm.h"

#include <limits.h>

typedef struct {
    fortran_sgemm *sgemm; /* NULL if there is none */
    char path[PATH_MAX];  /* past any links, since libblas.so.3 may be anyone's */
} system_blas;

/* Tells the user if there is none. */
system_blas open_system_blas(void);

#endif

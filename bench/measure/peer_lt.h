/* cuBLASLt, for fp8, which cuBLAS itself does not multiply. */
#ifndef BENCH_MEASURE_PEER_LT_H
#define BENCH_MEASURE_PEER_LT_H

#include "bench/measure/gemm_call.h"

/* What a cuBLAS handle keeps, and each call of cuBLASLt brings. */
typedef struct {
    void *handle; /* cuBLAS's own serves */
    anyblasStream_t stream;
    void *workspace;
    size_t workspace_bytes;
} lt_resources;

/* The other function needs this to have succeeded. */
bool peer_lt_load(void);

/* With the first choice of cuBLASLt's heuristic. */
anyblasStatus_t call_peer_lt(const lt_resources *with, const shape *s,
                             const anyblasGemmDescriptor_t *d);

#endif

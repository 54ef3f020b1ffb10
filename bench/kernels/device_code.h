/* A benchmark, ready to run on a device. */
#ifndef BENCH_KERNELS_DEVICE_CODE_H
#define BENCH_KERNELS_DEVICE_CODE_H

#include "bench/kernels/benchmark.h"

#include <anyblas/expressions.h>

typedef struct {
    const benchmark *of;
    anyblasHandle_t handle;
    anyblasKernel_t kernel;         /* or NULL */
    anyblasExpression_t expression; /* likewise */
} device_code;

/* Destroy it even if this fails. */
bool device_code_create(device_code *code, anyblasHandle_t handle, const benchmark *b,
                        benchmark_size size);
void device_code_destroy(device_code *code);

bool device_code_queue(const device_code *code, const operands *on);

#endif

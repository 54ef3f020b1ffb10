/* The benchmarks of `kernels`. Each computes a vector or a square from up to two others. */
#ifndef BENCH_KERNELS_BENCHMARK_H
#define BENCH_KERNELS_BENCHMARK_H

#include "bench/kernels/frame.h"

#include <anyblas/anyblas.h>

/* All on the host, or all on the device. */
typedef struct {
    int64_t size; /* the length, or the side */
    void *x, *y, *result;
    anyblasMath_t math;
} operands;

typedef struct {
    double value;
    double bound; /* on an honest result's distance from it */
} expectation;

typedef struct benchmark {
    const char *name;
    anyblasDataType_t type; /* of every operand: R_32F or R_32U */
    int64_t default_side;   /* 0 for a vector */
    bool starts_as_y;       /* the result is updated in place */

    /* Throughput is this amount in a second. */
    const char *unit;
    double (*amount)(double size);

    /* One of these runs it on the device. A formula is of x, y and a, which is y's first element.
     */
    vector_rule *of_vector;
    square_rule *of_square;
    const char *formula;
    anyblasStatus_t (*routine)(anyblasHandle_t handle, const operands *on);

    /* For a range of a vector's elements, or of a square's columns. */
    void (*on_cpu)(const operands *on, int64_t begin, int64_t end);
    expectation (*expect)(const operands *on, int64_t index);

    const struct benchmark *yardstick; /* a routine that takes turns with it, or NULL */
} benchmark;

static inline bool is_square(const benchmark *b)
{
    return b->default_side > 0;
}

extern const benchmark saxpy_benchmark, product_benchmark, mandelbrot_benchmark, stencil_benchmark,
    hash_benchmark, expression_benchmark;

#endif

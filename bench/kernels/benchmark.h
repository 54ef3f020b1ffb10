/* The benchmarks of `kernels`. Each computes a vector or a square from up to two others. */
#ifndef BENCH_KERNELS_BENCHMARK_H
#define BENCH_KERNELS_BENCHMARK_H

#include "bench/kernels/frame.h"

#include <anyblas/anyblas.h>

typedef struct {
    double centre, scale;
} row_summary;

/* All on the host, or all on the device. */
typedef struct {
    int64_t size; /* the length, or the side */
    void *x, *y, *result;
    anyblasMath_t math;
    int64_t row_length; /* it divides the length */
    row_summary row;    /* while an element is judged, of its row of x */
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

    /* For a formula over rows, whose y is one row. */
    row_summary (*summarise)(const float *row, int64_t length);

    const struct benchmark *yardstick; /* a routine that takes turns with it, or NULL */
} benchmark;

typedef struct {
    int64_t size, row_length;
    bool gives_lengths; /* at each run of a formula, and not when it is compiled */
} benchmark_size;

static inline bool is_square(const benchmark *b)
{
    return b->default_side > 0;
}

extern const benchmark saxpy_benchmark, product_benchmark, mandelbrot_benchmark, stencil_benchmark,
    hash_benchmark, expression_benchmark, softmax_benchmark, layernorm_benchmark, copy_benchmark;

double gigabytes_of_two_vectors(double length);

#endif

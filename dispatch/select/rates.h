/* The half of the cost model that knows kernels and no sizes: what one block costs. */
#ifndef DISPATCH_SELECT_RATES_H
#define DISPATCH_SELECT_RATES_H

#include "dispatch/plan/plan.h"
#include "dispatch/select/cost_profile.h"

#include <math.h>

/* Cycles for which a block keeps its compute unit busy and, if it runs alone, leaves it idle. */
typedef struct {
    double busy, idle;
} block_time;

typedef struct {
    cost_class which;
    block_time step;
    double cold_wait;              /* more idle cycles in a step, if its loads go to memory */
    block_time tile;               /* to start, and to stage the sums */
    block_time store[STORE_KINDS]; /* a whole tile */
    double reread;                 /* more busy cycles, to add to C */
    double written_byte;           /* as a multiple of the data sheet's time */
} kernel_rates;

/* For a plan that has its kernel and its footprint. */
kernel_rates rate_kernel(const device_caps *caps, const gemm_plan *plan);

/* What is contiguous of a side in one step of a tile that has so many rows and so much k. */
static inline int64_t count_run_bytes(const kernel_spec *kernel, int side, int64_t rows, int64_t k)
{
    const int64_t elements = kernel->side[side].k_major ? MAX(1, MIN(kernel->block_k, k)) : rows;
    const int64_t bytes = elements * formats[kernel->input].bytes;
    return kernel->kind == KERNEL_WGMMA ? MIN(bytes, LINE_BYTES) : bytes;
}

static inline run_alignment alignment_as_read(const gemm_plan *plan, int side, run_alignment stored)
{
    return !plan->kernel.side[side].aligned ? ON_ELEMENTS
           : plan->repack[side].is_needed   ? ON_LINES
                                            : stored;
}

/* As if C were aligned and its columns m apart. */
static inline store_kind classify_store(const gemm_shape *shape)
{
    const int64_t rows = shape->extent[SIDE_A] % CHUNK_BYTES;
    if (rows * formats[shape->output].bytes % CHUNK_BYTES == 0 && !shape->pointer_arrays)
        return STORE_TMA;
    return rows * sum_bytes(shape->output) % CHUNK_BYTES == 0 ? STORE_VECTORS : STORE_ELEMENTS;
}

/* The share of a shape's loads that go to memory. */
static inline double cold_share(const gemm_shape *shape, const device_caps *caps)
{
    const double bytes = ((double)shape->extent[SIDE_A] + (double)shape->extent[SIDE_B]) *
                         (double)shape->k * (double)shape->batch * formats[shape->input].bytes;
    return bytes / (bytes + costs_of(caps)->warm_bytes);
}

static inline double fourth_power(double x)
{
    return x * x * (x * x);
}

/* Above the larger of the two, since limits that are close to each other never overlap fully. */
static inline double smooth_max(double x, double y)
{
    return sqrt(sqrt(fourth_power(x) + fourth_power(y)));
}

#endif

/* What the cost model's parts share. Times are cycles of the busiest compute unit, for one piece.
 * Each part's constants are fitted to timings of algorithms on an H100; other devices differ
 * only through their caps. */
#ifndef DISPATCH_COST_TERMS_H
#define DISPATCH_COST_TERMS_H

#include "plan.h"

#include <math.h>

/* What the busiest compute unit runs. */
typedef struct {
    double blocks, split_blocks;
    double steps;    /* of all its blocks */
    double together; /* blocks at a time */
    double k_per_step;
} unit_load;

/* Above the larger of the two, since limits that are close to each other never overlap fully. */
static inline double smooth_max(double x, double y)
{
    return sqrt(sqrt(x * x * x * x + y * y * y * y));
}

static inline double count_warps(const gemm_plan *plan)
{
    return (double)plan->footprint.threads / WARP;
}

unit_load load_unit(const device_caps *caps, const gemm_plan *plan);

/* The contiguous bytes of a side that a block reads in one step. */
double run_bytes(const gemm_plan *plan, int side);

double transfer_cycles(const device_caps *caps, double bytes);

/* To read each operand from memory once, and write C. Each run costs `run_waste` more bytes. */
double memory_cycles(const device_caps *caps, const gemm_plan *plan, double run_waste);

double fma_cycles(const device_caps *caps, const gemm_plan *plan);
double packed_cycles(const device_caps *caps, const gemm_plan *plan);
double tensor_core_cycles(const gemm_shape *shape, const device_caps *caps, const gemm_plan *plan);

#endif

/* A plan is an algorithm worked out for one shape on one device: kernels, grids and scratch. */
#ifndef DISPATCH_PLAN_PLAN_H
#define DISPATCH_PLAN_PLAN_H

#include "dispatch/problem.h"

/* In a shorter sum, what tensor cores truncate is more than FMAs round away. */
enum { MIN_EMULATED_K = 64 };

/* The part of a problem that one launch takes. Nearly always that is all of it; else launches
 * repeat, so that none passes the device's limits or the kernels' 32-bit indices. */
typedef struct {
    int64_t extent[SIDES];
    int64_t k;
    int64_t batch;
    c_part triangle; /* WHOLE_C unless the shape has one, and the piece has all of it */
} gemm_piece;

/* An operand's copy in the workspace. Distances are in bytes. */
typedef struct {
    bool is_needed;
    int64_t offset, ld, stride;
} repack_plan;

typedef struct {
    kernel_spec kernel;
    kernel_footprint footprint;
    int resident_blocks; /* on one compute unit */
    int64_t wave;        /* tiles that the device works on at once */
    gemm_piece piece;
    repack_plan repack[SIDES];
    int64_t repack_bytes; /* the partial tiles follow them */
    int64_t split_tiles;  /* the last ones of a piece; 0 without split-K */
    int splits;
    int reduce_slices;
    bool adds_to_partials; /* pieces of k meet there, and not in C */
    bool needs_pool;       /* the shape's workspace is too small for what it cannot do without */
    int64_t totals_offset; /* of what a formula's reductions keep: totals.h */
    int64_t workspace_bytes;
} gemm_plan;

static inline bool repacks_any(const gemm_plan *plan)
{
    return plan->repack[SIDE_A].is_needed || plan->repack[SIDE_B].is_needed;
}

/* Whether each half of a gate is made of whole chunks of a partial tile. */
static inline bool can_pair_partials(const kernel_spec *kernel)
{
    return !kernel->traits.is_gated ||
           block_rows(kernel, SIDE_A) % (GATE_HALVES * chunk_sums(kernel->input)) == 0;
}

/* The rectangle of tiles that a launch has for each product. A triangle's are folded into one of
 * half its lines, where that saves any: ptx/gemm/scheduler/orders.c. */
typedef struct {
    int64_t along[SIDES];
    bool is_folded;
} tile_walk;

tile_walk find_walk(const kernel_spec *kernel, const gemm_piece *piece);

/* Those that each take a tile: the units of a cluster count as one. A cluster must lie in one group
 * of units, so an H100 has room for large ones in only 120 of its 132. */
static inline int count_units(const device_caps *caps, const kernel_spec *kernel)
{
    const int usable = kernel->cluster > 2 ? caps->units * 10 / 11 : caps->units;
    return kernel->cluster > 1 ? MAX(1, usable / kernel->cluster) : usable;
}

/* Blocks, before any splitting. Of groups along n, the most that there may be. */
int64_t count_tiles(const kernel_spec *kernel, const gemm_piece *piece);

/* Those of `splits` that get any of k. Each takes whole steps, and so is as aligned as the first.
 */
int usable_splits(const kernel_spec *kernel, int64_t k, int splits);

int64_t count_reduce_blocks(const gemm_plan *plan, int64_t split_tiles);

int64_t count_repack_blocks(const gemm_shape *shape, int side, const gemm_piece *piece);

/* As much as 32-bit indices can reach. */
int64_t usable_workspace(const gemm_shape *shape);

/* The unit's FMA lanes that each multiply-add of this format takes. */
double lanes_per_multiply(const device_caps *caps, format f);

#endif

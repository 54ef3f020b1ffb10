/* The cost model's constants for one kind of target. Times are cycles of one compute unit, and an
 * instruction is one warp's. */
#ifndef DISPATCH_SELECT_COST_PROFILE_H
#define DISPATCH_SELECT_COST_PROFILE_H

#include "dispatch/problem.h"

typedef enum {
    COST_TILED,
    COST_STREAMING,
    COST_MATRICES, /* each warp or subgroup feeds its own tensor core */
    COST_WGMMA,
    COST_EMULATING_WGMMA,
    COST_CLASSES
} cost_class;

typedef enum { COPY_CHUNKS, COPY_ELEMENTS, COPY_TRANSPOSED, COPY_NARROW, COPY_KINDS } copy_kind;
typedef enum { STORE_TMA, STORE_VECTORS, STORE_ELEMENTS, STORE_PARTIALS, STORE_KINDS } store_kind;

typedef double by_class[COST_CLASSES];

typedef struct {
    /* Issuing one step along k. */
    by_class multiply;           /* times the data sheet's cycles */
    by_class awkward_multiply;   /* more of them, for each operand that comes the slow way */
    double f64_matrices;         /* in place of `multiply` */
    by_class step, cluster_step; /* for each warp; more, in a cluster */
    by_class cut;                /* a line of values cut into limbs */
    by_class copy[COPY_KINDS];   /* an instruction that fetches an operand */
    by_class contention;         /* the share that is added to all these if every unit is at work */

    /* The unit's one path to L1 and shared memory. */
    by_class read_line, element_line; /* a line read; more, if an element at a time */
    by_class copy_path[COPY_KINDS];
    by_class touched_line;

    /* Starting a tile, and storing it. All but the first two are for a warp's worth of sums. */
    by_class tile_start; /* for each warp */
    by_class fill;       /* times a step's copies, for each stage */
    by_class staged;     /* for each slice */
    by_class staged_across, reread;
    by_class store[STORE_KINDS];

    /* What a block waits for, unless others keep the unit busy. */
    by_class multiply_stall, feed_stall, tile_stall; /* times what one of its warps issues */
    by_class cache_latency, memory_latency;          /* of a step's loads; more, from memory */
    by_class gather_latency, gathered_word;          /* if registers hold them */
    by_class tile_latency, cold_tile, slice_latency;

    /* Once in a launch: always, from memory, and in each special case. */
    by_class start, cold_start, cluster_start, repacked_start, tail_start;
    /* Blocks that start before the last kernel ends crowd onto the units that it has left: the
     * share of a unit's spare room that they fill, after any kernel and after repacking. */
    by_class early_block, early_repacked;

    /* From the L2 cache to one unit. */
    by_class cache_byte, cache_run[RUN_ALIGNMENTS];
    by_class multicast;   /* the share of those that a cluster's other block still costs */
    by_class outside_row; /* a step of a row that is past the edge */
    by_class crowding;    /* the share that is added if every unit is reading */
    double warm_bytes;    /* operands this small are as likely as not to be in the cache */

    /* The cache's banks. */
    by_class bank_run[RUN_ALIGNMENTS], banks;
    by_class bank_delay; /* the share of their time that nothing overlaps */

    /* Memory, as multiples of the data sheet's time. */
    by_class read_byte, written_byte, partial_byte;
    by_class ragged_byte;           /* more, where tiles of C share sectors */
    by_class read_run, written_run; /* the bytes wasted on each */
    double repacked_byte;

    /* The other kernels. */
    double reduce_start, reduce_trip, reduce_block, reduce_byte;
    double repack_start, repack_block, repack_byte;
    double packed_start, packed_store, packed_read, packed_latency, packed_byte, packed_element;
} cost_profile;

extern const cost_profile ptx_costs, glsl_costs;

static inline const cost_profile *costs_of(const device_caps *caps)
{
    return caps->sm ? &ptx_costs : &glsl_costs;
}

#endif

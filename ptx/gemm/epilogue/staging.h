/* Stores a tile by way of shared memory. There the slices are summed, in a fixed order, and the
 * values are dealt out again so that stores are contiguous whatever the threads' layout. */
#ifndef PTX_GEMM_EPILOGUE_STAGING_H
#define PTX_GEMM_EPILOGUE_STAGING_H

#include "ptx/gemm/epilogue/cluster_slices.h"
#include "ptx/gemm/mainloop/atom.h"
#include "ptx/gemm/scheduler/scheduler.h"

enum { USUAL_RUNS = 4, MAX_RUNS = 16 };

/* The threads that store together: a block, or one warpgroup with part of the tile. */
typedef struct {
    int threads;
    ir_value thread;
    int size[SIDES];
    ir_value first[SIDES]; /* in the block's tile */
    ir_value area;         /* its shared memory, which it must have finished with */
    int area_bytes;
    ir_value barrier; /* its number; the constant 0 for the whole block's */
    /* The runs of C that a thread reads in one trip, where they are vectors and where not. */
    int vectors_at_once, elements_at_once;
    bool is_short_of_registers;
    cluster_slices across;
} staging_team;

void team_barrier(ir_builder *b, const staging_team *team);

/* How much of the team's part lies inside C. */
ir_value team_extent(ir_builder *b, const staging_team *team, const tile_position *tile, int side);

/* The shared memory that a team of this size takes, within `budget` if that can be. */
int staging_bytes(const kernel_spec *spec, const int size[SIDES], int budget);
int count_staged_columns(const kernel_spec *spec, const int size[SIDES], int budget);

/* Writes C or, for split work, a partial tile. `place` counts from the team's corner. */
void store_tile(ir_builder *b, const kernel_spec *spec, const staging_team *team,
                const block_work *work, const thread_place *place, const accumulators *tile);

/* The same for a block that is one team. It takes the whole of shared memory, of which the mainloop
 * needs `mainloop_bytes`. The store ends the block. */
kernel_footprint measure_block_staging(const kernel_spec *spec, const ir_limits *limits,
                                       int mainloop_bytes);
void store_block_tile(ir_builder *b, const kernel_spec *spec, const block_work *work,
                      const thread_place *place, const accumulators *tile);

#endif

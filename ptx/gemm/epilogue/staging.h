/* Stores a tile by way of shared memory. There the slices are summed, in a fixed order, and the
 * values are dealt out again so that stores are contiguous whatever the threads' layout. */
#ifndef PTX_GEMM_EPILOGUE_STAGING_H
#define PTX_GEMM_EPILOGUE_STAGING_H

#include "ptx/gemm/epilogue/team.h"

enum { USUAL_RUNS = 4, MAX_RUNS = 16 };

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

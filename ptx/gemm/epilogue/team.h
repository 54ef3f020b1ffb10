/* The threads that store together: a block, or one warpgroup with part of the tile. */
#ifndef PTX_GEMM_EPILOGUE_TEAM_H
#define PTX_GEMM_EPILOGUE_TEAM_H

#include "ptx/gemm/epilogue/cluster_slices.h"
#include "ptx/gemm/mainloop/atom.h"
#include "ptx/gemm/scheduler/scheduler.h"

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

#endif

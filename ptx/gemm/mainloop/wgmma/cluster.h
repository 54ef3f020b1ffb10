/* A block's place in its cluster. Its neighbours are the blocks of its slice that have the same
 * part of either side, itself included: they fill its stages, and it theirs. */
#ifndef PTX_GEMM_MAINLOOP_WGMMA_CLUSTER_H
#define PTX_GEMM_MAINLOOP_WGMMA_CLUSTER_H

#include "ptx/gemm/scheduler/scheduler.h"

static inline int blocks_in_slice(const kernel_spec *spec)
{
    return spec->cluster / spec->slices;
}

/* Which part of a side the block has. */
ir_value place_in_cluster(ir_builder *b, const kernel_spec *spec, int side);

ir_value slice_of_block(ir_builder *b, const kernel_spec *spec);
ir_value rank_in_slice(ir_builder *b, const kernel_spec *spec);

/* Each takes whole steps, so the last may get none. */
void narrow_to_slice(ir_builder *b, const kernel_spec *spec, block_work *work);

/* That, and the block's part of the tile. */
void narrow_to_block(ir_builder *b, const kernel_spec *spec, block_work *work);

/* A mask of the ranks that have the same part; 0 if no other does. */
ir_value mask_sharers(ir_builder *b, const kernel_spec *spec, int side);

static inline int count_neighbours(const kernel_spec *spec)
{
    return blocks_along(spec, SIDE_A) + blocks_along(spec, SIDE_B) - 1;
}

ir_value rank_of_neighbour(ir_builder *b, const kernel_spec *spec, ir_value index);

#endif

/* Gives each block its tile of C and its range of k. Split-K starts here. */
#ifndef PTX_GEMM_SCHEDULER_SCHEDULER_H
#define PTX_GEMM_SCHEDULER_SCHEDULER_H

#include "ptx/gemm/scheduler/groups.h"

typedef struct {
    tile_position tile;
    ir_value k_start, k_count;
    ir_value is_split;
    ir_value partial; /* which partial tile a split block writes */
    ir_range listed;  /* the loop over a block's tiles, if groups are listed */
} block_work;

/* How many tiles are split, over the whole batch. */
ir_value count_split_tiles(ir_builder *b, const kernel_spec *spec, const ir_value block[SIDES]);

tile_position locate_tile(ir_builder *b, const kernel_spec *spec, const ir_value block[SIDES],
                          ir_value tile);

/* What a block will take first, unless alpha is 0. It reads no memory, and so is not for groups. */
block_work foresee_first_item(ir_builder *b, const kernel_spec *spec);

/* Those below call await_inputs. With alpha == 0 the range of k is empty, so A and B are not read.
 * So it is in a tile that the order skips. */

/* For a block that takes one tile. Of listed groups it takes several, so a loop lies between. */
block_work begin_block(ir_builder *b, const kernel_spec *spec);
void end_block(ir_builder *b, const kernel_spec *spec, const block_work *work);

/* For persistent blocks: the loop over a cluster's share of the whole and partial tiles. */
ir_range for_each_work_item(ir_builder *b, const kernel_spec *spec, block_work *work);
void end_work_item(ir_builder *b, const kernel_spec *spec, ir_range item);

#endif

/* A consumer's loop over its block's tiles, and the ways that each leaves. */
#ifndef PTX_GEMM_MAINLOOP_WGMMA_TILE_LOOP_H
#define PTX_GEMM_MAINLOOP_WGMMA_TILE_LOOP_H

#include "ptx/gemm/mainloop/wgmma/consumer.h"

/* `multiply_tile` adds one tile's range of k to the sums. */
typedef void tile_multiplier(ir_builder *b, consumer *c, ir_value k_count);
void consume_tiles(ir_builder *b, consumer *c, tile_multiplier *multiply_tile);

/* Before a tile is multiplied. */
void prepare_epilogue(ir_builder *b, consumer *c, const block_work *work);

/* Where fetches_own_source, this comes some time before each store. */
void fetch_own_source(ir_builder *b, const consumer *c, const block_work *work);

void store_consumer_tile(ir_builder *b, const consumer *c, const block_work *work);

#endif

/* Asks for what the epilogue will read while the tile is still being multiplied. */
#ifndef PTX_GEMM_EPILOGUE_LOOKAHEAD_H
#define PTX_GEMM_EPILOGUE_LOOKAHEAD_H

#include "ptx/gemm/scheduler/scheduler.h"

/* For a whole block: what beta will scale. */
void prefetch_c(ir_builder *b, const kernel_spec *spec, const block_work *work);

/* For a warpgroup, with the tile of its block: a formula's vectors. Its matrices
 * would only hold up the product's. */
void prefetch_vectors(ir_builder *b, const kernel_spec *spec, const tile_position *tile,
                      ir_value thread);

#endif

/* A warpgroup's quick way out, where beta is 0: the values go to shared memory in C's format,
 * and TMA copies take them from there while the next tile is multiplied. */
#ifndef PTX_GEMM_EPILOGUE_TMA_STORE_H
#define PTX_GEMM_EPILOGUE_TMA_STORE_H

#include "ptx/gemm/epilogue/staging.h"

/* The tile leaves in subtiles: the warpgroup's rows on the M side, by a line's worth of the
 * other. */
enum { TMA_SUBTILE_BYTES = WGMMA_M * LINE_BYTES };

/* How many subtiles a warpgroup's tile makes; 0 if the kernel cannot store it this way. */
int count_tma_subtiles(const kernel_spec *spec);

/* The team's area holds at least one subtile, and no copy from it may be in flight.
 */
void store_by_tma(ir_builder *b, const kernel_spec *spec, const staging_team *team,
                  const tile_position *tile, const thread_place *place, scalar alpha,
                  const accumulators *sums);

#endif

/* A warpgroup's quick way out, for C = alpha * sum: the values go to shared memory in C's format,
 * and tensor copies take them from there while the next tile is multiplied. */
#ifndef KERNELS_BOXED_STORE_H
#define KERNELS_BOXED_STORE_H

#include "staging.h"

enum { BOX_BYTES = GROUP_COLUMNS * LINE_BYTES };

/* How many boxes a warpgroup's tile makes; 0 if the kernel cannot store it this way. */
int count_boxes(const kernel_spec *spec);

/* The team's area holds at least one box, and no copy from it may be in flight. */
void store_boxes(ir_builder *b, const kernel_spec *spec, const staging_team *team,
                 const tile_position *tile, ir_value alpha, const accumulators *sums);

#endif

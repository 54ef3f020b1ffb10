/* Stores a block's tile by way of shared memory. There the slices are summed, in a fixed order, and
 * the values are dealt out again so that stores are contiguous whatever the threads' layout. */
#ifndef KERNELS_STAGING_H
#define KERNELS_STAGING_H

#include "atom.h"
#include "scheduler.h"

/* The shared memory that staging needs, in a kernel that has `spare_bytes` to lend it. */
int staging_bytes(const kernel_spec *spec, const ir_limits *limits, int spare_bytes);

/* Writes C or, in a split block, a partial tile. Overwrites the whole arena, so the block must have
 * finished with it. */
void store_tile(ir_builder *b, const kernel_spec *spec, const block_work *work,
                const thread_place *place, const accumulators *tile);

#endif

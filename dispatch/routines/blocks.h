/* Cuts a triangle into blocks on its diagonal and the links between them. Blocks of one size make
 * one batch, so there are about log(n) batches. */
#ifndef DISPATCH_ROUTINES_BLOCKS_H
#define DISPATCH_ROUTINES_BLOCKS_H

#include "dispatch/routines/view.h"

/* Blocks that are `pitch` apart along the diagonal. */
typedef struct {
    int64_t first[AXES], extent[AXES];
    int64_t batch, pitch;
} block_batch;

/* Each steps on from a batch of zeros, and returns false after the last. The size is that of the
 * blocks on the diagonal. */
bool next_diagonal_blocks(block_batch *at, int64_t n, int64_t size);
bool next_links(block_batch *at, int64_t n, int64_t least_size, bool is_lower);

view blocks_of(view v, const block_batch *at);

/* The rows of another matrix that are numbered as the blocks' rows or columns. */
view rows_of_blocks(view v, const block_batch *at, int axis);

#endif

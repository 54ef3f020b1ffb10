/* Device memory, as a cache of the operands of one call that all its workers share. */
#ifndef BLAS_HOST_BLOCKS_H
#define BLAS_HOST_BLOCKS_H

#include "blas/host/worker.h"

enum { MAX_BLOCKS = 1024 };

typedef struct block block;

/* The budget is passed only if the blocks that are held at one time pass it. */
void blocks_begin_call(size_t budget_bytes);

/* Forgets what blocks hold, since the program may now change it, and frees most of the memory. */
void blocks_end_call(worker *self);

/* Finds the operand on the device or makes room for it, and uploads it if it is read.
 * Even after a failure, a block that this gives must be released. */
anyblasStatus_t block_hold(worker *self, const operand *array, block **held);

/* These accept NULL. Discarding says that the contents will not be wanted again. */
void *block_memory(const block *held);
void block_release(block *held);
void block_discard(block *held);

#endif

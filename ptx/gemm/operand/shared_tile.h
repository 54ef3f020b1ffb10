/* Where each element of an operand's tile lies in shared memory. */
#ifndef PTX_GEMM_OPERAND_SHARED_TILE_H
#define PTX_GEMM_OPERAND_SHARED_TILE_H

#include "ptx/spec.h"

/* A swizzle XORs a line's number into the numbers of its chunks, which spreads runs over the banks
 * as padding would. Such a tile starts on a line, and all its sizes are powers of two. */
typedef enum {
    PADDED,
    SWIZZLED,          /* for reads of one chunk from each of eight runs */
    SWIZZLED_REVERSED, /* the number's bits reversed: for reads of two or four chunks from fewer */
} tile_swizzle;

typedef struct {
    format element;
    bool k_major;
    int runs;
    int pitch; /* bytes between runs; if swizzled, runs are cut into lines, the first ones first */
    tile_swizzle swizzle;
} shared_tile;

/* Rounds up to an odd number of chunks: eight runs that far apart share no memory bank. */
int conflict_free_pitch(int bytes);

static inline int shared_tile_bytes(const shared_tile *tile)
{
    return tile->runs * tile->pitch;
}

/* The address of a thread's own first element, in a tile at `start`. */
ir_value shared_address(ir_builder *b, const shared_tile *tile, ir_value start, ir_value row,
                        ir_value k);

/* The element (row, k) further on from that. If swizzled, they must have no bits in common with the
 * thread's own. */
ir_address shared_at(ir_builder *b, const shared_tile *tile, ir_value address, int row, int k);

#endif

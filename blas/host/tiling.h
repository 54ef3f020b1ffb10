/* A call of level 3, cut into square tiles.
 *
 * A tile of the result is made by steps, each of which is a call on one tile of each operand.
 * Tiles form chains. Those of one chain must be made in order, and chains are independent. Only
 * trmm and trsm, which work in place, have more than one tile in a chain. */
#ifndef BLAS_HOST_TILING_H
#define BLAS_HOST_TILING_H

#include "blas/host/call.h"

typedef struct {
    blas_call call;
    int edge;
    int rows, cols, depth; /* in tiles */
    int band;              /* rows of tiles that are finished before others are begun */
} tiling;

typedef struct {
    int row, col;
} tile;

tiling plan_tiles(const blas_call *call, size_t budget_bytes);

int64_t chain_count(const tiling *plan);
int chain_length(const tiling *plan);
tile tile_in_chain(const tiling *plan, int64_t chain, int place);

/* In trmm and trsm, whether a tile depends on those above it or to its left, or on the others. */
bool depends_on_earlier_tiles(const blas_call *call);

/* 0 for a tile outside the result's triangle. */
int step_count(const tiling *plan, tile target);
blas_call step_of(const tiling *plan, tile target, int index);

#endif

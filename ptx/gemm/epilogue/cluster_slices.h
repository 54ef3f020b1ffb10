/* Slices that are blocks of a cluster. Each stages its own sums, and then drains a share of the
 * tile from the shared memory of all. */
#ifndef PTX_GEMM_EPILOGUE_CLUSTER_SLICES_H
#define PTX_GEMM_EPILOGUE_CLUSTER_SLICES_H

#include "ptx/format.h"

/* As one team sees those that have the same part of the tile. */
typedef struct {
    int count; /* 0 if there are no others */
    ir_value own;
    ir_value first_rank;
    int rank_stride;
    ir_value staged, drained; /* mbarriers, at which each team arrives once in a pass */
    ir_value phase;           /* a variable */
} cluster_slices;

/* Each follows a barrier of the team, and waits for the others to come as far. */
void await_staged_slices(ir_builder *b, const cluster_slices *slices, ir_value thread);
void await_drained_slices(ir_builder *b, const cluster_slices *slices, ir_value thread);

void load_from_slice(ir_builder *b, const cluster_slices *slices, int slice, ir_value guard,
                     ir_address from, format sum, int width, ir_value *values);

#endif

/* A ring of slots in shared memory, which some warps fill and others empty. Each slot has an
 * mbarrier for either event, which completes one phase on each lap. */
#ifndef PTX_GEMM_MAINLOOP_WGMMA_PIPELINE_H
#define PTX_GEMM_MAINLOOP_WGMMA_PIPELINE_H

#include "ptx/ir/builder.h"

typedef struct {
    int slots;
    int full, empty; /* offsets of the mbarriers in the arena */
} ring;

typedef struct {
    const ring *ring;
    ir_value slot, lap;
} ring_place;

/* Puts the mbarriers at `offset`, and moves it past them. */
ring lay_ring(int slots, int *offset);

/* Sets how many arrivals fill a slot, and how many empty it. A barrier must follow. Where threads
 * hand data to threads, each arrives for itself: one lane for the warp is no faster, and
 * compute-sanitizer reports that as a race. */
void open_ring(ir_builder *b, const ring *r, int to_fill, int to_empty);

/* Those who fill start a lap behind, since every slot starts empty. */
ring_place enter_ring(ir_builder *b, const ring *r, bool fills);
void advance_ring(ir_builder *b, ring_place place);

ir_value full_barrier(ir_builder *b, ring_place place);
ir_value empty_barrier(ir_builder *b, ring_place place);
void await_full(ir_builder *b, ring_place place);
void await_empty(ir_builder *b, ring_place place);

/* The address of item `index` of an array at `offset`. */
ir_value in_arena(ir_builder *b, int offset, ir_value index, int stride);

#endif

/* A pipeline of slots in shared memory, which some warps fill and others empty. Each slot has an
 * mbarrier for either event, which completes one phase on each lap. */
#ifndef PTX_GEMM_MAINLOOP_WGMMA_PIPELINE_H
#define PTX_GEMM_MAINLOOP_WGMMA_PIPELINE_H

#include "ptx/ir/builder.h"

typedef struct {
    int slots;
    int full, empty; /* offsets of the mbarriers in shared memory */
} pipeline;

typedef struct {
    const pipeline *pipeline;
    ir_value slot, phase;
} pipeline_state;

/* Puts the mbarriers at `offset`, and moves it past them. */
pipeline lay_pipeline(int slots, int *offset);

/* Sets how many arrivals fill a slot, and how many empty it. A barrier must follow. Where threads
 * hand data to threads, each arrives for itself: one lane for the warp is no faster, and
 * compute-sanitizer reports that as a race. */
void open_pipeline(ir_builder *b, const pipeline *r, int to_fill, int to_empty);

/* Those who fill start a lap behind, since every slot starts empty. */
pipeline_state enter_pipeline(ir_builder *b, const pipeline *r, bool fills);
void advance_pipeline(ir_builder *b, pipeline_state place);
void skip_slots(ir_builder *b, pipeline_state place, ir_value count);

ir_value full_barrier(ir_builder *b, pipeline_state place);
ir_value empty_barrier(ir_builder *b, pipeline_state place);
void await_full(ir_builder *b, pipeline_state place);
void await_empty(ir_builder *b, pipeline_state place);
void await_all_empty(ir_builder *b, pipeline_state place);

/* The address of item `index` of an array at `offset`. */
ir_value smem_address(ir_builder *b, int offset, ir_value index, int stride);

#endif

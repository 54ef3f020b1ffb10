/* How a warpgroup kernel divides its tile, and its shared memory. */
#ifndef PTX_GEMM_MAINLOOP_WGMMA_SMEM_H
#define PTX_GEMM_MAINLOOP_WGMMA_SMEM_H

#include "ptx/gemm/mainloop/wgmma/pipeline.h"
#include "ptx/gemm/operand/shared_tile.h"

enum {
    MULTIPLY_BYTES = 32, /* along k, in one instruction */
    LIMB_SLOTS = 2,      /* each takes half of every line */
};

/* For one slot, what scale_values gave each warp of the cutter. */
typedef float limb_factors[GROUP_WARPS];

/* Offsets. The arena holds the stages, the whole side's limbs, each consumer's area for storing,
 * the limbs' factors, and the mbarriers. */
typedef struct {
    int side_b, stage_bytes;
    int limbs;
    int areas, area_bytes;
    int factors;
    ring stages, limb_slots;
    int bytes;
} group_arena;

static inline int group_rows(const kernel_spec *spec, int side)
{
    return side == divided_side(spec) ? GROUP_WARPS * spec->side[side].warp
                                      : block_rows(spec, side);
}

static inline int count_consumers(const kernel_spec *spec)
{
    return block_rows(spec, divided_side(spec)) / group_rows(spec, divided_side(spec));
}

static inline ir_value thread_in_group(ir_builder *b)
{
    return ir_rem(b, ir_thread_index(b), ir_u32(GROUP_THREADS));
}

/* A box is a line by some runs, so rows that are contiguous come in whole lines. */
int side_boxes(const kernel_spec *spec, int side);

/* One side of a stage. */
shared_tile stage_tile(const kernel_spec *spec, int side);

/* One limb of the whole side, in every slot. */
shared_tile limb_tile(const kernel_spec *spec);

group_arena map_arena(const kernel_spec *spec, const ir_limits *limits);

/* Where a side starts in the stage at `place`. */
ir_value stage_address(ir_builder *b, const group_arena *arena, ring_place place, int side);

#endif

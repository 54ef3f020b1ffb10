#include "ptx/gemm/mainloop/wgmma/smem.h"

#include "ptx/gemm/emulation/limbs.h"
#include "ptx/gemm/epilogue/tma_store.h"

int side_boxes(const kernel_spec *spec, int side)
{
    return spec->side[side].k_major ? 1 : CEIL_DIV(block_rows(spec, side), spec->block_k);
}

shared_tile stage_tile(const kernel_spec *spec, int side)
{
    const bool k_major = spec->side[side].k_major;
    return (shared_tile){spec->input, k_major, k_major ? block_rows(spec, side) : spec->block_k,
                         side_boxes(spec, side) * LINE_BYTES, SWIZZLED};
}

shared_tile limb_tile(const kernel_spec *spec)
{
    return (shared_tile){limb_format(spec), true, block_rows(spec, whole_side(spec)), LINE_BYTES,
                         SWIZZLED};
}

static int area_bytes(const kernel_spec *spec, int spare)
{
    const int budget =
        MAX(SLAB_BYTES, spare / count_consumers(spec) / IR_SHARED_ALIGNMENT * IR_SHARED_ALIGNMENT);
    const int for_slabs = MIN(count_slabs(spec), budget / SLAB_BYTES) * SLAB_BYTES;
    const int size[SIDES] = {group_rows(spec, SIDE_A), group_rows(spec, SIDE_B)};
    const int for_staging = staging_bytes(spec, size, budget);
    return MAX(for_slabs, ROUND_UP(for_staging, IR_SHARED_ALIGNMENT));
}

group_arena map_arena(const kernel_spec *spec, const ir_limits *limits)
{
    const shared_tile tiles[SIDES] = {stage_tile(spec, SIDE_A), stage_tile(spec, SIDE_B)};
    const int whole_rows = block_rows(spec, whole_side(spec));
    const int slots = spec->limbs ? LIMB_SLOTS : 0;

    group_arena arena = {.side_b = shared_tile_bytes(&tiles[SIDE_A])};
    arena.stage_bytes = arena.side_b + shared_tile_bytes(&tiles[SIDE_B]);
    arena.limbs = spec->stages * arena.stage_bytes;
    arena.areas = arena.limbs + spec->limbs * whole_rows * LINE_BYTES;
    arena.area_bytes =
        area_bytes(spec, limits->max_shared_bytes - arena.areas - IR_SHARED_ALIGNMENT);
    arena.factors = arena.areas + count_consumers(spec) * arena.area_bytes;
    arena.bytes = arena.factors + slots * (int)sizeof(limb_factors);
    arena.stages = lay_ring(spec->stages, &arena.bytes);
    arena.limb_slots = lay_ring(slots, &arena.bytes);
    return arena;
}

ir_value stage_address(ir_builder *b, const group_arena *arena, ring_place place, int side)
{
    return in_arena(b, side * arena->side_b, place.slot, arena->stage_bytes);
}

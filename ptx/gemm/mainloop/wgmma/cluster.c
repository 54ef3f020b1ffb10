#include "ptx/gemm/mainloop/wgmma/cluster.h"

/* Ranks run along A, then B, then the slices. */
static int rank_stride(const kernel_spec *spec, int side)
{
    return side == SIDE_A ? 1 : blocks_along(spec, SIDE_A);
}

ir_value place_in_cluster(ir_builder *b, const kernel_spec *spec, int side)
{
    if (blocks_along(spec, side) == 1)
        return ir_u32(0);
    const ir_value turns = ir_div(b, ir_block_index(b), ir_u32(rank_stride(spec, side)));
    return ir_rem(b, turns, ir_u32(blocks_along(spec, side)));
}

ir_value slice_of_block(ir_builder *b, const kernel_spec *spec)
{
    const ir_value turns = ir_div(b, ir_block_index(b), ir_u32(blocks_in_slice(spec)));
    return spec->slices > 1 ? ir_rem(b, turns, ir_u32(spec->slices)) : ir_u32(0);
}

ir_value rank_in_slice(ir_builder *b, const kernel_spec *spec)
{
    const int blocks = blocks_in_slice(spec);
    return blocks > 1 ? ir_rem(b, ir_block_index(b), ir_u32(blocks)) : ir_u32(0);
}

void narrow_to_slice(ir_builder *b, const kernel_spec *spec, block_work *work)
{
    if (spec->slices == 1)
        return;
    const ir_value k_at_once = ir_u32(k_per_step(spec));
    const ir_value each = ir_mul(b, divide_up(b, work->k_count, k_at_once), ir_u32(spec->block_k));
    const ir_value before = ir_mul(b, slice_of_block(b, spec), each);
    work->k_start = ir_add(b, work->k_start, before);
    work->k_count = ir_min(b, subtract_down_to_zero(b, work->k_count, before), each);
}

/* Shifts a mask by `stride` for each of the places before the block's. */
static ir_value shift_mask(ir_builder *b, ir_value mask, ir_value place, int places, int stride)
{
    ir_value factor = ir_u32(1);
    for (int i = 1; i < places; i++)
        factor = ir_select(b, ir_eq(b, place, ir_u32(i)), ir_u32(1 << i * stride), factor);
    return ir_mul(b, mask, factor);
}

ir_value mask_sharers(ir_builder *b, const kernel_spec *spec, int side)
{
    const int other = 1 - side, stride = rank_stride(spec, side);
    if (blocks_along(spec, other) == 1)
        return ir_u32(0);
    int first = 0;
    for (int i = 0; i < blocks_along(spec, other); i++)
        first |= 1 << i * rank_stride(spec, other);
    const ir_value in_slice = shift_mask(b, ir_u32(first), place_in_cluster(b, spec, side),
                                         blocks_along(spec, side), stride);
    return shift_mask(b, in_slice, slice_of_block(b, spec), spec->slices, blocks_in_slice(spec));
}

ir_value rank_of_neighbour(ir_builder *b, const kernel_spec *spec, ir_value index)
{
    const ir_value first = ir_mul(b, slice_of_block(b, spec), ir_u32(blocks_in_slice(spec)));
    if (count_neighbours(spec) == blocks_in_slice(spec))
        return ir_add(b, first, index);
    /* They count along A, and then on along B from the block's own place. */
    const ir_value last = ir_u32(blocks_along(spec, SIDE_A) - 1);
    const ir_value own_a = place_in_cluster(b, spec, SIDE_A);
    const ir_value along_a = ir_select(b, ir_lt(b, last, index), own_a, index);
    const ir_value further = subtract_down_to_zero(b, index, last);
    const ir_value along_b = ir_rem(b, ir_add(b, place_in_cluster(b, spec, SIDE_B), further),
                                    ir_u32(blocks_along(spec, SIDE_B)));
    return ir_add(b, first, ir_fma(b, along_b, ir_u32(rank_stride(spec, SIDE_B)), along_a));
}

void narrow_to_block(ir_builder *b, const kernel_spec *spec, block_work *work)
{
    tile_position *tile = &work->tile;
    narrow_to_slice(b, spec, work);
    for (int side = 0; side < SIDES; side++) {
        if (blocks_along(spec, side) == 1)
            continue;
        const ir_value first =
            ir_mul(b, place_in_cluster(b, spec, side), ir_u32(block_rows(spec, side)));
        tile->origin[side] = ir_add(b, tile->origin[side], first);
        tile->extent[side] = subtract_down_to_zero(b, tile->extent[side], first);
    }
}

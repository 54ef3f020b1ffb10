#include "ptx/gemm/operand/scales.h"

guarded_address find_scales(ir_builder *b, const kernel_spec *spec, int side,
                            const tile_position *tile, ir_value row)
{
    const ir_value halves = ir_u32(count_halves_along(spec, side));
    const int half = block_rows(spec, side) / 2;
    gated_row found = {row, ir_u32(0)};
    if (is_gated_side(spec, side))
        found = find_gated_row(b, half, row, ir_lt(b, ir_u32(half - 1), row));
    const ir_value inside = ir_lt(b, found.within, ir_div(b, tile->extent[side], halves));
    const ir_value first = ir_add(b, ARGUMENT_AT(b, IR_U32, first, side), tile->origin[side]);
    row = ir_add(b, found.start, found.within);
    row = ir_add(b, row, ir_div(b, first, halves));

    const ir_value index =
        ir_resize(b, IR_U64, ir_div(b, row, ir_u32(spec->side[side].scale_rows)));
    const ir_value product = ir_resize(b, IR_U64, tile->product);
    ir_value address = ARGUMENT_OF(b, IR_U64, block_scale, side, .address);
    address = ir_fma(b, product, ARGUMENT_OF(b, IR_U64, block_scale, side, .stride), address);
    address = ir_fma(b, index, ARGUMENT_OF(b, IR_U64, block_scale, side, .row_stride), address);
    return (guarded_address){inside, ir_at(address, 0)};
}

ir_value scale_offset(ir_builder *b, int side, ir_value k)
{
    const ir_value index = ir_resize(b, IR_U64, ir_div(b, k, ir_u32(SCALE_DEPTH)));
    return ir_mul(b, index, ARGUMENT_OF(b, IR_U64, block_scale, side, .depth_stride));
}

step_scales load_step_scales(ir_builder *b, const kernel_spec *spec, const block_work *work,
                             const thread_place *place, ir_value k)
{
    step_scales scales = {0};
    if (!has_block_scales(spec))
        return scales;
    if (spec->block_k > SCALE_DEPTH)
        k = ir_fma(b, place->slice, ir_u32(spec->block_k / spec->slices), k);
    const ir_value has_k = ir_lt(b, k, work->k_count);
    for (int side = 0; side < SIDES; side++) {
        const thread_axis *rows = &place->side[side];
        for (int i = 0; i < rows->count && spec->side[side].scale_rows; i++) {
            const ir_value row = ir_add(b, rows->first, ir_u32(axis_offset(rows, i)));
            const guarded_address first = find_scales(b, spec, side, &work->tile, row);
            const ir_value offset = scale_offset(b, side, ir_add(b, work->k_start, k));
            const ir_address address = ir_at(ir_add(b, first.address.base, offset), 0);
            scales.of[side][i] = ir_load(b, ir_and(b, first.guard, has_k), address, IR_F32);
        }
    }
    return scales;
}

ir_value join_scales(ir_builder *b, const kernel_spec *spec, ir_value of_a, ir_value of_b)
{
    return !spec->side[SIDE_A].scale_rows   ? of_b
           : !spec->side[SIDE_B].scale_rows ? of_a
                                            : ir_mul(b, of_a, of_b);
}

#include "ptx/gemm/scheduler/scheduler.h"

#include "ptx/ir/matrix_builder.h"

ir_value count_split_tiles(ir_builder *b, const kernel_spec *spec, const ir_value block[SIDES])
{
    const ir_value tiles = order_of(spec)->count(b, spec, block);
    return ir_sub(b, tiles, ARGUMENT(b, IR_U32, whole_tiles));
}

tile_position locate_tile(ir_builder *b, const kernel_spec *spec, const ir_value block[SIDES],
                          ir_value tile)
{
    return order_of(spec)->locate(b, spec, block, tile);
}

static void narrow_to_stair(ir_builder *b, const kernel_spec *spec, block_work *work)
{
    const ir_value row = work->tile.origin[side_of_stair(spec->stair)];
    const ir_value step = ir_and(b, row, ir_u32(-STAIR_STEP));
    if (spec->stair & STAIR_DESCENDS) {
        work->k_start = step;
        work->k_count = ir_sub(b, work->k_count, step);
    } else {
        work->k_count = ir_min(b, work->k_count, ir_add(b, step, ir_u32(STAIR_STEP)));
    }
}

static void skip_if_unused(ir_builder *b, const kernel_spec *spec, block_work *work)
{
    ir_value is_unused = load_tile_scalar(b, spec, &work->tile, ALPHA).is_zero;
    if (order_of(spec)->skips)
        is_unused = ir_or(b, is_unused, order_of(spec)->skips(b, spec, &work->tile));
    work->k_count = ir_select(b, is_unused, ir_u32(0), work->k_count);
}

/* Groups are never split. */
static block_work schedule_in_group(ir_builder *b, const kernel_spec *spec, tile_position tile)
{
    block_work work = {tile, .k_start = ir_u32(0), .is_split = ir_bool(false),
                       .partial = ir_u32(0)};
    if (spec->grouping == ANYBLAS_GROUPS_ALONG_K) {
        const ir_value group = ir_add(b, tile.product, ARGUMENT(b, IR_U32, first_product));
        const group_span span = find_group_span(b, spec->grouping, group);
        work.k_start = span.start;
        work.k_count = ir_sub(b, span.end, span.start);
        work.tile.group_end = span.end;
    } else if (spec->grouping == ANYBLAS_GROUPS_ALONG_N) {
        const ir_value is_left_over = ir_eq(b, tile.extent[SIDE_B], ir_u32(0));
        work.k_count = ir_select(b, is_left_over, ir_u32(0), ARGUMENT(b, IR_U32, k));
    } else {
        work.k_count = LISTED(b, tile.listed, k);
    }
    if (spec->grouping != ANYBLAS_GROUPS_ALONG_N)
        work.tile.is_empty = ir_eq(b, work.k_count, ir_u32(0));
    skip_if_unused(b, spec, &work);
    return work;
}

/* Whole tiles come first. After them the tile varies fastest, so that blocks that run together
 * read the same range of k. */
static block_work place_item(ir_builder *b, const kernel_spec *spec, const ir_value block[SIDES],
                             ir_value index)
{
    const ir_value whole_tiles = ARGUMENT(b, IR_U32, whole_tiles);
    const ir_value tile = ir_variable(b, index);
    block_work work = {0};
    work.is_split = ir_not(b, ir_lt(b, index, whole_tiles));
    work.partial = ir_sub(b, index, whole_tiles);
    work.k_start = ir_variable(b, ir_u32(0));
    work.k_count = ir_variable(b, ARGUMENT(b, IR_U32, k));

    ir_if(b, work.is_split);
    admit_next_kernel(b);
    ir_value split_tile = work.partial;
    const ir_value split = divide(b, &split_tile, count_split_tiles(b, spec, block));
    const ir_value grain = ir_u32(grain_of_splits(spec));
    const ir_value grains = divide_up(b, work.k_count, grain);
    const ir_value k_per_split = ir_mul(b, divide_up(b, grains, count_splits(b)), grain);
    ir_assign(b, tile, ir_add(b, whole_tiles, split_tile));
    ir_assign(b, work.k_start, ir_mul(b, split, k_per_split));
    ir_assign(b, work.k_count, ir_min(b, ir_sub(b, work.k_count, work.k_start), k_per_split));
    ir_end_if(b);
    work.tile = locate_tile(b, spec, block, tile);
    if (spec->stair)
        narrow_to_stair(b, spec, &work);
    return work;
}

static block_work schedule_item(ir_builder *b, const kernel_spec *spec, const ir_value block[SIDES],
                                ir_value index)
{
    if (spec->grouping == ANYBLAS_GROUPS_ALONG_K) {
        await_inputs(b);
        return schedule_in_group(b, spec, locate_tile(b, spec, block, index));
    }
    block_work work = place_item(b, spec, block, index);
    /* Or ptxas would put the divisions after the wait, where they delay the first load. */
    if (kind_of(spec)->has_producer)
        ir_pin(b, 4,
               (ir_value[]){work.tile.origin[SIDE_A], work.tile.origin[SIDE_B], work.tile.product,
                            work.k_count});
    await_inputs(b);
    skip_if_unused(b, spec, &work);
    return work;
}

/* Where a kernel skips tiles, all its work on one lies in a branch. */
static block_work enter_tile(ir_builder *b, const kernel_spec *spec, block_work work)
{
    if (!spec->skips)
        return work;
    ir_value at[SIDES];
    for (int side = 0; side < SIDES; side++)
        at[side] = ir_add(b, work.tile.origin[side], ARGUMENT_AT(b, IR_U32, first, side));
    const ir_value planes = ir_load(b, ir_bool(true), find_cell(b, at[SIDE_A], at[SIDE_B]), IR_U32);
    if (spec->skips == SKIPS_CERTIFIED) {
        ir_if(b, ir_eq(b, planes, ir_u32(0)));
        return work;
    }
    const ir_value plane = ir_add(b, work.tile.product, ARGUMENT(b, IR_U32, first_product));
    ir_if(b, ir_lt(b, plane, planes));
    return work;
}

static void leave_tile(ir_builder *b, const kernel_spec *spec)
{
    if (spec->skips)
        ir_end_if(b);
}

block_work begin_block(ir_builder *b, const kernel_spec *spec)
{
    const ir_value block[SIDES] = {ir_u32(spec->side[SIDE_A].block),
                                   ir_u32(spec->side[SIDE_B].block)};
    const ir_value index = ir_block_index(b);
    if (spec->grouping == ANYBLAS_GROUPS_NONE || spec->grouping == ANYBLAS_GROUPS_ALONG_K)
        return enter_tile(b, spec, schedule_item(b, spec, block, index));
    await_inputs(b);
    if (spec->grouping == ANYBLAS_GROUPS_ALONG_N)
        return schedule_in_group(b, spec, search_along_n(b, block, index));
    const ir_value tiles = count_listed_tiles(b);
    const ir_range loop = ir_for(b, index, tiles, ir_block_count(b));
    block_work work = schedule_in_group(b, spec, search_listed(b, block, loop.index));
    work.listed = loop;
    return work;
}

void end_block(ir_builder *b, const kernel_spec *spec, const block_work *work)
{
    leave_tile(b, spec);
    if (spec->grouping != ANYBLAS_GROUPS_LISTED)
        return;
    ir_barrier(b);
    ir_end_for(b, work->listed);
}

static ir_value count_work_items(ir_builder *b, const kernel_spec *spec,
                                 const ir_value block[SIDES])
{
    const ir_value split_tiles = count_split_tiles(b, spec, block);
    const ir_value splits = count_splits(b);
    return ir_fma(b, split_tiles, splits, ARGUMENT(b, IR_U32, whole_tiles));
}

block_work foresee_first_item(ir_builder *b, const kernel_spec *spec)
{
    const ir_value block[SIDES] = {ir_u32(spec->side[SIDE_A].block),
                                   ir_u32(spec->side[SIDE_B].block)};
    return place_item(b, spec, block, ir_div(b, ir_block_index(b), ir_u32(spec->cluster)));
}

ir_range for_each_work_item(ir_builder *b, const kernel_spec *spec, block_work *work)
{
    const ir_value block[SIDES] = {ir_u32(spec->side[SIDE_A].block),
                                   ir_u32(spec->side[SIDE_B].block)};
    const ir_value first = ir_div(b, ir_block_index(b), ir_u32(spec->cluster));
    const ir_value clusters = ir_div(b, ir_block_count(b), ir_u32(spec->cluster));
    if (spec->grouping != ANYBLAS_GROUPS_ALONG_N) {
        const ir_range item = ir_for(b, first, count_work_items(b, spec, block), clusters);
        *work = enter_tile(b, spec, schedule_item(b, spec, block, item.index));
        return item;
    }
    const group_walk walk = start_group_walk(b);
    await_inputs(b);
    const ir_range item = ir_for(b, first, ARGUMENT(b, IR_U32, whole_tiles), clusters);
    *work = schedule_in_group(b, spec, walk_along_n(b, &walk, block, item.index));
    return item;
}

void end_work_item(ir_builder *b, const kernel_spec *spec, ir_range item)
{
    leave_tile(b, spec);
    ir_end_for(b, item);
}

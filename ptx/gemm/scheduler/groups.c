#include "ptx/gemm/scheduler/groups.h"

/* Whatever the array holds, this lies within the matrices. */
static ir_value load_end(ir_builder *b, anyblasGrouping_t grouping, ir_value guard, ir_value group)
{
    const ir_value address =
        ir_fma_wide(b, group, ir_u32(sizeof(uint32_t)), ARGUMENT(b, IR_U64, groups));
    const ir_value end = ir_load(b, guard, ir_at(address, 0), IR_U32);
    if (grouping == ANYBLAS_GROUPS_ALONG_K)
        return ir_min(b, end, ARGUMENT(b, IR_U32, k));
    const ir_value in_piece = subtract_down_to_zero(b, end, ARGUMENT(b, IR_U32, first[SIDE_B]));
    return ir_min(b, in_piece, ARGUMENT(b, IR_U32, extent[SIDE_B]));
}

static ir_value load_start(ir_builder *b, anyblasGrouping_t grouping, ir_value group)
{
    const ir_value has_before = ir_ne(b, group, ir_u32(0));
    return load_end(b, grouping, has_before, ir_sub(b, group, ir_u32(1)));
}

static group_span span_between(ir_builder *b, ir_value start, ir_value end)
{
    return (group_span){start, ir_select(b, ir_lt(b, end, start), start, end)};
}

group_span find_group_span(ir_builder *b, anyblasGrouping_t grouping, ir_value group)
{
    const ir_value start = load_start(b, grouping, group);
    return span_between(b, start, load_end(b, grouping, ir_bool(true), group));
}

ir_value count_tiles_in(ir_builder *b, ir_value extent, ir_value block)
{
    return ir_div(b, ir_add(b, extent, ir_sub(b, block, ir_u32(1))), block);
}

/* Of products of this size, which is not empty. */
static tile_position locate_in_group(ir_builder *b, const ir_value block[SIDES],
                                     const ir_value extent[SIDES], ir_value tile)
{
    ir_value size[SIDES], index[SIDES];
    for (int side = 0; side < SIDES; side++)
        size[side] = divide_up(b, extent[side], block[side]);
    tile_position position = {.product = walk_rectangle(b, block, size, tile, index)};
    for (int side = 0; side < SIDES; side++) {
        position.origin[side] = ir_mul(b, index[side], block[side]);
        position.extent[side] =
            ir_min(b, ir_sub(b, extent[side], position.origin[side]), block[side]);
    }
    return position;
}

typedef ir_value first_tile_finder(ir_builder *b, const ir_value block[SIDES], ir_value group);

/* The last one that starts at or before the tile. Each round waits for memory, so it tries many. */
static ir_value search_groups(ir_builder *b, const ir_value block[SIDES],
                              first_tile_finder *first_tile_of, ir_value tile)
{
    enum { WAYS = 16 };
    const ir_value groups = ARGUMENT(b, IR_U32, batch), last = ir_sub(b, groups, ir_u32(1));
    const ir_value group = ir_variable(b, ir_u32(0)), gap = ir_variable(b, groups);
    ir_loop(b);
    ir_break_if(b, ir_lt(b, gap, ir_u32(2)));
    ir_assign(b, gap, divide_up(b, gap, ir_u32(WAYS)));
    ir_value found = group;
    for (int way = 1; way < WAYS; way++) {
        const ir_value tried = ir_min(b, ir_fma(b, gap, ir_u32(way), group), last);
        found = ir_select(b, ir_lt(b, tile, first_tile_of(b, block, tried)), found, tried);
    }
    ir_assign(b, group, found);
    ir_end_loop(b);
    return group;
}

static ir_value count_row_tiles(ir_builder *b, const ir_value block[SIDES])
{
    return divide_up(b, ARGUMENT(b, IR_U32, extent[SIDE_A]), block[SIDE_A]);
}

static ir_value first_tile_along_n(ir_builder *b, const ir_value block[SIDES], ir_value group)
{
    const ir_value start = load_start(b, ANYBLAS_GROUPS_ALONG_N, group);
    const ir_value column_tiles = ir_add(b, ir_div(b, start, block[SIDE_B]), group);
    return ir_mul(b, column_tiles, count_row_tiles(b, block));
}

static tile_position locate_along_n(ir_builder *b, const ir_value block[SIDES], ir_value group,
                                    group_span columns, ir_value tile)
{
    ir_value extent[SIDES] = {ARGUMENT(b, IR_U32, extent[SIDE_A])};
    const ir_value length = ir_sub(b, columns.end, columns.start);
    const ir_value is_empty = ir_eq(b, length, ir_u32(0));
    extent[SIDE_B] = ir_select(b, is_empty, ir_u32(1), length);
    tile_position position = locate_in_group(b, block, extent, tile);
    const ir_value is_left_over = ir_or(b, is_empty, ir_ne(b, position.product, ir_u32(0)));
    position.extent[SIDE_B] = ir_select(b, is_left_over, ir_u32(0), position.extent[SIDE_B]);
    position.origin[SIDE_B] = ir_add(b, position.origin[SIDE_B], columns.start);
    position.product = group;
    position.group_end = columns.end;
    return position;
}

tile_position search_along_n(ir_builder *b, const ir_value block[SIDES], ir_value tile)
{
    const ir_value group = search_groups(b, block, first_tile_along_n, tile);
    const group_span columns = find_group_span(b, ANYBLAS_GROUPS_ALONG_N, group);
    return locate_along_n(b, block, group, columns,
                          ir_sub(b, tile, first_tile_along_n(b, block, group)));
}

group_walk start_group_walk(ir_builder *b)
{
    group_walk walk;
    ir_value *variables[] = {&walk.groups, &walk.first_tile, &walk.end_tile, &walk.columns.start,
                             &walk.columns.end};
    for (int i = 0; i < COUNT_OF(variables); i++)
        *variables[i] = ir_variable(b, ir_u32(0));
    return walk;
}

static void enter_next_group(ir_builder *b, const group_walk *walk, const ir_value block[SIDES])
{
    const ir_value end = load_end(b, ANYBLAS_GROUPS_ALONG_N, ir_bool(true), walk->groups);
    ir_increase(b, walk->groups, ir_u32(1));
    ir_assign(b, walk->columns.start, walk->columns.end);
    ir_assign(b, walk->columns.end, span_between(b, walk->columns.start, end).end);
    const ir_value length = ir_sub(b, walk->columns.end, walk->columns.start);
    const ir_value column_tiles = count_tiles_in(b, length, block[SIDE_B]);
    ir_assign(b, walk->first_tile, walk->end_tile);
    ir_increase(b, walk->end_tile, ir_mul(b, column_tiles, count_row_tiles(b, block)));
}

tile_position walk_along_n(ir_builder *b, const group_walk *walk, const ir_value block[SIDES],
                           ir_value tile)
{
    ir_loop(b);
    const ir_value is_last = ir_eq(b, walk->groups, ARGUMENT(b, IR_U32, batch));
    ir_break_if(b, ir_or(b, is_last, ir_lt(b, tile, walk->end_tile)));
    enter_next_group(b, walk, block);
    ir_end_loop(b);
    ir_break_if(b, ir_not(b, ir_lt(b, tile, walk->end_tile)));
    const ir_value group = ir_sub(b, walk->groups, ir_u32(1));
    return locate_along_n(b, block, group, walk->columns, ir_sub(b, tile, walk->first_tile));
}

ir_value find_group_row(ir_builder *b, ir_value group)
{
    return ir_fma_wide(b, group, ir_u32(sizeof(listed_group)), ARGUMENT(b, IR_U64, groups));
}

static ir_value first_listed_tile(ir_builder *b, const ir_value block[SIDES], ir_value group)
{
    (void)block;
    const ir_value listed = find_group_row(b, group);
    return LISTED(b, listed, first_tile);
}

ir_value count_listed_tiles(ir_builder *b)
{
    return first_listed_tile(b, NULL, ARGUMENT(b, IR_U32, batch));
}

tile_position search_listed(ir_builder *b, const ir_value block[SIDES], ir_value tile)
{
    const ir_value listed = find_group_row(b, search_groups(b, block, first_listed_tile, tile));
    ir_value extent[SIDES] = {LISTED(b, listed, extent[SIDE_A])};
    extent[SIDE_B] = LISTED(b, listed, extent[SIDE_B]);
    tile_position position =
        locate_in_group(b, block, extent, ir_sub(b, tile, LISTED(b, listed, first_tile)));
    position.product = ir_add(b, position.product, LISTED(b, listed, first_product));
    position.listed = listed;
    return position;
}

#include "ptx/gemm/scheduler/scheduler.h"

#include "ptx/gemm/epilogue/gram.h"

/* Tiles are walked in bands of about 2,048 rows, so that blocks that run together share operands in
 * the L2 cache. */
static ir_value band_tiles(ir_builder *b, const ir_value block[SIDES])
{
    return ir_select(b, ir_lt(b, ir_u32(128), block[SIDE_A]), ir_u32(8), ir_u32(16));
}

static ir_value tiles_along(ir_builder *b, const ir_value block[SIDES], int side)
{
    return divide_up(b, ARGUMENT_AT(b, IR_U32, extent, side), block[side]);
}

ir_value count_split_tiles(ir_builder *b, const ir_value block[SIDES])
{
    ir_value tiles = ARGUMENT(b, IR_U32, batch);
    for (int side = 0; side < SIDES; side++)
        tiles = ir_mul(b, tiles, tiles_along(b, block, side));
    return ir_sub(b, tiles, ARGUMENT(b, IR_U32, whole_tiles));
}

tile_position locate_tile(ir_builder *b, const ir_value block[SIDES], ir_value tile)
{
    const ir_value rows = tiles_along(b, block, SIDE_A);
    const ir_value columns = tiles_along(b, block, SIDE_B);
    tile_position position = {.product = divide(b, &tile, ir_mul(b, rows, columns))};
    const ir_value band_size = band_tiles(b, block);
    const ir_value band = divide(b, &tile, ir_mul(b, columns, band_size));
    const ir_value band_start = ir_mul(b, band, band_size);
    const ir_value band_rows = ir_min(b, ir_sub(b, rows, band_start), band_size);
    ir_value index[SIDES];
    index[SIDE_B] = divide(b, &tile, band_rows);
    index[SIDE_A] = ir_add(b, band_start, tile);

    for (int side = 0; side < SIDES; side++) {
        position.origin[side] = ir_mul(b, index[side], block[side]);
        const ir_value left =
            ir_sub(b, ARGUMENT_AT(b, IR_U32, extent, side), position.origin[side]);
        position.extent[side] = ir_min(b, left, block[side]);
    }
    return position;
}

/* Whether a Gram product takes none of the tile's sums. */
static ir_value is_upper_tile(ir_builder *b, const kernel_spec *spec, const tile_position *tile)
{
    const ir_value last_row = ir_add(b, tile->origin[SIDE_A], ir_u32(spec->side[SIDE_A].block - 1));
    const ir_value is_above = ir_not(b, is_on_or_below_diagonal(b, last_row, tile->origin[SIDE_B]));
    return ir_and(b, is_above, is_gram_product(b, spec, tile->product));
}

/* Whole tiles come first. After them the tile varies fastest, so that blocks that run together
 * read the same range of k. */
block_work schedule_block(ir_builder *b, const kernel_spec *spec, ir_value index)
{
    const ir_value block[SIDES] = {ir_u32(spec->side[SIDE_A].block),
                                   ir_u32(spec->side[SIDE_B].block)};
    const ir_value whole_tiles = ARGUMENT(b, IR_U32, whole_tiles);
    const ir_value tile = ir_variable(b, index);
    block_work work;
    work.is_split = ir_not(b, ir_lt(b, index, whole_tiles));
    work.partial = ir_sub(b, index, whole_tiles);
    work.k_start = ir_variable(b, ir_u32(0));
    work.k_count = ir_variable(b, ARGUMENT(b, IR_U32, k));

    ir_if(b, work.is_split);
    admit_next_kernel(b);
    ir_value split_tile = work.partial;
    const ir_value split = divide(b, &split_tile, count_split_tiles(b, block));
    const ir_value steps = divide_up(b, work.k_count, ir_u32(spec->block_k));
    const ir_value k_per_split =
        ir_mul(b, divide_up(b, steps, count_splits(b)), ir_u32(spec->block_k));
    ir_assign(b, tile, ir_add(b, whole_tiles, split_tile));
    ir_assign(b, work.k_start, ir_mul(b, split, k_per_split));
    ir_assign(b, work.k_count, ir_min(b, ir_sub(b, work.k_count, work.k_start), k_per_split));
    ir_end_if(b);
    work.tile = locate_tile(b, block, tile);

    await_inputs(b);
    ir_value is_unused = load_scalar(b, spec->output, ALPHA).is_zero;
    if (spec->gram)
        is_unused = ir_or(b, is_unused, is_upper_tile(b, spec, &work.tile));
    work.k_count = ir_select(b, is_unused, ir_u32(0), work.k_count);
    return work;
}

static ir_value count_work_items(ir_builder *b, const kernel_spec *spec)
{
    const ir_value block[SIDES] = {ir_u32(spec->side[SIDE_A].block),
                                   ir_u32(spec->side[SIDE_B].block)};
    const ir_value split_tiles = count_split_tiles(b, block);
    const ir_value splits = count_splits(b);
    return ir_fma(b, split_tiles, splits, ARGUMENT(b, IR_U32, whole_tiles));
}

ir_value block_rank(ir_builder *b, const kernel_spec *spec)
{
    return ir_rem(b, ir_block_index(b), ir_u32(spec->cluster));
}

ir_range for_each_work_item(ir_builder *b, const kernel_spec *spec)
{
    const ir_value first = ir_div(b, ir_block_index(b), ir_u32(spec->cluster));
    const ir_value clusters = ir_div(b, ir_block_count(b), ir_u32(spec->cluster));
    return ir_for(b, first, count_work_items(b, spec), clusters);
}

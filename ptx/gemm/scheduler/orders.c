#include "ptx/gemm/scheduler/orders.h"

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

static ir_value count_tiles_of_batch(ir_builder *b, const ir_value block[SIDES])
{
    ir_value tiles = ARGUMENT(b, IR_U32, batch);
    for (int side = 0; side < SIDES; side++)
        tiles = ir_mul(b, tiles, tiles_along(b, block, side));
    return tiles;
}

static tile_position locate_in_bands(ir_builder *b, const ir_value block[SIDES], ir_value tile)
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

const tile_order band_order = {count_tiles_of_batch, locate_in_bands, NULL};

const tile_order lower_triangle_order = {count_tiles_of_batch, locate_in_bands, is_upper_tile};

#include "ptx/gemm/scheduler/orders.h"

#include "ptx/gemm/scheduler/diagonal.h"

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

/* Of the rectangle that is walked: C's tiles, or the fold of a triangle's. */
static ir_value walked_along(ir_builder *b, const kernel_spec *spec, const ir_value block[SIDES],
                             int side)
{
    return spec->part == WHOLE_C ? tiles_along(b, block, side)
                                 : ARGUMENT_AT(b, IR_U32, walked, side);
}

static ir_value count_walked(ir_builder *b, const kernel_spec *spec, const ir_value block[SIDES])
{
    ir_value tiles = ARGUMENT(b, IR_U32, batch);
    for (int side = 0; side < SIDES; side++)
        tiles = ir_mul(b, tiles, walked_along(b, spec, block, side));
    return tiles;
}

ir_value walk_rectangle(ir_builder *b, const ir_value block[SIDES], const ir_value size[SIDES],
                        ir_value tile, ir_value index[SIDES])
{
    const ir_value rows = size[SIDE_A], columns = size[SIDE_B];
    const ir_value product = divide(b, &tile, ir_mul(b, rows, columns));
    const ir_value band_size = band_tiles(b, block);
    const ir_value band = divide(b, &tile, ir_mul(b, columns, band_size));
    const ir_value band_start = ir_mul(b, band, band_size);
    const ir_value band_rows = ir_min(b, ir_sub(b, rows, band_start), band_size);
    index[SIDE_B] = divide(b, &tile, band_rows);
    index[SIDE_A] = ir_add(b, band_start, tile);
    return product;
}

/* Returns the tile's product. */
static ir_value walk_bands(ir_builder *b, const kernel_spec *spec, const ir_value block[SIDES],
                           ir_value tile, ir_value index[SIDES])
{
    ir_value size[SIDES];
    for (int side = 0; side < SIDES; side++)
        size[side] = walked_along(b, spec, block, side);
    return walk_rectangle(b, block, size, tile, index);
}

static tile_position place_tile(ir_builder *b, const ir_value block[SIDES], ir_value product,
                                const ir_value index[SIDES])
{
    tile_position position = {.product = product};
    for (int side = 0; side < SIDES; side++) {
        position.origin[side] = ir_mul(b, index[side], block[side]);
        const ir_value left =
            ir_sub(b, ARGUMENT_AT(b, IR_U32, extent, side), position.origin[side]);
        position.extent[side] = ir_min(b, left, block[side]);
    }
    return position;
}

static tile_position locate_in_bands(ir_builder *b, const kernel_spec *spec,
                                     const ir_value block[SIDES], ir_value tile)
{
    ir_value index[SIDES];
    const ir_value product = walk_bands(b, spec, block, tile, index);
    return place_tile(b, block, product, index);
}

/* Whether a tile meets the triangle. `lines` counts its own line of tiles, and those before. */
static ir_value is_needed(ir_builder *b, const ir_value block[SIDES], int major, ir_value lines,
                          ir_value place)
{
    const ir_value end = ir_mul(b, lines, block[major]);
    const ir_value reach = ir_min(b, end, ARGUMENT_AT(b, IR_U32, extent, 1 - major));
    return ir_lt(b, ir_mul(b, place, block[1 - major]), reach);
}

/* A line of the fold starts with a long line of the triangle, and ends with a short one, backwards.
 * Of an odd number, the longest goes alone. What is left between them stands for the corner that is
 * furthest outside, and so is skipped. */
static void unfold(ir_builder *b, int major, const ir_value block[SIDES], ir_value index[SIDES])
{
    const int minor = 1 - major;
    const ir_value one = ir_u32(1), lines = tiles_along(b, block, major);
    const ir_value to_long = ir_sub(b, lines, index[major]);
    const ir_value to_short = ir_sub(b, ir_or(b, lines, one), to_long);
    const ir_value last = ir_sub(b, ARGUMENT_AT(b, IR_U32, walked, minor), one);
    const ir_value from_end = ir_sub(b, last, index[minor]);
    const ir_value is_long = is_needed(b, block, major, to_long, index[minor]);
    const ir_value is_short = is_needed(b, block, major, to_short, from_end);
    const ir_value corner = ir_sub(b, tiles_along(b, block, minor), one);

    const ir_value line = ir_select(b, is_long, to_long, ir_select(b, is_short, to_short, one));
    const ir_value place =
        ir_select(b, is_long, index[minor], ir_select(b, is_short, from_end, corner));
    const ir_value folded = has_flag(b, IS_FOLDED);
    index[major] = ir_select(b, folded, ir_sub(b, line, one), index[major]);
    index[minor] = ir_select(b, folded, place, index[minor]);
}

static tile_position locate_in_triangle(ir_builder *b, const kernel_spec *spec,
                                        const ir_value block[SIDES], ir_value tile)
{
    ir_value index[SIDES];
    const ir_value product = walk_bands(b, spec, block, tile, index);
    unfold(b, major_side(spec->part), block, index);
    return place_tile(b, block, product, index);
}

static ir_value misses_triangle(ir_builder *b, const kernel_spec *spec, const tile_position *tile)
{
    const int size[SIDES] = {spec->side[SIDE_A].block, spec->side[SIDE_B].block};
    const ir_value is_outside = ir_not(b, meets_triangle(b, spec, tile->origin, size));
    return ir_and(b, is_outside, takes_triangle(b, spec, tile->product));
}

/* The tiles with the most of k go first, so that the last to start are short. */
static tile_position locate_on_stair(ir_builder *b, const kernel_spec *spec,
                                     const ir_value block[SIDES], ir_value tile)
{
    const int side = side_of_stair(spec->stair);
    ir_value index[SIDES] = {tile, tile};
    ir_value product = divide(b, &index[1 - side], tiles_along(b, block, 1 - side));
    index[side] = divide(b, &product, ARGUMENT(b, IR_U32, batch));
    if (!(spec->stair & STAIR_DESCENDS))
        index[side] = ir_sub(b, ir_sub(b, tiles_along(b, block, side), ir_u32(1)), index[side]);
    return place_tile(b, block, product, index);
}

const tile_order *order_of(const kernel_spec *spec)
{
    static const tile_order bands = {count_walked, locate_in_bands, NULL};
    static const tile_order triangle = {count_walked, locate_in_triangle, misses_triangle};
    static const tile_order stair = {count_walked, locate_on_stair, NULL};
    return spec->stair ? &stair : spec->part == WHOLE_C ? &bands : &triangle;
}

#include "ptx/gemm/weights/weight_cursor.h"

static ir_value move_down(ir_builder *b, const kernel_spec *spec, ir_value brick, ir_value rows)
{
    return ir_fma_wide(b, ir_div(b, rows, ir_u32(BRICK_ROWS)), ir_u32(brick_bytes(spec->weights)),
                       brick);
}

weight_cursor open_weight_cursor(ir_builder *b, const kernel_spec *spec, const block_work *work)
{
    const ir_value halves = ir_u32(count_halves(&spec->traits));
    weight_cursor cursor = {spec,
                            .bricks = find_matrix(b, spec, SIDE_A, &work->tile, ir_bool(true))};
    cursor.rows = ir_div(b, work->tile.extent[SIDE_A], halves);
    /* A block of a cluster may lie further past the edge than the spare rows reach. */
    ir_value origin = ir_div(b, work->tile.origin[SIDE_A], halves);
    if (spec->cluster > 1)
        origin = ir_select(b, ir_eq(b, cursor.rows, ir_u32(0)), ir_u32(0), origin);
    cursor.bricks.address = move_down(b, spec, cursor.bricks.address, origin);
    const ir_value first = spec->block_k % BRICK_K != 0
                               ? ir_add(b, work->k_start, ARGUMENT(b, IR_U32, k_in_brick))
                               : work->k_start;
    cursor.k = ir_variable(b, first);
    cursor.k_end = ir_add(b, first, work->k_count);
    return cursor;
}

guarded_address find_brick(ir_builder *b, const weight_cursor *cursor, gated_row row, ir_value k)
{
    k = ir_add(b, cursor->k, k);
    const ir_value has_row = ir_lt(b, row.within, cursor->rows);
    const ir_value is_inside = ir_and(b, has_row, ir_lt(b, k, cursor->k_end));
    const ir_value first =
        move_down(b, cursor->spec, cursor->bricks.address, ir_add(b, row.start, row.within));
    const ir_value run = ir_resize(b, IR_U64, ir_div(b, k, ir_u32(BRICK_K)));
    return (guarded_address){is_inside, ir_at(ir_fma(b, run, cursor->bricks.ld, first), 0)};
}

weight_span load_row_span(ir_builder *b, const weight_cursor *cursor, ir_value row, ir_value k,
                          int length)
{
    const kernel_spec *spec = cursor->spec;
    const int half = spec->side[SIDE_A].block / 2;
    gated_row found = {row, ir_u32(0)};
    if (spec->traits.is_gated)
        found = find_gated_row(b, half, row, ir_lt(b, ir_u32(half - 1), row));
    const guarded_address brick = find_brick(b, cursor, found, k);
    /* Where steps are whole bricks, this is the same in each. */
    const ir_value before = spec->block_k % BRICK_K != 0 ? cursor->k : ir_u32(0);
    const ir_value k_in_brick = ir_rem(b, ir_add(b, before, k), ir_u32(BRICK_K));
    const ir_value any_brick = ARGUMENT(b, IR_U64, matrix[SIDE_A].address);
    const ir_value address = ir_select(b, brick.guard, brick.address.base, any_brick);
    return load_span(b, spec->weights, address, ir_rem(b, row, ir_u32(BRICK_ROWS)), k_in_brick,
                     length);
}

void advance_weight_cursor(ir_builder *b, const weight_cursor *cursor)
{
    ir_increase(b, cursor->k, ir_u32(cursor->spec->block_k));
}

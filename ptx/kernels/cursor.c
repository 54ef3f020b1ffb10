#include "cursor.h"

static ir_value subtract_down_to_zero(ir_builder *b, ir_value x, ir_value y)
{
    return ir_sub(b, x, ir_min(b, x, y));
}

/* Each row has its own address, so clamping it is free and saves a guard. */
static void open_k_major(ir_builder *b, operand_cursor *cursor, matrix_view matrix, ir_value origin,
                         ir_value extent, ir_value k)
{
    const ir_value last_row = ir_sub(b, extent, ir_u32(1));
    matrix.address = matrix_address(b, matrix, k, origin);
    for (int i = 0; i < cursor->rows.count; i++) {
        const ir_value row = ir_add(b, cursor->rows.first, ir_u32(axis_offset(&cursor->rows, i)));
        const ir_value address = matrix_address(b, matrix, ir_u32(0), ir_min(b, row, last_row));
        cursor->row_address[i] = ir_variable(b, address);
        cursor->row_inside[i] = ir_bool(true);
    }
}

static void open_row_major(ir_builder *b, operand_cursor *cursor, matrix_view matrix,
                           ir_value origin, ir_value extent, ir_value k)
{
    const ir_value row = ir_add(b, origin, cursor->rows.first);
    cursor->row_address[0] = ir_variable(b, matrix_address(b, matrix, row, k));
    const ir_value rows_left = subtract_down_to_zero(b, extent, cursor->rows.first);
    for (int i = 0; i < cursor->rows.count; i++)
        cursor->row_inside[i] = ir_lt(b, ir_u32(axis_offset(&cursor->rows, i)), rows_left);
}

void open_cursor(ir_builder *b, operand_cursor *cursor, const kernel_spec *spec, int side,
                 const block_work *work, thread_axis rows, thread_axis ks)
{
    const ir_value is_read = ir_ne(b, work->k_count, ir_u32(0));
    const matrix_view matrix =
        find_matrix(b, side, work->tile.product, has_pointer_arrays(b), is_read);
    cursor->rows = rows;
    cursor->ks = ks;
    cursor->k_major = spec->side[side].k_major;
    cursor->block_k = spec->block_k;
    cursor->ld = matrix.ld;
    cursor->k_left = ir_variable(b, subtract_down_to_zero(b, work->k_count, ks.first));
    const ir_value k = ir_add(b, work->k_start, ks.first);
    if (cursor->k_major)
        open_k_major(b, cursor, matrix, work->tile.origin[side], work->tile.extent[side], k);
    else
        open_row_major(b, cursor, matrix, work->tile.origin[side], work->tile.extent[side], k);
}

guarded_address cursor_at(ir_builder *b, const operand_cursor *cursor, int i, int j)
{
    const int k = axis_offset(&cursor->ks, j);
    const ir_value guard = ir_and(b, cursor->row_inside[i], ir_lt(b, ir_u32(k), cursor->k_left));
    if (cursor->k_major)
        return (guarded_address){guard, ir_at(cursor->row_address[i], k * ELEMENT_BYTES)};
    const ir_value run = ir_fma(b, cursor->ld, ir_u64(k), cursor->row_address[0]);
    return (guarded_address){guard, ir_at(run, axis_offset(&cursor->rows, i) * ELEMENT_BYTES)};
}

void advance_cursor(ir_builder *b, operand_cursor *cursor)
{
    ir_assign(b, cursor->k_left, subtract_down_to_zero(b, cursor->k_left, ir_u32(cursor->block_k)));
    const ir_value k_stride = cursor->k_major ? ir_u64(ELEMENT_BYTES) : cursor->ld;
    const ir_value step = ir_mul(b, k_stride, ir_u64(cursor->block_k));
    for (int i = 0; i < (cursor->k_major ? cursor->rows.count : 1); i++)
        ir_increase(b, cursor->row_address[i], step);
}

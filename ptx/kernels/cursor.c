#include "cursor.h"

static ir_value subtract_down_to_zero(ir_builder *b, ir_value x, ir_value y)
{
    return ir_sub(b, x, ir_min(b, x, y));
}

/* Each row has its own address, so clamping it is free and saves a guard. */
static void address_rows(ir_builder *b, operand_cursor *cursor, matrix_view matrix, ir_value extent,
                         ir_value k)
{
    const ir_value last_row = ir_sub(b, extent, ir_u32(1));
    for (int i = 0; i < cursor->rows.count; i++) {
        const ir_value row = ir_add(b, cursor->rows.first, ir_u32(axis_offset(&cursor->rows, i)));
        cursor->start[i] = matrix_address(b, matrix, k, ir_min(b, row, last_row));
    }
}

void open_cursor(ir_builder *b, operand_cursor *cursor, const kernel_spec *spec, int side,
                 const block_work *work, thread_axis rows, thread_axis ks)
{
    const ir_value is_read = ir_ne(b, work->k_count, ir_u32(0));
    matrix_view matrix = find_matrix(b, side, work->tile.product, has_pointer_arrays(b), is_read);
    const ir_value origin = work->tile.origin[side];
    const ir_value first_k = ir_add(b, work->k_start, ks.first);
    cursor->rows = rows;
    cursor->ks = ks;
    cursor->k_major = spec->side[side].k_major;
    cursor->block_k = spec->block_k;
    cursor->ld = matrix.ld;
    cursor->k = ir_variable(b, ir_u32(0));
    cursor->k_end = subtract_down_to_zero(b, work->k_count, ks.first);
    if (cursor->k_major) {
        matrix.address = matrix_address(b, matrix, ir_u32(0), origin);
        address_rows(b, cursor, matrix, work->tile.extent[side], first_k);
    } else {
        cursor->start[0] = matrix_address(b, matrix, ir_add(b, origin, rows.first), first_k);
        cursor->rows_end = subtract_down_to_zero(b, work->tile.extent[side], rows.first);
    }
}

guarded_address cursor_at(ir_builder *b, const operand_cursor *cursor, int i, int j)
{
    const int row_offset = axis_offset(&cursor->rows, i);
    const int k_offset = axis_offset(&cursor->ks, j);
    const ir_value k = ir_add(b, cursor->k, ir_u32(k_offset));
    const ir_value k_inside = ir_lt(b, k, cursor->k_end);
    if (cursor->k_major) {
        const ir_value row = ir_fma_wide(b, cursor->k, ir_u32(ELEMENT_BYTES), cursor->start[i]);
        return (guarded_address){k_inside, ir_at(row, k_offset * ELEMENT_BYTES)};
    }
    const ir_value run = ir_fma(b, ir_resize(b, IR_U64, k), cursor->ld, cursor->start[0]);
    const ir_value row_inside = ir_lt(b, ir_u32(row_offset), cursor->rows_end);
    return (guarded_address){ir_and(b, row_inside, k_inside),
                             ir_at(run, row_offset * ELEMENT_BYTES)};
}

void advance_cursor(ir_builder *b, operand_cursor *cursor)
{
    ir_increase(b, cursor->k, ir_u32(cursor->block_k));
}

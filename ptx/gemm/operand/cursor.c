#include "ptx/gemm/operand/cursor.h"

gated_row find_gated_row(ir_builder *b, int half, ir_value row, ir_value is_second)
{
    gated_row found = {ir_sub(b, row, ir_select(b, is_second, ir_u32(half), ir_u32(0))), {0}};
    found.start = ir_select(b, is_second, ARGUMENT(b, IR_U32, gate_distance), ir_u32(0));
    return found;
}

/* Most of a thread's places are in the same half for all threads. */
static gated_row find_own_gated_row(ir_builder *b, const operand_cursor *cursor, int i)
{
    const thread_axis *rows = &cursor->rows;
    const int offset = axis_offset(rows, i), half = cursor->half;
    const ir_value row = ir_add(b, rows->first, ir_u32(offset));
    const bool is_known = offset >= half || offset + rows->stride - rows->vector < half;
    return find_gated_row(b, half, row,
                          is_known ? ir_bool(offset >= half) : ir_lt(b, ir_u32(half - 1), row));
}

static ir_value clamp_row(ir_builder *b, const operand_cursor *cursor, int i, ir_value last_row)
{
    if (!cursor->half)
        return ir_min(b, ir_add(b, cursor->rows.first, ir_u32(axis_offset(&cursor->rows, i))),
                      last_row);
    const gated_row row = find_own_gated_row(b, cursor, i);
    return ir_add(b, row.start, ir_min(b, row.within, last_row));
}

static void clamp_rows(ir_builder *b, operand_cursor *cursor, ir_value origin, ir_value extent,
                       ir_value k)
{
    const ir_value last_row = ir_sub(b, extent, ir_u32(1));
    cursor->matrix.address = matrix_address(b, cursor->matrix, ir_u32(0), origin);
    for (int i = 0; i < cursor->rows.count; i++)
        cursor->row_start[i] =
            matrix_address(b, cursor->matrix, k, clamp_row(b, cursor, i, last_row));
}

void open_cursor(ir_builder *b, operand_cursor *cursor, const kernel_spec *spec, int side,
                 const block_work *work, thread_axis rows, thread_axis ks)
{
    const ir_value is_read = ir_ne(b, work->k_count, ir_u32(0));
    cursor->rows = rows;
    cursor->ks = ks;
    cursor->k_major = spec->side[side].k_major;
    cursor->clamps_rows = clamps_rows(spec, side);
    cursor->is_inside = false;
    cursor->block_k = spec->block_k;
    cursor->matrix = find_matrix(b, spec, side, &work->tile, is_read);
    cursor->k = ir_variable(b, ir_u32(0));
    cursor->k_end = subtract_down_to_zero(b, work->k_count, ks.first);
    const ir_value k = ir_add(b, work->k_start, ks.first);
    const ir_value halves = ir_u32(count_halves_along(spec, side));
    const ir_value origin = ir_div(b, work->tile.origin[side], halves);
    const ir_value extent = ir_div(b, work->tile.extent[side], halves);
    cursor->half = is_gated_side(spec, side) ? spec->side[side].block / 2 : 0;
    cursor->half_extent = extent;
    if (cursor->clamps_rows) {
        clamp_rows(b, cursor, origin, extent, k);
        return;
    }
    const ir_value row = cursor->half ? origin : ir_add(b, origin, rows.first);
    cursor->matrix.address =
        matrix_address(b, cursor->matrix, cursor->k_major ? k : row, cursor->k_major ? row : k);
    cursor->rows_end = subtract_down_to_zero(b, extent, rows.first);
}

ir_value stays_inside(ir_builder *b, const operand_cursor *cursor, ir_value has_all_rows,
                      ir_value k_left)
{
    const ir_value has_all_k = ir_lt(b, ir_u32(cursor->block_k - 1), k_left);
    const ir_value is_whole = ir_and(b, has_all_rows, has_all_k);
    return ir_and(b, is_whole, ir_lt(b, cursor->matrix.ld, ir_u64(UINT32_MAX)));
}

static ir_address address_inside(ir_builder *b, const operand_cursor *cursor, int run, int within)
{
    const matrix_view *matrix = &cursor->matrix;
    const ir_value ld = ir_resize(b, IR_U32, matrix->ld);
    const ir_value step = ir_fma_wide(
        b, cursor->k, cursor->k_major ? ir_u32(matrix->element_bytes) : ld, matrix->address);
    return ir_at(ir_fma_wide(b, ld, ir_u32(run), step), within * matrix->element_bytes);
}

static guarded_address find_gated(ir_builder *b, const operand_cursor *cursor, int i, ir_value k,
                                  ir_value has_k)
{
    const gated_row found = find_own_gated_row(b, cursor, i);
    const ir_value row = ir_add(b, found.start, found.within);
    const ir_value inside = ir_and(b, has_k, ir_lt(b, found.within, cursor->half_extent));
    const ir_value address =
        matrix_address(b, cursor->matrix, cursor->k_major ? k : row, cursor->k_major ? row : k);
    return (guarded_address){inside, ir_at(address, 0)};
}

guarded_address cursor_at(ir_builder *b, const operand_cursor *cursor, int i, int j)
{
    const matrix_view *matrix = &cursor->matrix;
    const int row_offset = axis_offset(&cursor->rows, i);
    const int k_offset = axis_offset(&cursor->ks, j);
    if (cursor->is_inside)
        return (guarded_address){ir_bool(true),
                                 cursor->k_major ? address_inside(b, cursor, row_offset, k_offset)
                                                 : address_inside(b, cursor, k_offset, row_offset)};
    const ir_value k = ir_add(b, cursor->k, ir_u32(k_offset));
    ir_value inside = ir_lt(b, k, cursor->k_end);
    if (cursor->half && !cursor->clamps_rows)
        return find_gated(b, cursor, i, k, inside);
    if (!cursor->clamps_rows)
        inside = ir_and(b, ir_lt(b, ir_u32(row_offset), cursor->rows_end), inside);
    if (!cursor->k_major) {
        const ir_value run = ir_fma(b, ir_resize(b, IR_U64, k), matrix->ld, matrix->address);
        return (guarded_address){inside, ir_at(run, row_offset * matrix->element_bytes)};
    }
    const ir_value start = cursor->clamps_rows ? cursor->row_start[i] : matrix->address;
    ir_value run = ir_fma_wide(b, cursor->k, ir_u32(matrix->element_bytes), start);
    if (!cursor->clamps_rows)
        run = ir_fma(b, matrix->ld, ir_u64(row_offset), run);
    return (guarded_address){inside, ir_at(run, k_offset * matrix->element_bytes)};
}

void advance_cursor(ir_builder *b, operand_cursor *cursor)
{
    ir_increase(b, cursor->k, ir_u32(cursor->block_k));
}

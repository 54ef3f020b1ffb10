/* Walks a thread's share of A or B along k, and keeps it inside the matrix.
 *
 * Values past the end of k read as zeros. Rows past the edge read as zeros or as the last row: they
 * reach only sums that are never stored. So no tile needs code of its own for an edge. */
#ifndef PTX_GEMM_OPERAND_CURSOR_H
#define PTX_GEMM_OPERAND_CURSOR_H

#include "ptx/gemm/mainloop/layout.h"
#include "ptx/gemm/scheduler/scheduler.h"

enum { MAX_CURSOR_PLACES = 64 }; /* on either axis */

typedef struct {
    thread_axis rows, ks;
    bool k_major;
    bool clamps_rows;
    bool is_inside; /* set while generating code for steps that `stays_inside` */
    int block_k;
    matrix_view matrix; /* from the thread's first row and first k, as the rest count */
    ir_value k, k_end;
    ir_value rows_end;
    int half; /* under a gate, the rows that the tile has of either half of A; else 0 */
    ir_value half_extent;
    ir_value row_start[MAX_CURSOR_PLACES]; /* if they are clamped */
} operand_cursor;

/* Clamping takes an address for each row, but spares the loop a guard: FMA kernels are short of
 * instructions. Tensor-core kernels are short of cache bandwidth, which repeated rows would waste.
 */
static inline bool clamps_rows(const kernel_spec *spec, int side)
{
    return spec->side[side].k_major && !uses_tensor_cores(spec->kind);
}

/* Row `row` of a block's tile is so far into its half of A, and that half so far into A. */
typedef struct {
    ir_value within, start;
} gated_row;

gated_row find_gated_row(ir_builder *b, int half, ir_value row, ir_value is_second);

void open_cursor(ir_builder *b, operand_cursor *cursor, const kernel_spec *spec, int side,
                 const block_work *work, thread_axis rows, thread_axis ks);

/* Where the thread's row i is at its k number j, in the current step. */
guarded_address cursor_at(ir_builder *b, const operand_cursor *cursor, int i, int j);

/* Whether the current step needs no guards, and its runs are under 4 GiB apart. */
ir_value stays_inside(ir_builder *b, const operand_cursor *cursor, ir_value has_all_rows,
                      ir_value k_left);

void advance_cursor(ir_builder *b, operand_cursor *cursor);

#endif

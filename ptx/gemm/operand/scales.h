/* Block scales: a factor for each SCALE_DEPTH of k, in each row of a side or each block of rows. */
#ifndef PTX_GEMM_OPERAND_SCALES_H
#define PTX_GEMM_OPERAND_SCALES_H

#include "ptx/gemm/operand/cursor.h"

/* Where a row of a block's tile has its scale at k = 0, if the row is inside. */
guarded_address find_scales(ir_builder *b, const kernel_spec *spec, int side,
                            const tile_position *tile, ir_value row);

/* From there to the scale at k. */
ir_value scale_offset(ir_builder *b, int side, ir_value k);

/* Those of a thread's rows in one step. */
typedef struct {
    ir_value of[SIDES][MAX_THREAD_ROWS];
} step_scales;

/* For the step that is `k` into the block's work. Without block scales it loads nothing. */
step_scales load_step_scales(ir_builder *b, const kernel_spec *spec, const block_work *work,
                             const thread_place *place, ir_value k);

/* The product of those that the spec has. */
ir_value join_scales(ir_builder *b, const kernel_spec *spec, ir_value of_a, ir_value of_b);

/* What they add to a thread that has so many rows and columns. */
static inline int count_scale_registers(const kernel_spec *spec, int rows, int columns)
{
    return has_block_scales(spec) ? 3 * (rows + columns) : 0;
}

/* With the step's own sums, for a thread tile of FMAs. */
static inline int count_fma_scale_registers(const kernel_spec *spec)
{
    const int rows = spec->side[SIDE_A].thread, columns = spec->side[SIDE_B].thread;
    return count_scale_registers(spec, rows, columns) + has_block_scales(spec) * rows * columns;
}

#endif

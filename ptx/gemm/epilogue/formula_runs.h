/* Applies a formula to runs of adjacent rows, straight from and to device memory. */
#ifndef PTX_GEMM_EPILOGUE_FORMULA_RUNS_H
#define PTX_GEMM_EPILOGUE_FORMULA_RUNS_H

#include "ptx/gemm/epilogue/formula_view.h"

enum { MAX_FORMULA_RUNS = 8 };

typedef struct {
    ir_value row, column; /* of C; the row is a multiple of the width */
    ir_value rows;        /* of C from there on, or 0 if the run is outside */
    formula_entry entries[MAX_CHUNK_VALUES];
} formula_run;

/* Whether every run of this width, in a part of C with so many rows, takes whole vectors. */
ir_value formula_takes_vectors(ir_builder *b, const formula_view *view, ir_value rows, int width);

/* The entries come with their sums, and are left with what is to be reduced: outside C, that is the
 * identity. It reads all before it writes. With masks, runs come MASK_ROWS adjacent rows at a time.
 */
void finish_formula_runs(ir_builder *b, const formula_view *view, ir_value in_vectors,
                         formula_run *runs, int count, int width);

/* Where a reduction's partial result goes. `slot` counts along the side that is reduced. */
ir_address find_partial_result(ir_builder *b, const formula_view *view, int operand, ir_value index,
                               ir_value slot);

#endif

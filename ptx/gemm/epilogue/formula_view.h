/* Where a formula's operands are, for one product. */
#ifndef PTX_GEMM_EPILOGUE_FORMULA_VIEW_H
#define PTX_GEMM_EPILOGUE_FORMULA_VIEW_H

#include "ptx/gemm/epilogue/formula.h"
#include "ptx/gemm/inputs.h"

typedef struct {
    const epilogue_formula *formula;
    ir_value scalars[SCALARS];
    matrix_view operands[FORMULA_OPERANDS]; /* for a reduction, its partial results */
} formula_view;

formula_view open_formula(ir_builder *b, const kernel_spec *spec, const tile_position *tile);

/* Of a mask, that of the element which has the row's bit. */
ir_value locate_operand(ir_builder *b, const formula_view *view, int operand, ir_value row,
                        ir_value column);

#endif

/* Takes staged sums through a formula. */
#ifndef PTX_GEMM_EPILOGUE_FORMULA_DRAIN_H
#define PTX_GEMM_EPILOGUE_FORMULA_DRAIN_H

#include "ptx/gemm/epilogue/staged_sums.h"

/* The pass starts at this column of the tile. Each reduction leaves a partial result for each of
 * its rows or columns. */
void drain_to_formula(ir_builder *b, const staged_pass *pass, const tile_position *tile,
                      ir_value column);

#endif

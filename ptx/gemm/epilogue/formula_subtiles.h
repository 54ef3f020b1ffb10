/* Applies a formula to a warpgroup's sums where they are, in registers, a subtile at a time. */
#ifndef PTX_GEMM_EPILOGUE_FORMULA_SUBTILES_H
#define PTX_GEMM_EPILOGUE_FORMULA_SUBTILES_H

#include "ptx/gemm/epilogue/subtiles.h"

/* Gives the source's values as read_subtile does, for each 8 rows of the N side in turn. */
typedef struct {
    void (*read)(ir_builder *b, const void *context, int row, ir_value values[4]); /* may be NULL */
    const void *context;
} source_reader;

/* What the reader does not bring is loaded straight from device memory. */
void store_formula_subtiles(ir_builder *b, const subtile_view *view, const accumulators *sums,
                            source_reader source);

#endif

/* Turns sums into activation(alpha * sum + beta * C + bias), and stores them. */
#ifndef PTX_GEMM_EPILOGUE_EPILOGUE_H
#define PTX_GEMM_EPILOGUE_EPILOGUE_H

#include "ptx/gemm/mainloop/atom.h"
#include "ptx/inputs.h"

typedef struct {
    format output;
    bool stores_sums; /* unscaled, into a partial tile, which then stands for C */
    bool fused;
    scalar alpha, beta;
    ir_value reads_c; /* tested, because 0 * NaN is NaN and beta may live in device memory */
} epilogue;

/* `width` adjacent rows of one column. */
typedef struct {
    ir_value inside;
    ir_address address;
    ir_address row; /* of C, as a base and a constant: the bias needs it */
    int width;
    ir_value sums[MAX_CHUNK_VALUES];
} output_run;

epilogue load_epilogue(ir_builder *b, const kernel_spec *spec);
epilogue partial_epilogue(ir_builder *b, const kernel_spec *spec);

/* Whether a matrix with this many rows can be stored `width` rows at a time. */
ir_value takes_vectors(ir_builder *b, matrix_view matrix, ir_value rows, int width);

/* Reads all of the old values before it writes any, so that the reads overlap. Spoils `sums`. */
void store_outputs(ir_builder *b, const epilogue *ep, output_run *runs, int count);

/* Adds the bias to a thread's scaled sums, and activates them. `rows` counts from `first_row` of C,
 * and `row_count` of them are inside it. */
void fuse_tile(ir_builder *b, format f, const accumulators *tile, const thread_axis *rows,
               ir_value first_row, ir_value row_count);

#endif

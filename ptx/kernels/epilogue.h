/* Turns sums into alpha * sum + beta * C, and stores them. */
#ifndef KERNELS_EPILOGUE_H
#define KERNELS_EPILOGUE_H

#include "inputs.h"

typedef struct {
    ir_value alpha, beta;
    ir_value reads_c; /* tested, because 0 * NaN is NaN and beta may live in device memory */
} epilogue;

/* `width` adjacent rows of one column. */
typedef struct {
    ir_value inside;
    ir_address address;
    int width;
    ir_value sums[QUAD];
} output_run;

epilogue load_epilogue(ir_builder *b);

/* Whether a matrix with this many rows can be stored in whole quads. */
ir_value takes_quads(ir_builder *b, matrix_view matrix, ir_value rows);

/* Reads all of the old values before it writes any, so that the reads overlap. Spoils `sums`. */
void store_outputs(ir_builder *b, const epilogue *ep, output_run *runs, int count);

#endif

/* Reads a kernel's arguments: sizes, scalars and where the matrices are. */
#ifndef KERNELS_INPUTS_H
#define KERNELS_INPUTS_H

#include "arguments.h"
#include "builder.h"

#define OUTPUT_ARGUMENT(b, type, field) ir_argument(b, type, offsetof(output_arguments, field))
#define GEMM_ARGUMENT(b, type, field) ir_argument(b, type, offsetof(gemm_arguments, field))

/* A matrix in device memory: contiguous runs, `ld` bytes apart. */
typedef struct {
    ir_value address, ld;
} matrix_view;

typedef struct {
    ir_value guard;
    ir_address address;
} guarded_address;

enum { MATRIX_C = SIDES };

/* Call before the first access to device memory. What precedes it overlaps the previous kernel. */
void await_inputs(ir_builder *b);

ir_value load_alpha(ir_builder *b);
ir_value load_beta(ir_builder *b);

/* m for SIDE_A, n for SIDE_B. */
ir_value side_extent(ir_builder *b, int side);

ir_value has_pointer_arrays(ir_builder *b);

/* One product's A, B or C. Its pointer is read only if `wanted`. */
matrix_view find_matrix(ir_builder *b, int which, ir_value product, ir_value pointer_arrays,
                        ir_value wanted);

/* The address of element `within` of run `run`. */
ir_value matrix_address(ir_builder *b, matrix_view matrix, ir_value within, ir_value run);

#endif

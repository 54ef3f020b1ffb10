/* Reads a GEMM kernel's arguments: sizes, scales and where the matrices are. */
#ifndef PTX_GEMM_INPUTS_H
#define PTX_GEMM_INPUTS_H

#include "ptx/gemm/arguments.h"
#include "ptx/inputs.h"

#define ARGUMENT(b, type, field) ir_argument(b, type, offsetof(gemm_arguments, field))
/* The same field in element `index` of an array, given that of its first. */
/* NOLINTBEGIN(bugprone-macro-parentheses): these name members */
#define ARGUMENT_OF(b, type, array, index, field)          \
    ir_argument(b, type,                                   \
                offsetof(gemm_arguments, array[0] field) + \
                    (size_t)(index) * sizeof((gemm_arguments *)0)->array[0])
/* NOLINTEND(bugprone-macro-parentheses) */
#define ARGUMENT_AT(b, type, array, index) ARGUMENT_OF(b, type, array, index, )

/* A matrix in device memory: contiguous runs, `ld` bytes apart. */
typedef struct {
    ir_value address, ld;
    int element_bytes;
} matrix_view;

typedef struct {
    ir_value guard;
    ir_address address;
} guarded_address;

ir_value count_splits(ir_builder *b);

/* With the operands' scales, which `is_zero` leaves out. */
scalar load_alpha(ir_builder *b, const kernel_spec *spec);

/* One product's A, B or C. Its pointer is read only if `wanted`. */
matrix_view find_matrix(ir_builder *b, const kernel_spec *spec, int which, ir_value product,
                        ir_value wanted);

/* One product's share of what beta scales, where that is not C. */
matrix_view find_source(ir_builder *b, const kernel_spec *spec, ir_value product);

/* The address of element `within` of run `run`. */
ir_value matrix_address(ir_builder *b, matrix_view matrix, ir_value within, ir_value run);

#endif

/* Reads a kernel's arguments: sizes, scalars and where the matrices are. */
#ifndef PTX_INPUTS_H
#define PTX_INPUTS_H

#include "ptx/gemm/arguments.h"
#include "ptx/ir/builder.h"

#define ARGUMENT(b, type, field) ir_argument(b, type, offsetof(gemm_arguments, field))
#define ARGUMENT_AT(b, type, array, index) \
    ir_argument(b, type, offsetof(gemm_arguments, array) + (size_t)((index)*ir_type_bytes(type)))

/* A matrix in device memory: contiguous runs, `ld` bytes apart. */
typedef struct {
    ir_value address, ld;
    int element_bytes;
} matrix_view;

typedef struct {
    ir_value guard;
    ir_address address;
} guarded_address;

typedef struct {
    ir_value part[MAX_PARTS];
    ir_value is_zero;
} scalar;

/* Call before the first access to device memory. What precedes it overlaps the previous kernel. */
void await_inputs(ir_builder *b);

/* Lets it start beside this one. Only for a kernel of the same plan: a stranger's blocks could pile
 * up on the units that happen to be free. */
void admit_next_kernel(ir_builder *b);

ir_value has_flag(ir_builder *b, int flag);
ir_value count_splits(ir_builder *b);

/* `which` is ALPHA or BETA. */
scalar load_scalar(ir_builder *b, format output, int which);

/* With the scales of 8-bit floats, which `is_zero` leaves out. */
scalar load_alpha(ir_builder *b, const kernel_spec *spec);

/* One product's A, B or C. Its pointer is read only if `wanted`. */
matrix_view find_matrix(ir_builder *b, const kernel_spec *spec, int which, ir_value product,
                        ir_value wanted);

/* The address of element `within` of run `run`. */
ir_value matrix_address(ir_builder *b, matrix_view matrix, ir_value within, ir_value run);

ir_value subtract_down_to_zero(ir_builder *b, ir_value x, ir_value y);

/* For x above 0. */
ir_value divide_up(ir_builder *b, ir_value x, ir_value divisor);

/* Returns x / divisor, and leaves the remainder in x. */
ir_value divide(ir_builder *b, ir_value *x, ir_value divisor);

#endif

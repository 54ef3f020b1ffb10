/* Reads the arguments that all kernels share, and does their index arithmetic. */
#ifndef PTX_INPUTS_H
#define PTX_INPUTS_H

#include "ptx/arguments.h"
#include "ptx/format.h"

typedef struct {
    ir_value part[MAX_PARTS];
    ir_value is_zero;
} scalar;

/* Call before the first access to device memory. What precedes it overlaps the previous kernel. */
void await_inputs(ir_builder *b);

/* Lets it start beside this one. Small blocks pile up on the units that happen to be free, so this
 * is for a kernel of the same plan, or where the next is likely to take a whole unit too. */
void admit_next_kernel(ir_builder *b);

ir_value load_flags(ir_builder *b);
ir_value has_flag(ir_builder *b, int flag);

/* `which` is ALPHA or BETA. */
scalar load_scalar(ir_builder *b, format output, int which);

/* A real one whose bits or address are not among the arguments, but in device memory. */
scalar load_listed_scalar(ir_builder *b, format output, int which, ir_address place);

ir_value subtract_down_to_zero(ir_builder *b, ir_value x, ir_value y);

/* For x above 0. */
ir_value divide_up(ir_builder *b, ir_value x, ir_value divisor);

/* Returns x / divisor, and leaves the remainder in x. */
ir_value divide(ir_builder *b, ir_value *x, ir_value divisor);

#endif

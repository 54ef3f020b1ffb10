/* Writes the instructions of cooperative_opcodes.h, which says what each does. */
#ifndef PTX_IR_COOPERATIVE_BUILDER_H
#define PTX_IR_COOPERATIVE_BUILDER_H

#include "ptx/ir/builder.h"

/* Gives the kernel the device's matrices of this type. It must precede the rest. */
void ir_use_matrices(ir_builder *b, ir_type element);

/* `factor` is IR_ROWS or IR_COLUMNS. */
ir_value ir_cooperative_load(ir_builder *b, ir_type factor, ir_address from, int pitch,
                             bool k_major);
ir_value ir_cooperative_clear(ir_builder *b);
void ir_cooperative_multiply(ir_builder *b, ir_value sums, ir_value rows, ir_value columns);
void ir_cooperative_store(ir_builder *b, ir_address to, int pitch, ir_value sums);

#endif

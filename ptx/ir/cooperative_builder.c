#include "ptx/ir/cooperative_builder.h"

static ir_instruction instruction(ir_opcode opcode, ir_type type, int32_t offset, int pitch)
{
    return (ir_instruction){
        .opcode = opcode, .type = type, .width = 1, .offset = offset, .source_offset = pitch};
}

void ir_use_matrices(ir_builder *b, ir_type element)
{
    b->signature.matrix = ir_find_matrix(&b->limits, element);
}

ir_value ir_cooperative_load(ir_builder *b, ir_type factor, ir_address from, int pitch,
                             bool k_major)
{
    ir_instruction in = instruction(IR_COOPERATIVE_LOAD, factor, from.offset, pitch);
    in.variant = k_major;
    return ir_emit(b, in, 1, &from.base);
}

ir_value ir_cooperative_clear(ir_builder *b)
{
    return ir_emit(b, instruction(IR_COOPERATIVE_CLEAR, IR_SUMS, 0, 0), 0, NULL);
}

void ir_cooperative_multiply(ir_builder *b, ir_value sums, ir_value rows, ir_value columns)
{
    ir_emit(b, instruction(IR_COOPERATIVE_MULTIPLY, IR_SUMS, 0, 0), 3,
            (ir_value[]){sums, rows, columns});
}

void ir_cooperative_store(ir_builder *b, ir_address to, int pitch, ir_value sums)
{
    ir_emit(b, instruction(IR_COOPERATIVE_STORE, IR_SUMS, to.offset, pitch), 2,
            (ir_value[]){to.base, sums});
}

#include "ir.h"

#include <stdlib.h>

#define RULE(opcode, ...) [opcode] = {__VA_ARGS__},
const ir_opcode_rule ir_opcode_rules[IR_OPCODE_COUNT] = {IR_OPCODES(RULE)};
#undef RULE

static const struct {
    const char *name;
    int bytes;
} types[IR_TYPE_COUNT] = {
    [IR_VOID] = {"void", 0}, [IR_BOOL] = {"bool", 0}, [IR_U32] = {"u32", 4},
    [IR_U64] = {"u64", 8},   [IR_F32] = {"f32", 4},
};

int ir_type_bytes(ir_type type)
{
    return types[type].bytes;
}

const char *ir_type_name(ir_type type)
{
    return types[type].name;
}

int ir_result_count(const ir_instruction *in)
{
    const char letter = ir_opcode_rules[in->opcode].result[0];
    return letter == 'V' ? in->width : letter != '\0';
}

ir_type ir_result_type(const ir_instruction *in)
{
    switch (ir_opcode_rules[in->opcode].result[0]) {
    case '\0':
        return IR_VOID;
    case 'b':
        return IR_BOOL;
    case 'w':
        return IR_U32;
    default:
        return in->type;
    }
}

void ir_kernel_free(ir_kernel *kernel)
{
    free(kernel->instructions);
    free(kernel->operands);
    *kernel = (ir_kernel){0};
}

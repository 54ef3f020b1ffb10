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
    [IR_U64] = {"u64", 8},   [IR_F32] = {"f32", 4},   [IR_F64] = {"f64", 8},
    [IR_F16] = {"f16", 2},   [IR_BF16] = {"bf16", 2}, [IR_TF32] = {"tf32", 4},
    [IR_S8] = {"s8", 1},
};

int ir_type_bytes(ir_type type)
{
    return types[type].bytes;
}

const char *ir_type_name(ir_type type)
{
    return types[type].name;
}

ir_type ir_sum_type(ir_type type)
{
    return type == IR_F64 ? IR_F64 : type == IR_S8 ? IR_U32 : IR_F32;
}

ir_type ir_carrier_type(ir_type type)
{
    return IR_PACKED & 1 << type ? IR_U32 : type;
}

static unsigned mma_features(const ir_instruction *in)
{
    if (in->type == IR_F64)
        return in->variant == 2 ? IR_MATRIX_WIDE_F64 : IR_MATRIX_WIDE;
    return in->width == 2 ? IR_MATRIX_WIDE : IR_MATRIX;
}

unsigned ir_features_of(const ir_instruction *in)
{
    const unsigned of_type = in->type == IR_F64 ? IR_FLOAT64 : 0;
    return ir_opcode_rules[in->opcode].feature | of_type |
           (in->opcode == IR_MMA ? mma_features(in) : 0);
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
    case 'f':
        return IR_F32;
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

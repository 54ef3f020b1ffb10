#include "ptx/ir/ir.h"

#include "base/numeric.h"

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
    [IR_S8] = {"s8", 1},     [IR_ROWS] = {"rows", 0}, [IR_COLUMNS] = {"columns", 0},
    [IR_SUMS] = {"sums", 0}, [IR_E4M3] = {"e4m3", 1}, [IR_E5M2] = {"e5m2", 1},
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
    return IR_CORE_TYPES & 1 << type ? IR_U32 : type;
}

ir_matrix_shape ir_find_matrix(const ir_limits *limits, ir_type element)
{
    for (int i = 0; i < IR_MATRIX_SHAPES; i++)
        if (limits->matrices[i].element == element)
            return limits->matrices[i];
    return (ir_matrix_shape){0};
}

int ir_matrix_alignment(const ir_matrix_shape *shape)
{
    const int shortest_run = MIN(shape->k, MIN(shape->m, shape->n)) * ir_type_bytes(shape->element);
    return MIN(shortest_run, 16);
}

ir_matrix_runs ir_runs_of(const ir_matrix_shape *shape, const ir_instruction *in)
{
    if (in->type == IR_SUMS)
        return (ir_matrix_runs){shape->n, shape->m, ir_type_bytes(ir_sum_type(shape->element))};
    const int rows = in->type == IR_ROWS ? shape->m : shape->n;
    return (ir_matrix_runs){in->variant ? rows : shape->k, in->variant ? shape->k : rows,
                            ir_type_bytes(shape->element)};
}

static unsigned mma_features(const ir_instruction *in)
{
    if (in->type == IR_F64)
        return in->variant == 2 ? IR_MATRIX_WIDE_F64 : IR_MATRIX_WIDE;
    if (IR_FP8S & 1 << in->type)
        return IR_MATRIX_FP8;
    return in->width == 2 ? IR_MATRIX_WIDE : IR_MATRIX;
}

unsigned ir_features_of(const ir_instruction *in)
{
    const unsigned of_type = in->type == IR_F64 ? IR_FLOAT64 : 0;
    const unsigned of_opcode = ir_opcode_rules[in->opcode].feature;
    const bool is_amperes = (in->opcode == IR_PACK && !in->variant) ||
                            (in->opcode == IR_FMA_HALVES && in->type == IR_BF16);
    const bool unpacks = in->opcode == IR_UNPACK_F16 || in->opcode == IR_UNPACK_HIGH_F16;
    return of_opcode | of_type | (unpacks && in->variant ? IR_F16_PAIRS : 0) |
           (is_amperes ? IR_MATRIX_WIDE : 0) |
           (of_opcode == IR_COOPERATIVE ? IR_FULL_SUBGROUPS : 0) |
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

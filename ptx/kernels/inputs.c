#include "inputs.h"

void await_inputs(ir_builder *b)
{
    if (ir_has(b, IR_LAUNCH_OVERLAP))
        ir_await_grid(b);
}

static ir_value has_flag(ir_builder *b, int flag)
{
    return ir_ne(b, ir_and(b, OUTPUT_ARGUMENT(b, IR_U32, flags), ir_u32(flag)), ir_u32(0));
}

static ir_value load_scalar(ir_builder *b, ir_value argument, int on_device_flag)
{
    const ir_value scalar = ir_variable(b, ir_bitcast(b, IR_F32, ir_resize(b, IR_U32, argument)));
    ir_if(b, has_flag(b, on_device_flag));
    ir_assign(b, scalar, ir_load(b, ir_bool(true), ir_at(argument, 0), IR_F32));
    ir_end_if(b);
    return scalar;
}

ir_value load_alpha(ir_builder *b)
{
    return load_scalar(b, OUTPUT_ARGUMENT(b, IR_U64, alpha), ALPHA_ON_DEVICE);
}

ir_value load_beta(ir_builder *b)
{
    return load_scalar(b, OUTPUT_ARGUMENT(b, IR_U64, beta), BETA_ON_DEVICE);
}

ir_value side_extent(ir_builder *b, int side)
{
    return side == SIDE_A ? OUTPUT_ARGUMENT(b, IR_U32, m) : OUTPUT_ARGUMENT(b, IR_U32, n);
}

ir_value has_pointer_arrays(ir_builder *b)
{
    return has_flag(b, POINTER_ARRAYS);
}

matrix_view find_matrix(ir_builder *b, int which, ir_value product, ir_value pointer_arrays,
                        ir_value wanted)
{
    const size_t at = which == MATRIX_C ? offsetof(output_arguments, c)
                                        : offsetof(gemm_arguments, operand) +
                                              (size_t)which * sizeof(matrix_arguments);
    const ir_value base = ir_argument(b, IR_U64, at + offsetof(matrix_arguments, address));
    const ir_value stride = ir_argument(b, IR_U64, at + offsetof(matrix_arguments, stride));
    const ir_value index = ir_resize(b, IR_U64, product);
    matrix_view matrix = {.ld = ir_argument(b, IR_U64, at + offsetof(matrix_arguments, ld))};
    matrix.address = ir_fma(b, index, stride, base);
    if (ir_is_constant(pointer_arrays) && !pointer_arrays.bits)
        return matrix;

    const ir_value slot = ir_fma(b, index, ir_u64(sizeof(uint64_t)), base);
    const ir_value pointer = ir_load(b, ir_and(b, pointer_arrays, wanted), ir_at(slot, 0), IR_U64);
    matrix.address = ir_select(b, pointer_arrays, ir_add(b, pointer, stride), matrix.address);
    return matrix;
}

ir_value matrix_address(ir_builder *b, matrix_view matrix, ir_value within, ir_value run)
{
    const ir_value start = ir_fma(b, ir_resize(b, IR_U64, run), matrix.ld, matrix.address);
    return ir_fma_wide(b, within, ir_u32(ELEMENT_BYTES), start);
}

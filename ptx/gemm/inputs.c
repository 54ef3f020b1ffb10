#include "ptx/gemm/inputs.h"

ir_value count_splits(ir_builder *b)
{
    return ir_div(b, load_flags(b), ir_u32(ONE_SPLIT));
}

scalar load_alpha(ir_builder *b, const kernel_spec *spec)
{
    scalar alpha = load_scalar(b, spec->output, ALPHA);
    for (int side = 0; side < SIDES; side++) {
        if (!spec->side[side].is_scaled)
            continue;
        const ir_value address = ARGUMENT_AT(b, IR_U64, scale, side);
        const ir_value is_scaled = ir_ne(b, address, ir_u64(0));
        const ir_value scale = ir_load(b, is_scaled, ir_at(address, 0), IR_F32);
        alpha.part[0] = ir_select(b, is_scaled, ir_mul(b, alpha.part[0], scale), alpha.part[0]);
    }
    return alpha;
}

static ir_value uses_pointer_arrays(ir_builder *b, const kernel_spec *spec, int which)
{
    if (kind_of(spec)->takes_whole_products)
        return ir_bool(spec->pointer_arrays);
    /* A flag of its own for each matrix, since a repacked operand is strided whatever C is. */
    return has_flag(b, A_IS_ARRAY << which);
}

matrix_view find_matrix(ir_builder *b, const kernel_spec *spec, int which, ir_value product,
                        ir_value wanted)
{
    const ir_value base = ARGUMENT_OF(b, IR_U64, matrix, which, .address);
    const ir_value stride = ARGUMENT_OF(b, IR_U64, matrix, which, .stride);
    const ir_value index = ir_resize(b, IR_U64, product);
    matrix_view matrix = {.element_bytes = which == MATRIX_C ? formats[spec->output].bytes
                                                             : stored_bytes(spec, which)};
    matrix.ld = ARGUMENT_OF(b, IR_U64, matrix, which, .ld);
    matrix.address = ir_fma(b, index, stride, base);
    const ir_value is_array = uses_pointer_arrays(b, spec, which);
    if (ir_is_constant(is_array) && !is_array.bits)
        return matrix;

    const ir_value slot = ir_fma(b, index, ir_u64(sizeof(uint64_t)), base);
    const ir_value pointer = ir_load(b, ir_and(b, is_array, wanted), ir_at(slot, 0), IR_U64);
    matrix.address = ir_select(b, is_array, ir_add(b, pointer, stride), matrix.address);
    return matrix;
}

matrix_view find_source(ir_builder *b, const kernel_spec *spec, ir_value product)
{
    const ir_value base = ARGUMENT(b, IR_U64, source.address);
    const ir_value stride = ARGUMENT(b, IR_U64, source.stride);
    const ir_value address = ir_fma(b, ir_resize(b, IR_U64, product), stride, base);
    return (matrix_view){address, ARGUMENT(b, IR_U64, source.ld), formats[spec->output].bytes};
}

ir_value matrix_address(ir_builder *b, matrix_view matrix, ir_value within, ir_value run)
{
    const ir_value start = ir_fma(b, ir_resize(b, IR_U64, run), matrix.ld, matrix.address);
    return ir_fma_wide(b, within, ir_u32(matrix.element_bytes), start);
}

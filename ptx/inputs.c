#include "ptx/inputs.h"

void await_inputs(ir_builder *b)
{
    if (ir_has(b, IR_LAUNCH_OVERLAP))
        ir_await_grid(b);
}

void admit_next_kernel(ir_builder *b)
{
    if (ir_has(b, IR_LAUNCH_OVERLAP))
        ir_admit_grid(b);
}

ir_value has_flag(ir_builder *b, int flag)
{
    return ir_ne(b, ir_and(b, ARGUMENT(b, IR_U32, flags), ir_u32(flag)), ir_u32(0));
}

ir_value count_splits(ir_builder *b)
{
    return ir_div(b, ARGUMENT(b, IR_U32, flags), ir_u32(ONE_SPLIT));
}

static ir_value host_scalar_part(ir_builder *b, ir_type type, int which, int part)
{
    if (type == IR_F64)
        return part == 0 ? ARGUMENT_AT(b, type, scalar, which)
                         : ARGUMENT_AT(b, type, scalar_rest, which);
    return ARGUMENT_AT(b, type, scalar, 2 * which + part);
}

static void assign_device_scalar(ir_builder *b, const scalar *s, ir_value address, format f)
{
    ir_value loaded[MAX_PARTS];
    load_elements(b, ir_bool(true), ir_at(address, 0), f, 1, loaded);
    for (int part = 0; part < formats[f].parts; part++)
        ir_assign(b, s->part[part], loaded[part]);
}

scalar load_scalar(ir_builder *b, format output, int which)
{
    const format sum = formats[output].sum;
    scalar s = {.is_zero = ir_bool(true)};
    for (int part = 0; part < formats[sum].parts; part++)
        s.part[part] = ir_variable(b, host_scalar_part(b, value_type(sum), which, part));

    ir_if(b, has_flag(b, which == ALPHA ? ALPHA_ON_DEVICE : BETA_ON_DEVICE));
    const ir_value address = ARGUMENT_AT(b, IR_U64, scalar, which);
    if (output == FORMAT_F16) {
        ir_if(b, has_flag(b, HALF_SCALARS));
        assign_device_scalar(b, &s, address, FORMAT_F16);
        ir_else(b);
    }
    assign_device_scalar(b, &s, address, sum);
    if (output == FORMAT_F16)
        ir_end_if(b);
    ir_end_if(b);

    for (int part = 0; part < formats[sum].parts; part++)
        s.is_zero = ir_and(b, s.is_zero, ir_eq(b, s.part[part], ir_number(value_type(sum), 0)));
    return s;
}

scalar load_alpha(ir_builder *b, const kernel_spec *spec)
{
    scalar alpha = load_scalar(b, spec->output, ALPHA);
    for (int side = 0; side < SIDES && is_fp8(spec->input); side++) {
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
    const size_t at = offsetof(gemm_arguments, matrix) + (size_t)which * sizeof(matrix_arguments);
    const ir_value base = ir_argument(b, IR_U64, at + offsetof(matrix_arguments, address));
    const ir_value stride = ir_argument(b, IR_U64, at + offsetof(matrix_arguments, stride));
    const ir_value index = ir_resize(b, IR_U64, product);
    matrix_view matrix = {.element_bytes =
                              formats[which == MATRIX_C ? spec->output : spec->input].bytes};
    matrix.ld = ir_argument(b, IR_U64, at + offsetof(matrix_arguments, ld));
    matrix.address = ir_fma(b, index, stride, base);
    const ir_value is_array = uses_pointer_arrays(b, spec, which);
    if (ir_is_constant(is_array) && !is_array.bits)
        return matrix;

    const ir_value slot = ir_fma(b, index, ir_u64(sizeof(uint64_t)), base);
    const ir_value pointer = ir_load(b, ir_and(b, is_array, wanted), ir_at(slot, 0), IR_U64);
    matrix.address = ir_select(b, is_array, ir_add(b, pointer, stride), matrix.address);
    return matrix;
}

ir_value matrix_address(ir_builder *b, matrix_view matrix, ir_value within, ir_value run)
{
    const ir_value start = ir_fma(b, ir_resize(b, IR_U64, run), matrix.ld, matrix.address);
    return ir_fma_wide(b, within, ir_u32(matrix.element_bytes), start);
}

ir_value subtract_down_to_zero(ir_builder *b, ir_value x, ir_value y)
{
    return ir_sub(b, x, ir_min(b, x, y));
}

ir_value divide_up(ir_builder *b, ir_value x, ir_value divisor)
{
    return ir_add(b, ir_div(b, ir_sub(b, x, ir_u32(1)), divisor), ir_u32(1));
}

ir_value divide(ir_builder *b, ir_value *x, ir_value divisor)
{
    const ir_value quotient = ir_div(b, *x, divisor);
    *x = ir_sub(b, *x, ir_mul(b, quotient, divisor));
    return quotient;
}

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

ir_value load_flags(ir_builder *b)
{
    return ir_argument(b, IR_U32, offsetof(common_arguments, flags));
}

ir_value has_flag(ir_builder *b, int flag)
{
    return ir_ne(b, ir_and(b, load_flags(b), ir_u32(flag)), ir_u32(0));
}

/* From the arguments, unless it has a place. */
static ir_value scalar_part(ir_builder *b, ir_type type, int which, int part, ir_address place)
{
    if (place.base.type != IR_VOID)
        return ir_load(b, ir_bool(true), place, type);
    const size_t first = which == ALPHA ? offsetof(common_arguments, scalar[ALPHA])
                                        : offsetof(common_arguments, scalar[BETA]);
    return ir_argument(b, type, first + (size_t)part * (size_t)ir_type_bytes(type));
}

static void assign_device_scalar(ir_builder *b, const scalar *s, ir_value address, format f)
{
    ir_value loaded[MAX_PARTS];
    load_elements(b, ir_bool(true), ir_at(address, 0), f, 1, loaded);
    for (int part = 0; part < formats[f].parts; part++)
        ir_assign(b, s->part[part], loaded[part]);
}

scalar load_listed_scalar(ir_builder *b, format output, int which, ir_address place)
{
    const format sum = formats[output].sum;
    scalar s = {.is_zero = ir_bool(true)};
    for (int part = 0; part < formats[sum].parts; part++)
        s.part[part] = ir_variable(b, scalar_part(b, value_type(sum), which, part, place));

    ir_if(b, has_flag(b, which == ALPHA ? ALPHA_ON_DEVICE : BETA_ON_DEVICE));
    const ir_value address = scalar_part(b, IR_U64, which, 0, place);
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

scalar load_scalar(ir_builder *b, format output, int which)
{
    return load_listed_scalar(b, output, which, (ir_address){0});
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

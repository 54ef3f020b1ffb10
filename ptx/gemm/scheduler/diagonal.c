#include "ptx/gemm/scheduler/diagonal.h"

ir_value takes_triangle(ir_builder *b, const kernel_spec *spec, ir_value product)
{
    if (spec->part != MIRRORED_TRIANGLE)
        return ir_bool(true);
    const ir_value is_array = has_flag(b, A_IS_ARRAY);
    const ir_value reads_arrays =
        ir_and(b, is_array, ir_not(b, load_scalar(b, spec->output, ALPHA).is_zero));
    ir_value pointers[SIDES];
    for (int side = 0; side < SIDES; side++) {
        const ir_value array = ARGUMENT_OF(b, IR_U64, matrix, side, .address);
        const ir_value slot = ir_fma_wide(b, product, ir_u32(sizeof(uint64_t)), array);
        pointers[side] = ir_load(b, reads_arrays, ir_at(slot, 0), IR_U64);
    }
    return ir_eq(b, pointers[SIDE_A], pointers[SIDE_B]);
}

ir_value depth_in_triangle(ir_builder *b, const kernel_spec *spec, const ir_value at[SIDES])
{
    const ir_value in_c[SIDES] = {ir_add(b, at[SIDE_A], ARGUMENT(b, IR_U32, diagonal)), at[SIDE_B]};
    const int major = major_side(spec->part);
    return ir_sub(b, in_c[major], in_c[1 - major]);
}

ir_value is_in_triangle(ir_builder *b, ir_value depth)
{
    return ir_lt(b, depth, ir_u32(INT32_MAX));
}

ir_value meets_triangle(ir_builder *b, const kernel_spec *spec, const ir_value corner[SIDES],
                        const int size[SIDES])
{
    const ir_value depth = depth_in_triangle(b, spec, corner);
    return is_in_triangle(b, ir_add(b, depth, ir_u32(size[major_side(spec->part)] - 1)));
}

ir_value clears_diagonal(ir_builder *b, const kernel_spec *spec, const ir_value corner[SIDES],
                         const int size[SIDES])
{
    const ir_value depth = depth_in_triangle(b, spec, corner);
    return is_in_triangle(b, ir_sub(b, depth, ir_u32(size[1 - major_side(spec->part)])));
}

#include "ptx/gemm/epilogue/formula_view.h"

static matrix_view find_operand(ir_builder *b, const kernel_spec *spec, const tile_position *tile,
                                int i)
{
    if (i <= OPERAND_C)
        return find_matrix(b, spec, i == OPERAND_C ? MATRIX_SOURCE : MATRIX_C, tile, ir_bool(true));
    const formula_operand *operand = &spec->formula->operands[i];
    const format element = operand->reduction ? real_format(spec->output) : operand->element;
    const ir_value first = ARGUMENT_OF(b, IR_U64, operand, i, .address);
    const ir_value stride = ARGUMENT_OF(b, IR_U64, operand, i, .stride);
    matrix_view view = {.element_bytes = formats[element].bytes};
    view.address = ir_fma(b, ir_resize(b, IR_U64, tile->product), stride, first);
    if (operand->is_array)
        view.address = ir_load(b, ir_bool(true), ir_at(view.address, 0), IR_U64);
    view.ld = is_matrix(operand) || operand->reduction
                  ? ARGUMENT_OF(b, IR_U64, operand, i, .ld)
                  : ir_u64(operand->varies[SIDE_B] ? view.element_bytes : 0);
    return view;
}

formula_view open_formula(ir_builder *b, const kernel_spec *spec, const tile_position *tile)
{
    const epilogue_formula *f = spec->formula;
    formula_view view = {f, .scalars = {load_alpha(b, spec, tile).part[0]}};
    if (f->scalars[BETA])
        view.scalars[BETA] = load_tile_scalar(b, spec, tile, BETA).part[0];
    for (int i = 0; i < FORMULA_OPERANDS; i++)
        if (is_used(&f->operands[i]))
            view.operands[i] = find_operand(b, spec, tile, i);
    return view;
}

ir_value locate_operand(ir_builder *b, const formula_view *view, int operand, ir_value row,
                        ir_value column)
{
    const formula_operand *o = &view->formula->operands[operand];
    const matrix_view *matrix = &view->operands[operand];
    if (!o->varies[SIDE_A])
        return o->varies[SIDE_B]
                   ? ir_fma_wide(b, column, ir_u32(matrix->element_bytes), matrix->address)
                   : matrix->address;
    row = ir_div(b, row, ir_u32(o->element == FORMAT_MASK ? MASK_ROWS : 1));
    return o->varies[SIDE_B] ? matrix_address(b, *matrix, row, column)
                             : ir_fma_wide(b, row, ir_u32(matrix->element_bytes), matrix->address);
}

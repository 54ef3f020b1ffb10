#include "ptx/gemm/epilogue/formula_runs.h"

typedef struct {
    const formula_view *view;
    formula_run *runs;
    int count, width;
} run_list;

static bool has_rows(const formula_operand *operand)
{
    return operand->varies[SIDE_A] && operand->element != FORMAT_MASK;
}

static int access_width(const formula_operand *operand, int width)
{
    return MIN(width, chunk_sums(operand->element));
}

ir_value formula_takes_vectors(ir_builder *b, const formula_view *view, ir_value rows, int width)
{
    if (width == 1)
        return ir_bool(false);
    ir_value excess = ir_rem(b, rows, ir_u32(width));
    for (int i = 0; i < FORMULA_OPERANDS; i++) {
        const formula_operand *operand = &view->formula->operands[i];
        const matrix_view *matrix = &view->operands[i];
        if (!has_rows(operand) || !(operand->read || is_stored(operand)))
            continue;
        const ir_value placement = ir_resize(b, IR_U32, ir_or(b, matrix->address, matrix->ld));
        const int bytes = access_width(operand, width) * matrix->element_bytes;
        excess = ir_or(b, excess, ir_rem(b, placement, ir_u32(bytes)));
    }
    return ir_eq(b, excess, ir_u32(0));
}

static ir_value is_inside(ir_builder *b, const formula_run *run, int i)
{
    return ir_lt(b, ir_u32(i), run->rows);
}

static ir_address find_run(ir_builder *b, const run_list *list, int operand, const formula_run *run)
{
    return ir_at(locate_operand(b, list->view, operand, run->row, run->column), 0);
}

/* Between device memory and the entries, whose values are variables if they are loaded. */
static void move_run(ir_builder *b, const run_list *list, int operand, formula_run *run, int width,
                     bool loads)
{
    const format element = list->view->formula->operands[operand].element;
    const ir_value start = find_run(b, list, operand, run).base;
    for (int first = 0; first < list->width; first += width) {
        const ir_address address = ir_at(start, first * formats[element].bytes);
        ir_value values[MAX_CHUNK_VALUES];
        for (int i = 0; i < width; i++)
            values[i] = run->entries[first + i].operands[operand];
        if (!loads) {
            store_elements(b, is_inside(b, run, first), address, element, width, values);
            continue;
        }
        load_elements(b, is_inside(b, run, first), address, element, width, values);
        for (int i = 0; i < width; i++)
            ir_assign(b, run->entries[first + i].operands[operand], values[i]);
    }
}

static void move_runs(ir_builder *b, const run_list *list, int width, bool loads)
{
    for (int i = 0; i < FORMULA_OPERANDS; i++) {
        const formula_operand *operand = &list->view->formula->operands[i];
        for (int run = 0; run < list->count; run++)
            if (has_rows(operand) && (loads ? operand->read : is_stored(operand)))
                move_run(b, list, i, &list->runs[run], access_width(operand, width), loads);
    }
}

/* Only these accesses come in two forms, and not the formula between them. */
static void move_rows(ir_builder *b, const run_list *list, ir_value in_vectors, bool loads)
{
    if (list->width > 1) {
        ir_if(b, in_vectors);
        move_runs(b, list, list->width, loads);
        ir_else(b);
    }
    move_runs(b, list, 1, loads);
    if (list->width > 1)
        ir_end_if(b);
}

static void load_mask(ir_builder *b, const run_list *list, int operand, formula_run *run)
{
    const ir_address address = find_run(b, list, operand, run);
    ir_value bits = ir_load_narrow(b, is_inside(b, run, 0), address, formats[FORMAT_MASK].bytes);
    bits = ir_shift_right(b, bits, ir_rem(b, run->row, ir_u32(MASK_ROWS)));
    for (int i = 0; i < list->width; i++) {
        const ir_value is_clear = ir_eq(b, ir_and(b, bits, ir_u32(1 << i)), ir_u32(0));
        run->entries[i].operands[operand] = ir_select(b, is_clear, ir_f32(0), ir_f32(1));
    }
}

static void store_mask(ir_builder *b, const run_list *list, int operand, const formula_run *first)
{
    ir_value bits = ir_u32(0);
    for (int row = 0; row < MASK_ROWS; row++) {
        const ir_value value =
            first[row / list->width].entries[row % list->width].operands[operand];
        const ir_value is_set = ir_and(b, value, is_inside(b, first, row));
        bits = ir_or(b, bits, ir_select(b, is_set, ir_u32(1 << row), ir_u32(0)));
    }
    const ir_address address = find_run(b, list, operand, first);
    ir_store_narrow(b, is_inside(b, first, 0), address, formats[FORMAT_MASK].bytes, bits);
}

/* All but what move_rows will load. */
static void open_operand(ir_builder *b, const run_list *list, int operand, formula_run *run)
{
    const formula_operand *o = &list->view->formula->operands[operand];
    if (o->element == FORMAT_MASK) {
        load_mask(b, list, operand, run);
        return;
    }
    ir_value value = ir_number(value_type(o->element), 0);
    if (!has_rows(o)) {
        const ir_address address = find_run(b, list, operand, run);
        load_elements(b, is_inside(b, run, 0), address, o->element, 1, &value);
    }
    for (int i = 0; i < list->width; i++)
        run->entries[i].operands[operand] = has_rows(o) ? ir_variable(b, value) : value;
}

static void close_operand(ir_builder *b, const run_list *list, int operand, formula_run *run)
{
    const formula_operand *o = &list->view->formula->operands[operand];
    if (o->element == FORMAT_MASK && (run - list->runs) * list->width % MASK_ROWS == 0)
        store_mask(b, list, operand, run);
    for (int i = 0; i < list->width && o->reduction; i++) {
        ir_value *value = &run->entries[i].operands[operand];
        *value = ir_select(b, is_inside(b, run, i), *value,
                           reduction_identity(o->reduction, value->type));
    }
}

void finish_formula_runs(ir_builder *b, const formula_view *view, ir_value in_vectors,
                         formula_run *runs, int count, int width)
{
    const run_list list = {view, runs, count, width};
    const formula_operand *operands = view->formula->operands;
    for (int i = 0; i < FORMULA_OPERANDS; i++)
        for (int run = 0; run < count && operands[i].read; run++)
            open_operand(b, &list, i, &runs[run]);
    move_rows(b, &list, in_vectors, true);
    for (int i = 0; i < count * width; i++)
        apply_formula(b, view->formula, view->scalars, &runs[i / width].entries[i % width]);
    move_rows(b, &list, in_vectors, false);
    for (int i = 0; i < FORMULA_OPERANDS; i++)
        for (int run = 0; run < count && operands[i].written; run++)
            close_operand(b, &list, i, &runs[run]);
}

ir_address find_partial_result(ir_builder *b, const formula_view *view, int operand, ir_value index,
                               ir_value slot)
{
    return ir_at(matrix_address(b, view->operands[operand], index, slot), 0);
}

/* Multiplies by a small lower triangle, or solves with it, in place if need be: the diagonal blocks
 * of trmm and trsm. An upper triangle comes as a lower one, by negative steps.
 *
 * In a product, a thread has one square's rows in a few columns of B, and goes along that row of
 * squares. */
#include "ptx/kinds.h"
#include "ptx/routines/triangle_solve.h"

enum {
    COLUMN_BITS = 5,
    MAX_THREAD_COLUMNS = MOST_TRIANGLE_ROWS / SQUARE_ROWS * TRIANGLE_COLUMNS / ROUTINE_THREADS,
};
_Static_assert(TRIANGLE_COLUMNS == 1 << COLUMN_BITS, "tiles are found by shifts");

typedef struct {
    triangle_smem smem;
    int lanes, columns; /* the threads that have the same rows; each one's columns */
    ir_value place, lane;
    number diagonal[SQUARE_ROWS];
    number element[MAX_THREAD_COLUMNS][SQUARE_ROWS];
} triangle_work;

static const char *can_implement(const kernel_spec *spec, const ir_limits *limits)
{
    return is_cramped(spec->input, limits) && spec->side[SIDE_A].block > LEAST_TRIANGLE_ROWS
               ? "a thread has too few registers"
               : check_routine(spec, limits);
}

static kernel_footprint measure(const kernel_spec *spec, const ir_limits *limits)
{
    (void)limits;
    return routine_footprint(triangle_smem_bytes(spec));
}

static ir_address own_strip(ir_builder *b, const triangle_work *w, ir_value place, int column)
{
    const ir_value row = ir_mul(b, place, ir_u32(SQUARE_ROWS));
    return ir_at(panel_address(b, &w->smem, row, ir_add(b, w->lane, ir_u32(column * w->lanes))), 0);
}

/* In place, by going up the rows. */
static void take_diagonal_square(ir_builder *b, const triangle_work *w)
{
    const square a = load_square(b, &w->smem, w->place, w->place);
    for (int j = SQUARE_ROWS - 1; j >= 0; j--)
        for (int c = 0; c < w->columns; c++) {
            const number *x = w->element[c];
            for (int i = j + 1; i < SQUARE_ROWS; i++)
                number_assign(b, x[i], number_fma(b, a.at[j][i], x[j], x[i]));
            number_assign(b, x[j], number_scale(b, w->diagonal[j], x[j]));
        }
}

static void store_elements_in_panel(ir_builder *b, const triangle_work *w)
{
    for (int c = 0; c < w->columns; c++)
        store_strip(b, &w->smem, own_strip(b, w, w->place, c), w->element[c]);
}

static void multiply(ir_builder *b, triangle_work *w)
{
    const ir_value has_rows = ir_lt(b, ir_mul(b, w->place, ir_u32(SQUARE_ROWS)), w->smem.rows);
    ir_if(b, has_rows);
    take_diagonal_square(b, w);
    const ir_range squares = ir_for(b, ir_u32(0), w->place, ir_u32(1));
    ir_value strips[MAX_THREAD_COLUMNS];
    for (int c = 0; c < w->columns; c++)
        strips[c] = own_strip(b, w, squares.index, c).base;
    take_square(b, &w->smem, w->place, squares.index, false, w->columns, strips, w->element);
    ir_end_for(b, squares);
    ir_end_if(b);
    ir_barrier(b);
    ir_if(b, has_rows);
    store_elements_in_panel(b, w);
    ir_end_if(b);
    ir_barrier(b);
}

static void read_own_diagonal(ir_builder *b, triangle_work *w, const view_reader *a)
{
    for (int i = 0; i < SQUARE_ROWS; i++) {
        const ir_value row = ir_fma(b, w->place, ir_u32(SQUARE_ROWS), ir_u32(i));
        w->diagonal[i] = read_diagonal(b, ir_lt(b, row, w->smem.rows), a, row);
    }
}

static void take_elements_from_panel(ir_builder *b, triangle_work *w)
{
    for (int c = 0; c < w->columns; c++) {
        load_strip(b, &w->smem, own_strip(b, w, w->place, c), w->element[c]);
        for (int i = 0; i < SQUARE_ROWS; i++)
            w->element[c][i] = number_variable(b, w->element[c][i]);
    }
}

static triangle_work find_work(ir_builder *b, const kernel_spec *spec)
{
    triangle_work w = {.smem = open_triangle_smem(b, spec)};
    w.lanes = ROUTINE_THREADS * SQUARE_ROWS / w.smem.capacity;
    w.columns = TRIANGLE_COLUMNS / w.lanes;
    w.lane = ir_thread_index(b);
    w.place = divide(b, &w.lane, ir_u32(w.lanes));
    return w;
}

static void narrow_to_ragged(ir_builder *b, ir_value product, triangle_work *w,
                             view_reader views[VIEWS])
{
    const ir_value is_last =
        ir_eq(b, product, ir_argument(b, IR_U32, offsetof(routine_arguments, ragged.product)));
    const ir_value rows = ir_argument(b, IR_U32, offsetof(routine_arguments, ragged.rows));
    const ir_value first = ir_argument(b, IR_U32, offsetof(routine_arguments, ragged.first_row));
    const ir_value skipped = ir_resize(b, IR_U64, ir_select(b, is_last, first, ir_u32(0)));
    w->smem.rows = ir_select(b, is_last, rows, w->smem.rows);
    for (int v = 0; v < VIEWS; v++)
        views[v] = fix_index(b, views[v], ROW, skipped);
    views[VIEW_A] = fix_index(b, views[VIEW_A], COLUMN, skipped);
}

static void generate(ir_builder *b, const kernel_spec *spec)
{
    triangle_work w = find_work(b, spec);
    ir_value product = find_block(b);
    const ir_value tile = take_tile(b, &product, COLUMN, ir_u32(COLUMN_BITS));
    const ir_value first_column = ir_fma_wide(b, tile, ir_u32(TRIANGLE_COLUMNS), ir_u64(0));

    await_inputs(b);
    const number alpha = read_scalar(b, spec, ALPHA);
    const ir_value reads = ir_not(b, number_equals(b, alpha, 0));
    view_reader views[VIEWS];
    for (int v = 0; v < VIEWS; v++)
        views[v] = find_view(b, spec, v, product, v == VIEW_C ? ir_bool(true) : reads);
    if (spec->form & FORM_RAGGED)
        narrow_to_ragged(b, product, &w, views);

    ir_if(b, reads);
    const bool solves = spec->operation == TRIANGLE_SOLVE;
    if (solves)
        w.diagonal[0] = read_row_diagonal(b, &w.smem, &views[VIEW_A]);
    else
        read_own_diagonal(b, &w, &views[VIEW_A]);
    stage_triangle(b, &w.smem, &views[VIEW_A]);
    stage_panel(b, &w.smem, &views[VIEW_B], first_column, alpha);
    if (solves) {
        solve_panel(b, &w.smem, &views[VIEW_A], w.diagonal[0]);
    } else {
        ir_barrier(b);
        take_elements_from_panel(b, &w);
        multiply(b, &w);
    }
    ir_end_if(b);
    write_panel(b, &w.smem, &views[VIEW_C], first_column, reads);
}

const kind_row triangle_kind = {
    .name = "triangle",
    .describe = describe_routine_kernel,
    .can_implement = can_implement,
    .measure = measure,
    .generate = generate,
};

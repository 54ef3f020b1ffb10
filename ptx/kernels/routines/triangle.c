/* Multiplies by a small lower triangle, or solves with it, in place if need be: the diagonal blocks
 * of trmm and trsm. An upper triangle comes as a lower one, by negative steps.
 *
 * A thread has one square's rows in a few columns of B, and goes along that row of squares. */
#include "generators.h"
#include "triangle_arena.h"

enum {
    COLUMN_BITS = 5,
    MAX_THREAD_COLUMNS = MOST_TRIANGLE_ROWS / SQUARE_ROWS * TRIANGLE_COLUMNS / ROUTINE_THREADS,
};
_Static_assert(TRIANGLE_COLUMNS == 1 << COLUMN_BITS, "tiles are found by shifts");

typedef struct {
    number at[SQUARE_ROWS][SQUARE_ROWS]; /* by column, then row */
} square;

typedef struct {
    triangle_arena arena;
    bool solves;
    int lanes, columns; /* the threads that have the same rows; each one's columns */
    ir_value place, lane;
    ir_value has_rows;
    number diagonal[SQUARE_ROWS];
    ready_divisor divisors[SQUARE_ROWS];
    number element[MAX_THREAD_COLUMNS][SQUARE_ROWS];
} triangle_work;

/* Whether a square would take half of a thread's registers. */
static bool is_cramped(format f, const ir_limits *limits)
{
    return has_few_registers(limits) && f == FORMAT_C64;
}

static const char *fault(const kernel_spec *spec, const ir_limits *limits)
{
    return is_cramped(spec->input, limits) && spec->side[SIDE_A].block > LEAST_TRIANGLE_ROWS
               ? "a thread has too few registers"
               : routine_fault(spec, limits);
}

static kernel_footprint measure(const kernel_spec *spec, const ir_limits *limits)
{
    (void)limits;
    return routine_footprint(triangle_arena_bytes(spec));
}

static ir_address own_strip(ir_builder *b, const triangle_work *w, ir_value place, int column)
{
    const ir_value row = ir_mul(b, place, ir_u32(SQUARE_ROWS));
    return ir_at(panel_address(b, &w->arena, row, ir_add(b, w->lane, ir_u32(column * w->lanes))),
                 0);
}

static square load_square(ir_builder *b, const triangle_work *w, ir_value place)
{
    const int strip_bytes = SQUARE_ROWS * formats[w->arena.format].bytes;
    const ir_value address = square_address(b, &w->arena, w->place, place);
    square s;
    for (int j = 0; j < SQUARE_ROWS; j++)
        load_strip(b, &w->arena, ir_at(address, j * strip_bytes), s.at[j]);
    return s;
}

static void take_term(ir_builder *b, const triangle_work *w, number sum, number a, number x)
{
    number_assign(b, sum, number_fma(b, w->solves ? number_negate(b, a) : a, x, sum));
}

static void take_square_by_columns(ir_builder *b, const triangle_work *w, ir_value place)
{
    const int bytes = formats[w->arena.format].bytes;
    const ir_value address = square_address(b, &w->arena, w->place, place);
    const ir_range j = ir_for(b, ir_u32(0), ir_u32(SQUARE_ROWS * bytes), ir_u32(bytes));
    number a[SQUARE_ROWS];
    load_strip(b, &w->arena, ir_at(ir_fma(b, j.index, ir_u32(SQUARE_ROWS), address), 0), a);
    for (int c = 0; c < w->columns; c++) {
        const ir_value at = ir_add(b, own_strip(b, w, place, c).base, j.index);
        const number x = load_number(b, ir_bool(true), ir_at(at, 0), w->arena.format);
        for (int i = 0; i < SQUARE_ROWS; i++)
            take_term(b, w, w->element[c][i], a[i], x);
    }
    ir_end_for(b, j);
}

static void take_square(ir_builder *b, const triangle_work *w, ir_value place)
{
    if (is_cramped(w->arena.format, &b->limits)) {
        take_square_by_columns(b, w, place);
        return;
    }
    const square a = load_square(b, w, place);
    for (int c = 0; c < w->columns; c++) {
        number x[SQUARE_ROWS];
        load_strip(b, &w->arena, own_strip(b, w, place, c), x);
        for (int j = 0; j < SQUARE_ROWS; j++)
            for (int i = 0; i < SQUARE_ROWS; i++)
                take_term(b, w, w->element[c][i], a.at[j][i], x[j]);
    }
}

/* In place: a solve goes down the rows, and a product up them. */
static void take_diagonal_square(ir_builder *b, const triangle_work *w)
{
    const square a = load_square(b, w, w->place);
    for (int step = 0; step < SQUARE_ROWS; step++) {
        const int j = w->solves ? step : SQUARE_ROWS - 1 - step;
        for (int c = 0; c < w->columns; c++) {
            const number *x = w->element[c];
            if (w->solves)
                number_assign(b, x[j], divide_by(b, x[j], &w->divisors[j]));
            for (int i = j + 1; i < SQUARE_ROWS; i++)
                take_term(b, w, x[i], a.at[j][i], x[j]);
            if (!w->solves)
                number_assign(b, x[j], number_scale(b, w->diagonal[j], x[j]));
        }
    }
}

static void store_elements_in_panel(ir_builder *b, const triangle_work *w)
{
    for (int c = 0; c < w->columns; c++)
        store_strip(b, &w->arena, own_strip(b, w, w->place, c), w->element[c]);
}

static void multiply(ir_builder *b, const triangle_work *w)
{
    ir_if(b, w->has_rows);
    take_diagonal_square(b, w);
    const ir_range squares = ir_for(b, ir_u32(0), w->place, ir_u32(1));
    take_square(b, w, squares.index);
    ir_end_for(b, squares);
    ir_end_if(b);
    ir_barrier(b);
    ir_if(b, w->has_rows);
    store_elements_in_panel(b, w);
    ir_end_if(b);
    ir_barrier(b);
}

/* In each step, the threads with the next rows finish them, and show them to those below. */
static void solve(ir_builder *b, const triangle_work *w)
{
    const ir_value steps = divide_up(b, w->arena.rows, ir_u32(SQUARE_ROWS));
    const ir_range step = ir_for(b, ir_u32(0), steps, ir_u32(1));
    ir_if(b, ir_eq(b, step.index, w->place));
    take_diagonal_square(b, w);
    store_elements_in_panel(b, w);
    ir_end_if(b);
    ir_barrier(b);
    ir_if(b, ir_and(b, w->has_rows, ir_lt(b, step.index, w->place)));
    take_square(b, w, step.index);
    ir_end_if(b);
    ir_end_for(b, step);
}

static void read_own_diagonal(ir_builder *b, triangle_work *w, const view_reader *a)
{
    for (int i = 0; i < SQUARE_ROWS; i++) {
        const ir_value row = ir_fma(b, w->place, ir_u32(SQUARE_ROWS), ir_u32(i));
        w->diagonal[i] = read_diagonal(b, ir_lt(b, row, w->arena.rows), a, row);
    }
}

static void take_elements_from_panel(ir_builder *b, triangle_work *w)
{
    for (int c = 0; c < w->columns; c++) {
        load_strip(b, &w->arena, own_strip(b, w, w->place, c), w->element[c]);
        for (int i = 0; i < SQUARE_ROWS; i++)
            w->element[c][i] = number_variable(b, w->element[c][i]);
    }
}

static triangle_work find_work(ir_builder *b, const kernel_spec *spec)
{
    triangle_work w = {open_triangle_arena(b, spec), .solves = spec->operation == TRIANGLE_SOLVE};
    w.lanes = ROUTINE_THREADS * SQUARE_ROWS / w.arena.capacity;
    w.columns = TRIANGLE_COLUMNS / w.lanes;
    w.lane = ir_thread_index(b);
    w.place = divide(b, &w.lane, ir_u32(w.lanes));
    w.has_rows = ir_lt(b, ir_mul(b, w.place, ir_u32(SQUARE_ROWS)), w.arena.rows);
    return w;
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

    ir_if(b, reads);
    read_own_diagonal(b, &w, &views[VIEW_A]);
    stage_triangle(b, &w.arena, &views[VIEW_A]);
    stage_panel(b, &w.arena, &views[VIEW_B], first_column, alpha);
    for (int i = 0; i < SQUARE_ROWS && w.solves; i++)
        w.divisors[i] = prepare_divisor(b, w.diagonal[i]);
    ir_barrier(b);
    take_elements_from_panel(b, &w);
    (w.solves ? solve : multiply)(b, &w);
    ir_end_if(b);
    write_panel(b, &w.arena, &views[VIEW_C], first_column, reads);
}

const generator triangle_generator = {"triangle", fault, measure, generate};

/* Solves with a small lower triangle for one vector, in place: the diagonal blocks of trsv, tbsv
 * and tpsv. Its time is the chain of its steps, so those are kept few and short.
 *
 * A thread has one row. In each step a panel of columns passes through shared memory, and every
 * thread solves the panel's own rows for itself, so that one barrier serves them all. */
#include "ptx/kinds.h"
#include "ptx/routines/inputs.h"
#include "ptx/routines/quotient.h"

enum { MAX_WIDTH = 8, MAX_PANEL_ROW_BYTES = 64, PANELS_AHEAD = 2 };

/* Columns in shared memory. Each of the panels is followed by what is left of the vector. */
enum { DIVISORS, PANELS = DIVISORS + DIVISOR_NUMBERS };

typedef struct {
    format format;
    int width;
    ir_value rows, below;
    ir_value row; /* this thread's */
    number rest;  /* its element of the vector, less the terms so far */
    view_reader a;
} substitution;

/* A chunk of padding puts neighbours in a row in different banks. A narrow panel does without,
 * to fit Vulkan's least shared memory. */
static int column_pitch(format f, int width)
{
    return ROUTINE_THREADS * formats[f].bytes + (width > chunk_sums(f) ? CHUNK_BYTES : 0);
}

static int shared_bytes(format f, int width)
{
    return (PANELS + PANELS_AHEAD * (width + 1)) * column_pitch(f, width);
}

static int choose_width(format f, const ir_limits *limits)
{
    /* AMD's and Intel's compilers spill a panel that is as wide as PTX's. */
    const int row_bytes = MAX_PANEL_ROW_BYTES / (limits->unroll ? 2 : 1);
    int width = MIN(MAX_WIDTH, row_bytes / formats[f].bytes);
    while (width > 1 && shared_bytes(f, width) > limits->max_shared_bytes)
        width /= 2;
    return width;
}

static kernel_footprint measure(const kernel_spec *spec, const ir_limits *limits)
{
    return routine_footprint(shared_bytes(spec->input, choose_width(spec->input, limits)));
}

static ir_address shared_at(ir_builder *b, const substitution *s, ir_value row, int column)
{
    const ir_value start = ir_fma(b, row, ir_u32(formats[s->format].bytes), ir_shared_base(b));
    return ir_at(start, column * column_pitch(s->format, s->width));
}

/* Loads the panel's own rows of a column, from about row `skipped` on. */
static void load_top(ir_builder *b, const substitution *s, ir_value first, int column, int skipped,
                     number *x)
{
    const int chunk = MIN(chunk_sums(s->format), s->width);
    const ir_address top = shared_at(b, s, first, column);
    for (int i = skipped / chunk * chunk; i < s->width; i += chunk)
        load_numbers(b, ir_bool(true), ir_at(top.base, top.offset + i * formats[s->format].bytes),
                     s->format, chunk, &x[i]);
}

/* Whether the element lies below the diagonal, and within the band. */
static ir_value is_term(ir_builder *b, const substitution *s, ir_value row, ir_value column)
{
    return ir_lt(b, ir_sub(b, ir_sub(b, row, ir_u32(1)), column), s->below);
}

/* Moving panels. Neighbouring threads take neighbouring elements of A. */

typedef struct {
    ir_value row, column;
} panel_cell;

static panel_cell find_cell(ir_builder *b, const substitution *s, int move)
{
    const ir_value across = has_flag(b, A_RUNS_ACROSS);
    ir_value column = s->row;
    const ir_value row =
        ir_add(b, divide(b, &column, ir_u32(s->width)), ir_u32(move * ROUTINE_THREADS / s->width));
    panel_cell cell = {.row = ir_select(b, across, row, s->row)};
    cell.column = ir_select(b, across, column, ir_u32(move));
    return cell;
}

static number fetch(ir_builder *b, const substitution *s, panel_cell cell, ir_value first)
{
    const ir_value column = ir_add(b, first, cell.column);
    const ir_value is_inside = ir_lt(b, cell.row, s->rows);
    const ir_value is_stored = ir_and(b, is_inside, is_term(b, s, cell.row, column));
    const ir_value row = ir_resize(b, IR_U64, cell.row);
    return load_number(b, is_stored, element_address(b, &s->a, row, ir_resize(b, IR_U64, column)),
                       s->format);
}

static ir_address cell_at(ir_builder *b, const substitution *s, panel_cell cell, int panel)
{
    ir_address at = shared_at(b, s, cell.row, panel);
    at.base = ir_fma(b, cell.column, ir_u32(column_pitch(s->format, s->width)), at.base);
    return at;
}

static void place(ir_builder *b, const substitution *s, panel_cell cell, int panel, number x)
{
    const ir_address to = cell_at(b, s, cell, panel);
    store_number(b, ir_bool(true), to, s->format, conjugate_if(b, s->a.conjugates, x));
}

/* Steps */

static number subtract_term(ir_builder *b, number rest, number a, number x)
{
    return number_fma(b, number_negate(b, a), x, rest);
}

/* Outside the band the term is left out, since 0 times an infinite x is not 0. */
static number take_away(ir_builder *b, ir_value is_taken, number rest, number a, number x)
{
    return number_select(b, is_taken, subtract_term(b, rest, a, x), rest);
}

/* Returns this thread's rest, or on the panel's own rows its answer. Sure quotients are finite, so
 * the zeros outside the band do no harm. */
static number take_panel_quickly(ir_builder *b, const substitution *s, ir_value first, int panel,
                                 ir_value *is_sure)
{
    number x[MAX_WIDTH], divisors[DIVISOR_NUMBERS][MAX_WIDTH];
    load_top(b, s, first, panel + s->width, 0, x);
    for (int i = 0; i < DIVISOR_NUMBERS; i++)
        load_top(b, s, first, DIVISORS + i, 0, divisors[i]);
    number rest = s->rest;
    for (int j = 0; j < s->width; j++) {
        number a[MAX_WIDTH];
        load_top(b, s, first, panel + j, j + 1, a);
        const number own =
            load_number(b, ir_bool(true), shared_at(b, s, s->row, panel + j), s->format);
        ready_divisor divisor;
        for (int i = 0; i < DIVISOR_NUMBERS; i++)
            divisor.at[i] = divisors[i][j];
        x[j] = divide_quickly(b, x[j], &divisor, is_sure);
        for (int i = j + 1; i < s->width; i++)
            x[i] = subtract_term(b, x[i], a[i], x[j]);
        const ir_value is_own = ir_eq(b, ir_sub(b, s->row, first), ir_u32(j));
        rest = number_select(b, is_own, x[j], subtract_term(b, rest, own, x[j]));
    }
    *is_sure = are_all_sure(b, *is_sure, x[s->width - 1]);
    return rest;
}

/* The same as a loop, in which the panel's rows move up a place in each trip. */
static void take_panel_surely(ir_builder *b, const substitution *s, ir_value first, int panel)
{
    number x[MAX_WIDTH] = {0};
    load_top(b, s, first, panel + s->width, 0, x);
    for (int i = 0; i < s->width; i++)
        x[i] = number_variable(b, x[i]);
    const ir_value end = ir_min(b, ir_add(b, first, ir_u32(s->width)), s->rows);
    const ir_range column = ir_for(b, first, end, ir_u32(1));
    const ir_value j = ir_sub(b, column.index, first);
    const number solved =
        number_divide(b, x[0], read_diagonal(b, ir_bool(true), &s->a, column.index));
    for (int i = 1; i < s->width; i++) {
        const ir_value row =
            ir_min(b, ir_add(b, column.index, ir_u32(i)), ir_sub(b, end, ir_u32(1)));
        const ir_address at = cell_at(b, s, (panel_cell){row, j}, panel);
        const number a = load_number(b, ir_bool(true), at, s->format);
        number_assign(b, x[i - 1],
                      take_away(b, is_term(b, s, ir_u32(i), ir_u32(0)), x[i], a, solved));
    }
    const ir_address at = cell_at(b, s, (panel_cell){s->row, j}, panel);
    const number own = load_number(b, ir_bool(true), at, s->format);
    const number rest = take_away(b, is_term(b, s, s->row, column.index), s->rest, own, solved);
    number_assign(b, s->rest, number_select(b, ir_eq(b, s->row, column.index), solved, rest));
    ir_end_for(b, column);
}

static void take_panel(ir_builder *b, const substitution *s, ir_value first, int panel)
{
    ir_value is_sure = ir_bool(true);
    const number rest = take_panel_quickly(b, s, first, panel, &is_sure);
    number_assign(b, s->rest, number_select(b, is_sure, rest, s->rest));
    ir_if(b, ir_not(b, is_sure));
    take_panel_surely(b, s, first, panel);
    ir_end_if(b);
}

static void take_all_panels(ir_builder *b, const substitution *s, const panel_cell *cells,
                            number ahead[PANELS_AHEAD][MAX_WIDTH])
{
    const ir_range trip = ir_for(b, ir_u32(0), s->rows, ir_u32(PANELS_AHEAD * s->width));
    for (int turn = 0; turn < PANELS_AHEAD; turn++) {
        const int panel = PANELS + turn * (s->width + 1);
        const ir_value first = ir_add(b, trip.index, ir_u32(turn * s->width));
        const ir_value later = ir_add(b, first, ir_u32(PANELS_AHEAD * s->width));
        for (int i = 0; i < s->width; i++)
            place(b, s, cells[i], panel, ahead[turn][i]);
        for (int i = 0; i < s->width; i++)
            number_assign(b, ahead[turn][i], fetch(b, s, cells[i], later));
        store_number(b, ir_bool(true), shared_at(b, s, s->row, panel + s->width), s->format,
                     s->rest);
        ir_barrier(b);
        ir_if(b, ir_not(b, ir_lt(b, s->row, first)));
        take_panel(b, s, first, panel);
        ir_end_if(b);
    }
    ir_end_for(b, trip);
}

/* A panel of f32 is solved before the next can come from memory. A thread takes the run that starts
 * beside its element of the diagonal. */
static void prefetch_triangle(ir_builder *b, const substitution *s)
{
    const ir_value across = has_flag(b, A_RUNS_ACROSS);
    const ir_value room =
        ir_select(b, across, s->row, ir_sub(b, s->rows, ir_add(b, s->row, ir_u32(1))));
    const ir_value length =
        ir_select(b, ir_lt(b, s->row, s->rows), ir_min(b, room, s->below), ir_u32(0));
    const int line = LINE_BYTES / formats[s->format].bytes;
    const ir_value end =
        ir_select(b, ir_eq(b, length, ir_u32(0)), length, ir_add(b, length, ir_u32(line)));
    const ir_range place = ir_for(b, ir_u32(1), end, ir_u32(line));
    const ir_value distance = ir_min(b, place.index, length);
    const ir_value row = ir_add(b, s->row, ir_select(b, across, ir_u32(0), distance));
    const ir_value column = ir_resize(b, IR_U64, ir_sub(b, row, distance));
    ir_prefetch(b, ir_bool(true),
                element_address(b, &s->a, ir_resize(b, IR_U64, row), column).base);
    ir_end_for(b, place);
}

static void solve(ir_builder *b, const substitution *s, const view_reader *vector, number alpha)
{
    panel_cell cells[MAX_WIDTH];
    number ahead[PANELS_AHEAD][MAX_WIDTH];
    for (int i = 0; i < s->width; i++) {
        cells[i] = find_cell(b, s, i);
        for (int turn = 0; turn < PANELS_AHEAD; turn++)
            ahead[turn][i] = number_variable(b, fetch(b, s, cells[i], ir_u32(turn * s->width)));
    }
    const ir_value has_row = ir_lt(b, s->row, s->rows);
    const number given = read_element(b, has_row, vector, ir_resize(b, IR_U64, s->row), ir_u64(0));
    const number diagonal = read_diagonal(b, has_row, &s->a, s->row);
    if (ir_has(b, IR_ASYNC_COPY) && s->format == FORMAT_F32)
        prefetch_triangle(b, s);
    const ready_divisor own = prepare_divisor(b, diagonal);
    for (int i = 0; i < DIVISOR_NUMBERS; i++)
        store_number(b, ir_bool(true), shared_at(b, s, s->row, DIVISORS + i), s->format, own.at[i]);

    number_assign(b, s->rest, number_scale(b, alpha, given));
    take_all_panels(b, s, cells, ahead);
}

static void generate(ir_builder *b, const kernel_spec *spec)
{
    substitution s = {spec->input, .width = choose_width(spec->input, &b->limits)};
    s.rows = ir_resize(b, IR_U32, WIDE_ARGUMENT_AT(b, extent, ROW));
    s.below = ir_resize(b, IR_U32, WIDE_ARGUMENT(b, band_below));
    s.row = ir_thread_index(b);
    s.rest = number_variable(b, number_of(s.format, 0));
    const ir_value product = find_block(b);

    await_inputs(b);
    admit_next_kernel(b);
    const number alpha = read_scalar(b, spec, ALPHA);
    const ir_value reads = ir_not(b, number_equals(b, alpha, 0));
    const view_reader vector = find_view(b, spec, VIEW_C, product, ir_bool(true));
    s.a = find_view(b, spec, VIEW_A, product, reads);
    add_curve(b, spec, &s.a);
    ir_if(b, reads);
    solve(b, &s, &vector, alpha);
    ir_end_if(b);
    const ir_address to = element_address(b, &vector, ir_resize(b, IR_U64, s.row), ir_u64(0));
    store_number(b, ir_lt(b, s.row, s.rows), to, s.format, s.rest);
}

const kind_row substitution_kind = {
    .name = "substitution",
    .describe = describe_routine_kernel,
    .can_implement = check_routine,
    .measure = measure,
    .generate = generate,
};

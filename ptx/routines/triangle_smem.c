#include "ptx/routines/triangle_smem.h"

#include "ptx/routines/quotient.h"

/* A thread's loads that come before their stores. */
enum { STAGED_REGISTERS = 16 };
/* The most of the triangle that a thread loads without a loop: ptxas hoists it all, or spills. */
enum { UNROLLED_REGISTERS = 64 };

typedef struct {
    ir_value row, column;
} cell;

/* Both pitches have a chunk of padding, so that neighbouring threads use different banks. */
static int square_pitch(format f)
{
    return SQUARE_ROWS * SQUARE_ROWS * formats[f].bytes + CHUNK_BYTES;
}

static int panel_pitch(format f, int capacity)
{
    return capacity * formats[f].bytes + CHUNK_BYTES;
}

static int squares_bytes(format f, int capacity)
{
    const int side = capacity / SQUARE_ROWS;
    return side * (side + 1) / 2 * square_pitch(f);
}

int triangle_smem_bytes(const kernel_spec *spec)
{
    const int capacity = spec->side[SIDE_A].block;
    const int columns =
        TRIANGLE_COLUMNS + (spec->operation == TRIANGLE_SOLVE ? DIVISOR_NUMBERS : 0);
    return squares_bytes(spec->input, capacity) + columns * panel_pitch(spec->input, capacity);
}

triangle_smem open_triangle_smem(ir_builder *b, const kernel_spec *spec)
{
    triangle_smem smem = {spec->input, .capacity = spec->side[SIDE_A].block};
    smem.rows = ir_resize(b, IR_U32, WIDE_ARGUMENT_AT(b, extent, ROW));
    smem.squares = ir_shared_base(b);
    smem.panel = ir_add(b, smem.squares, ir_u32(squares_bytes(smem.format, smem.capacity)));
    return smem;
}

ir_value square_address(ir_builder *b, const triangle_smem *smem, ir_value row, ir_value column)
{
    const int pitch = square_pitch(smem->format);
    const ir_value last = ir_u32(2 * smem->capacity / SQUARE_ROWS - 1);
    const ir_value twice_before = ir_mul(b, column, ir_sub(b, last, column));
    return ir_fma(b, twice_before, ir_u32(pitch / 2), ir_fma(b, row, ir_u32(pitch), smem->squares));
}

ir_value panel_address(ir_builder *b, const triangle_smem *smem, ir_value row, ir_value column)
{
    const ir_value start =
        ir_fma(b, column, ir_u32(panel_pitch(smem->format, smem->capacity)), smem->panel);
    return ir_fma(b, row, ir_u32(formats[smem->format].bytes), start);
}

static ir_address strip_part(const triangle_smem *smem, ir_address strip, int first)
{
    return ir_at(strip.base, strip.offset + first * formats[smem->format].bytes);
}

void load_strip(ir_builder *b, const triangle_smem *smem, ir_address from, number *x)
{
    const int chunk = chunk_sums(smem->format);
    for (int i = 0; i < SQUARE_ROWS; i += chunk)
        load_numbers(b, ir_bool(true), strip_part(smem, from, i), smem->format, chunk, &x[i]);
}

void store_strip(ir_builder *b, const triangle_smem *smem, ir_address to, const number *x)
{
    const int chunk = chunk_sums(smem->format);
    for (int i = 0; i < SQUARE_ROWS; i += chunk)
        store_numbers(b, ir_bool(true), strip_part(smem, to, i), smem->format, chunk, &x[i]);
}

square load_square(ir_builder *b, const triangle_smem *smem, ir_value row, ir_value column)
{
    const int strip_bytes = SQUARE_ROWS * formats[smem->format].bytes;
    const ir_value address = square_address(b, smem, row, column);
    square s;
    for (int j = 0; j < SQUARE_ROWS; j++)
        load_strip(b, smem, ir_at(address, j * strip_bytes), s.at[j]);
    return s;
}

static void take_column(ir_builder *b, bool subtracts, const number *a, number x,
                        const number *sums)
{
    for (int i = 0; i < SQUARE_ROWS; i++)
        number_assign(b, sums[i],
                      number_fma(b, subtracts ? number_negate(b, a[i]) : a[i], x, sums[i]));
}

void take_square(ir_builder *b, const triangle_smem *smem, ir_value row, ir_value column,
                 bool subtracts, int count, const ir_value *strips, number sums[][SQUARE_ROWS])
{
    if (is_cramped(smem->format, &b->limits)) {
        const int bytes = formats[smem->format].bytes;
        const ir_value address = square_address(b, smem, row, column);
        const ir_range j = ir_for(b, ir_u32(0), ir_u32(SQUARE_ROWS * bytes), ir_u32(bytes));
        number a[SQUARE_ROWS];
        load_strip(b, smem, ir_at(ir_fma(b, j.index, ir_u32(SQUARE_ROWS), address), 0), a);
        for (int c = 0; c < count; c++) {
            const ir_address at = ir_at(ir_add(b, strips[c], j.index), 0);
            take_column(b, subtracts, a, load_number(b, ir_bool(true), at, smem->format), sums[c]);
        }
        ir_end_for(b, j);
        return;
    }
    const square a = load_square(b, smem, row, column);
    for (int c = 0; c < count; c++) {
        number x[SQUARE_ROWS];
        load_strip(b, smem, ir_at(strips[c], 0), x);
        for (int j = 0; j < SQUARE_ROWS; j++)
            take_column(b, subtracts, a.at[j], x[j], sums[c]);
    }
}

static int count_staged(const triangle_smem *smem, int moves)
{
    return MIN(moves, STAGED_REGISTERS / sum_registers(smem->format));
}

/* The triangle */

/* Half of the matrix's runs are walked. What they have above the diagonal stands for its image
 * through the centre, so that no load is wasted. */
static cell triangle_cell(ir_builder *b, const triangle_smem *smem, ir_value move)
{
    ir_value within = ir_thread_index(b);
    const ir_value run = ir_fma(b, move, ir_u32(ROUTINE_THREADS / smem->capacity),
                                divide(b, &within, ir_u32(smem->capacity)));
    const ir_value reads_across = has_flag(b, A_RUNS_ACROSS);
    const ir_value row = ir_select(b, reads_across, run, within);
    const ir_value column = ir_select(b, reads_across, within, run);
    const ir_value flip =
        ir_select(b, ir_lt(b, row, column), ir_u32(smem->capacity - 1), ir_u32(0));
    cell at = {.row = ir_xor(b, row, flip)};
    at.column = ir_xor(b, column, flip);
    return at;
}

static ir_address triangle_place(ir_builder *b, const triangle_smem *smem, cell at)
{
    const ir_value row = divide(b, &at.row, ir_u32(SQUARE_ROWS));
    const ir_value column = divide(b, &at.column, ir_u32(SQUARE_ROWS));
    const ir_value corner = square_address(b, smem, row, column);
    const ir_value within = ir_fma(b, at.column, ir_u32(SQUARE_ROWS), at.row);
    return ir_at(ir_fma(b, within, ir_u32(formats[smem->format].bytes), corner), 0);
}

static number read_below_diagonal(ir_builder *b, const triangle_smem *smem, const view_reader *a,
                                  cell at)
{
    const ir_value is_inside = ir_lt(b, at.row, smem->rows);
    const ir_value is_stored = ir_and(b, is_inside, ir_ne(b, at.row, at.column));
    const ir_value row = ir_resize(b, IR_U64, at.row);
    return read_element(b, is_stored, a, row, ir_resize(b, IR_U64, at.column));
}

static void stage_triangle_moves(ir_builder *b, const triangle_smem *smem, const view_reader *a,
                                 ir_value start, int moves)
{
    const int count = count_staged(smem, moves);
    for (int first = 0; first < moves; first += count) {
        cell at[STAGED_REGISTERS];
        number staged[STAGED_REGISTERS];
        for (int i = 0; i < count; i++) {
            at[i] = triangle_cell(b, smem, ir_add(b, start, ir_u32(first + i)));
            staged[i] = read_below_diagonal(b, smem, a, at[i]);
        }
        for (int i = 0; i < count; i++)
            store_number(b, ir_bool(true), triangle_place(b, smem, at[i]), smem->format, staged[i]);
    }
}

void stage_triangle(ir_builder *b, const triangle_smem *smem, const view_reader *a)
{
    const int moves = smem->capacity * smem->capacity / 2 / ROUTINE_THREADS;
    const int most = UNROLLED_REGISTERS / sum_registers(smem->format);
    if (moves <= most) {
        stage_triangle_moves(b, smem, a, ir_u32(0), moves);
        return;
    }
    const ir_range start = ir_for(b, ir_u32(0), ir_u32(moves), ir_u32(most));
    stage_triangle_moves(b, smem, a, start.index, most);
    ir_end_for(b, start);
}

/* The panel */

typedef struct {
    ir_address shared, global;
    ir_value is_in_matrix;
} panel_move;

static int count_panel_moves(const triangle_smem *smem)
{
    return smem->capacity * TRIANGLE_COLUMNS / ROUTINE_THREADS;
}

/* A thread's elements, which are evenly spaced along the view's slower axis. */
typedef struct {
    ir_value shared, shared_step;
    ir_value global, global_step;
    ir_value count; /* of those in the matrix */
} panel_walk;

/* Neighbouring threads take neighbouring elements of the view. */
static panel_walk find_panel_walk(ir_builder *b, const triangle_smem *smem, const view_reader *view,
                                  ir_value first_column)
{
    const int rows_on = ROUTINE_THREADS / TRIANGLE_COLUMNS;
    const int columns_on = ROUTINE_THREADS / smem->capacity;
    const ir_value across = has_flag(b, B_RUNS_ACROSS);
    ir_value row_down = ir_thread_index(b);
    ir_value column_across = row_down;
    const ir_value column_down = divide(b, &row_down, ir_u32(smem->capacity));
    const ir_value row_across = divide(b, &column_across, ir_u32(TRIANGLE_COLUMNS));
    const ir_value row = ir_select(b, across, row_across, row_down);
    const ir_value column = ir_select(b, across, column_across, column_down);

    panel_walk w = {.shared = panel_address(b, smem, row, column)};
    w.shared_step = ir_select(b, across, ir_u32(rows_on * formats[smem->format].bytes),
                              ir_u32(columns_on * panel_pitch(smem->format, smem->capacity)));
    const ir_value far_column = ir_add(b, first_column, ir_resize(b, IR_U64, column));
    w.global = element_address(b, view, ir_resize(b, IR_U64, row), far_column).base;
    const ir_value row_step = ir_mul(b, view->step[ROW], ir_u64(rows_on));
    w.global_step =
        ir_select(b, across, row_step, ir_mul(b, view->step[COLUMN], ir_u64(columns_on)));

    const ir_value later = ir_sub(b, WIDE_ARGUMENT_AT(b, extent, COLUMN), first_column);
    const ir_value columns = ir_resize(b, IR_U32, ir_min(b, later, ir_u64(TRIANGLE_COLUMNS)));
    const ir_value rows_left = subtract_down_to_zero(b, smem->rows, row);
    const ir_value columns_left = subtract_down_to_zero(b, columns, column);
    const ir_value down = divide_up(b, columns_left, ir_u32(columns_on));
    const ir_value count = ir_select(b, across, divide_up(b, rows_left, ir_u32(rows_on)), down);
    w.count =
        ir_select(b, ir_eq(b, ir_min(b, rows_left, columns_left), ir_u32(0)), ir_u32(0), count);
    return w;
}

static panel_move find_panel_move(ir_builder *b, const panel_walk *w, int move)
{
    panel_move m = {.shared = ir_at(ir_fma(b, w->shared_step, ir_u32(move), w->shared), 0)};
    m.global = ir_at(ir_fma(b, w->global_step, ir_u64(move), w->global), 0);
    m.is_in_matrix = ir_lt(b, ir_u32(move), w->count);
    return m;
}

void stage_panel(ir_builder *b, const triangle_smem *smem, const view_reader *from,
                 ir_value first_column, number alpha)
{
    const panel_walk walk = find_panel_walk(b, smem, from, first_column);
    const int count = count_staged(smem, count_panel_moves(smem));
    for (int first = 0; first < count_panel_moves(smem); first += count) {
        panel_move moves[STAGED_REGISTERS];
        number staged[STAGED_REGISTERS];
        for (int i = 0; i < count; i++) {
            moves[i] = find_panel_move(b, &walk, first + i);
            staged[i] = load_number(b, moves[i].is_in_matrix, moves[i].global, smem->format);
        }
        for (int i = 0; i < count; i++)
            store_number(b, ir_bool(true), moves[i].shared, smem->format,
                         number_scale(b, alpha, staged[i]));
    }
}

void write_panel(ir_builder *b, const triangle_smem *smem, const view_reader *to,
                 ir_value first_column, ir_value is_filled)
{
    const panel_walk walk = find_panel_walk(b, smem, to, first_column);
    for (int i = 0; i < count_panel_moves(smem); i++) {
        const panel_move m = find_panel_move(b, &walk, i);
        const number x = load_number(b, is_filled, m.shared, smem->format);
        store_number(b, m.is_in_matrix, m.global, smem->format, x);
    }
}

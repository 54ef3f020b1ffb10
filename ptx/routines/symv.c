/* Multiplies a vector by a symmetric or Hermitian matrix, reading its lower triangle once. A block
 * takes a square tile, which gives a partial sum to each of its rows and, as its mirror image, to
 * each of its columns. C has a column of partial sums for each column of tiles. */
#include "ptx/kinds.h"
#include "ptx/routines/inputs.h"

enum {
    TILE_BITS = 7,
    LANES = 16, /* threads along each side of the tile */
    THREAD_ROWS = SYMV_ROWS / LANES,
    LOADED_REGISTERS = 32,
};
_Static_assert(SYMV_ROWS == 1 << TILE_BITS && LANES * LANES == ROUTINE_THREADS, "a square");

typedef struct {
    format format;
    view_reader view[VIEWS];
    ir_value tile[AXES], first[AXES];
    ir_value lane[AXES];
    ir_value is_diagonal;
} symv_tile;

/* The columns that a thread loads at once. AMD's compiler keeps each load's guard in its few scalar
 * registers, so only PTX takes the most. */
static int count_columns(format f, const ir_limits *limits)
{
    const int most = LOADED_REGISTERS / THREAD_ROWS / sum_registers(f);
    return limits->unroll ? MIN(most, 2) : most;
}

static const char *can_implement(const kernel_spec *spec, const ir_limits *limits)
{
    return has_few_registers(limits) && sum_registers(spec->input) > 1
               ? "a thread has too few registers"
               : check_routine(spec, limits);
}

/* A lane's sums are one element longer than the tile, so that lanes use different banks. */
static kernel_footprint measure(const kernel_spec *spec, const ir_limits *limits)
{
    (void)limits;
    return routine_footprint(LANES * (SYMV_ROWS + 1) * formats[spec->input].bytes);
}

static ir_address shared_sum(ir_builder *b, const symv_tile *t, ir_value lane, ir_value place)
{
    const ir_value index = ir_fma(b, lane, ir_u32(SYMV_ROWS + 1), place);
    return ir_at(ir_fma(b, index, ir_u32(formats[t->format].bytes), ir_shared_base(b)), 0);
}

/* Of the row or column at that place in the tile. */
static ir_value index_of(ir_builder *b, const symv_tile *t, int axis, ir_value place)
{
    return ir_add(b, t->first[axis], ir_resize(b, IR_U64, place));
}

static ir_value is_inside(ir_builder *b, ir_value index)
{
    return ir_lt(b, index, WIDE_ARGUMENT_AT(b, extent, ROW));
}

static number read_vector(ir_builder *b, const symv_tile *t, ir_value index)
{
    return read_element(b, is_inside(b, index), &t->view[VIEW_B], index, ir_u64(0));
}

typedef struct {
    ir_value index;
    ir_value columns; /* of the tile, that lie before the diagonal */
    number x, sum;
} own_row;

static own_row find_row(ir_builder *b, const symv_tile *t, int i)
{
    const ir_value place = ir_add(b, t->lane[ROW], ir_u32(i * LANES));
    own_row row = {.index = index_of(b, t, ROW, place)};
    row.columns = ir_select(b, t->is_diagonal, place, ir_u32(SYMV_ROWS));
    row.columns = ir_select(b, is_inside(b, row.index), row.columns, ir_u32(0));
    row.x = read_vector(b, t, row.index);
    row.sum = number_variable(b, number_of(t->format, 0));
    return row;
}

/* Terms that are not stored are left out, since 0 times an infinite x is not 0. */
static void take_columns(ir_builder *b, const symv_tile *t, const own_row *rows, ir_value first,
                         int count)
{
    enum { MOST = LOADED_REGISTERS / THREAD_ROWS };
    ir_value places[MOST];
    number a[MOST][THREAD_ROWS], x[MOST];
    for (int j = 0; j < count; j++) {
        places[j] = ir_add(b, first, ir_u32(j * LANES));
        const ir_value index = index_of(b, t, COLUMN, places[j]);
        const view_reader column = fix_index(b, t->view[VIEW_A], COLUMN, index);
        x[j] = read_vector(b, t, index);
        for (int i = 0; i < THREAD_ROWS; i++) {
            const ir_address at = element_address(b, &column, rows[i].index, ir_u64(0));
            a[j][i] = load_number(b, ir_lt(b, places[j], rows[i].columns), at, t->format);
        }
    }
    const ir_value is_hermitian = has_flag(b, IS_HERMITIAN);
    for (int j = 0; j < count; j++) {
        number sum = number_of(t->format, 0);
        for (int i = 0; i < THREAD_ROWS; i++) {
            const own_row *row = &rows[i];
            const ir_value is_stored = ir_lt(b, places[j], row->columns);
            const number image = conjugate_if(b, is_hermitian, a[j][i]);
            sum = number_select(b, is_stored, number_fma(b, image, row->x, sum), sum);
            const number next = number_fma(b, a[j][i], x[j], row->sum);
            number_assign(b, row->sum, number_select(b, is_stored, next, row->sum));
        }
        store_number(b, ir_bool(true), shared_sum(b, t, t->lane[ROW], places[j]), t->format, sum);
    }
}

/* Thread i gets the total of place i. */
static number total_lanes(ir_builder *b, const symv_tile *t)
{
    const ir_value thread = ir_thread_index(b);
    const ir_value has_place = ir_lt(b, thread, ir_u32(SYMV_ROWS));
    number total = number_of(t->format, 0);
    ir_barrier(b);
    for (int lane = 0; lane < LANES; lane++) {
        const ir_address at = shared_sum(b, t, ir_u32(lane), thread);
        total = number_add(b, total, load_number(b, has_place, at, t->format));
    }
    return total;
}

static void store_partial(ir_builder *b, const symv_tile *t, ir_value guard, ir_value row, int axis,
                          number x)
{
    const ir_value column = ir_resize(b, IR_U64, t->tile[axis]);
    store_number(b, guard, element_address(b, &t->view[VIEW_C], row, column), t->format, x);
}

static void store_totals(ir_builder *b, const symv_tile *t, number of_row, number of_column)
{
    const ir_value thread = ir_thread_index(b);
    const ir_value row = index_of(b, t, ROW, thread);
    const ir_value has_row = is_inside(b, row);
    ir_if(b, t->is_diagonal);
    const number stored = read_element(b, has_row, &t->view[VIEW_A], row, row);
    const number diagonal = real_part_if(b, has_flag(b, IS_HERMITIAN), stored);
    const number both = number_add(b, of_row, of_column);
    store_partial(b, t, has_row, row, ROW,
                  number_add_scaled(b, diagonal, read_vector(b, t, row), both));
    ir_else(b);
    store_partial(b, t, has_row, row, COLUMN, of_row);
    store_partial(b, t, ir_bool(true), index_of(b, t, COLUMN, thread), ROW, of_column);
    ir_end_if(b);
}

/* The tile is read in several rounds, of which only the first should wait for memory. */
static void prefetch_tile(ir_builder *b, const symv_tile *t)
{
    const int line = LINE_BYTES / formats[t->format].bytes, lines = SYMV_ROWS / line;
    const ir_value thread = ir_thread_index(b);
    const ir_value row =
        index_of(b, t, ROW, ir_mul(b, ir_rem(b, thread, ir_u32(lines)), ir_u32(line)));
    const ir_value first = ir_div(b, thread, ir_u32(lines));
    for (int place = 0; place < SYMV_ROWS; place += ROUTINE_THREADS / lines) {
        const ir_value column = index_of(b, t, COLUMN, ir_add(b, first, ir_u32(place)));
        const ir_value has_row = is_inside(b, row);
        const ir_value is_stored = ir_and(b, has_row, ir_lt(b, column, row));
        ir_prefetch(b, is_stored, element_address(b, &t->view[VIEW_A], row, column).base);
    }
}

static void take_tile_of_a(ir_builder *b, const symv_tile *t)
{
    const int count = count_columns(t->format, &b->limits);
    if (ir_has(b, IR_ASYNC_COPY))
        prefetch_tile(b, t);
    own_row rows[THREAD_ROWS];
    for (int i = 0; i < THREAD_ROWS; i++)
        rows[i] = find_row(b, t, i);
    const ir_range columns = ir_for(b, t->lane[COLUMN], ir_u32(SYMV_ROWS), ir_u32(count * LANES));
    take_columns(b, t, rows, columns.index, count);
    ir_end_for(b, columns);
    const number of_column = total_lanes(b, t);
    ir_barrier(b);
    for (int i = 0; i < THREAD_ROWS; i++) {
        const ir_value place = ir_add(b, t->lane[ROW], ir_u32(i * LANES));
        store_number(b, ir_bool(true), shared_sum(b, t, t->lane[COLUMN], place), t->format,
                     rows[i].sum);
    }
    const number of_row = total_lanes(b, t);
    ir_if(b, ir_lt(b, ir_thread_index(b), ir_u32(SYMV_ROWS)));
    store_totals(b, t, of_row, of_column);
    ir_end_if(b);
}

static void generate(ir_builder *b, const kernel_spec *spec)
{
    symv_tile t = {.format = spec->input};
    t.tile[COLUMN] = find_block(b);
    t.tile[ROW] = take_tile(b, &t.tile[COLUMN], ROW, ir_u32(TILE_BITS));
    t.lane[ROW] = ir_thread_index(b);
    t.lane[COLUMN] = divide(b, &t.lane[ROW], ir_u32(LANES));
    t.is_diagonal = ir_eq(b, t.tile[ROW], t.tile[COLUMN]);
    for (int axis = 0; axis < AXES; axis++)
        t.first[axis] = ir_fma_wide(b, t.tile[axis], ir_u32(SYMV_ROWS), ir_u64(0));
    for (int v = 0; v < VIEWS; v++)
        t.view[v] = find_view(b, spec, v, ir_u32(0), ir_bool(true));
    add_curve(b, spec, &t.view[VIEW_A]);

    await_inputs(b);
    const ir_value is_unused = number_equals(b, read_scalar(b, spec, ALPHA), 0);
    ir_if(b, ir_not(b, ir_or(b, is_unused, ir_lt(b, t.tile[ROW], t.tile[COLUMN]))));
    take_tile_of_a(b, &t);
    ir_end_if(b);
}

const kind_row symv_kind = {
    .name = "symv",
    .describe = describe_routine_kernel,
    .can_implement = can_implement,
    .measure = measure,
    .generate = generate,
};

/* The inverse from LU factors that fit in shared memory. A thread solves for a whole column, so no
 * step waits for another thread, and all of a team read the same entry. */
#include "ptx/kinds.h"
#include "ptx/routines/factor/team.h"
#include "ptx/routines/quotient.h"

enum { MOVED_AT_ONCE = 16 };

typedef struct {
    team_place team;
    format format;
    int order, pitch; /* the matrix is padded to that order with the identity */
    ir_value area;    /* its columns, and then the pivots */
    number x[MOST_INVERTED_ORDER];
} inverter;

static int column_pitch(const kernel_spec *spec)
{
    return pad_area(thread_rows(spec) * formats[spec->input].bytes);
}

static int area_bytes(const kernel_spec *spec)
{
    return thread_rows(spec) * (column_pitch(spec) + WORD_BYTES);
}

static ir_value has_place(ir_builder *b, const inverter *v)
{
    return ir_lt(b, v->team.member, ir_u32(v->order));
}

/* Here a thread takes a row. */
static void move_matrix(ir_builder *b, const inverter *v, const view_reader *view, bool stores)
{
    const ir_value row = v->team.member, always = ir_bool(true);
    const ir_value end =
        ir_select(b, is_inside(b, &v->team, row, ir_u32(0)), v->team.extent[COLUMN], ir_u32(0));
    const int at_once = MIN(MOVED_AT_ONCE, v->order & -v->order);
    ir_if(b, has_place(b, v));
    const ir_range trip = ir_for(b, ir_u32(0), ir_u32(v->order), ir_u32(at_once));
    const ir_value column = ir_fma(b, trip.index, ir_u32(v->pitch), v->area);
    const ir_value staged = ir_fma(b, row, ir_u32(formats[v->format].bytes), column);
    const ir_value left = subtract_down_to_zero(b, end, trip.index);
    ir_address entry = entry_address(b, view, row, trip.index);
    number x[MOVED_AT_ONCE];
    for (int i = 0; i < at_once; i++) {
        const ir_value guard = ir_lt(b, ir_u32(i), left);
        x[i] = stores ? load_number(b, always, ir_at(staged, i * v->pitch), v->format)
                      : load_number(b, guard, entry, v->format);
        if (stores)
            store_number(b, guard, entry, v->format, x[i]);
        entry.base = ir_add(b, entry.base, view->step[COLUMN]);
    }
    for (int i = 0; i < at_once && !stores; i++)
        store_number(b, always, ir_at(staged, i * v->pitch), v->format, x[i]);
    ir_end_for(b, trip);
    ir_end_if(b);
}

static void stage_factors(ir_builder *b, const inverter *v)
{
    const view_reader a = find_matrix_of(b, &v->team, VIEW_A);
    const ir_value own = v->team.member, is_in_matrix = ir_lt(b, own, v->team.extent[ROW]);
    const ir_value pivot = read_pivot(b, ir_and(b, is_in_matrix, has_pivots(b)), &v->team, own);
    move_matrix(b, v, &a, false);
    const ir_value diagonal = ir_fma(b, own, ir_u32(v->pitch + formats[v->format].bytes), v->area);
    ir_if(b, has_place(b, v));
    store_number(b, ir_not(b, is_in_matrix), ir_at(diagonal, 0), v->format,
                 number_of(v->format, 1));
    ir_store(b, ir_bool(true), ir_at(word_at(b, v->area, own).base, v->order * v->pitch), pivot);
    ir_end_if(b);
}

/* The identity's, after the swaps. */
static void start_column(ir_builder *b, inverter *v)
{
    ir_value one = v->team.member;
    for (int first = 0; first < v->order; first += MAX_CHUNK_VALUES) {
        ir_value pivots[MAX_CHUNK_VALUES];
        ir_load_vector(b, ir_bool(true), ir_at(v->area, v->order * v->pitch + first * WORD_BYTES),
                       IR_U32, MAX_CHUNK_VALUES, pivots);
        for (int i = 0; i < MAX_CHUNK_VALUES; i++)
            one = swapped(b, one, ir_u32(first + i), pivots[i]);
    }
    for (int r = 0; r < v->order; r++)
        v->x[r] = number_select(b, ir_eq(b, one, ir_u32(r)), number_of(v->format, 1),
                                number_of(v->format, 0));
}

/* Row j is finished. Takes it, times the factors' column j, from the rows in this range. */
static void subtract_column(ir_builder *b, inverter *v, int j, int first, int end)
{
    const int width = chunk_sums(v->format);
    const number factor = number_negate(b, v->x[j]);
    for (int r = first / width * width; r < end; r += width) {
        number entries[MAX_CHUNK_VALUES];
        take_numbers(b, ir_at(v->area, j * v->pitch + r * formats[v->format].bytes), v->format,
                     width, entries);
        for (int i = MAX(r, first); i < MIN(r + width, end); i++)
            v->x[i] = number_fma(b, factor, entries[i - r], v->x[i]);
    }
}

/* Returns the first zero on the diagonal, counted from 1, or else 0. */
static ir_value substitute(ir_builder *b, inverter *v)
{
    for (int j = 0; j < v->order; j++)
        subtract_column(b, v, j, j + 1, v->order);
    ir_value failure = ir_u32(0);
    for (int j = v->order - 1; j >= 0; j--) {
        const number diagonal = load_number(
            b, ir_bool(true), ir_at(v->area, j * (v->pitch + formats[v->format].bytes)), v->format);
        failure = ir_select(b, number_equals(b, diagonal, 0), ir_u32(j + 1), failure);
        const inverted_divisor inverse = invert_divisor(b, diagonal);
        v->x[j] = times_inverse(b, v->x[j], &inverse);
        subtract_column(b, v, j, 0, j);
    }
    return failure;
}

static void generate(ir_builder *b, const kernel_spec *spec)
{
    inverter v = {place_team(b, spec), spec->input, thread_rows(spec), .pitch = column_pitch(spec)};
    const view_reader c = find_matrix_of(b, &v.team, VIEW_C);
    v.area = find_team_area(b, &v.team, area_bytes(spec));
    stage_factors(b, &v);
    ir_barrier(b);
    start_column(b, &v);
    write_info(b, &v.team, substitute(b, &v));
    ir_barrier(b);
    ir_if(b, has_place(b, &v));
    show_numbers(b, ir_at(ir_fma(b, v.team.member, ir_u32(v.pitch), v.area), 0), v.format, v.order,
                 v.x);
    ir_end_if(b);
    ir_barrier(b);
    move_matrix(b, &v, &c, true);
}

static kernel_footprint measure(const kernel_spec *spec, const ir_limits *limits)
{
    return measure_teams(spec, limits, area_bytes(spec));
}

const kind_row inverse_kind = {
    .name = "inverse",
    .describe = describe_team_kernel,
    .can_implement = check_routine,
    .measure = measure,
    .generate = generate,
};

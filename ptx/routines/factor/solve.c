/* Both substitutions with a small matrix's factors, and its swaps, in one launch. A thread keeps
 * every so many rows of a few columns of C. In each step a row is finished, and is shown to those
 * that depend on it. There is a loop for each of a thread's rows, which leaves out finished ones.
 */
#include "ptx/kinds.h"
#include "ptx/routines/factor/team.h"
#include "ptx/routines/quotient.h"

enum { MOST_AHEAD = 4 };

typedef struct {
    team_place team;
    format format;
    int threads, rows, columns;
    ir_value row[MOST_SOLVED_ROWS], has_row[MOST_SOLVED_ROWS];
    number x[MOST_SOLVED_ROWS][MOST_SOLVED_ROWS];
    ir_value lines;     /* the thread's part of two, which steps take in turn */
    ir_value sources;   /* the row that the swaps bring to each place; the pivots follow */
    ir_value first_row; /* before it, C is zero */
    ir_value failure;
} solver;

/* The steps that finish one of each thread's rows. */
typedef struct {
    bool is_lower;
    view_reader triangle;
    ir_value divides;
    int r, first, end; /* that row, and those that may depend on it */
    inverted_divisor diagonal;
} sweep;

static int line_bytes(const kernel_spec *spec)
{
    return ROUND_UP(team_columns(spec) * formats[spec->input].bytes, CHUNK_BYTES);
}

static int list_bytes(const kernel_spec *spec)
{
    return column_threads(spec) * thread_rows(spec) * WORD_BYTES;
}

static int area_bytes(const kernel_spec *spec)
{
    return 2 * (line_bytes(spec) + list_bytes(spec));
}

/* Swaps */

static void list_sources(ir_builder *b, const solver *s)
{
    const team_place *team = &s->team;
    const ir_value pivots = ir_add(b, s->sources, ir_u32(list_bytes(team->spec)));
    const ir_value always = ir_bool(true), swaps = has_pivots(b);
    ir_range i = ir_for(b, team->member, team->extent[ROW], ir_u32(team_threads(team->spec)));
    const ir_value pivot = read_pivot(b, swaps, team, i.index);
    ir_store(b, always, word_at(b, pivots, i.index), pivot);
    ir_store(b, always, word_at(b, s->sources, i.index), i.index);
    ir_end_for(b, i);
    ir_barrier(b);
    ir_if(b, ir_and(b, swaps, ir_eq(b, team->member, ir_u32(0))));
    i = ir_for(b, ir_u32(0), team->extent[ROW], ir_u32(1));
    const ir_address one = word_at(b, s->sources, i.index);
    const ir_address other =
        word_at(b, s->sources, ir_load(b, always, word_at(b, pivots, i.index), IR_U32));
    const ir_value moved = ir_load(b, always, one, IR_U32);
    ir_store(b, always, one, ir_load(b, always, other, IR_U32));
    ir_store(b, always, other, moved);
    ir_end_for(b, i);
    ir_end_if(b);
    ir_barrier(b);
}

static ir_value source_if(ir_builder *b, const solver *s, ir_value is_swapped, ir_value place)
{
    is_swapped = ir_and(b, is_swapped, ir_lt(b, place, s->team.extent[ROW]));
    const ir_value source = ir_load(b, is_swapped, word_at(b, s->sources, place), IR_U32);
    return ir_select(b, is_swapped, source, place);
}

/* An inverse swaps its columns at the end, so that it starts with zeros which it can skip. */
static void move_columns(ir_builder *b, solver *s, const view_reader *c, bool stores)
{
    const ir_value is_identity = has_flag(b, STARTS_AS_IDENTITY),
                   goes_back = has_flag(b, SWAPS_BACK);
    const ir_value is_wanted = stores ? ir_bool(true) : ir_not(b, is_identity);
    const ir_value first = ir_fma(b, s->team.across, ir_u32(s->columns), s->team.first_column);
    ir_value start[MOST_SOLVED_ROWS];
    for (int r = 0; r < s->rows; r++) {
        const ir_value row = source_if(b, s, stores ? goes_back : ir_not(b, goes_back), s->row[r]);
        start[r] = entry_address(b, c, row, ir_u32(0)).base;
    }
    for (int i = 0; i < s->columns; i++) {
        const ir_value own = ir_add(b, first, ir_u32(i));
        const ir_value column = stores ? source_if(b, s, is_identity, own) : own;
        const ir_value offset = ir_mul(b, ir_resize(b, IR_U64, column), c->step[COLUMN]);
        const ir_value moves = ir_and(b, is_wanted, ir_lt(b, own, s->team.extent[COLUMN]));
        const ir_value row_of_one = ir_select(b, is_identity, own, ir_u32(UINT32_MAX));
        for (int r = 0; r < s->rows; r++) {
            const ir_value guard = ir_and(b, moves, s->has_row[r]);
            const ir_address entry = ir_at(ir_add(b, start[r], offset), 0);
            if (stores) {
                store_number(b, guard, entry, s->format, s->x[r][i]);
                continue;
            }
            const number x = load_number(b, guard, entry, s->format);
            const ir_value is_one = ir_eq(b, s->row[r], row_of_one);
            s->x[r][i] = number_variable(b, number_select(b, is_one, number_of(s->format, 1), x));
        }
    }
}

/* Steps */

static ir_value depends_on(ir_builder *b, const solver *s, const sweep *w, ir_value row)
{
    return w->is_lower ? ir_lt(b, row, s->row[w->r]) : ir_lt(b, s->row[w->r], row);
}

static void read_column(ir_builder *b, const solver *s, const sweep *w, ir_value exists,
                        ir_value row, number *entries)
{
    const ir_value pitch = ir_mul(b, w->triangle.step[ROW], ir_u64(s->threads));
    ir_address entry = entry_address(b, &w->triangle, s->row[w->first], row);
    for (int r = w->first; r < w->end; r++) {
        ir_value guard = ir_and(b, exists, w->is_lower ? s->has_row[r] : s->team.has_matrix);
        if (r == w->r)
            guard = ir_and(b, guard, depends_on(b, s, w, row));
        entries[r] = load_number(b, guard, entry, s->format);
        entry.base = ir_add(b, entry.base, pitch);
    }
}

static void take_step(ir_builder *b, const solver *s, const sweep *w, ir_value row,
                      const number *entries)
{
    const ir_value turn = ir_rem(b, row, ir_u32(2));
    const ir_address line = ir_at(ir_fma(b, turn, ir_u32(line_bytes(s->team.spec)), s->lines), 0);
    const number *own = s->x[w->r];
    ir_if(b, ir_eq(b, s->row[w->r], row));
    ir_if(b, w->divides);
    for (int i = 0; i < s->columns; i++)
        number_assign(b, own[i], times_inverse(b, own[i], &w->diagonal));
    ir_end_if(b);
    show_numbers(b, line, s->format, s->columns, own);
    ir_end_if(b);
    ir_barrier(b);
    number solved[MOST_SOLVED_ROWS];
    take_numbers(b, line, s->format, s->columns, solved);
    for (int r = w->first; r < w->end; r++) {
        const number factor = number_negate(b, conjugate_if(b, w->triangle.conjugates, entries[r]));
        if (r == w->r)
            ir_if(b, depends_on(b, s, w, row));
        for (int i = 0; i < s->columns; i++)
            number_assign(b, s->x[r][i], number_fma(b, factor, solved[i], s->x[r][i]));
        if (r == w->r)
            ir_end_if(b);
    }
}

/* Steps whose entries are read together. With one column, little else hides the wait. */
static int count_ahead(ir_builder *b, const solver *s)
{
    return s->columns == 1 ? MOST_AHEAD : b->limits.unroll ? 1 : 2;
}

static void finish_row(ir_builder *b, const solver *s, sweep *w)
{
    const ir_value own = s->row[w->r], has_diagonal = ir_and(b, w->divides, s->has_row[w->r]);
    const number diagonal = read_entry(b, has_diagonal, &w->triangle, own, own);
    const ir_value fails = ir_and(b, has_diagonal, number_equals(b, diagonal, 0));
    if (!w->is_lower)
        ir_assign(b, s->failure, ir_select(b, fails, ir_add(b, own, ir_u32(1)), s->failure));
    w->diagonal =
        invert_divisor(b, number_select(b, has_diagonal, diagonal, number_of(s->format, 1)));

    const int ahead = count_ahead(b, s), top = w->r * s->threads;
    const ir_value start = w->is_lower ? larger_word(b, s->first_row, ir_u32(top)) : ir_u32(top);
    const ir_value end = ir_min(b, s->team.extent[ROW], ir_u32(top + s->threads));
    const ir_value both_ends = ir_add(b, end, ir_u32(top - 1));
    const ir_range trip = ir_for(b, start, end, ir_u32(ahead));
    ir_value row[MOST_AHEAD], exists[MOST_AHEAD];
    number entries[MOST_AHEAD][MOST_SOLVED_ROWS];
    for (int i = 0; i < ahead; i++) {
        const ir_value index = ir_add(b, trip.index, ir_u32(i));
        exists[i] = i > 0 ? ir_lt(b, index, end) : ir_bool(true);
        row[i] = w->is_lower ? index : ir_sub(b, both_ends, index);
        read_column(b, s, w, exists[i], row[i], entries[i]);
    }
    for (int i = 0; i < ahead; i++) {
        ir_if(b, exists[i]);
        take_step(b, s, w, row[i], entries[i]);
        ir_end_if(b);
    }
    ir_end_for(b, trip);
}

static void substitute(ir_builder *b, const solver *s, bool is_lower)
{
    ir_if(b, ir_not(b, has_flag(b, is_lower ? SKIPS_LOWER : SKIPS_UPPER)));
    sweep w = {is_lower, .triangle = find_matrix_of(b, &s->team, is_lower ? VIEW_A : VIEW_B)};
    w.divides = ir_not(b, has_flag(b, is_lower ? LOWER_IS_UNIT : UPPER_IS_UNIT));
    for (int i = 0; i < s->rows; i++) {
        w.r = is_lower ? i : s->rows - 1 - i;
        w.first = is_lower ? w.r : 0;
        w.end = is_lower ? s->rows : w.r + 1;
        finish_row(b, s, &w);
    }
    ir_end_if(b);
    ir_barrier(b);
}

/* Else each few steps would wait for device memory. */
static void prefetch_factors(ir_builder *b, const solver *s)
{
    const view_reader a = find_matrix_of(b, &s->team, VIEW_A);
    const ir_value across = ir_u32(team_threads(s->team.spec) / s->threads);
    const ir_range column = ir_for(b, s->team.across, s->team.extent[ROW], across);
    for (int r = 0; r < s->rows; r++)
        ir_prefetch(b, s->has_row[r], entry_address(b, &a, s->row[r], column.index).base);
    ir_end_for(b, column);
}

static void generate(ir_builder *b, const kernel_spec *spec)
{
    solver s = {place_team(b, spec), spec->input, column_threads(spec), thread_rows(spec),
                .columns = thread_columns(spec)};
    const team_place *team = &s.team;
    const view_reader c = find_matrix_of(b, team, VIEW_C);
    const ir_value area = find_team_area(b, team, area_bytes(spec));
    s.lines = ir_fma(b, team->across, ir_u32((int64_t)s.columns * formats[s.format].bytes), area);
    s.sources = ir_add(b, area, ir_u32((int64_t)2 * line_bytes(spec)));
    s.first_row = ir_select(b, has_flag(b, STARTS_AS_IDENTITY), team->first_column, ir_u32(0));
    s.failure = ir_variable(b, ir_u32(0));
    for (int r = 0; r < s.rows; r++) {
        s.row[r] = own_row(b, team, r);
        s.has_row[r] = is_inside(b, team, s.row[r], ir_u32(0));
    }
    if (ir_has(b, IR_ASYNC_COPY) && (s.columns > 1 || s.rows == 1))
        prefetch_factors(b, &s);
    list_sources(b, &s);
    move_columns(b, &s, &c, false);
    substitute(b, &s, true);
    substitute(b, &s, false);
    move_columns(b, &s, &c, true);
    ir_if(b, ir_eq(b, team->first_column, ir_u32(0)));
    write_info(b, team, join_failures(b, team, s.failure));
    ir_end_if(b);
}

static kernel_footprint measure(const kernel_spec *spec, const ir_limits *limits)
{
    kernel_footprint footprint = measure_teams(spec, limits, area_bytes(spec));
    footprint.most_registers = spec->input == FORMAT_F32 ? 128 : 0;
    return footprint;
}

const kind_row solve_kind = {
    .name = "solve",
    .describe = describe_team_kernel,
    .can_implement = check_routine,
    .measure = measure,
    .generate = generate,
};

/* LU and Cholesky of a panel. A thread keeps whole rows, which stay where they are while their
 * places are swapped. In each step one row, or in Cholesky one column, is shown to all.
 *
 * Registers cannot be indexed, and every step unrolled would be slow to compile. So a window of
 * columns turns by one in each step, which keeps the step's column first in it. */
#include "ptx/kinds.h"
#include "ptx/routines/factor/team.h"
#include "ptx/routines/quotient.h"

typedef struct {
    team_place team;
    format format;
    int rows, columns, window;
    bool is_lu;
    number at[MOST_PANEL_ROWS][MOST_PANEL_COLUMNS];
    ir_value place[MOST_PANEL_ROWS];
    ir_value failure;
    ir_value area; /* two lines, which steps take in turn */
} panel;

typedef struct {
    int first;      /* of the window */
    ir_value turns; /* that it has made */
    ir_value column, line;
} step;

static int line_bytes(const kernel_spec *spec)
{
    return team_columns(spec) * formats[spec->input].bytes;
}

static void move_row(ir_builder *b, panel *p, const view_reader *a, int r, bool stores)
{
    ir_value end = ir_select(b, is_inside(b, &p->team, p->place[r], ir_u32(0)),
                             p->team.extent[COLUMN], ir_u32(0));
    if (!p->is_lu)
        end = ir_min(b, end, ir_add(b, p->place[r], ir_u32(1)));
    ir_address entry = entry_address(b, a, p->place[r], ir_u32(0));
    for (int c = 0; c < p->columns; c++) {
        const ir_value is_stored = ir_lt(b, ir_u32(c), end);
        if (stores)
            store_number(b, is_stored, entry, p->format, p->at[r][c]);
        else
            p->at[r][c] = number_variable(b, load_number(b, is_stored, entry, p->format));
        entry.base = ir_add(b, entry.base, a->step[COLUMN]);
    }
}

static void choose_pivot(ir_builder *b, const panel *p, const step *s)
{
    ir_if(b, has_pivots(b));
    pivot_key best = {0};
    for (int r = 0; r < p->rows; r++) {
        const pivot_key own =
            key_as_pivot(b, p->at[r][s->first], p->place[r], s->column, p->team.extent[ROW]);
        best = r > 0 ? larger_key(b, best, own) : own;
    }
    const ir_value pivot = place_of_largest_key(b, column_threads(p->team.spec), best);
    write_pivot(b, ir_eq(b, p->team.member, ir_u32(0)), &p->team, s->column, pivot);
    for (int r = 0; r < p->rows; r++)
        ir_assign(b, p->place[r], swapped(b, p->place[r], s->column, pivot));
    ir_end_if(b);
}

static void show_row(ir_builder *b, const panel *p, const step *s)
{
    for (int r = 0; r < p->rows; r++) {
        ir_if(b, ir_eq(b, p->place[r], s->column));
        show_numbers(b, ir_at(s->line, s->first * formats[p->format].bytes), p->format,
                     p->columns - s->first, &p->at[r][s->first]);
        ir_end_if(b);
    }
}

/* Its conjugate is the row, which is not stored. It is turned as the window is. */
static void show_column(ir_builder *b, const panel *p, const step *s)
{
    for (int r = 0; r < p->rows; r++) {
        const ir_value row = p->place[r], within = ir_sub(b, row, ir_u32(s->first));
        const ir_value turned = ir_and(b, ir_sub(b, within, s->turns), ir_u32(p->window - 1));
        const ir_value in_window = ir_lt(b, within, ir_u32(p->window));
        const ir_value index = ir_select(b, in_window, ir_add(b, turned, ir_u32(s->first)), row);
        const ir_value to = ir_fma(b, index, ir_u32(formats[p->format].bytes), s->line);
        const number x = conjugate(b, p->at[r][s->first]);
        store_number(b, ir_lt(b, row, ir_u32(p->columns)), ir_at(to, 0), p->format, x);
    }
}

/* The window's last columns have had their turn, and are finished. */
static void add_to_entry(ir_builder *b, const panel *p, const step *s, int r, int c, number factor,
                         number x)
{
    const int within = c - s->first;
    number sum = number_fma(b, factor, x, p->at[r][c]);
    if (within < p->window)
        sum = number_select(b, ir_lt(b, s->turns, ir_u32(p->window - within)), sum, p->at[r][c]);
    number_assign(b, p->at[r][c], sum);
}

/* From the rows below the step's, so that their entries in its column vanish. Those become
 * themselves over `divisor`. */
static void subtract_line(ir_builder *b, const panel *p, const step *s, number pivot,
                          const number *divisor)
{
    const int width = MIN(chunk_sums(p->format), p->columns);
    const inverted_divisor inverse = invert_divisor(b, pivot);
    const inverted_divisor other = divisor ? invert_divisor(b, *divisor) : inverse;
    number factor[MOST_PANEL_ROWS];
    ir_value is_below[MOST_PANEL_ROWS];
    for (int r = 0; r < p->rows; r++) {
        const number x = p->at[r][s->first], quotient = times_inverse(b, x, &inverse);
        const number kept = divisor ? times_inverse(b, x, &other) : quotient;
        factor[r] = number_negate(b, quotient);
        is_below[r] = ir_lt(b, s->column, p->place[r]);
        number_assign(b, x, number_select(b, is_below[r], kept, x));
    }
    /* Branches this short become guards. */
    for (int c = s->first; c < p->columns; c += width) {
        number line[MAX_CHUNK_VALUES];
        take_numbers(b, ir_at(s->line, c * formats[p->format].bytes), p->format, width, line);
        for (int r = 0; r < p->rows; r++) {
            ir_if(b, is_below[r]);
            for (int i = c == s->first; i < width; i++)
                add_to_entry(b, p, s, r, c + i, factor[r], line[i]);
            ir_end_if(b);
        }
    }
}

/* A column whose pivot is zero stays as it is. */
static void eliminate(ir_builder *b, panel *p, const step *s, number pivot)
{
    const ir_value is_zero = number_equals(b, pivot, 0);
    note_failure(b, p->failure, is_zero, s->column);
    subtract_line(b, p, s, number_select(b, is_zero, number_of(p->format, 1), pivot), NULL);
}

static void eliminate_symmetric(ir_builder *b, panel *p, const step *s, ir_value pivot)
{
    const ir_value is_positive = ir_lt(b, ir_number(pivot.type, 0), pivot);
    note_failure(b, p->failure, ir_not(b, is_positive), s->column);
    const number root = real_number(ir_sqrt(b, pivot));
    subtract_line(b, p, s, real_number(pivot), &root);
    number diagonal = number_of(p->format, 0);
    diagonal.part[0] = root.part[0];
    for (int r = 0; r < p->rows; r++) {
        const number x = p->at[r][s->first];
        number_assign(b, x, number_select(b, ir_eq(b, p->place[r], s->column), diagonal, x));
    }
}

static void take_step(ir_builder *b, panel *p, const step *s)
{
    if (p->is_lu)
        choose_pivot(b, p, s);
    (p->is_lu ? show_row : show_column)(b, p, s);
    ir_barrier(b);
    const number pivot = load_number(
        b, ir_bool(true), ir_at(s->line, s->first * formats[p->format].bytes), p->format);
    if (p->is_lu)
        eliminate(b, p, s, pivot);
    else
        eliminate_symmetric(b, p, s, pivot.part[0]);
}

static void factor_window(ir_builder *b, panel *p, int first)
{
    ir_if(b, ir_lt(b, ir_u32(first), p->team.extent[COLUMN]));
    const ir_range turn = ir_for(b, ir_u32(0), ir_u32(p->window), ir_u32(1));
    step s = {first, turn.index, .column = ir_add(b, turn.index, ir_u32(first))};
    s.line = ir_fma(b, ir_rem(b, s.column, ir_u32(2)), ir_u32(line_bytes(p->team.spec)), p->area);
    ir_if(b, ir_lt(b, s.column, p->team.extent[COLUMN]));
    take_step(b, p, &s);
    ir_end_if(b);
    for (int r = 0; r < p->rows; r++) {
        number *window = &p->at[r][first];
        const number finished = number_variable(b, window[0]);
        for (int i = 0; i < p->window; i++)
            number_assign(b, window[i], i + 1 < p->window ? window[i + 1] : finished);
    }
    ir_end_for(b, turn);
    ir_end_if(b);
}

/* Vulkan's compilers are slower, and get fewer copies of the step. */
static int choose_window(const kernel_spec *spec, const ir_limits *limits)
{
    return MIN(team_columns(spec), limits->unroll ? 8 : MAX(chunk_sums(spec->input), 2));
}

static void generate(ir_builder *b, const kernel_spec *spec)
{
    panel p = {place_team(b, spec),
               spec->input,
               thread_rows(spec),
               team_columns(spec),
               choose_window(spec, &b->limits),
               .is_lu = spec->operation == FACTOR_LU};
    view_reader a = find_matrix_of(b, &p.team, VIEW_C);
    p.area = find_team_area(b, &p.team, 2 * line_bytes(spec));
    p.failure = ir_variable(b, ir_u32(0));
    for (int r = 0; r < p.rows; r++) {
        p.place[r] = ir_variable(b, own_row(b, &p.team, r));
        move_row(b, &p, &a, r, false);
    }
    for (int first = 0; first < p.columns; first += p.window)
        factor_window(b, &p, first);
    a = find_matrix_of(b, &p.team, VIEW_C); /* which frees its registers meanwhile */
    for (int r = 0; r < p.rows; r++)
        move_row(b, &p, &a, r, true);
    write_info(b, &p.team, p.failure);
}

/* Only other teams hide a step's waits. Each of these budgets lets a scheduler hold a warp more. */
static uint8_t budget_registers(const kernel_spec *spec)
{
    static const uint8_t budgets[] = {96, 128, 168};
    const int each = sum_registers(spec->input);
    const int needed = thread_rows(spec) * team_columns(spec) * each + 32 + 8 * each;
    for (int i = 0; i < COUNT_OF(budgets) && spec->operation == FACTOR_LU; i++)
        if (needed <= budgets[i])
            return budgets[i];
    return 0;
}

static kernel_footprint measure(const kernel_spec *spec, const ir_limits *limits)
{
    kernel_footprint footprint = measure_teams(spec, limits, 2 * line_bytes(spec));
    footprint.most_registers = budget_registers(spec);
    return footprint;
}

const kind_row panel_kind = {
    .name = "panel",
    .describe = describe_team_kernel,
    .can_implement = check_routine,
    .measure = measure,
    .generate = generate,
};

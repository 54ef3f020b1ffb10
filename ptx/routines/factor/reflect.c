/* QR of a panel, and its reflectors' work on other columns. A few threads keep each column, and
 * each has every so many rows. In a panel, those of a step's column make its reflector and show it.
 *
 * There is a loop for each group of a thread's rows, which leaves out the groups above. */
#include "ptx/kinds.h"
#include "ptx/lanes.h"
#include "ptx/routines/factor/householder.h"

typedef struct {
    team_place team;
    format format;
    int threads, count; /* of a column, and of a thread's rows */
    ir_value column, row[MOST_REFLECTED_ROWS];
    number at[MOST_REFLECTED_ROWS];
    view_reader reflectors, taus;
    ir_value area; /* tau, and then each thread's rows of v */
} columns;

/* Its row is in the group that starts with the thread's `first`. */
typedef struct {
    int first;
    ir_value index;
} step;

static int share_bytes(const kernel_spec *spec)
{
    return pad_area(thread_rows(spec) * formats[spec->input].bytes);
}

static int area_bytes(const kernel_spec *spec)
{
    return spec->operation == FACTOR_QR ? CHUNK_BYTES + column_threads(spec) * share_bytes(spec)
                                        : 0;
}

static ir_address find_share(ir_builder *b, const columns *c, step s)
{
    const ir_value own = ir_fma(b, c->team.first_row, ir_u32(share_bytes(c->team.spec)), c->area);
    return ir_at(own, CHUNK_BYTES + s.first * formats[c->format].bytes);
}

static ir_value is_below(ir_builder *b, const columns *c, step s, int r)
{
    return r < s.first + ROW_GROUP ? ir_lt(b, s.index, c->row[r]) : ir_bool(true);
}

static void put_on_diagonal(ir_builder *b, const columns *c, step s, number x, number *v)
{
    for (int r = s.first; r < s.first + ROW_GROUP; r++)
        v[r] = number_select(b, ir_eq(b, c->row[r], s.index), x, v[r]);
}

static void reflect(ir_builder *b, const columns *c, step s, const number *v, number tau,
                    ir_value is_wanted)
{
    number product = number_of(c->format, 0);
    for (int r = s.first; r < c->count; r++)
        product = number_fma(b, conjugate(b, v[r]), c->at[r], product);
    const number weight = weigh_reflector(b, c->threads, tau, product);
    ir_if(b, is_wanted);
    for (int r = s.first; r < c->count; r++)
        number_assign(b, c->at[r], number_fma(b, weight, v[r], c->at[r]));
    ir_end_if(b);
}

static void apply_stored(ir_builder *b, const columns *c, step s)
{
    const ir_value end = ir_select(b, c->team.has_matrix, c->team.extent[ROW], ir_u32(0));
    const ir_value first = entry_address(b, &c->reflectors, c->row[0], s.index).base;
    number v[MOST_REFLECTED_ROWS] = {0};
    for (int r = s.first; r < c->count; r++) {
        const ir_value is_inside = ir_lt(b, c->row[r], end);
        v[r] = load_number(b, ir_and(b, is_inside, is_below(b, c, s, r)),
                           ir_at(first, r * c->threads * formats[c->format].bytes), c->format);
    }
    put_on_diagonal(b, c, s, number_of(c->format, 1), v);
    const number tau = read_tau(b, &c->team, &c->taus, s.index);
    reflect(b, c, s, v, tau, c->team.has_matrix);
}

/* Of the thread's own column. It leaves what is below the diagonal in v. */
static reflector find_reflector(ir_builder *b, const columns *c, step s, number *v)
{
    number alpha = number_of(c->format, 0);
    for (int r = s.first; r < s.first + ROW_GROUP; r++)
        alpha = number_select(b, ir_eq(b, c->row[r], s.index), c->at[r], alpha);
    alpha = sum_over_threads(b, c->threads, alpha);
    ir_value largest = ir_u32(0), squares = ir_number(alpha.part[0].type, 0);
    for (int r = s.first; r < c->count; r++) {
        v[r] = number_select(b, is_below(b, c, s, r), c->at[r], number_of(c->format, 0));
        largest = keep_largest_word(b, largest, v[r]);
    }
    largest = largest_over_threads(b, c->threads, largest);
    const binade scale = find_column_scale(b, alpha, largest);
    for (int r = s.first; r < c->count; r++)
        v[r] = scale_for_reflector(b, scale, v[r], &squares);
    squares = sum_over_threads(b, c->threads, real_number(squares)).part[0];
    return make_reflector(b, c->format, alpha, largest, scale, squares);
}

static void show_reflector(ir_builder *b, const columns *c, step s, const reflector *found,
                           number *v)
{
    number kept[MOST_REFLECTED_ROWS] = {0};
    for (int r = s.first; r < c->count; r++) {
        v[r] = number_multiply(b, found->factor, v[r]);
        kept[r] = number_select(b, is_below(b, c, s, r), v[r], c->at[r]);
    }
    put_on_diagonal(b, c, s, found->beta, kept);
    put_on_diagonal(b, c, s, number_of(c->format, 1), v);
    show_numbers(b, find_share(b, c, s), c->format, c->count - s.first, v + s.first);
    for (int r = s.first; r < c->count; r++)
        number_assign(b, c->at[r], kept[r]);
    const ir_value leads = ir_eq(b, c->row[0], ir_u32(0));
    store_number(b, leads, ir_at(c->area, 0), c->format, found->tau);
    write_entry(b, ir_and(b, leads, c->team.has_matrix), &c->taus, s.index, ir_u32(0), found->tau);
}

/* Whether the thread joins in with those of the step's column: a shuffle needs a whole subgroup,
 * and a barrier the whole block. */
static ir_value helps_with(ir_builder *b, const columns *c, step s)
{
    const int together = count_lanes(&b->limits) / c->threads;
    const ir_value reach = ir_u32(together > 0 ? together : INT32_MAX);
    return ir_lt(b, ir_xor(b, c->column, s.index), reach);
}

static void factor_column(ir_builder *b, const columns *c, step s)
{
    number v[MOST_REFLECTED_ROWS] = {0};
    ir_if(b, helps_with(b, c, s));
    const reflector found = find_reflector(b, c, s, v);
    ir_if(b, ir_eq(b, c->column, s.index));
    show_reflector(b, c, s, &found, v);
    ir_end_if(b);
    ir_end_if(b);
    ir_barrier(b);
    take_numbers(b, find_share(b, c, s), c->format, c->count - s.first, v + s.first);
    const number tau = load_number(b, ir_bool(true), ir_at(c->area, 0), c->format);
    ir_barrier(b);
    reflect(b, c, s, v, tau, ir_lt(b, s.index, c->column));
}

static void take_steps(ir_builder *b, const columns *c)
{
    const bool factors = c->team.spec->operation == FACTOR_QR;
    const int most = factors ? team_columns(c->team.spec) : MOST_REFLECTORS;
    const ir_value steps = factors ? c->team.extent[COLUMN] : count_applied(b);
    const bool goes_back = c->team.spec->operation == UNDO_REFLECTORS;
    const int groups = MIN(c->count / ROW_GROUP, CEIL_DIV(most, ROW_GROUP * c->threads));
    for (int group = 0; group < groups; group++) {
        const int first = (goes_back ? groups - 1 - group : group) * ROW_GROUP,
                  start = first * c->threads;
        const ir_value end = ir_min(b, steps, ir_u32(start + ROW_GROUP * c->threads));
        const ir_range trip = ir_for(b, ir_u32(start), end, ir_u32(1));
        const ir_value index =
            goes_back ? ir_sub(b, ir_add(b, end, ir_u32(start - 1)), trip.index) : trip.index;
        (factors ? factor_column : apply_stored)(b, c, (step){first, index});
        ir_end_for(b, trip);
    }
}

static void generate(ir_builder *b, const kernel_spec *spec)
{
    columns c = {place_team(b, spec), spec->input, column_threads(spec),
                 .count = thread_rows(spec)};
    const view_reader matrix = find_matrix_of(b, &c.team, VIEW_C);
    const int pitch = c.threads * formats[c.format].bytes;
    c.taus = find_matrix_of(b, &c.team, VIEW_B);
    if (spec->operation == FACTOR_QR)
        c.area = find_team_area(b, &c.team, area_bytes(spec));
    else
        c.reflectors = find_matrix_of(b, &c.team, VIEW_A);
    c.column = ir_add(b, c.team.across, c.team.first_column);
    const ir_value first = entry_address(b, &matrix, c.team.first_row, c.column).base;
    for (int r = 0; r < c.count; r++) {
        c.row[r] = own_row(b, &c.team, r);
        const ir_value inside = is_inside(b, &c.team, c.row[r], c.column);
        c.at[r] = number_variable(b, load_number(b, inside, ir_at(first, r * pitch), c.format));
    }
    take_steps(b, &c);
    for (int r = 0; r < c.count; r++)
        store_number(b, is_inside(b, &c.team, c.row[r], c.column), ir_at(first, r * pitch),
                     c.format, c.at[r]);
}

static kernel_footprint measure(const kernel_spec *spec, const ir_limits *limits)
{
    return measure_teams(spec, limits, area_bytes(spec));
}

const kind_row reflect_kind = {
    .name = "reflect",
    .describe = describe_team_kernel,
    .can_implement = check_routine,
    .measure = measure,
    .generate = generate,
};

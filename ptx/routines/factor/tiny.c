/* LU, Cholesky and QR of matrices that each fit one thread's registers, so that no step waits for
 * another thread. They come and go through shared memory, where the block moves whole lines. */
#include "ptx/kinds.h"
#include "ptx/routines/factor/householder.h"

enum { MOST_ENTRIES = MOST_TINY_ORDER * MOST_TINY_ORDER, FEW_AT_ONCE = 16 };

typedef struct {
    team_place team;
    format format;
    int order;
    number at[MOST_TINY_ORDER][MOST_TINY_ORDER]; /* by columns, and 0 beyond the matrix */
    ir_value failure;
} matrix;

/* A chunk for the matrix's address, which is 0 if there is none, and then its entries. */
static int area_bytes(const kernel_spec *spec)
{
    return CHUNK_BYTES + thread_rows(spec) * team_columns(spec) * formats[spec->input].bytes;
}

/* A thread takes the same entry of many matrices. */
static void move_matrices(ir_builder *b, const matrix *a, view_reader view, bool stores)
{
    const kernel_spec *spec = a->team.spec;
    const int entries = a->order * a->order, sharers = block_teams(spec) / entries;
    ir_value entry = ir_thread_index(b);
    team_place owner = a->team;
    const ir_value first = divide(b, &entry, ir_u32(entries));
    ir_value row = entry;
    const ir_value column = divide(b, &row, ir_u32(a->order));
    ir_value is_moved = ir_lt(b, row, a->team.extent[ROW]);
    is_moved = ir_and(b, is_moved, ir_lt(b, column, a->team.extent[COLUMN]));
    if (spec->operation == FACTOR_CHOLESKY)
        is_moved = ir_and(b, is_moved, ir_not(b, ir_lt(b, row, column)));
    view.address = ir_u64(0);
    const ir_value offset = entry_address(b, &view, row, column).base;

    /* Few blocks fit on a unit, so only a thread's own loads hide each other. */
    const int at_once = prefetches(&b->limits) ? FEW_AT_ONCE : entries;
    const ir_range trip =
        ir_for(b, ir_u32(0), ir_u32(block_teams(spec)), ir_u32((int64_t)at_once * sharers));
    owner.slot = ir_add(b, first, trip.index);
    const ir_value area = find_team_area(b, &owner, area_bytes(spec));
    const ir_value staged = ir_fma(b, entry, ir_u32(formats[a->format].bytes), area);
    const int pitch = sharers * pad_area(area_bytes(spec));
    number x[MOST_ENTRIES];
    for (int i = 0; i < at_once; i++) {
        const ir_value start = ir_load(b, ir_bool(true), ir_at(area, i * pitch), IR_U64);
        const ir_value guard = ir_and(b, is_moved, ir_ne(b, start, ir_u64(0)));
        const ir_address place = ir_at(ir_add(b, start, offset), 0);
        x[i] = stores ? load_number(b, ir_bool(true), ir_at(staged, i * pitch + CHUNK_BYTES),
                                    a->format)
                      : load_number(b, guard, place, a->format);
        if (stores)
            store_number(b, guard, place, a->format, x[i]);
    }
    for (int i = 0; i < at_once && !stores; i++)
        store_number(b, ir_bool(true), ir_at(staged, i * pitch + CHUNK_BYTES), a->format, x[i]);
    ir_end_for(b, trip);
}

/* To a column, from this row down. */
static void add_multiple(ir_builder *b, const matrix *a, int column, int first, number factor,
                         const number *x)
{
    for (int r = first; r < a->order; r++)
        number_assign(b, a->at[column][r], number_fma(b, factor, x[r], a->at[column][r]));
}

static void divide_below(ir_builder *b, const matrix *a, int j, number divisor)
{
    const inverted_divisor inverse = invert_divisor(b, divisor);
    for (int r = j + 1; r < a->order; r++)
        number_assign(b, a->at[j][r], times_inverse(b, a->at[j][r], &inverse));
}

static void bring_pivot(ir_builder *b, const matrix *a, int j)
{
    pivot_key best = {0};
    for (int r = j; r < a->order; r++) {
        const pivot_key own =
            key_as_pivot(b, a->at[j][r], ir_u32(r), ir_u32(j), a->team.extent[ROW]);
        best = r > j ? larger_key(b, best, own) : own;
    }
    const ir_value pivot = place_of_largest_key(b, 1, best);
    write_pivot(b, ir_bool(true), &a->team, ir_u32(j), pivot);
    for (int r = j + 1; r < a->order; r++) {
        const ir_value is_pivot = ir_eq(b, pivot, ir_u32(r));
        for (int c = 0; c < a->order; c++) {
            const number lowered = number_select(b, is_pivot, a->at[c][j], a->at[c][r]);
            number_assign(b, a->at[c][j], number_select(b, is_pivot, a->at[c][r], a->at[c][j]));
            number_assign(b, a->at[c][r], lowered);
        }
    }
}

/* A column whose pivot is zero stays as it is. */
static void eliminate(ir_builder *b, const matrix *a, int j)
{
    ir_if(b, has_pivots(b));
    bring_pivot(b, a, j);
    ir_end_if(b);
    const ir_value is_zero = number_equals(b, a->at[j][j], 0);
    note_failure(b, a->failure, is_zero, ir_u32(j));
    divide_below(b, a, j, number_select(b, is_zero, number_of(a->format, 1), a->at[j][j]));
    for (int c = j + 1; c < a->order; c++)
        add_multiple(b, a, c, j + 1, number_negate(b, a->at[c][j]), a->at[j]);
}

static void eliminate_symmetric(ir_builder *b, const matrix *a, int j)
{
    const ir_value pivot = a->at[j][j].part[0];
    note_failure(b, a->failure, ir_not(b, ir_lt(b, ir_number(pivot.type, 0), pivot)), ir_u32(j));
    number root = number_of(a->format, 0);
    root.part[0] = ir_sqrt(b, pivot);
    number_assign(b, a->at[j][j], root);
    divide_below(b, a, j, real_number(root.part[0]));
    for (int c = j + 1; c < a->order; c++)
        add_multiple(b, a, c, c, number_negate(b, conjugate(b, a->at[j][c])), a->at[j]);
}

static void reflect(ir_builder *b, const matrix *a, int j)
{
    const number alpha = a->at[j][j];
    ir_value largest = ir_u32(0), squares = ir_number(alpha.part[0].type, 0);
    for (int r = j + 1; r < a->order; r++)
        largest = keep_largest_word(b, largest, a->at[j][r]);
    const binade scale = find_column_scale(b, alpha, largest);
    number v[MOST_TINY_ORDER];
    for (int r = j + 1; r < a->order; r++)
        v[r] = scale_for_reflector(b, scale, a->at[j][r], &squares);
    const reflector found = make_reflector(b, a->format, alpha, largest, scale, squares);
    const view_reader taus = find_matrix_of(b, &a->team, VIEW_B);
    write_entry(b, a->team.has_matrix, &taus, ir_u32(j), ir_u32(0), found.tau);
    v[j] = number_of(a->format, 1);
    for (int r = j + 1; r < a->order; r++)
        v[r] = number_multiply(b, found.factor, v[r]);
    for (int r = j; r < a->order; r++)
        number_assign(b, a->at[j][r], r > j ? v[r] : found.beta);
    for (int c = j + 1; c < a->order; c++) {
        number product = a->at[c][j];
        for (int r = j + 1; r < a->order; r++)
            product = number_fma(b, conjugate(b, v[r]), a->at[c][r], product);
        add_multiple(b, a, c, j, weigh_reflector(b, 1, found.tau, product), v);
    }
}

static void generate(ir_builder *b, const kernel_spec *spec)
{
    matrix a = {place_team(b, spec), spec->input, .order = thread_rows(spec)};
    const view_reader view = find_matrix_of(b, &a.team, VIEW_C);
    const ir_value area = find_team_area(b, &a.team, area_bytes(spec));
    const int pitch = a.order * formats[a.format].bytes;
    a.failure = ir_variable(b, ir_u32(0));
    ir_store(b, ir_bool(true), ir_at(area, 0),
             ir_select(b, a.team.has_matrix, view.address, ir_u64(0)));
    ir_barrier(b);
    move_matrices(b, &a, view, false);
    ir_barrier(b);
    for (int c = 0; c < a.order; c++) {
        take_numbers(b, ir_at(area, CHUNK_BYTES + c * pitch), a.format, a.order, a.at[c]);
        for (int r = 0; r < a.order; r++)
            a.at[c][r] = number_variable(b, a.at[c][r]);
    }

    const ir_value steps = ir_min(b, a.team.extent[ROW], a.team.extent[COLUMN]);
    for (int j = 0; j < a.order; j++) {
        ir_if(b, ir_lt(b, ir_u32(j), steps));
        (spec->operation == FACTOR_QR   ? reflect
         : spec->operation == FACTOR_LU ? eliminate
                                        : eliminate_symmetric)(b, &a, j);
        ir_end_if(b);
    }

    for (int c = 0; c < a.order; c++)
        show_numbers(b, ir_at(area, CHUNK_BYTES + c * pitch), a.format, a.order, a.at[c]);
    ir_barrier(b);
    move_matrices(b, &a, view, true);
    write_info(b, &a.team, a.failure);
}

static kernel_footprint measure(const kernel_spec *spec, const ir_limits *limits)
{
    return measure_teams(spec, limits, area_bytes(spec));
}

const kind_row tiny_kind = {
    .name = "tiny",
    .describe = describe_team_kernel,
    .can_implement = check_routine,
    .measure = measure,
    .generate = generate,
};

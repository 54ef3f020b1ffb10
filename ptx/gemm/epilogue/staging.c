#include "ptx/gemm/epilogue/staging.h"

#include "base/numeric.h"
#include "ptx/gemm/epilogue/formula_drain.h"
#include "ptx/gemm/epilogue/subtiles.h"
#include "ptx/gemm/epilogue/triangle_store.h"
#include "ptx/gemm/scheduler/diagonal.h"
#include "ptx/ir/cooperative_builder.h"
#include "ptx/ir/matrix_builder.h"

enum {
    FREE_BYTES = 36 << 10,     /* taken without asking: so little rarely limits occupancy */
    FREE_GLSL_BYTES = 8 << 10, /* the same, where a unit has 64 KiB or less for all its blocks */
};

/* Where a pass goes, and one thread's walk over it: it takes a chunk's worth of rows from every
 * `column_step`th column. */
typedef struct {
    staged_pass pass;
    int column_step;
    ir_value row_thread, first_column, end_column;
    epilogue ep;
    output_view output;
    ir_value first_row, rows;
    ir_value bias_row; /* the first row, counted from where the bias starts */
} drain;

static int count_planes(const kernel_spec *spec)
{
    return MAX(slices_in_block(spec), spec->traits.reductions);
}

static staging shape_staging(const kernel_spec *spec, const int size[SIDES], int budget)
{
    const int bytes = ROUND_UP(size[SIDE_A] * sum_bytes(spec->output), CHUNK_BYTES);
    /* Tensor cores leave eight adjacent rows with four threads, and the next column with the next.
     */
    const int unit = uses_tensor_cores(spec->kind)
                         ? MIN(8 * sum_bytes(spec->output), LINE_BYTES / 2)
                         : CHUNK_BYTES;
    staging s = {.spec = spec,
                 .sum = sum_format(spec),
                 .columns = size[SIDE_B],
                 .chunks = bytes / CHUNK_BYTES};
    s.pitch = (CEIL_DIV(bytes, unit) | 1) * unit;
    for (;; s.columns /= 2) {
        s.slice_pitch = conflict_free_pitch(s.columns * s.pitch);
        if (s.slice_pitch * count_planes(spec) <= budget || s.columns % 2 != 0 ||
            s.columns == spec->matrix.n)
            return s;
    }
}

int staging_bytes(const kernel_spec *spec, const int size[SIDES], int budget)
{
    return shape_staging(spec, size, budget).slice_pitch * count_planes(spec);
}

int count_staged_columns(const kernel_spec *spec, const int size[SIDES], int budget)
{
    return shape_staging(spec, size, budget).columns;
}

kernel_footprint measure_block_staging(const kernel_spec *spec, const ir_limits *limits,
                                       int mainloop_bytes)
{
    const int free_bytes = prefetches(limits) ? FREE_GLSL_BYTES : FREE_BYTES;
    const int budget = MAX(mainloop_bytes, MIN(free_bytes, limits->max_shared_bytes));
    const int size[SIDES] = {spec->side[SIDE_A].block, spec->side[SIDE_B].block};
    const int bytes = staging_bytes(spec, size, budget);
    return (kernel_footprint){.shared_bytes = MAX(mainloop_bytes, bytes),
                              .staged = {size[SIDE_A], count_staged_columns(spec, size, budget)}};
}

static void stage_column(ir_builder *b, const staging *s, const thread_axis *rows,
                         const ir_value *sums, ir_value in_pass, ir_value address)
{
    const int parts = formats[s->sum].parts;
    const int width = widest_vector(s->sum, rows->vector);
    for (int i = 0; i < rows->count; i += width) {
        ir_value values[MAX_CHUNK_VALUES];
        memcpy(values, &sums[(ptrdiff_t)i * parts], (size_t)width * (size_t)parts * sizeof *sums);
        if (s->swaps_pairs)
            swap_pairs(values, width);
        store_elements(b, in_pass, ir_at(address, axis_offset(rows, i) * formats[s->sum].bytes),
                       s->sum, width, values);
    }
}

static void stage_matrices(ir_builder *b, const staging *s, const thread_axis *rows,
                           const ir_value *sums, ir_value in_pass, ir_value address)
{
    ir_if(b, in_pass);
    for (int i = 0; i < rows->count; i++)
        ir_cooperative_store(b, ir_at(address, axis_offset(rows, i) * formats[s->sum].bytes),
                             s->pitch, sums[i]);
    ir_end_if(b);
}

static void stage_sums(ir_builder *b, const staging *s, const thread_place *place,
                       const accumulators *tile, ir_value first_column)
{
    const thread_axis *rows = &place->side[SIDE_A];
    const thread_axis *columns = &place->side[SIDE_B];
    const ir_value slice = ir_fma(b, place->slice, ir_u32(s->slice_pitch), s->team->area);
    const ir_value start = ir_fma(b, rows->first, ir_u32(formats[s->sum].bytes), slice);
    const ir_value first = ir_sub(b, columns->first, first_column);
    const ir_value has_sums =
        ir_is_constant(place->is_idle) ? ir_bool(true) : ir_not(b, place->is_idle);
    const bool is_only_pass = s->columns == s->team->size[SIDE_B];
    for (int j = 0; j < columns->count; j++) {
        /* A column before the pass wraps around, and so fails the test too. */
        const ir_value column = ir_add(b, first, ir_u32(axis_offset(columns, j)));
        const ir_value in_pass =
            is_only_pass ? has_sums : ir_and(b, has_sums, ir_lt(b, column, ir_u32(s->columns)));
        const ir_value address = ir_fma(b, column, ir_u32(s->pitch), start);
        if (kind_of(s->spec)->holds_matrices)
            stage_matrices(b, s, rows, sum_at(tile, 0, j), in_pass, address);
        else
            stage_column(b, s, rows, sum_at(tile, 0, j), in_pass, address);
    }
}

static ir_value staged_row_address(ir_builder *b, const staging *s, const thread_axis *rows)
{
    const bool is_swapped = s->swaps_pairs && rows->vector == 1;
    return ir_fma(b, ir_xor(b, rows->first, ir_u32(is_swapped)), ir_u32(formats[s->sum].bytes),
                  s->team->area);
}

/* Reads a thread's rows of one column as runs, and returns how many they are. */
static int read_column(ir_builder *b, const drain *d, const thread_axis *rows,
                       guarded_address staged, const output_view *column, output_run *runs)
{
    const staging *s = d->pass.stage;
    const ir_value row = ir_add(b, d->bias_row, rows->first);
    for (int i = 0; i < rows->count; i += rows->vector) {
        const int distance = axis_offset(rows, i);
        output_run *run = &runs[i / rows->vector];
        *run = run_in(column, distance, rows->vector);
        run->inside =
            ir_and(b, ir_lt(b, ir_add(b, rows->first, ir_u32(distance)), d->rows), staged.guard);
        run->row = ir_at(row, distance);
        guarded_address from = staged;
        from.address.offset += distance * formats[s->sum].bytes;
        sum_slices(b, &d->pass, from, run->width, run->sums);
        if (s->swaps_pairs)
            swap_pairs(run->sums, run->width);
    }
    return rows->count / rows->vector;
}

/* The addresses of a thread's next column, as variables, and the distances to its one after. */
typedef struct {
    output_view next;
    ir_value result_step, source_step;
} column_walk;

static column_walk start_walk(ir_builder *b, const drain *d, ir_value row)
{
    column_walk walk = {.next = output_from(b, d->output, row, d->first_column)};
    walk.next.result.address = ir_variable(b, walk.next.result.address);
    walk.result_step = ir_mul(b, d->output.result.ld, ir_u64(d->column_step));
    if (d->output.are_apart) {
        walk.next.source.address = ir_variable(b, walk.next.source.address);
        walk.source_step = ir_mul(b, d->output.source.ld, ir_u64(d->column_step));
    }
    return walk;
}

static output_view look_ahead(ir_builder *b, const column_walk *walk, int columns)
{
    output_view view = walk->next;
    view.result.address = ir_fma(b, walk->result_step, ir_u64(columns), view.result.address);
    view.source.address = view.are_apart
                              ? ir_fma(b, walk->source_step, ir_u64(columns), view.source.address)
                              : view.result.address;
    return view;
}

static void walk_on(ir_builder *b, const column_walk *walk, int columns)
{
    const output_view later = look_ahead(b, walk, columns);
    ir_assign(b, walk->next.result.address, later.result.address);
    if (later.are_apart)
        ir_assign(b, walk->next.source.address, later.source.address);
}

/* A thread's rows are adjacent, or if `width` is 1 spread out, so that adjacent threads still store
 * adjacent rows. */
static void drain_columns(ir_builder *b, const drain *d, int width)
{
    const staging *s = d->pass.stage;
    const thread_axis rows =
        axis_for_thread(b, d->row_thread, s->chunks, chunk_sums(s->sum), width);
    const int most_at_once = (width > 1 ? s->team->vectors_at_once : s->team->elements_at_once) *
                             width / rows.count / d->pass.slices;
    const int at_once = MIN(CEIL_DIV(s->columns, d->column_step), MAX(1, most_at_once));
    const ir_value staged = staged_row_address(b, s, &rows);
    const column_walk walk = start_walk(b, d, rows.first);

    const ir_range loop =
        ir_for(b, d->first_column, d->end_column, ir_u32((int64_t)at_once * d->column_step));
    const ir_value from = ir_fma(b, loop.index, ir_u32(s->pitch), staged);
    const ir_value columns_left = ir_sub(b, d->end_column, loop.index);
    output_run runs[MAX_RUNS];
    int count = 0;
    for (int j = 0; j < at_once; j++) {
        const int distance = j * d->column_step;
        const guarded_address column = {j == 0 ? ir_bool(true)
                                               : ir_lt(b, ir_u32(distance), columns_left),
                                        ir_at(from, distance * s->pitch)};
        const output_view place = look_ahead(b, &walk, j);
        count += read_column(b, d, &rows, column, &place, runs + count);
    }
    store_outputs(b, &d->ep, runs, count);
    walk_on(b, &walk, at_once);
    ir_end_for(b, loop);
}

static void drain_to_partial(ir_builder *b, drain d, const block_work *work, ir_value column)
{
    const kernel_spec *spec = d.pass.stage->spec;
    const ir_value partials = ARGUMENT(b, IR_U64, partials);
    d.ep = partial_epilogue(b, spec);
    const matrix_view tile = {
        ir_fma_wide(b, work->partial, ir_u32(partial_tile_bytes(spec)), partials),
        ir_u64(partial_column_bytes(spec)), sum_bytes(spec->output)};
    d.output =
        output_from(b, (output_view){tile, tile, false}, d.pass.stage->team->first[SIDE_A], column);
    d.rows = ir_u32(d.pass.stage->team->size[SIDE_A]);
    drain_columns(b, &d, chunk_sums(d.pass.stage->sum));
}

static void drain_to_c(ir_builder *b, drain d, const block_work *work, ir_value column)
{
    const tile_position *tile = &work->tile;
    const int width = chunk_sums(d.pass.stage->sum);
    d.ep = load_epilogue(b, d.pass.stage->spec, tile);
    d.output = find_output(b, d.pass.stage->spec, tile);
    d.output = output_from(b, d.output, d.first_row, ir_add(b, tile->origin[SIDE_B], column));
    d.rows = team_extent(b, d.pass.stage->team, tile, SIDE_A);
    if (d.pass.stage->spec->part == MIRRORED_TRIANGLE)
        d.bias_row = ir_add(b, d.bias_row, ARGUMENT(b, IR_U32, diagonal));
    if (width > 1) {
        ir_if(b, takes_vectors(b, &d.output, d.rows, width));
        drain_columns(b, &d, width);
        ir_else(b);
    }
    drain_columns(b, &d, 1);
    if (width > 1)
        ir_end_if(b);
}

/* Adjacent threads take sums whose targets are adjacent. */
static triangle_sum read_sum(ir_builder *b, const drain *d, sum_target target, ir_value index,
                             const ir_value corner[SIDES], const ir_value extent[SIDES])
{
    const staging *s = d->pass.stage;
    const int along = target == TO_OWN_ENTRY ? SIDE_A : SIDE_B;
    ir_value at[SIDES] = {index, index};
    at[1 - along] =
        divide(b, &at[along], ir_u32(along == SIDE_A ? s->team->size[SIDE_A] : s->columns));
    triangle_sum sum = {.inside = ir_bool(true)};
    for (int side = 0; side < SIDES; side++) {
        sum.inside = ir_and(b, sum.inside, ir_lt(b, at[side], extent[side]));
        sum.at[side] = ir_add(b, corner[side], at[side]);
    }
    const ir_value row = staged_row_address(b, s, &(thread_axis){at[SIDE_A], .vector = 1});
    const guarded_address from = {sum.inside,
                                  ir_at(ir_fma(b, at[SIDE_B], ir_u32(s->pitch), row), 0)};
    sum_slices(b, &d->pass, from, 1, sum.parts);
    return sum;
}

/* A source takes a second address for each sum. */
static int count_sums_at_once(const staging *s)
{
    return MAX_TRIANGLE_SUMS / (1 + s->spec->has_source) / (1 + s->team->is_short_of_registers);
}

static void drain_to_target(ir_builder *b, const drain *d, sum_target target,
                            const tile_position *tile, const ir_value corner[SIDES])
{
    const staging *s = d->pass.stage;
    const int threads = d->pass.threads, values = s->team->size[SIDE_A] * s->columns;
    const int most_at_once = MAX(1, count_sums_at_once(s) / sum_registers(s->sum) / d->pass.slices);
    const int at_once = MIN(CEIL_DIV(values, threads), most_at_once);
    const ir_value extent[SIDES] = {team_extent(b, s->team, tile, SIDE_A), d->pass.columns};
    const epilogue ep = load_epilogue(b, s->spec, tile);
    const output_view c = find_output(b, s->spec, tile);

    const ir_range loop =
        ir_for(b, d->pass.thread, ir_u32(values), ir_u32((int64_t)at_once * threads));
    triangle_sum sums[MAX_TRIANGLE_SUMS];
    for (int i = 0; i < at_once; i++) {
        const ir_value index = ir_add(b, loop.index, ir_u32((int64_t)i * threads));
        sums[i] = read_sum(b, d, target, index, corner, extent);
    }
    store_to_target(b, s->spec, &ep, &c, target, sums, at_once);
    ir_end_for(b, loop);
}

/* Only what the diagonal crosses needs each entry tested. */
static void drain_to_triangle(ir_builder *b, const drain *d, const block_work *work,
                              ir_value column)
{
    const kernel_spec *spec = d->pass.stage->spec;
    const tile_position *tile = &work->tile;
    const int size[SIDES] = {d->pass.stage->team->size[SIDE_A], d->pass.stage->columns};
    const ir_value corner[SIDES] = {d->first_row, ir_add(b, tile->origin[SIDE_B], column)};
    const ir_value is_triangle = takes_triangle(b, spec, tile->product);
    const ir_value meets = ir_and(b, is_triangle, meets_triangle(b, spec, corner, size));
    const ir_value is_clear = clears_diagonal(b, spec, corner, size);

    ir_if(b, ir_or(b, is_clear, ir_not(b, is_triangle)));
    drain_to_c(b, *d, work, column);
    ir_else(b);
    ir_if(b, meets);
    drain_to_target(b, d, TO_OWN_ENTRY, tile, corner);
    ir_end_if(b);
    ir_end_if(b);
    if (spec->part != MIRRORED_TRIANGLE)
        return;
    ir_if(b, meets);
    drain_to_target(b, d, TO_IMAGE, tile, corner);
    ir_end_if(b);
}

/* A formula that may leave by TMA always does. */
static void drain_whole_tile(ir_builder *b, const drain *d, const block_work *work, ir_value column)
{
    const kernel_spec *spec = d->pass.stage->spec;
    if (spec->part != WHOLE_C)
        drain_to_triangle(b, d, work, column);
    else if (!spec->traits.exists)
        drain_to_c(b, *d, work, column);
    else if (!may_leave_by_tma(spec))
        drain_to_formula(b, &d->pass, &work->tile, column);
}

/* `first` and `end` count the team's columns. */
static void drain_pass(ir_builder *b, const staging *s, const block_work *work, ir_value first,
                       ir_value end)
{
    const staging_team *team = s->team;
    drain d = {.pass = {.stage = s, .threads = team->threads, .thread = team->thread}};
    if (team->across.count > 0) {
        await_staged_slices(b, &team->across, team->thread);
        d.pass.threads *= team->across.count;
        d.pass.thread = ir_fma(b, team->across.own, ir_u32(team->threads), team->thread);
    }
    d.column_step = d.pass.threads / s->chunks;
    d.row_thread = d.pass.thread;
    d.first_row = ir_add(b, work->tile.origin[SIDE_A], team->first[SIDE_A]);
    d.bias_row = d.first_row;
    d.pass.slices = reduce_slices_early(b, s);
    d.first_column = divide(b, &d.row_thread, ir_u32(s->chunks));
    d.end_column = d.pass.columns = ir_min(b, ir_sub(b, end, first), ir_u32(s->columns));
    if (d.pass.threads % s->chunks != 0) {
        const ir_value is_needed = ir_lt(b, d.first_column, ir_u32(d.column_step));
        d.end_column = ir_select(b, is_needed, d.end_column, ir_u32(0));
    }
    const ir_value column = ir_add(b, s->team->first[SIDE_B], first);
    if (ir_is_constant(work->is_split)) {
        drain_whole_tile(b, &d, work, column);
    } else {
        ir_if(b, work->is_split);
        drain_to_partial(b, d, work, column);
        ir_else(b);
        drain_whole_tile(b, &d, work, column);
        ir_end_if(b);
    }
    if (team->across.count > 0) {
        team_barrier(b, team);
        await_drained_slices(b, &team->across, team->thread);
    }
}

void store_tile(ir_builder *b, const kernel_spec *spec, const staging_team *team,
                const block_work *work, const thread_place *place, const accumulators *tile)
{
    staging s = shape_staging(spec, team->size, team->area_bytes);
    s.team = team;
    /* A vector store puts its values in consecutive registers, as the loads of A did. In the same
     * order, each sum would share a register bank with its row of A, and every FMA would stall. */
    s.swaps_pairs = !uses_tensor_cores(spec->kind) && sum_registers(s.sum) == 1 &&
                    place->side[SIDE_A].vector > 1 && s.chunks % 2 == 0;
    const ir_value end = team_extent(b, team, &work->tile, SIDE_B);
    if (s.columns == team->size[SIDE_B]) {
        stage_sums(b, &s, place, tile, ir_u32(0));
        team_barrier(b, team);
        drain_pass(b, &s, work, ir_u32(0), end);
        return;
    }
    const ir_range pass = ir_for(b, ir_u32(0), end, ir_u32(s.columns));
    stage_sums(b, &s, place, tile, pass.index);
    team_barrier(b, team);
    drain_pass(b, &s, work, pass.index, end);
    team_barrier(b, team);
    ir_end_for(b, pass);
}

void store_block_tile(ir_builder *b, const kernel_spec *spec, const block_work *work,
                      const thread_place *place, const accumulators *tile)
{
    staging_team block = {.threads = b->signature.threads,
                          .size = {spec->side[SIDE_A].block, spec->side[SIDE_B].block},
                          .first = {ir_u32(0), ir_u32(0)},
                          .area_bytes = b->signature.shared_bytes,
                          .barrier = ir_u32(0),
                          .vectors_at_once = USUAL_RUNS,
                          .elements_at_once = USUAL_RUNS};
    block.thread = ir_thread_index(b);
    block.area = ir_shared_base(b);
    store_tile(b, spec, &block, work, place, tile);
    end_block(b, spec, work);
}

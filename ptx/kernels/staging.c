#include "staging.h"

#include "epilogue.h"
#include "numeric.h"

enum {
    FREE_BYTES =
        36 << 10, /* taken without asking, since a block this size rarely limits occupancy */
    MAX_SLICES_READ = 16, /* by one thread, if others are free to sum the rest first */
};

/* The tile goes through in passes of `columns` columns, with room for each slice. */
typedef struct {
    int columns;
    int quads;       /* in a column */
    int pitch;       /* bytes between columns */
    int slice_pitch; /* bytes between slices */
    bool swaps_pairs;
} staging_shape;

/* Where the tile goes. */
typedef struct {
    epilogue ep;
    matrix_view matrix;
    ir_value extent[SIDES];
} destination;

static staging_shape shape_staging(const kernel_spec *spec, int budget)
{
    const int rows = spec->side[SIDE_A].block;
    const int pitch = conflict_free_pitch(rows);
    staging_shape shape = {spec->side[SIDE_B].block, CEIL_DIV(rows, QUAD), pitch * ELEMENT_BYTES, 0,
                           false};
    for (;; shape.columns /= 2) {
        shape.slice_pitch = conflict_free_pitch(shape.columns * pitch) * ELEMENT_BYTES;
        if (shape.slice_pitch * spec->slices <= budget || shape.columns % 2 != 0)
            return shape;
    }
}

int staging_bytes(const kernel_spec *spec, const ir_limits *limits, int spare_bytes)
{
    const int budget = MAX(spare_bytes, MIN(FREE_BYTES, limits->max_shared_bytes));
    return shape_staging(spec, budget).slice_pitch * spec->slices;
}

static destination find_destination(ir_builder *b, const kernel_spec *spec, const block_work *work)
{
    const tile_position *tile = &work->tile;
    const ir_value split = work->is_split;
    const epilogue ep = load_epilogue(b);
    const matrix_view c =
        find_matrix(b, MATRIX_C, tile->product, has_pointer_arrays(b), ir_bool(true));
    const ir_value in_c = matrix_address(b, c, tile->origin[SIDE_A], tile->origin[SIDE_B]);
    const ir_value partials = OUTPUT_ARGUMENT(b, IR_U64, partials);
    const ir_value in_partials =
        ir_fma(b, ir_resize(b, IR_U64, work->partial), ir_u64(partial_tile_bytes(spec)), partials);
    const int64_t partial_rows = ROUND_UP(spec->side[SIDE_A].block, QUAD);

    destination to = {.ep = ep};
    to.ep.alpha = ir_select(b, split, ir_f32(1), ep.alpha);
    to.ep.reads_c = ir_and(b, ep.reads_c, ir_not(b, split));
    to.matrix.address = ir_select(b, split, in_partials, in_c);
    to.matrix.ld = ir_select(b, split, ir_u64(partial_rows * ELEMENT_BYTES), c.ld);
    to.extent[SIDE_A] = ir_select(b, split, ir_u32(partial_rows), tile->extent[SIDE_A]);
    to.extent[SIDE_B] = tile->extent[SIDE_B];
    return to;
}

static void swap_pairs(ir_value *values, int count)
{
    for (int i = 0; i + 1 < count; i += 2) {
        const ir_value first = values[i];
        values[i] = values[i + 1];
        values[i + 1] = first;
    }
}

static void stage_sums(ir_builder *b, const staging_shape *shape, const thread_place *place,
                       const accumulators *tile, ir_value first_column, bool is_only_pass)
{
    const thread_axis *rows = &place->side[SIDE_A];
    const thread_axis *columns = &place->side[SIDE_B];
    const ir_value slice = ir_fma(b, place->slice, ir_u32(shape->slice_pitch), ir_shared_base(b));
    const ir_value start = ir_fma(b, rows->first, ir_u32(ELEMENT_BYTES), slice);
    const ir_value first = ir_sub(b, columns->first, first_column);
    for (int j = 0; j < columns->count; j++) {
        /* A column before the pass wraps around, and so fails the test too. */
        const ir_value column = ir_add(b, first, ir_u32(axis_offset(columns, j)));
        const ir_value in_pass =
            is_only_pass ? ir_bool(true) : ir_lt(b, column, ir_u32(shape->columns));
        const ir_value address = ir_fma(b, column, ir_u32(shape->pitch), start);
        ir_value sums[MAX_THREAD_ROWS];
        memcpy(sums, tile->sum[j], (size_t)rows->count * sizeof *sums);
        if (shape->swaps_pairs)
            swap_pairs(sums, rows->count);
        for (int i = 0; i < rows->count; i += rows->vector)
            ir_store_vector(b, in_pass, ir_at(address, axis_offset(rows, i) * ELEMENT_BYTES),
                            rows->vector, &sums[i]);
    }
}

/* Sums `count` runs that lie `pitch` bytes apart. */
static void sum_runs(ir_builder *b, ir_value guard, ir_address first, int pitch, int count,
                     int width, ir_value *sums)
{
    ir_load_vector(b, guard, first, IR_F32, width, sums);
    for (int run = 1; run < count; run++) {
        ir_value values[QUAD];
        ir_load_vector(b, guard, ir_at(first.base, first.offset + run * pitch), IR_F32, width,
                       values);
        for (int i = 0; i < width; i++)
            sums[i] = ir_add(b, sums[i], values[i]);
    }
}

/* With many slices of a small tile, the threads that would be idle first fold them into fewer.
 * Returns how many are left. */
static int fold_slices(ir_builder *b, const kernel_spec *spec, const staging_shape *shape)
{
    const int quads = shape->columns * shape->quads;
    int left = MIN(MAX_SLICES_READ, spec->slices / 8);
    while (left > 1 && (left * quads > layout_threads(spec) || spec->slices % left != 0))
        left--;
    if (spec->slices <= MAX_SLICES_READ || left * quads > layout_threads(spec))
        return spec->slices;

    const ir_value thread = ir_thread_index(b);
    ir_if(b, ir_lt(b, thread, ir_u32(left * quads)));
    const ir_value quad = ir_div(b, thread, ir_u32(left));
    ir_value address = ir_shared_base(b);
    address = ir_fma(b, ir_rem(b, thread, ir_u32(left)), ir_u32(shape->slice_pitch), address);
    address = ir_fma(b, ir_div(b, quad, ir_u32(shape->quads)), ir_u32(shape->pitch), address);
    address = ir_fma(b, ir_rem(b, quad, ir_u32(shape->quads)), ir_u32(QUAD_BYTES), address);
    ir_value sums[QUAD];
    sum_runs(b, ir_bool(true), ir_at(address, 0), left * shape->slice_pitch, spec->slices / left,
             QUAD, sums);
    ir_store_vector(b, ir_bool(true), ir_at(address, 0), QUAD, sums);
    ir_end_if(b);
    ir_barrier(b);
    return left;
}

/* One thread's walk over the staged columns: it takes four rows of every `column_step`th one. */
typedef struct {
    const staging_shape *shape;
    int slices;
    int column_step;
    ir_value row_thread, first_column, end_column;
} drain;

static ir_value staged_row_address(ir_builder *b, const staging_shape *shape,
                                   const thread_axis *rows)
{
    ir_value row = rows->first;
    if (shape->swaps_pairs && rows->vector == 1) {
        const ir_value is_odd = ir_rem(b, row, ir_u32(2));
        row = ir_fma(b, is_odd, ir_u32(-2), ir_add(b, row, ir_u32(1)));
    }
    return ir_fma(b, row, ir_u32(ELEMENT_BYTES), ir_shared_base(b));
}

/* Reads a thread's four rows of one column as runs, and returns how many they are. */
static int read_column(ir_builder *b, const drain *d, const thread_axis *rows,
                       const ir_value rows_inside[QUAD], guarded_address staged, ir_value output,
                       output_run *runs)
{
    for (int i = 0; i < QUAD; i += rows->vector) {
        const int offset = axis_offset(rows, i) * ELEMENT_BYTES;
        output_run *run = &runs[i / rows->vector];
        run->inside = ir_and(b, rows_inside[i], staged.guard);
        run->address = ir_at(output, offset);
        run->width = rows->vector;
        sum_runs(b, staged.guard, ir_at(staged.address.base, staged.address.offset + offset),
                 d->shape->slice_pitch, d->slices, run->width, run->sums);
        if (d->shape->swaps_pairs)
            swap_pairs(run->sums, run->width);
    }
    return QUAD / rows->vector;
}

/* The four rows are adjacent if `width` is 4. If it is 1 they are spread out, so that adjacent
 * threads still store adjacent rows. */
static void drain_columns(ir_builder *b, const drain *d, const destination *to, int width)
{
    const thread_axis rows = axis_for_thread(b, d->row_thread, d->shape->quads, QUAD, width);
    ir_value rows_inside[QUAD];
    for (int i = 0; i < QUAD; i += width) {
        const ir_value row = ir_add(b, rows.first, ir_u32(axis_offset(&rows, i)));
        rows_inside[i] = ir_lt(b, row, to->extent[SIDE_A]);
    }
    const int at_once = MIN(CEIL_DIV(d->shape->columns, d->column_step), MAX(1, width / d->slices));
    const ir_value staged = staged_row_address(b, d->shape, &rows);
    const ir_value next =
        ir_variable(b, matrix_address(b, to->matrix, rows.first, d->first_column));
    const ir_value step = ir_mul(b, to->matrix.ld, ir_u64(d->column_step));

    const ir_range loop =
        ir_for(b, d->first_column, d->end_column, ir_u32(at_once * d->column_step));
    const ir_value from = ir_fma(b, loop.index, ir_u32(d->shape->pitch), staged);
    const ir_value columns_left = ir_sub(b, d->end_column, loop.index);
    output_run runs[QUAD];
    int count = 0;
    for (int j = 0; j < at_once; j++) {
        const int distance = j * d->column_step;
        const guarded_address column = {j == 0 ? ir_bool(true)
                                               : ir_lt(b, ir_u32(distance), columns_left),
                                        ir_at(from, distance * d->shape->pitch)};
        count += read_column(b, d, &rows, rows_inside, column, ir_fma(b, step, ir_u64(j), next),
                             runs + count);
    }
    store_outputs(b, &to->ep, runs, count);
    ir_assign(b, next, ir_fma(b, step, ir_u64(at_once), next));
    ir_end_for(b, loop);
}

static void drain_pass(ir_builder *b, const kernel_spec *spec, const staging_shape *shape,
                       destination to, ir_value first_column)
{
    drain d = {.shape = shape, .column_step = layout_threads(spec) / shape->quads};
    d.slices = fold_slices(b, spec, shape);
    const ir_value thread = ir_thread_index(b);
    d.row_thread = ir_rem(b, thread, ir_u32(shape->quads));
    d.first_column = ir_div(b, thread, ir_u32(shape->quads));
    d.end_column = ir_min(b, ir_sub(b, to.extent[SIDE_B], first_column), ir_u32(shape->columns));
    if (layout_threads(spec) % shape->quads != 0) {
        const ir_value is_needed = ir_lt(b, d.first_column, ir_u32(d.column_step));
        d.end_column = ir_select(b, is_needed, d.end_column, ir_u32(0));
    }
    to.matrix.address = matrix_address(b, to.matrix, ir_u32(0), first_column);

    ir_if(b, takes_quads(b, to.matrix, to.extent[SIDE_A]));
    drain_columns(b, &d, &to, QUAD);
    ir_else(b);
    drain_columns(b, &d, &to, 1);
    ir_end_if(b);
}

void store_tile(ir_builder *b, const kernel_spec *spec, const block_work *work,
                const thread_place *place, const accumulators *tile)
{
    staging_shape shape = shape_staging(spec, b->signature.shared_bytes);
    /* A vector store puts its values in consecutive registers, as the loads of A did. In the same
     * order, each sum would share a register bank with its row of A, and every FMA would stall. */
    shape.swaps_pairs = place->side[SIDE_A].vector > 1 && shape.quads % 2 == 0;
    if (shape.columns == spec->side[SIDE_B].block) {
        stage_sums(b, &shape, place, tile, ir_u32(0), true);
        const destination to = find_destination(b, spec, work);
        ir_barrier(b);
        drain_pass(b, spec, &shape, to, ir_u32(0));
        return;
    }
    const destination to = find_destination(b, spec, work);
    const ir_range pass = ir_for(b, ir_u32(0), to.extent[SIDE_B], ir_u32(shape.columns));
    stage_sums(b, &shape, place, tile, pass.index, false);
    ir_barrier(b);
    drain_pass(b, spec, &shape, to, pass.index);
    ir_barrier(b);
    ir_end_for(b, pass);
}

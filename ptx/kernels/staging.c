#include "staging.h"

#include "epilogue.h"
#include "numeric.h"

enum {
    FREE_BYTES =
        36 << 10, /* taken without asking, since a block this size rarely limits occupancy */
    MAX_SLICES_READ = 16, /* by one thread, if others are free to sum the rest first */
    COLUMNS_AT_ONCE = 4,
};

/* The tile goes through in passes of `columns` columns, with room for each slice. */
typedef struct {
    int columns;
    int quads;       /* in a column */
    int pitch;       /* bytes between columns */
    int slice_pitch; /* bytes between slices */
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
    staging_shape shape = {spec->side[SIDE_B].block, CEIL_DIV(rows, QUAD), pitch * ELEMENT_BYTES,
                           0};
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
        for (int i = 0; i < rows->count; i += rows->vector)
            ir_store_vector(b, in_pass, ir_at(address, axis_offset(rows, i) * ELEMENT_BYTES),
                            rows->vector, &tile->sum[j][i]);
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

/* The four rows are adjacent if `width` is 4. If it is 1 they are spread out, so that adjacent
 * threads still store adjacent rows. */
static void drain_columns(ir_builder *b, const drain *d, const destination *to, int width)
{
    const thread_axis rows = axis_for_thread(b, d->row_thread, d->shape->quads, QUAD, width);
    const int columns_each = CEIL_DIV(d->shape->columns, d->column_step);
    const int at_once = MIN(columns_each, MAX(1, COLUMNS_AT_ONCE * width / QUAD / d->slices));
    ir_value row_inside[QUAD];
    for (int i = 0; i < QUAD; i += width) {
        const ir_value row = ir_add(b, rows.first, ir_u32(axis_offset(&rows, i)));
        row_inside[i] = ir_lt(b, row, to->extent[SIDE_A]);
    }
    const ir_value staged = ir_fma(b, rows.first, ir_u32(ELEMENT_BYTES), ir_shared_base(b));
    const ir_value next =
        ir_variable(b, matrix_address(b, to->matrix, rows.first, d->first_column));
    const ir_value step = ir_mul(b, to->matrix.ld, ir_u64(d->column_step));

    const ir_range loop =
        ir_for(b, d->first_column, d->end_column, ir_u32(at_once * d->column_step));
    const ir_value from = ir_fma(b, loop.index, ir_u32(d->shape->pitch), staged);
    output_run runs[COLUMNS_AT_ONCE * QUAD];
    int count = 0;
    for (int j = 0; j < at_once; j++) {
        const int distance = j * d->column_step;
        const ir_value column_inside =
            j == 0 ? ir_bool(true)
                   : ir_lt(b, ir_add(b, loop.index, ir_u32(distance)), d->end_column);
        const ir_value column = ir_fma(b, step, ir_u64(j), next);
        for (int i = 0; i < QUAD; i += width) {
            const int offset = axis_offset(&rows, i) * ELEMENT_BYTES;
            output_run *run = &runs[count++];
            *run = (output_run){
                ir_and(b, row_inside[i], column_inside), ir_at(column, offset), width, {{0}}};
            const bool stays_in_arena =
                columns_each % at_once == 0 && d->shape->columns % d->column_step == 0;
            sum_runs(b, stays_in_arena ? ir_bool(true) : column_inside,
                     ir_at(from, distance * d->shape->pitch + offset), d->shape->slice_pitch,
                     d->slices, width, run->sums);
        }
    }
    store_outputs(b, &to->ep, runs, count);
    ir_assign(b, next, ir_fma(b, step, ir_u64(at_once), next));
    ir_end_for(b, loop);
}

static void drain_pass(ir_builder *b, const kernel_spec *spec, const staging_shape *shape,
                       destination to, ir_value first_column)
{
    drain d = {shape, fold_slices(b, spec, shape), layout_threads(spec) / shape->quads, {0}, {0},
               {0}};
    const ir_value thread = ir_thread_index(b);
    d.row_thread = ir_rem(b, thread, ir_u32(shape->quads));
    d.first_column = ir_div(b, thread, ir_u32(shape->quads));
    d.end_column = ir_min(b, ir_sub(b, to.extent[SIDE_B], first_column), ir_u32(shape->columns));
    if (layout_threads(spec) % shape->quads != 0)
        d.end_column =
            ir_select(b, ir_lt(b, d.first_column, ir_u32(d.column_step)), d.end_column, ir_u32(0));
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
    release_inputs(b);
    const staging_shape shape = shape_staging(spec, b->signature.shared_bytes);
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

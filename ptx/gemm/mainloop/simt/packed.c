/* The packed kernel, for batches of tiny matrices. A block copies many whole products into shared
 * memory at once, and then a few threads multiply each. */
#include "ptx/gemm/mainloop/simt/packed.h"

#include "base/numeric.h"
#include "ptx/gemm/epilogue/formula_runs.h"
#include "ptx/gemm/epilogue/triangle_store.h"
#include "ptx/gemm/mainloop/atom.h"
#include "ptx/gemm/operand/copy.h"
#include "ptx/gemm/scheduler/diagonal.h"
#include "ptx/kinds.h"

enum { TINIEST = 8, MAX_BATCH = 512, MAX_THREAD_SUMS = 32, MAX_THREAD_COPIES = 64 };

/* Each has a guard, which AMD's compiler keeps in two of its few scalar registers. */
enum { MAX_GLSL_COPIES = 16 };

/* The block's threads in teams, which take the products in turn. */
typedef struct {
    ir_value member;
    ir_value first_product; /* within the block; past its end for threads that are left over */
    int count;
} teams;

/* The products of one block. */
typedef struct {
    ir_value first, count;
} product_range;

void round_packed_sizes(int sizes[PACKED_SIZES])
{
    if (MAX(sizes[0], MAX(sizes[1], sizes[2])) <= TINIEST)
        return;
    for (int i = 0; i < PACKED_SIZES; i++)
        sizes[i] = sizes[i] <= 2 ? sizes[i] : ROUND_UP(sizes[i], sizes[i] <= 4 ? 4 : TINIEST);
}

/* Of a side, or of k. It is an argument if other sizes round to the block's. */
static ir_value size_along(ir_builder *b, const kernel_spec *spec, int axis)
{
    const int block[] = {spec->side[SIDE_A].block, spec->side[SIDE_B].block, spec->block_k};
    int less[] = {block[0], block[1], block[2]};
    less[axis]--;
    round_packed_sizes(less);
    if (memcmp(less, block, sizeof block) != 0)
        return ir_u32(block[axis]);
    return axis == SIDES ? ARGUMENT(b, IR_U32, k) : ARGUMENT_AT(b, IR_U32, extent, axis);
}

static int threads_along(const kernel_spec *spec, int side)
{
    return CEIL_DIV(spec->side[side].block, spec->side[side].thread);
}

/* Rows are padded to whole thread tiles. The padding reaches only sums that are never stored. */
static shared_tile operand_tile(const kernel_spec *spec, int side)
{
    const int rows = threads_along(spec, side) * spec->side[side].thread;
    const int bytes = sum_bytes(spec->input);
    const format sum = formats[spec->input].sum;
    if (spec->side[side].k_major)
        return (shared_tile){sum, true, rows, conflict_free_pitch(spec->block_k * bytes), PADDED};
    return (shared_tile){sum, false, spec->block_k, ROUND_UP(rows * bytes, CHUNK_BYTES), PADDED};
}

static int operand_bytes(const kernel_spec *spec, int side)
{
    const shared_tile tile = operand_tile(spec, side);
    return shared_tile_bytes(&tile);
}

static int product_bytes(const kernel_spec *spec)
{
    return conflict_free_pitch(operand_bytes(spec, SIDE_A) + operand_bytes(spec, SIDE_B));
}

static int copy_width(const kernel_spec *spec, int side)
{
    return spec->side[side].aligned ? chunk_sums(spec->input) : 1;
}

static int copies_in_operand(const kernel_spec *spec, int side)
{
    return spec->side[side].block * spec->block_k / copy_width(spec, side);
}

static int copies_by_thread(const kernel_spec *spec, int side)
{
    const int team = MIN(copies_in_operand(spec, side), PACKED_THREADS);
    return CEIL_DIV(spec->batch, PACKED_THREADS / team) *
           CEIL_DIV(copies_in_operand(spec, side), team);
}

static const char *can_implement(const kernel_spec *spec, const ir_limits *limits)
{
    const formula_traits *traits = &spec->traits;
    if (traits->is_gated || traits->reductions || traits->has_masks || spec->grouping ||
        has_block_scales(spec))
        return "a packed kernel takes no gate, reduction, mask, group or block scale";
    if (spec->block_k < 1 || spec->block_k > MAX_PACKED_SIZE)
        return "blockK must be from 1 to 32";
    for (const side_spec *s = spec->side; s < spec->side + SIDES; s++) {
        if (s->block < 1 || s->block > MAX_PACKED_SIZE)
            return "blockM and blockN must be from 1 to 32";
        if (s->thread < 1 || s->thread > MAX_THREAD_ROWS)
            return "threadM and threadN must be from 1 to 16";
        if (s->warp != 0 || s->fragment != 1 || spec->slices != 1 || spec->stages != 1)
            return "warpM and warpN must be 0, and slices, stages and the fragments 1";
    }
    if (spec->side[SIDE_A].thread * spec->side[SIDE_B].thread * sum_registers(spec->input) >
        MAX_THREAD_SUMS)
        return "a thread's sums take at most 32 registers";
    if (threads_along(spec, SIDE_A) * threads_along(spec, SIDE_B) > PACKED_THREADS)
        return "a product has at most 128 thread tiles";
    if (spec->batch < 1 || spec->batch > MAX_BATCH)
        return "products must be from 1 to 512";
    if (copies_by_thread(spec, SIDE_A) + copies_by_thread(spec, SIDE_B) >
        (prefetches(limits) ? MAX_GLSL_COPIES : MAX_THREAD_COPIES))
        return "a thread would make more than 64 copies, or on Vulkan 16";
    return NULL;
}

static kernel_footprint measure(const kernel_spec *spec, const ir_limits *limits)
{
    const int rows = spec->side[SIDE_A].thread;
    const int columns = spec->side[SIDE_B].thread;
    int elements = rows * columns + 2 * (rows + columns);
    for (int side = 0; side < SIDES; side++)
        if (!copies_directly(limits, spec->input, formats[spec->input].sum))
            elements += copies_by_thread(spec, side) * copy_width(spec, side);
    const int registers = 24 + elements * sum_registers(spec->input);
    return (kernel_footprint){PACKED_THREADS, spec->batch * product_bytes(spec), registers,
                              .saves_registers = false};
}

static teams form_teams(ir_builder *b, int size)
{
    const ir_value thread = ir_thread_index(b);
    teams t = {.count = PACKED_THREADS / size};
    t.member = ir_rem(b, thread, ir_u32(size));
    t.first_product = ir_div(b, thread, ir_u32(size));
    if (PACKED_THREADS % size != 0)
        t.first_product = ir_select(b, ir_lt(b, t.first_product, ir_u32(t.count)), t.first_product,
                                    ir_u32(MAX_BATCH));
    return t;
}

static ir_value operand_start(ir_builder *b, const kernel_spec *spec, int side, ir_value product)
{
    const int offset = side == SIDE_A ? 0 : operand_bytes(spec, SIDE_A);
    const ir_value first = ir_add(b, ir_shared_base(b), ir_u32(offset));
    return ir_fma(b, product, ir_u32(product_bytes(spec)), first);
}

/* Of a place in the block. */
static ir_value is_within(ir_builder *b, ir_value place, ir_value size)
{
    return ir_is_constant(size) ? ir_bool(true) : ir_lt(b, place, size);
}

/* A thread copies the same places of each of its products, so it works them out once. */
static void copy_operands(ir_builder *b, const kernel_spec *spec, int side,
                          const product_range *range, copy_group *group)
{
    const int width = copy_width(spec, side);
    const shared_tile tile = operand_tile(spec, side);
    const int run_length = spec->side[side].k_major ? spec->block_k : spec->side[side].block;
    const int copies = copies_in_operand(spec, side);
    const teams t = form_teams(b, MIN(copies, PACKED_THREADS));

    for (int first_copy = 0; first_copy < copies; first_copy += PACKED_THREADS) {
        const ir_value copy = ir_add(b, t.member, ir_u32(first_copy));
        const ir_value exists = first_copy == 0 ? ir_bool(true) : ir_lt(b, copy, ir_u32(copies));
        const ir_value run = ir_div(b, copy, ir_u32(run_length / width));
        const ir_value within =
            ir_mul(b, ir_rem(b, copy, ir_u32(run_length / width)), ir_u32(width));
        const ir_value has_row =
            is_within(b, tile.k_major ? run : within, size_along(b, spec, side));
        const ir_value has_depth =
            is_within(b, tile.k_major ? within : run, size_along(b, spec, SIDES));
        const ir_value is_given = ir_and(b, has_row, has_depth);
        const ir_value start = operand_start(b, spec, side, t.first_product);
        const ir_value to = shared_address(b, &tile, start, tile.k_major ? run : within,
                                           tile.k_major ? within : run);
        matrix_view origin =
            find_matrix(b, spec, side, &(tile_position){.product = ir_u32(0)}, ir_bool(false));
        origin.address = ir_u64(0);
        const ir_value offset = matrix_address(b, origin, within, run);

        for (int turn = 0; turn < spec->batch; turn += t.count) {
            const ir_value product = ir_add(b, t.first_product, ir_u32(turn));
            const ir_value active = ir_and(b, exists, ir_lt(b, product, range->count));
            const tile_position whole = {.product = ir_add(b, range->first, product)};
            const matrix_view matrix = find_matrix(b, spec, side, &whole, active);
            const guarded_address from = {is_given, ir_at(ir_add(b, matrix.address, offset), 0)};
            const copy_target target = {ir_at(to, turn * product_bytes(spec)), tile.element, 0};
            start_copy(b, group, active, target, from, spec->side[side].stored, width);
        }
    }
}

static void multiply_product(ir_builder *b, const kernel_spec *spec, const thread_axis axes[SIDES],
                             ir_value product, const accumulators *sums)
{
    shared_tile tiles[SIDES];
    ir_value start[SIDES];
    for (int side = 0; side < SIDES; side++) {
        tiles[side] = operand_tile(spec, side);
        start[side] = shared_address(b, &tiles[side], operand_start(b, spec, side, product),
                                     axes[side].first, ir_u32(0));
    }
    fragment fragments[SIDES][MAX_CHUNK_VALUES];
    for (int k = 0; k < spec->block_k; k++) {
        const fragment *now[SIDES];
        for (int side = 0; side < SIDES; side++) {
            const int depth = tiles[side].k_major ? chunk_sums(spec->input) : 1;
            if (k % depth == 0)
                read_fragments(b, &tiles[side], &axes[side], start[side], k, depth,
                               fragments[side]);
            now[side] = &fragments[side][k % depth];
        }
        multiply_fragments(b, spec, sums, now, tiles[SIDE_A].k_major ? SIDE_A : SIDE_B);
    }
}

static ir_value is_inside(ir_builder *b, const thread_axis *axis, int i, ir_value extent)
{
    if (!ir_is_constant(extent))
        return ir_lt(b, ir_add(b, axis->first, ir_u32(axis_offset(axis, i))), extent);
    const int last_first = axis->stride - axis->vector;
    const int room = (int)extent.bits - axis_offset(axis, i);
    return room > last_first ? ir_bool(true) : ir_lt(b, axis->first, ir_u32(MAX(room, 0)));
}

static void store_product(ir_builder *b, const kernel_spec *spec, const thread_axis axes[SIDES],
                          const epilogue *ep, output_view c, const accumulators *sums, int width)
{
    const thread_axis *rows = &axes[SIDE_A];
    const thread_axis *columns = &axes[SIDE_B];
    c = output_from(b, c, rows->first, columns->first);
    output_run runs[MAX_THREAD_SUMS];
    int count = 0;
    for (int j = 0; j < columns->count; j++) {
        const output_view column = output_from(b, c, ir_u32(0), ir_u32(axis_offset(columns, j)));
        const ir_value column_inside = is_inside(b, columns, j, size_along(b, spec, SIDE_B));
        for (int i = 0; i < rows->count; i += width) {
            output_run *run = &runs[count++];
            *run = run_in(&column, axis_offset(rows, i), width);
            run->inside =
                ir_and(b, column_inside, is_inside(b, rows, i, size_along(b, spec, SIDE_A)));
            run->row = ir_at(rows->first, axis_offset(rows, i));
            memcpy(run->sums, sum_at(sums, i, j),
                   (size_t)width * (size_t)sums->parts * sizeof(ir_value));
        }
    }
    store_outputs(b, ep, runs, count);
}

static void store_elementwise(ir_builder *b, const kernel_spec *spec, const thread_axis axes[SIDES],
                              const epilogue *ep, const output_view *c, const accumulators *tile)
{
    for (int i = 0; i < tile->count[SIDE_A] * tile->count[SIDE_B]; i++) {
        const int place[SIDES] = {i % tile->count[SIDE_A], i / tile->count[SIDE_A]};
        triangle_sum sum = {.inside = ir_bool(true)};
        for (int side = 0; side < SIDES; side++) {
            const thread_axis *axis = &axes[side];
            const ir_value inside = is_inside(b, axis, place[side], size_along(b, spec, side));
            sum.inside = ir_and(b, sum.inside, inside);
            sum.at[side] = ir_add(b, axis->first, ir_u32(axis_offset(axis, place[side])));
        }
        for (int part = 0; part < tile->parts; part++)
            sum.parts[part] = sum_at(tile, place[SIDE_A], place[SIDE_B])[part];
        store_in_triangle(b, spec, ep, c, &sum, 1);
    }
}

static void store_by_formula(ir_builder *b, const kernel_spec *spec, const thread_axis axes[SIDES],
                             const tile_position *tile, const accumulators *sums)
{
    const formula_view view = open_formula(b, spec, tile);
    for (int j = 0; j < sums->count[SIDE_B]; j++) {
        const ir_value column =
            ir_add(b, axes[SIDE_B].first, ir_u32(axis_offset(&axes[SIDE_B], j)));
        const ir_value has_column = is_inside(b, &axes[SIDE_B], j, size_along(b, spec, SIDE_B));
        const ir_value rows = ir_select(b, has_column, size_along(b, spec, SIDE_A), ir_u32(0));
        formula_run runs[MAX_THREAD_ROWS] = {0};
        for (int i = 0; i < sums->count[SIDE_A]; i++) {
            runs[i].row = ir_add(b, axes[SIDE_A].first, ir_u32(axis_offset(&axes[SIDE_A], i)));
            runs[i].column = column;
            runs[i].rows = subtract_down_to_zero(b, rows, runs[i].row);
            runs[i].entries[0].sums[0] = *sum_at(sums, i, j);
        }
        finish_formula_runs(b, &view, ir_bool(false), runs, sums->count[SIDE_A], 1);
    }
}

static void store_result(ir_builder *b, const kernel_spec *spec, const thread_axis axes[SIDES],
                         const epilogue *ep, ir_value product, const accumulators *sums)
{
    const tile_position tile = {.product = product};
    if (spec->traits.exists) {
        store_by_formula(b, spec, axes, &tile, sums);
        return;
    }
    const output_view c = find_output(b, spec, &tile);
    const int width = axes[SIDE_A].vector;
    if (writes_one_triangle(spec->part)) {
        store_elementwise(b, spec, axes, ep, &c, sums);
        return;
    }
    if (spec->part == MIRRORED_TRIANGLE) {
        ir_if(b, takes_triangle(b, spec, product));
        store_elementwise(b, spec, axes, ep, &c, sums);
        ir_else(b);
    } else if (width > 1) {
        ir_if(b, takes_vectors(b, &c, size_along(b, spec, SIDE_A), width));
        store_product(b, spec, axes, ep, c, sums, width);
        ir_else(b);
    }
    store_product(b, spec, axes, ep, c, sums, 1);
    if (spec->part == MIRRORED_TRIANGLE || width > 1)
        ir_end_if(b);
}

static thread_axis place_on_side(ir_builder *b, const kernel_spec *spec, int side, ir_value index)
{
    const side_spec *s = &spec->side[side];
    const side_spec *a = &spec->side[SIDE_A];
    /* Unless a thread can store adjacent rows together, adjacent threads must take them. */
    const bool in_vectors = !s->k_major && !a->k_major && a->block % chunk_sums(spec->input) == 0;
    return axis_for_thread(b, index, threads_along(spec, side), s->thread,
                           in_vectors ? widest_vector(spec->input, s->thread) : 1);
}

static void generate(ir_builder *b, const kernel_spec *spec)
{
    product_range range;
    range.first = ir_mul(b, ir_block_index(b), ir_u32(spec->batch));
    const ir_value batch_left = ir_sub(b, ARGUMENT(b, IR_U32, batch), range.first);
    range.count = ir_min(b, batch_left, ir_u32(spec->batch));
    await_inputs(b);
    const epilogue ep = load_epilogue(b, spec, &(tile_position){0});
    const ir_value reads_operands = ir_not(b, ep.alpha.is_zero);

    ir_if(b, reads_operands);
    copy_group copies = {0};
    for (int side = 0; side < SIDES; side++)
        copy_operands(b, spec, side, &range, &copies);
    close_copy_group(b, &copies);
    ir_end_if(b);

    const ir_value row_threads = ir_u32(threads_along(spec, SIDE_A));
    const teams t = form_teams(b, threads_along(spec, SIDE_A) * threads_along(spec, SIDE_B));
    thread_axis axes[SIDES];
    axes[SIDE_A] = place_on_side(b, spec, SIDE_A, ir_rem(b, t.member, row_threads));
    axes[SIDE_B] = place_on_side(b, spec, SIDE_B, ir_div(b, t.member, row_threads));
    await_copies(b, 0);

    const ir_range product = ir_for(b, t.first_product, range.count, ir_u32(t.count));
    accumulators sums;
    clear_accumulators(b, spec->input, axes, &sums);
    ir_if(b, reads_operands);
    multiply_product(b, spec, axes, product.index, &sums);
    ir_end_if(b);
    store_result(b, spec, axes, &ep, ir_add(b, range.first, product.index), &sums);
    ir_end_for(b, product);
}

const kind_row packed_kind = {
    .name = "packed",
    .describe = describe_tiled_kernel,
    .takes_whole_products = true,
    .fuses_on_demand = true,
    .can_implement = can_implement,
    .measure = measure,
    .generate = generate,
};

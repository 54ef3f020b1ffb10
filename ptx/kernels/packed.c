/* The packed kernel, for batches of tiny matrices. A block copies many whole products into shared
 * memory at once, and then a few threads multiply each. The block's sizes are the problem's. */
#include "atom.h"
#include "copy.h"
#include "epilogue.h"
#include "generators.h"
#include "numeric.h"

enum { MAX_PRODUCTS = 512, MAX_THREAD_SUMS = 32, MAX_THREAD_COPIES = 64 };

/* The block's threads in teams, which take the products in turn. */
typedef struct {
    ir_value member;
    ir_value first_product; /* within the block; past its end for threads that are left over */
    int count;
} teams;

/* The products of one block. */
typedef struct {
    ir_value first, count;
    ir_value pointer_arrays;
} product_range;

static int threads_along(const kernel_spec *spec, int side)
{
    return CEIL_DIV(spec->side[side].block, spec->side[side].thread);
}

static int pitch_of(const kernel_spec *spec, int side)
{
    return spec->side[side].k_major
               ? conflict_free_pitch(spec->block_k)
               : ROUND_UP(threads_along(spec, side) * spec->side[side].thread, QUAD);
}

/* Rows are padded to whole thread tiles. The padding reaches only sums that are never stored. */
static int operand_bytes(const kernel_spec *spec, int side)
{
    const int runs = spec->side[side].k_major ? threads_along(spec, side) * spec->side[side].thread
                                              : spec->block_k;
    return runs * pitch_of(spec, side) * ELEMENT_BYTES;
}

static int product_bytes(const kernel_spec *spec)
{
    const int bytes = operand_bytes(spec, SIDE_A) + operand_bytes(spec, SIDE_B);
    return conflict_free_pitch(bytes / ELEMENT_BYTES) * ELEMENT_BYTES;
}

static int copies_in_operand(const kernel_spec *spec, int side)
{
    return spec->side[side].block * spec->block_k / (spec->side[side].aligned ? QUAD : 1);
}

static int copies_by_thread(const kernel_spec *spec, int side)
{
    const int team = MIN(copies_in_operand(spec, side), PACKED_THREADS);
    return CEIL_DIV(spec->products, PACKED_THREADS / team) *
           CEIL_DIV(copies_in_operand(spec, side), team);
}

static const char *fault(const kernel_spec *spec)
{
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
    if (spec->side[SIDE_A].thread * spec->side[SIDE_B].thread > MAX_THREAD_SUMS)
        return "a thread tile has at most 32 elements";
    if (threads_along(spec, SIDE_A) * threads_along(spec, SIDE_B) > PACKED_THREADS)
        return "a product has at most 128 thread tiles";
    if (spec->products < 1 || spec->products > MAX_PRODUCTS)
        return "products must be from 1 to 512";
    if (copies_by_thread(spec, SIDE_A) + copies_by_thread(spec, SIDE_B) > MAX_THREAD_COPIES)
        return "a thread would make more than 64 copies";
    return NULL;
}

static kernel_footprint measure(const kernel_spec *spec, const ir_limits *limits)
{
    const int rows = spec->side[SIDE_A].thread;
    const int columns = spec->side[SIDE_B].thread;
    int registers = 24 + rows * columns + 2 * (rows + columns);
    for (int side = 0; side < SIDES && !(limits->features & IR_ASYNC_COPY); side++)
        registers += copies_by_thread(spec, side) * (spec->side[side].aligned ? QUAD : 1);
    return (kernel_footprint){PACKED_THREADS, spec->products * product_bytes(spec), registers};
}

static teams form_teams(ir_builder *b, int size)
{
    const ir_value thread = ir_thread_index(b);
    teams t = {.count = PACKED_THREADS / size};
    t.member = ir_rem(b, thread, ir_u32(size));
    t.first_product = ir_div(b, thread, ir_u32(size));
    if (PACKED_THREADS % size != 0)
        t.first_product = ir_select(b, ir_lt(b, t.first_product, ir_u32(t.count)), t.first_product,
                                    ir_u32(MAX_PRODUCTS));
    return t;
}

static ir_value operand_start(ir_builder *b, const kernel_spec *spec, int side, ir_value product)
{
    const int offset = side == SIDE_A ? 0 : operand_bytes(spec, SIDE_A);
    const ir_value first = ir_add(b, ir_shared_base(b), ir_u32(offset));
    return ir_fma(b, product, ir_u32(product_bytes(spec)), first);
}

/* A thread copies the same places of each of its products, so it works them out once. */
static void copy_operands(ir_builder *b, const kernel_spec *spec, int side,
                          const product_range *range, copy_group *group)
{
    const int width = spec->side[side].aligned ? QUAD : 1;
    const int run_length = spec->side[side].k_major ? spec->block_k : spec->side[side].block;
    const int copies = copies_in_operand(spec, side);
    const teams t = form_teams(b, MIN(copies, PACKED_THREADS));

    for (int first_copy = 0; first_copy < copies; first_copy += PACKED_THREADS) {
        const ir_value copy = ir_add(b, t.member, ir_u32(first_copy));
        const ir_value exists = first_copy == 0 ? ir_bool(true) : ir_lt(b, copy, ir_u32(copies));
        const ir_value run = ir_div(b, copy, ir_u32(run_length / width));
        const ir_value within =
            ir_mul(b, ir_rem(b, copy, ir_u32(run_length / width)), ir_u32(width));
        const ir_value place = ir_fma(b, run, ir_u32(pitch_of(spec, side)), within);
        const ir_value to =
            ir_fma(b, place, ir_u32(ELEMENT_BYTES), operand_start(b, spec, side, t.first_product));
        const ir_value first_product = ir_add(b, range->first, t.first_product);
        matrix_view first = find_matrix(b, side, first_product, ir_bool(false), ir_bool(false));
        const ir_value offset = matrix_address(b, (matrix_view){ir_u64(0), first.ld}, within, run);

        for (int turn = 0; turn < spec->products; turn += t.count) {
            const ir_value product = ir_add(b, t.first_product, ir_u32(turn));
            const ir_value active = ir_and(b, exists, ir_lt(b, product, range->count));
            const matrix_view matrix = find_matrix(b, side, ir_add(b, range->first, product),
                                                   range->pointer_arrays, active);
            const guarded_address from = {ir_bool(true),
                                          ir_at(ir_add(b, matrix.address, offset), 0)};
            start_copy(b, group, active, ir_at(to, turn * product_bytes(spec)), from, width);
        }
    }
}

static void multiply_product(ir_builder *b, const kernel_spec *spec, const shared_tile tiles[SIDES],
                             ir_value product, accumulators *sums)
{
    ir_value start[SIDES];
    for (int side = 0; side < SIDES; side++)
        start[side] = shared_address(b, &tiles[side], operand_start(b, spec, side, product),
                                     tiles[side].rows.first, ir_u32(0));
    fragment fragments[SIDES][QUAD];
    for (int k = 0; k < spec->block_k; k++) {
        const fragment *now[SIDES];
        for (int side = 0; side < SIDES; side++) {
            if (k % tiles[side].depth == 0)
                read_fragments(b, &tiles[side], start[side], k, fragments[side]);
            now[side] = &fragments[side][k % tiles[side].depth];
        }
        multiply_fragments(b, sums, now, tiles[SIDE_A].k_major ? SIDE_A : SIDE_B);
    }
}

static ir_value is_inside(ir_builder *b, const thread_axis *axis, int i, int extent)
{
    const int last_first = axis->stride - axis->vector;
    const int room = extent - axis_offset(axis, i);
    return room > last_first ? ir_bool(true) : ir_lt(b, axis->first, ir_u32(MAX(room, 0)));
}

static void store_product(ir_builder *b, const kernel_spec *spec, const shared_tile tiles[SIDES],
                          const epilogue *ep, matrix_view c, const accumulators *sums, int width)
{
    const thread_axis *rows = &tiles[SIDE_A].rows;
    const thread_axis *columns = &tiles[SIDE_B].rows;
    c.address = matrix_address(b, c, rows->first, columns->first);
    output_run runs[MAX_THREAD_SUMS];
    int count = 0;
    for (int j = 0; j < columns->count; j++) {
        const ir_value column = matrix_address(b, c, ir_u32(0), ir_u32(axis_offset(columns, j)));
        const ir_value column_inside = is_inside(b, columns, j, spec->side[SIDE_B].block);
        for (int i = 0; i < rows->count; i += width) {
            output_run *run = &runs[count++];
            run->inside = ir_and(b, column_inside, is_inside(b, rows, i, spec->side[SIDE_A].block));
            run->address = ir_at(column, axis_offset(rows, i) * ELEMENT_BYTES);
            run->width = width;
            memcpy(run->sums, &sums->sum[j][i], (size_t)width * sizeof(ir_value));
        }
    }
    store_outputs(b, ep, runs, count);
}

static shared_tile view_operand(ir_builder *b, const kernel_spec *spec, int side, ir_value index)
{
    const side_spec *s = &spec->side[side];
    /* Unless a thread can store adjacent rows together, adjacent threads must take them. */
    const side_spec *a = &spec->side[SIDE_A];
    const bool takes_vectors = !s->k_major && !a->k_major && a->block % QUAD == 0;
    const thread_axis rows = axis_for_thread(b, index, threads_along(spec, side), s->thread,
                                             takes_vectors ? widest_vector(s->thread) : 1);
    return (shared_tile){rows, s->k_major, pitch_of(spec, side), s->k_major ? QUAD : 1};
}

static void generate(ir_builder *b, const kernel_spec *spec)
{
    product_range range = {.pointer_arrays = ir_bool(spec->pointer_arrays)};
    range.first = ir_mul(b, ir_block_index(b), ir_u32(spec->products));
    const ir_value products_left = ir_sub(b, OUTPUT_ARGUMENT(b, IR_U32, products), range.first);
    range.count = ir_min(b, products_left, ir_u32(spec->products));
    await_inputs(b);
    const epilogue ep = load_epilogue(b);
    const ir_value reads_operands = ir_ne(b, ep.alpha, ir_f32(0));

    ir_if(b, reads_operands);
    copy_group copies = {0};
    for (int side = 0; side < SIDES; side++)
        copy_operands(b, spec, side, &range, &copies);
    close_copy_group(b, &copies);
    ir_end_if(b);

    const ir_value row_threads = ir_u32(threads_along(spec, SIDE_A));
    const teams t = form_teams(b, threads_along(spec, SIDE_A) * threads_along(spec, SIDE_B));
    shared_tile tiles[SIDES];
    tiles[SIDE_A] = view_operand(b, spec, SIDE_A, ir_rem(b, t.member, row_threads));
    tiles[SIDE_B] = view_operand(b, spec, SIDE_B, ir_div(b, t.member, row_threads));
    await_copies(b, 0);

    const ir_range product = ir_for(b, t.first_product, range.count, ir_u32(t.count));
    accumulators sums;
    clear_accumulators(b, spec, &sums);
    ir_if(b, reads_operands);
    multiply_product(b, spec, tiles, product.index, &sums);
    ir_end_if(b);
    const matrix_view c = find_matrix(b, MATRIX_C, ir_add(b, range.first, product.index),
                                      range.pointer_arrays, ir_bool(true));
    const bool has_quads = tiles[SIDE_A].rows.vector == QUAD;
    if (has_quads) {
        ir_if(b, takes_quads(b, c, ir_u32(0)));
        store_product(b, spec, tiles, &ep, c, &sums, QUAD);
        ir_else(b);
    }
    store_product(b, spec, tiles, &ep, c, &sums, 1);
    if (has_quads)
        ir_end_if(b);
    ir_end_for(b, product);
}

const generator packed_generator = {"packed", fault, measure, generate};

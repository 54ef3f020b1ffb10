/* Split-K's second kernel: sums each tile's partials and writes C. The order of the sum depends
 * only on the numbers of splits and slices, so the result is the same on every run. */
#include "epilogue.h"
#include "generators.h"
#include "layout.h"
#include "numeric.h"
#include "scheduler.h"

/* A thread sums one quad of one tile, over every `slices`th partial. */
typedef struct {
    ir_value slice;
    ir_value quad;       /* counted through all split tiles */
    ir_value quad_count; /* of all split tiles: one split's worth */
    ir_value inside;
    ir_value product, row, column, rows_left;
} quad_work;

static const char *fault(const kernel_spec *spec)
{
    const bool fits = is_power_of_two(spec->slices) && spec->slices <= WARP;
    return fits ? NULL : "slices must be a power of two, up to 32";
}

static kernel_footprint measure(const kernel_spec *spec, const ir_limits *limits)
{
    (void)limits;
    return (kernel_footprint){REDUCE_THREADS, spec->slices > 1 ? REDUCE_THREADS * QUAD_BYTES : 0,
                              64};
}

static quad_work schedule_quad(ir_builder *b, int block_quads)
{
    ir_value block[SIDES];
    for (int side = 0; side < SIDES; side++)
        block[side] = ir_argument(
            b, IR_U32, offsetof(reduce_arguments, block) + (size_t)side * sizeof(uint32_t));
    const ir_value column_quads =
        ir_div(b, ir_add(b, block[SIDE_A], ir_u32(QUAD - 1)), ir_u32(QUAD));
    const ir_value tile_quads = ir_mul(b, column_quads, block[SIDE_B]);
    const ir_value thread = ir_thread_index(b);
    const ir_value lane = ir_rem(b, thread, ir_u32(block_quads));

    quad_work work;
    work.slice = ir_div(b, thread, ir_u32(block_quads));
    work.quad = ir_fma(b, ir_block_index(b), ir_u32(block_quads), lane);
    work.quad_count = ir_mul(b, count_split_tiles(b, block), tile_quads);
    work.inside = ir_lt(b, work.quad, work.quad_count);
    const ir_value split_tile =
        ir_div(b, ir_select(b, work.inside, work.quad, ir_u32(0)), tile_quads);
    const tile_position tile =
        locate_tile(b, block, ir_add(b, OUTPUT_ARGUMENT(b, IR_U32, whole_tiles), split_tile));
    const ir_value row = ir_mul(b, ir_rem(b, work.quad, column_quads), ir_u32(QUAD));
    const ir_value column = ir_div(b, ir_rem(b, work.quad, tile_quads), column_quads);
    work.inside = ir_and(b, work.inside, ir_lt(b, row, tile.extent[SIDE_A]));
    work.inside = ir_and(b, work.inside, ir_lt(b, column, tile.extent[SIDE_B]));
    work.product = tile.product;
    work.row = ir_add(b, tile.origin[SIDE_A], row);
    work.column = ir_add(b, tile.origin[SIDE_B], column);
    work.rows_left = ir_min(b, ir_sub(b, tile.extent[SIDE_A], row), ir_u32(QUAD));
    return work;
}

static void add_quad(ir_builder *b, ir_value guard, ir_address from, const ir_value sums[QUAD])
{
    ir_value values[QUAD];
    ir_load_vector(b, guard, from, IR_F32, QUAD, values);
    for (int i = 0; i < QUAD; i++)
        ir_increase(b, sums[i], values[i]);
}

static void sum_partials(ir_builder *b, const quad_work *work, int slices,
                         const ir_value sums[QUAD])
{
    const int at_once = reduce_loads(slices);
    const ir_value splits =
        ir_select(b, work->inside, OUTPUT_ARGUMENT(b, IR_U32, splits), ir_u32(0));
    const ir_value partials = OUTPUT_ARGUMENT(b, IR_U64, partials);
    const ir_range loop = ir_for(b, work->slice, splits, ir_u32(at_once * slices));
    for (int i = 0; i < at_once; i++) {
        const ir_value split = ir_add(b, loop.index, ir_u32(i * slices));
        const ir_value quad = ir_resize(b, IR_U64, ir_fma(b, split, work->quad_count, work->quad));
        const ir_value address = ir_fma(b, quad, ir_u64(QUAD_BYTES), partials);
        add_quad(b, ir_lt(b, split, splits), ir_at(address, 0), sums);
    }
    ir_end_for(b, loop);
}

static void store_quad(ir_builder *b, const quad_work *work, const ir_value sums[QUAD])
{
    const epilogue ep = load_epilogue(b);
    matrix_view c = find_matrix(b, MATRIX_C, work->product, has_pointer_arrays(b), ir_bool(true));
    c.address = matrix_address(b, c, work->row, work->column);
    output_run runs[QUAD];
    ir_if(b, takes_quads(b, c, work->rows_left));
    runs[0] = (output_run){
        ir_bool(true), ir_at(c.address, 0), QUAD, {sums[0], sums[1], sums[2], sums[3]}};
    store_outputs(b, &ep, runs, 1);
    ir_else(b);
    for (int i = 0; i < QUAD; i++)
        runs[i] = (output_run){ir_lt(b, ir_u32(i), work->rows_left),
                               ir_at(c.address, i * ELEMENT_BYTES),
                               1,
                               {sums[i]}};
    store_outputs(b, &ep, runs, QUAD);
    ir_end_if(b);
}

static void generate(ir_builder *b, const kernel_spec *spec)
{
    const int block_quads = REDUCE_THREADS / spec->slices;
    const quad_work work = schedule_quad(b, block_quads);
    ir_value sums[QUAD];
    for (int i = 0; i < QUAD; i++)
        sums[i] = ir_variable(b, ir_f32(0));
    await_inputs(b);
    sum_partials(b, &work, spec->slices, sums);

    const ir_value arena = ir_shared_base(b);
    const ir_value slot = ir_fma(b, ir_thread_index(b), ir_u32(QUAD_BYTES), arena);
    if (spec->slices > 1) {
        ir_store_vector(b, ir_bool(true), ir_at(slot, 0), QUAD, sums);
        ir_barrier(b);
    }
    ir_if(b, ir_and(b, work.inside, ir_eq(b, work.slice, ir_u32(0))));
    for (int slice = 1; slice < spec->slices; slice++)
        add_quad(b, ir_bool(true), ir_at(slot, slice * block_quads * QUAD_BYTES), sums);
    store_quad(b, &work, sums);
    ir_end_if(b);
}

const generator reduce_generator = {"reduce", fault, measure, generate};

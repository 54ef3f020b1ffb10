/* The tiled kernel, for products bound by arithmetic. It runs two pipelines: later steps along k
 * are copied to shared memory while this one is multiplied, and the next fragments are read while
 * these are. One barrier a step serves both. */
#include "generators.h"
#include "loader.h"
#include "numeric.h"
#include "staging.h"

enum { MAX_STAGES = 8, MAX_THREAD_DEPTH = 32 };

typedef struct {
    shared_tile tile;
    tile_loader loader;
    ir_value start;         /* the thread's first row and k, in stage 0 */
    fragment carried[QUAD]; /* variables: the fragments that a step starts with */
    fragment current[QUAD];
} side_state;

typedef struct {
    side_state side[SIDES];
    accumulators sums;
    copy_group copies;
    int depth; /* values of k that a thread multiplies in one step */
    int copy_parts;
    int stages;
    int stage_bytes;
    ir_value read_offset, write_offset; /* of the stages in use */
} mainloop;

static int stage_bytes(const kernel_spec *spec)
{
    return shape_loader(spec, SIDE_A).shared_bytes + shape_loader(spec, SIDE_B).shared_bytes;
}

static const char *fault(const kernel_spec *spec)
{
    const char *why = layout_fault(spec);
    if (why)
        return why;
    if (spec->stages < 2 || spec->stages > MAX_STAGES)
        return "stages must be from 2 to 8";
    const int depth = spec->block_k / spec->slices;
    if (depth < 2 || depth > MAX_THREAD_DEPTH)
        return "blockK / slices must be from 2 to 32";
    for (int side = 0; side < SIDES; side++) {
        const int fragment_k = spec->side[side].fragment;
        if (!is_power_of_two(fragment_k) || fragment_k > QUAD || depth % fragment_k != 0)
            return "fragmentA and fragmentB must be 1, 2 or 4, and divide blockK / slices";
        const loader_shape shape = shape_loader(spec, side);
        if (loader_copies(&shape) * shape.width > MAX_CURSOR_PLACES)
            return "a thread would copy more than 64 values of an operand in one step";
    }
    return NULL;
}

static kernel_footprint measure(const kernel_spec *spec, const ir_limits *limits)
{
    const int pipeline_bytes = spec->stages * stage_bytes(spec);
    int registers = 34 + spec->side[SIDE_A].thread * spec->side[SIDE_B].thread;
    for (int side = 0; side < SIDES; side++) {
        const side_spec *s = &spec->side[side];
        const loader_shape shape = shape_loader(spec, side);
        const int addresses = s->k_major ? shape.thread_runs : 1;
        registers += s->thread * (s->fragment + 1) + addresses + 2 * MAX(0, addresses - 8);
        if (!(limits->features & IR_ASYNC_COPY))
            registers += loader_copies(&shape) * shape.width;
    }
    return (kernel_footprint){
        .threads = layout_threads(spec),
        .shared_bytes = MAX(pipeline_bytes, staging_bytes(spec, limits, pipeline_bytes)),
        .registers = registers,
    };
}

static void open_sides(ir_builder *b, mainloop *loop, const kernel_spec *spec,
                       const block_work *work, const thread_place *place)
{
    const ir_value first_k = ir_mul(b, place->slice, ir_u32(loop->depth));
    ir_value start = ir_shared_base(b);
    for (int side = 0; side < SIDES; side++) {
        side_state *s = &loop->side[side];
        const loader_shape shape = shape_loader(spec, side);
        const int fragment_k = spec->side[side].fragment;
        s->tile = (shared_tile){place->side[side], fragment_k > 1, shape.pitch, fragment_k};
        s->start = shared_address(b, &s->tile, start, s->tile.rows.first, first_k);
        open_loader(b, &s->loader, spec, side, work, &s->tile, start);
        start = ir_add(b, start, ir_u32(shape.shared_bytes));
    }
}

static void start_copies(ir_builder *b, mainloop *loop, ir_value offset, int part, int parts)
{
    for (int side = 0; side < SIDES; side++)
        load_tile_part(b, &loop->side[side].loader, &loop->copies, offset, part, parts);
}

static void fill_pipeline(ir_builder *b, mainloop *loop)
{
    const ir_value last_stage = ir_u32((loop->stages - 1) * loop->stage_bytes);
    if (loop->stages == 2) {
        start_copies(b, loop, ir_u32(0), 0, 1);
        close_copy_group(b, &loop->copies);
    } else {
        const ir_range stage = ir_for(b, ir_u32(0), last_stage, ir_u32(loop->stage_bytes));
        start_copies(b, loop, stage.index, 0, 1);
        close_copy_group(b, &loop->copies);
        ir_end_for(b, stage);
    }
    loop->read_offset = ir_variable(b, ir_u32(0));
    loop->write_offset = ir_variable(b, last_stage);
    await_copies(b, loop->stages - 2);

    for (side_state *s = loop->side; s < loop->side + SIDES; s++) {
        read_fragments(b, &s->tile, s->start, 0, s->current);
        for (int k = 0; k < s->tile.depth; k++)
            for (int i = 0; i < s->tile.rows.count; i++)
                s->current[k].row[i] = s->carried[k].row[i] = ir_variable(b, s->current[k].row[i]);
    }
}

/* After the barrier every thread has read this stage for the last time, so it is refilled next. */
static void turn_stage(ir_builder *b, mainloop *loop)
{
    await_copies(b, loop->stages - 2);
    ir_assign(b, loop->write_offset, loop->read_offset);
    const ir_value next = ir_add(b, loop->read_offset, ir_u32(loop->stage_bytes));
    const ir_value wraps = ir_eq(b, next, ir_u32(loop->stages * loop->stage_bytes));
    ir_assign(b, loop->read_offset, ir_select(b, wraps, ir_u32(0), next));
}

/* Reads what k + 1 needs, then multiplies k. */
static void multiply_k(ir_builder *b, mainloop *loop, int k)
{
    fragment now[SIDES];
    for (int side = 0; side < SIDES; side++) {
        side_state *s = &loop->side[side];
        now[side] = s->current[k % s->tile.depth];
        if ((k + 1) % s->tile.depth == 0)
            read_fragments(b, &s->tile, ir_add(b, s->start, loop->read_offset),
                           (k + 1) % loop->depth, s->current);
    }
    for (int part = 0; part < loop->copy_parts; part++)
        if (k == part * (loop->depth - 1) / loop->copy_parts)
            start_copies(b, loop, loop->write_offset, part, loop->copy_parts);

    /* The values of a k-major fragment alternate between register banks, so it must be held. */
    const int held = loop->side[SIDE_A].tile.k_major ? SIDE_A : SIDE_B;
    multiply_fragments(b, &loop->sums, (const fragment *[]){&now[SIDE_A], &now[SIDE_B]}, held);
}

static void multiply_step(ir_builder *b, mainloop *loop)
{
    for (int k = 0; k < loop->depth; k++) {
        if (k == loop->depth - 1) {
            close_copy_group(b, &loop->copies);
            turn_stage(b, loop);
        }
        multiply_k(b, loop, k);
    }
    for (const side_state *s = loop->side; s < loop->side + SIDES; s++)
        for (int k = 0; k < s->tile.depth; k++)
            for (int i = 0; i < s->tile.rows.count; i++)
                ir_assign(b, s->carried[k].row[i], s->current[k].row[i]);
}

/* Transposing copies are slow to issue, and stall a thread less if spread over the step. Any other
 * kind is faster in one burst, since ptxas moves no read of shared memory across a copy. */
static int count_copy_parts(const ir_builder *b, const kernel_spec *spec)
{
    bool transposes = false;
    for (const side_spec *s = spec->side; s < spec->side + SIDES; s++) {
        if (!s->k_major && !s->aligned)
            return 1;
        transposes |= s->k_major && s->fragment == 1;
    }
    return transposes && ir_has(b, IR_ASYNC_COPY) ? MIN(4, spec->block_k / spec->slices - 1) : 1;
}

static void generate(ir_builder *b, const kernel_spec *spec)
{
    int vector[SIDES];
    for (int side = 0; side < SIDES; side++)
        vector[side] = spec->side[side].fragment > 1 ? 1 : widest_vector(spec->side[side].thread);
    const thread_place place = place_thread(b, spec, LANES_INTERLEAVED, vector);
    const block_work work = schedule_block(b, spec);

    mainloop loop = {.depth = spec->block_k / spec->slices,
                     .copy_parts = count_copy_parts(b, spec),
                     .stages = spec->stages,
                     .stage_bytes = stage_bytes(spec)};
    open_sides(b, &loop, spec, &work, &place);
    fill_pipeline(b, &loop);
    clear_accumulators(b, spec, &loop.sums);
    const ir_range steps = ir_for(b, ir_u32(0), work.k_count, ir_u32(spec->block_k));
    multiply_step(b, &loop);
    ir_end_for(b, steps);

    await_copies(b, 0); /* the zeros copied past the end of k must not land on staged sums */
    store_tile(b, spec, &work, &place, &loop.sums);
}

const generator tiled_generator = {"tiled", fault, measure, generate};

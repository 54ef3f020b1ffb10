#include "ptx/gemm/mainloop/layout.h"

#include "base/numeric.h"

enum { AXIS_K = SIDES, AXES, MAX_BLOCK_SIZE = 4096 };

thread_axis axis_for_thread(ir_builder *b, ir_value index, int threads, int count, int vector)
{
    return (thread_axis){ir_mul(b, index, ir_u32(vector)), count, vector, threads * vector};
}

static int lanes_along(const kernel_spec *spec, int side)
{
    return spec->side[side].warp / spec->side[side].thread;
}

static int threads_along(const kernel_spec *spec, int side)
{
    return spec->side[side].block / spec->side[side].thread;
}

const char *check_layout(const kernel_spec *spec)
{
    for (int side = 0; side < SIDES; side++) {
        const side_spec *s = &spec->side[side];
        if (s->thread < 1 || s->thread > MAX_THREAD_ROWS)
            return "threadM and threadN must be from 1 to 16";
        if (s->block < 1 || s->block > MAX_BLOCK_SIZE)
            return "blockM and blockN must be from 1 to 4096";
        if (s->warp < 1 || s->warp % s->thread != 0 || s->block % s->warp != 0)
            return "the thread tile must divide the warp tile, and that the block tile";
    }
    if (spec->side[SIDE_A].thread * spec->side[SIDE_B].thread * sum_registers(spec->input) >
        MAX_THREAD_VALUES)
        return "a thread's sums take at most 128 registers";
    if (spec->block_k < 1 || spec->block_k > MAX_BLOCK_SIZE ||
        spec->block_k % MAX_CHUNK_VALUES != 0)
        return "blockK must be a multiple of 4, up to 4096";
    if (spec->slices < 1 || spec->block_k % spec->slices != 0)
        return "slices must divide blockK";
    const int lanes = lanes_along(spec, SIDE_A) * lanes_along(spec, SIDE_B);
    if (WARP % lanes != 0 || spec->slices % (WARP / lanes) != 0)
        return "the warp tile and the slices must make whole warps";
    return check_block(spec);
}

static int64_t count_threads(const kernel_spec *spec)
{
    if (!uses_tensor_cores(spec->kind))
        return (int64_t)threads_along(spec, SIDE_A) * threads_along(spec, SIDE_B) * spec->slices;
    int64_t threads = (int64_t)(kind_of(spec)->holds_matrices ? spec->lanes : WARP) * spec->slices;
    for (const side_spec *s = spec->side; s < spec->side + SIDES; s++)
        threads *= s->block / s->warp;
    return threads;
}

const char *check_block(const kernel_spec *spec)
{
    if (count_threads(spec) > 1024)
        return "a block has at most 1024 threads";
    if (spec->side[SIDE_A].block > chunk_sums(spec->input) * count_threads(spec))
        return "a column of sums is at most 16 bytes for each thread of the block";
    return spec->batch == 1 ? NULL : "products must be 1";
}

int layout_threads(const kernel_spec *spec)
{
    return (int)count_threads(spec);
}

/* Deals out the digits of the thread index, lowest first, to the axes. */
typedef struct {
    ir_value thread;
    int dealt;
    ir_value index[AXES];
    int size[AXES];
} dealer;

static void deal_up_to(ir_builder *b, dealer *d, int axis, int size)
{
    const int radix = size / d->size[axis];
    if (radix == 1)
        return;
    const ir_value digit = ir_rem(b, ir_div(b, d->thread, ir_u32(d->dealt)), ir_u32(radix));
    d->index[axis] = ir_fma(b, digit, ir_u32(d->size[axis]), d->index[axis]);
    d->size[axis] = size;
    d->dealt *= radix;
}

thread_place place_thread(ir_builder *b, const kernel_spec *spec, lane_order order,
                          const int vector[SIDES])
{
    const int lanes_k = WARP / (lanes_along(spec, SIDE_A) * lanes_along(spec, SIDE_B));
    dealer d = {ir_thread_index(b), 1, {ir_u32(0), ir_u32(0), ir_u32(0)}, {1, 1, 1}};
    if (order == LANES_K_FIRST)
        deal_up_to(b, &d, AXIS_K, lanes_k);
    for (int side = 0; side < SIDES && order == LANES_INTERLEAVED; side++)
        deal_up_to(b, &d, side, MIN(2, lanes_along(spec, side)));
    for (int side = 0; side < SIDES; side++)
        deal_up_to(b, &d, side, lanes_along(spec, side));
    deal_up_to(b, &d, AXIS_K, lanes_k);
    for (int side = 0; side < SIDES; side++)
        deal_up_to(b, &d, side, threads_along(spec, side));
    deal_up_to(b, &d, AXIS_K, spec->slices);

    thread_place place = {.slice = d.index[AXIS_K]};
    for (int side = 0; side < SIDES; side++)
        place.side[side] =
            axis_for_thread(b, d.index[side], d.size[side], spec->side[side].thread, vector[side]);
    return place;
}

thread_place place_in_cores(ir_builder *b, const ir_value origin[SIDES], const int size[SIDES],
                            int paired_side)
{
    const ir_value lane = ir_rem(b, ir_thread_index(b), ir_u32(WARP));
    thread_place place = {.slice = ir_u32(0)};
    const int other_side = 1 - paired_side;
    place.side[paired_side] = axis_for_thread(b, ir_rem(b, lane, ir_u32(CORE_LANES)), CORE_LANES,
                                              size[paired_side] / CORE_LANES, 2);
    place.side[other_side] = axis_for_thread(b, ir_div(b, lane, ir_u32(CORE_LANES)), CORE_ROWS,
                                             size[other_side] / CORE_ROWS, 1);
    for (int side = 0; side < SIDES; side++)
        place.side[side].first = ir_add(b, place.side[side].first, origin[side]);
    return place;
}

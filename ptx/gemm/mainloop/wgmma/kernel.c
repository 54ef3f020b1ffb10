/* Hopper's kernel. Blocks take tiles in turn, if there are more of those. A producer keeps a
 * pipeline of stages full. Up to three warpgroups, the consumers, multiply from it: they divide one
 * side, and each takes the whole of the other. In ping-pong, two take whole tiles in turn instead,
 * so that one stores while the other multiplies. The blocks of a cluster divide both sides, and
 * those that have the same part of one each fetch a share of it for all. As slices they also divide
 * k, and then sum their tiles from each other's shared memory. */
#include "ptx/gemm/emulation/wgmma_limbs.h"
#include "ptx/gemm/mainloop/wgmma/block_scales.h"
#include "ptx/gemm/mainloop/wgmma/mainloop.h"
#include "ptx/gemm/mainloop/wgmma/maps.h"
#include "ptx/gemm/mainloop/wgmma/ping_pong.h"
#include "ptx/gemm/mainloop/wgmma/producer.h"
#include "ptx/ir/matrix_builder.h"
#include "ptx/kinds.h"

enum { MAX_CONSUMERS = 3, MAX_FP8_ROWS = 192, MAX_PING_PONG_ROWS = 192 };

typedef enum { CONSUMER, PRODUCER, CUTTER } role;

static int count_warpgroups(const kernel_spec *spec)
{
    return count_consumers(spec) + (spec->limbs ? 2 : 1);
}

/* An algorithm asks for ping-pong by giving each warp its rows of both halves of the block. */
static void specify(kernel_spec *spec, const ir_limits *limits)
{
    (void)limits;
    int32_t *rows = &spec->side[wgmma_m_side(spec)].warp;
    spec->ping_pong = (int16_t)(*rows == 2 * WGMMA_WARP_ROWS);
    *rows /= 1 + spec->ping_pong;
}

static const char *check_ping_pong(const kernel_spec *spec)
{
    const int width = wgmma_rows(spec, wgmma_n_side(spec));
    if (formats[spec->input].bytes != 2 || producer_copies(spec) || spec->slices > 1)
        return "ping-pong needs 16-bit operands that are aligned or repacked, and no slices";
    return count_consumers(spec) == 2 && width >= WGMMA_M && width <= MAX_PING_PONG_ROWS
               ? NULL
               : "in ping-pong a block has 128 along wgmma's M, and from 64 to 192 along its N";
}

static const char *check_cluster(const kernel_spec *spec)
{
    const side_spec *n_side = &spec->side[wgmma_n_side(spec)];
    if (spec->cluster < 1 || spec->cluster > IR_MAX_CLUSTER || spec->slices < 1 ||
        spec->cluster % spec->slices != 0 || !is_power_of_two(spec->cluster / spec->slices))
        return "cluster must be slices times a power of two, and at most 8";
    const bool divides =
        n_side->warp > 0 && n_side->block > 0 && n_side->block % n_side->warp == 0 &&
        spec->cluster / spec->slices % (n_side->block / n_side->warp) == 0 &&
        spec->side[wgmma_m_side(spec)].block % blocks_along(spec, wgmma_m_side(spec)) == 0;
    return divides || spec->cluster == 1 ? NULL : "the cluster's blocks must divide the tile";
}

/* The instruction's N goes in wider steps for 8-bit integers. So do the cutter's threads. */
static int n_step(const kernel_spec *spec)
{
    return spec->limbs || spec->input == FORMAT_S8 ? 2 * CORE_ROWS : CORE_ROWS;
}

static const char *check_tile(const kernel_spec *spec)
{
    const side_spec *m_side = &spec->side[wgmma_m_side(spec)];
    const side_spec *n_side = &spec->side[wgmma_n_side(spec)];
    if (m_side->warp != wgmma_warp_rows(spec) ||
        n_side->warp != block_rows(spec, wgmma_n_side(spec)) || m_side->thread || n_side->thread)
        return "the warp tile must be 16 (if complex, 8) along wgmma's M, and a whole block along "
               "its N, and the thread tile 0";
    if (block_rows(spec, wgmma_m_side(spec)) % wgmma_rows(spec, wgmma_m_side(spec)) != 0 ||
        count_consumers(spec) < 1 || count_consumers(spec) > MAX_CONSUMERS)
        return "along wgmma's M, a block must be 4, 8 or 12 warp tiles";
    if (n_side->warp < (spec->limbs ? 32 : 1) || n_side->warp % n_step(spec) != 0 ||
        n_side->warp > (count_consumers(spec) == MAX_CONSUMERS ? 176 : 256))
        return "wgmma's N must be a multiple of 8 (for int8 or emulation, of 16; for emulation, "
               "from 32) up to 256, or to 176 with three warpgroups";
    const int block_k =
        is_quantised(spec, SIDE_A) ? BRICK_K : LINE_BYTES / formats[spec->input].bytes;
    if (spec->block_k != block_k || spec->stages < 2 || spec->stages > WGMMA_MAX_STAGES)
        return "blockK must make 128 bytes or 128 quantised weights, and stages be from 2 to 16";
    const bool is_plain = spec->batch == 1 && m_side->fragment == 1 && n_side->fragment == 1;
    return is_plain ? NULL : "products and fragments must be 1";
}

static const char *check_operand(const kernel_spec *spec, int side)
{
    const side_spec *s = &spec->side[side];
    const int bytes = formats[spec->input].bytes;
    const bool is_m_side = side == wgmma_m_side(spec);
    const bool is_shared = blocks_along(spec, 1 - side) > 1;
    const bool is_transposable = spec->limbs || bytes == 2 || (bytes == 4 && is_m_side);
    const bool is_copyable = (spec->limbs || (bytes > 1 && is_m_side)) && !is_shared &&
                             spec->slices == 1 && count_consumers(spec) < MAX_CONSUMERS;
    if (!s->k_major && tma_box_runs(spec, side) * blocks_along(spec, 1 - side) > spec->block_k)
        return "blocks that share an operand which is not k-major must each have 8 values of k";
    return (s->aligned || is_copyable) && (s->k_major || is_transposable)
               ? NULL
               : "an operand is unaligned, unevenly strided or not k-major, and is not repacked";
}

/* A thread has the same places in both halves of the N side, and no box may straddle them. */
static const char *check_gate(const kernel_spec *spec)
{
    const side_spec *a = &spec->side[SIDE_A];
    const int unit = a->k_major ? CORE_ROWS * count_run_parts(spec, SIDE_A)
                                : 2 * tma_run_bytes(spec, SIDE_A) / formats[spec->input].bytes;
    return spec->swap_ab && a->aligned && a->warp % unit == 0
               ? NULL
               : "under a gate, A must be wgmma's N, and each half be made of whole boxes of TMA";
}

/* They are not multicast, so blocks that shared them would not keep in step. */
static const char *check_weights(const kernel_spec *spec)
{
    return spec->ping_pong || blocks_along(spec, SIDE_B) > 1
               ? "quantised weights rule out ping-pong, and a cluster that divides n"
               : NULL;
}

static const char *can_implement(const kernel_spec *spec, const ir_limits *limits)
{
    const bool has_cores = IR_CORE_TYPES & 1 << formats[spec->input].part_type;
    if (!(limits->features & IR_HOPPER) || !(has_cores || spec->limbs))
        return "the device has no warpgroup tensor cores for this type";
    const char *why = check_cluster(spec);
    why = why ? why : check_tile(spec);
    if (!why && spec->ping_pong)
        why = check_ping_pong(spec);
    if (!why && spec->limbs &&
        (count_consumers(spec) > 2 || spec->cluster > 1 ||
         wgmma_rows(spec, wgmma_n_side(spec)) > WARPGROUP_THREADS))
        return "with emulation, cluster must be 1, at most 8 warps multiply, and wgmma's N is "
               "at most 128";
    if (!why && is_fp8(spec->input) &&
        (count_consumers(spec) > 2 || wgmma_rows(spec, wgmma_n_side(spec)) > MAX_FP8_ROWS))
        return "with 8-bit floats, at most 8 warps multiply, and wgmma's N is at most 192";
    for (int side = 0; side < SIDES && !why; side++)
        why = check_operand(spec, side);
    if (!why && is_quantised(spec, SIDE_A))
        why = check_weights(spec);
    else if (!why && spec->traits.is_gated)
        why = check_gate(spec);
    if (!why && spec->slices > 1 && spec->traits.reductions)
        return "a formula with a reduction rules out a cluster's slices";
    if (!why && spec->grouping == ANYBLAS_GROUPS_LISTED)
        return "a warpgroup kernel takes no listed groups";
    return why;
}

static kernel_footprint measure(const kernel_spec *spec, const ir_limits *limits)
{
    const wgmma_smem smem = lay_smem(spec, limits);
    const int size[SIDES] = {wgmma_rows(spec, SIDE_A), wgmma_rows(spec, SIDE_B)};
    const int columns = count_staged_columns(spec, size, smem.area_bytes);
    return (kernel_footprint){.threads = count_warpgroups(spec) * WARPGROUP_THREADS,
                              .shared_bytes = smem.bytes,
                              .registers = 40 + spec->side[wgmma_n_side(spec)].warp / 2,
                              .extra_passes = size[SIDE_B] / columns - 1,
                              .staged = {size[SIDE_A], columns}};
}

/* The others give the consumers their registers, where those would be short. */
static void set_registers(ir_builder *b, const kernel_spec *spec, role r)
{
    enum { FOR_ALL = 512, MOST = 232, CUTTER_REGISTERS = 56 };
    const int consumers = count_consumers(spec);
    const bool has_two_sets = is_fp8(spec->input) || spec->ping_pong;
    const int sums = spec->side[wgmma_n_side(spec)].warp / (has_two_sets ? 1 : 2) +
                     (is_quantised(spec, SIDE_A) ? BRICK_K / 4 : 0);
    if (consumers < MAX_CONSUMERS && !spec->limbs && (consumers == 1 || sums <= 64))
        return;
    int registers[] = {[CUTTER] = spec->limbs ? CUTTER_REGISTERS : 0};
    registers[PRODUCER] = consumers == MAX_CONSUMERS              ? 32
                          : producer_gathers(spec)                ? 104
                          : producer_copies(spec) && !spec->limbs ? 56
                                                                  : 40;
    const int left = FOR_ALL - registers[PRODUCER] - registers[CUTTER];
    registers[CONSUMER] = MIN(MOST, left / consumers / 8 * 8);
    ir_set_registers(b, registers[r], r == CONSUMER);
}

static void open_pipelines(ir_builder *b, const kernel_spec *spec, const wgmma_smem *smem)
{
    const int consumer_threads = count_consumers(spec) * WARPGROUP_THREADS;
    const bool has_limbs = smem->limb_slots.slots > 0;
    open_pipeline(b, &smem->stages, arrivals_to_fill_stage(spec),
                  has_limbs ? consumer_threads : arrivals_to_release_stage(spec));
    if (has_limbs)
        open_pipeline(b, &smem->limb_slots, WARPGROUP_THREADS, consumer_threads);
    if (spec->slices > 1)
        open_pipeline(b, &smem->staged, spec->slices, spec->slices);
    if (spec->ping_pong)
        open_pipeline(b, &smem->turns, WARPGROUP_THREADS, WARPGROUP_THREADS);
    if (fetches_own_source(spec))
        open_pipeline(b, &smem->sources, 1, 1);
    prefetch_tma_maps(b, spec);
    if (spec->cluster > 1)
        ir_cluster_barrier(b);
    else
        ir_barrier(b);
}

static void generate(ir_builder *b, const kernel_spec *spec)
{
    const wgmma_smem smem = lay_smem(spec, &b->limits);
    open_pipelines(b, spec, &smem);

    /* Asked of another lane, the group is known to be uniform, and descriptors stay in uniform
     * registers. */
    const ir_value warpgroup =
        ir_first_lane(b, ir_div(b, ir_thread_index(b), ir_u32(WARPGROUP_THREADS)));
    ir_if(b, ir_eq(b, warpgroup, ir_u32(count_consumers(spec))));
    set_registers(b, spec, PRODUCER);
    produce(b, spec, &smem);
    if (has_block_scales(spec))
        produce_scales(b, spec, &smem);
    ir_else(b);
    if (spec->limbs) {
        ir_if(b, ir_lt(b, ir_u32(count_consumers(spec)), warpgroup));
        set_registers(b, spec, CUTTER);
        cut_n_side(b, spec, &smem);
        ir_else(b);
    }
    set_registers(b, spec, CONSUMER);
    consumer c = open_consumer(b, spec, &smem, warpgroup);
    if (spec->ping_pong)
        consume_in_turn(b, &c, warpgroup);
    else
        (spec->limbs ? consume_limbs : consume_stages)(b, &c);
    if (spec->limbs)
        ir_end_if(b);
    ir_end_if(b);
}

const kind_row wgmma_kind = {
    .name = "warpgroup",
    .describe = describe_tiled_kernel,
    .uses_tensor_cores = true,
    .has_stages = true,
    .has_producer = true,
    .fuses_on_demand = true,
    .specify = specify,
    .can_implement = can_implement,
    .measure = measure,
    .generate = generate,
    .bind = bind_tma_maps,
};

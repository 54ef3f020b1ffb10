/* Hopper's kernel. Blocks are persistent, and take tiles in turn. One warp, the producer, keeps a
 * ring of stages full with tensor copies. One or two warpgroups, the consumers, multiply straight
 * from it, 64 columns of C each. The blocks of a cluster work on the same rows, and each fetches a
 * share of A for all.
 *
 * As in mma.c, the instruction's A is our side B. */
#include "boxed_store.h"
#include "generators.h"
#include "matrix_builder.h"

enum {
    GROUP_WARPS = 4,
    GROUP_THREADS = GROUP_WARPS * WARP,
    CORE_ROWS = 8,
    MULTIPLY_BYTES = 32, /* along k, in one instruction */
    MAX_STAGES = 16,
    MBARRIER_BYTES = 8,
    /* Three warpgroups start with 168 registers a thread. */
    PRODUCER_REGISTERS = 40,
    CONSUMER_REGISTERS = 232,
};

/* Offsets in the arena, which holds the stages, each consumer's area, and the mbarriers. */
typedef struct {
    int side_b, stage_bytes;
    int areas, area_bytes;
    int full, empty; /* an mbarrier for each stage */
    int bytes;
} arena_map;

/* A place in the ring. A stage's mbarriers complete one phase on each lap. */
typedef struct {
    ir_value stage, lap;
} ring_place;

static int block_columns(const kernel_spec *spec)
{
    return spec->side[SIDE_B].block / spec->cluster;
}

static int count_consumers(const kernel_spec *spec)
{
    return block_columns(spec) / GROUP_COLUMNS;
}

/* A box is a line by some runs, so rows that are contiguous come in whole lines. */
static int side_boxes(const kernel_spec *spec, int side)
{
    const int rows = side == SIDE_A ? spec->side[SIDE_A].block : block_columns(spec);
    return spec->side[side].k_major ? 1 : CEIL_DIV(rows * formats[spec->input].bytes, LINE_BYTES);
}

static int side_bytes(const kernel_spec *spec, int side)
{
    return side_boxes(spec, side) * box_runs(spec, side) * (side == SIDE_A ? spec->cluster : 1) *
           LINE_BYTES;
}

static arena_map map_arena(const kernel_spec *spec, const ir_limits *limits)
{
    arena_map map = {.side_b = side_bytes(spec, SIDE_A)};
    map.stage_bytes = map.side_b + side_bytes(spec, SIDE_B);
    map.areas = spec->stages * map.stage_bytes;

    const int spare = limits->max_shared_bytes - map.areas - IR_SHARED_ALIGNMENT;
    const int budget =
        MAX(BOX_BYTES, spare / count_consumers(spec) / IR_SHARED_ALIGNMENT * IR_SHARED_ALIGNMENT);
    const int for_boxes = MIN(count_boxes(spec), budget / BOX_BYTES) * BOX_BYTES;
    const int for_staging = staging_bytes(spec, GROUP_COLUMNS, budget);
    map.area_bytes = MAX(for_boxes, ROUND_UP(for_staging, IR_SHARED_ALIGNMENT));
    map.full = map.areas + count_consumers(spec) * map.area_bytes;
    map.empty = map.full + spec->stages * MBARRIER_BYTES;
    map.bytes = map.empty + spec->stages * MBARRIER_BYTES;
    return map;
}

static const char *fault(const kernel_spec *spec, const ir_limits *limits)
{
    const side_spec *a = &spec->side[SIDE_A];
    const side_spec *b = &spec->side[SIDE_B];
    const format_facts *input = &formats[spec->input];
    if (!(limits->features & IR_WARPGROUP) || !(IR_PACKED & 1 << input->part_type))
        return "the device has no warpgroup tensor cores for this type";
    if (!a->aligned || !b->aligned || (input->bytes != 2 && !(a->k_major && b->k_major)))
        return "operands must be repacked unless aligned, evenly strided, and k-major or 16-bit";
    if (spec->cluster < 1 || spec->cluster > 2 ||
        (b->block != spec->cluster * GROUP_COLUMNS &&
         b->block != 2 * spec->cluster * GROUP_COLUMNS))
        return "cluster must be 1 or 2, and blockN 64 or 128 times that";
    if (a->block < 16 || a->block > 2 * IR_MAX_WGMMA_SUMS || a->block % 16 != 0 ||
        spec->block_k != LINE_BYTES / input->bytes)
        return "blockM must be a multiple of 16 up to 256, and blockK make 128 bytes";
    if (spec->stages < 2 || spec->stages > MAX_STAGES)
        return "stages must be from 2 to 16";
    const bool is_plain = spec->slices == 1 && spec->products == 1 && a->fragment == 1 &&
                          b->fragment == 1 && !a->warp && !b->warp && !a->thread && !b->thread;
    return is_plain ? NULL
                    : "slices, products and fragments must be 1, and warp and thread tiles 0";
}

static kernel_footprint measure(const kernel_spec *spec, const ir_limits *limits)
{
    return (kernel_footprint){(count_consumers(spec) + 1) * GROUP_THREADS,
                              map_arena(spec, limits).bytes, 40 + spec->side[SIDE_A].block / 2};
}

static bool moves_registers(const kernel_spec *spec)
{
    return count_consumers(spec) == 2 && spec->side[SIDE_A].block > IR_MAX_WGMMA_SUMS;
}

static ir_value in_arena(ir_builder *b, int offset, ir_value index, int stride)
{
    return ir_fma(b, index, ir_u32(stride), ir_add(b, ir_shared_base(b), ir_u32(offset)));
}

static ring_place enter_ring(ir_builder *b, int lap)
{
    ring_place ring = {.stage = ir_variable(b, ir_u32(0))};
    ring.lap = ir_variable(b, ir_u32(lap));
    return ring;
}

static void advance_ring(ir_builder *b, const kernel_spec *spec, ring_place ring)
{
    const ir_value next = ir_add(b, ring.stage, ir_u32(1));
    const ir_value wraps = ir_eq(b, next, ir_u32(spec->stages));
    ir_assign(b, ring.stage, ir_select(b, wraps, ir_u32(0), next));
    ir_assign(b, ring.lap, ir_select(b, wraps, ir_xor(b, ring.lap, ir_u32(1)), ring.lap));
}

static ir_value block_rank(ir_builder *b, const kernel_spec *spec)
{
    return ir_rem(b, ir_block_index(b), ir_u32(spec->cluster));
}

static ir_range for_each_work_item(ir_builder *b, const kernel_spec *spec)
{
    const ir_value first = ir_div(b, ir_block_index(b), ir_u32(spec->cluster));
    const ir_value clusters = ir_div(b, ir_block_count(b), ir_u32(spec->cluster));
    return ir_for(b, first, count_work_items(b, spec), clusters);
}

static void load_side(ir_builder *b, const kernel_spec *spec, int side, const block_work *work,
                      ir_value k, ir_value is_leader, ir_value to, ir_value full)
{
    const ir_value rank = block_rank(b, spec);
    const bool k_major = spec->side[side].k_major;
    ir_value row = work->tile.origin[side];
    if (side == SIDE_B)
        row = ir_fma(b, rank, ir_u32(block_columns(spec)), row);
    ir_box box = {offsetof(gemm_arguments, map) + (size_t)side * IR_TENSOR_MAP_BYTES,
                  k_major ? k : row,
                  k_major ? row : k,
                  {0}};
    box.z = ir_select(b, has_flag(b, BATCH_SHARES_A << side), ir_u32(0), work->tile.product);
    const bool is_shared = side == SIDE_A && spec->cluster > 1;
    if (is_shared) {
        box.y = ir_fma(b, rank, ir_u32(box_runs(spec, side)), box.y);
        to = ir_fma(b, rank, ir_u32((int64_t)box_runs(spec, side) * LINE_BYTES), to);
    }
    for (int i = 0; i < side_boxes(spec, side); i++) {
        ir_tensor_load(b, is_leader, ir_at(to, i * spec->block_k * LINE_BYTES), full, box,
                       is_shared ? (1 << spec->cluster) - 1 : 0);
        box.x = ir_add(b, box.x, ir_u32(spec->block_k));
    }
}

static void produce(ir_builder *b, const kernel_spec *spec, const arena_map *map, ir_value lane)
{
    const ir_value is_leader = ir_eq(b, lane, ir_u32(0));
    const ring_place ring = enter_ring(b, 1); /* a lap behind, since every stage starts empty */
    const ir_range item = for_each_work_item(b, spec);
    const block_work work = schedule_block(b, spec, item.index);
    const ir_range k =
        ir_for(b, work.k_start, ir_add(b, work.k_start, work.k_count), ir_u32(spec->block_k));
    ir_mbarrier_wait(b, in_arena(b, map->empty, ring.stage, MBARRIER_BYTES), ring.lap);
    const ir_value full = in_arena(b, map->full, ring.stage, MBARRIER_BYTES);
    ir_mbarrier_expect(b, is_leader, full, map->stage_bytes);
    for (int side = 0; side < SIDES; side++)
        load_side(b, spec, side, &work, k.index, is_leader,
                  in_arena(b, side * map->side_b, ring.stage, map->stage_bytes), full);
    advance_ring(b, spec, ring);
    ir_end_for(b, k);
    ir_end_for(b, item);

    if (spec->cluster > 1) {
        /* The block must outlive the other's last arrivals at its mbarriers. */
        const ir_range stage = ir_for(b, ir_u32(0), ir_u32(spec->stages), ir_u32(1));
        ir_mbarrier_wait(b, in_arena(b, map->empty, ring.stage, MBARRIER_BYTES), ring.lap);
        advance_ring(b, spec, ring);
        ir_end_for(b, stage);
    }
}

/* A wgmma descriptor: the address, the distances between lines of contiguous rows and between
 * eights of runs, and the swizzle. Distances count chunks. */
static ir_value describe(ir_builder *b, const kernel_spec *spec, ir_value address)
{
    const uint64_t between_lines = (uint64_t)spec->block_k * LINE_BYTES / CHUNK_BYTES;
    const uint64_t between_eights = CORE_ROWS * LINE_BYTES / CHUNK_BYTES;
    const uint64_t layout =
        between_lines % (1 << 14) << 16 | between_eights << 32 | (uint64_t)1 << 62;
    const ir_value chunk = ir_rem(b, ir_div(b, address, ir_u32(CHUNK_BYTES)), ir_u32(1 << 14));
    return ir_or(b, ir_resize(b, IR_U64, chunk), ir_u64((int64_t)layout));
}

static void multiply_stage(ir_builder *b, const kernel_spec *spec, const ir_value tiles[SIDES],
                           const accumulators *sums)
{
    ir_value operands[3 + IR_MAX_WGMMA_SUMS];
    int count = 0;
    for (int i = 0; i < sums->count[SIDE_A]; i += 2)
        for (int value = 0; value < 4; value++)
            operands[3 + count++] = *sum_at(sums, i + value % 2, value / 2);
    operands[2] = ir_bool(true);
    const int transposed = (spec->side[SIDE_B].k_major ? 0 : IR_TRANSPOSED_A) |
                           (spec->side[SIDE_A].k_major ? 0 : IR_TRANSPOSED_B);
    ir_value descriptors[SIDES];
    for (int side = 0; side < SIDES; side++)
        descriptors[side] = describe(b, spec, tiles[side]);

    ir_wgmma_fence(b);
    for (int bytes = 0; bytes < LINE_BYTES; bytes += MULTIPLY_BYTES) {
        for (int side = 0; side < SIDES; side++) {
            const int offset =
                spec->side[side].k_major ? bytes : bytes / formats[spec->input].bytes * LINE_BYTES;
            operands[1 - side] = ir_add(b, descriptors[side], ir_u64(offset / CHUNK_BYTES));
        }
        ir_wgmma(b, formats[spec->input].part_type, transposed, count, operands);
    }
    ir_wgmma_commit(b);
}

/* A stage is given back one step late, so that the tensor cores always have the next one queued. */
static void multiply_tile(ir_builder *b, const kernel_spec *spec, const arena_map *map,
                          ring_place ring, ir_value group, ir_value k_count,
                          const accumulators *sums)
{
    const ir_value lane = ir_rem(b, ir_thread_index(b), ir_u32(WARP));
    const ir_value tells = ir_lt(b, lane, ir_u32(spec->cluster));
    const ir_value previous = ir_variable(b, ir_u32(0));
    const ir_range k = ir_for(b, ir_u32(0), k_count, ir_u32(spec->block_k));
    ir_mbarrier_wait(b, in_arena(b, map->full, ring.stage, MBARRIER_BYTES), ring.lap);
    ir_value tiles[SIDES] = {in_arena(b, 0, ring.stage, map->stage_bytes)};
    tiles[SIDE_B] = ir_fma(b, group, ir_u32((int64_t)GROUP_COLUMNS * LINE_BYTES),
                           ir_add(b, tiles[SIDE_A], ir_u32(map->side_b)));
    multiply_stage(b, spec, tiles, sums);
    ir_wgmma_wait(b, 1);
    ir_mbarrier_arrive(b, ir_and(b, tells, ir_ne(b, k.index, ir_u32(0))), previous, lane);
    ir_assign(b, previous, in_arena(b, map->empty, ring.stage, MBARRIER_BYTES));
    advance_ring(b, spec, ring);
    ir_end_for(b, k);
    ir_wgmma_wait(b, 0);
    ir_mbarrier_arrive(b, ir_and(b, tells, ir_ne(b, k_count, ir_u32(0))), previous, lane);
}

static void store_group_tile(ir_builder *b, const kernel_spec *spec, const staging_team *team,
                             const block_work *work, const thread_place *place,
                             const accumulators *sums)
{
    ir_tensor_wait(b, 0);
    team_barrier(b, team);
    if (count_boxes(spec) > 0) {
        const scalar alpha = load_scalar(b, spec, ALPHA);
        ir_value is_plain = load_scalar(b, spec, BETA).is_zero;
        is_plain = ir_and(b, is_plain, ir_not(b, work->is_split));
        is_plain = ir_and(b, is_plain, has_flag(b, C_IS_MAPPED));
        ir_if(b, ir_and(b, is_plain, ir_not(b, alpha.is_zero)));
        store_boxes(b, spec, team, &work->tile, alpha.part[0], sums);
        ir_else(b);
    }
    store_tile(b, spec, team, work, place, sums);
    if (count_boxes(spec) > 0)
        ir_end_if(b);
}

static void consume(ir_builder *b, const kernel_spec *spec, const arena_map *map, ir_value group,
                    ir_value thread)
{
    staging_team team = {.threads = GROUP_THREADS,
                         .thread = thread,
                         .columns = GROUP_COLUMNS,
                         .area_bytes = map->area_bytes};
    const ir_value group_in_cluster =
        ir_fma(b, block_rank(b, spec), ir_u32(count_consumers(spec)), group);
    team.first_column = ir_mul(b, group_in_cluster, ir_u32(GROUP_COLUMNS));
    team.area = in_arena(b, map->areas, group, map->area_bytes);
    team.barrier = ir_add(b, group, ir_u32(1));
    const int warp_columns = GROUP_COLUMNS / GROUP_WARPS;
    const ir_value origin[SIDES] = {
        ir_u32(0), ir_mul(b, ir_div(b, thread, ir_u32(WARP)), ir_u32(warp_columns))};
    const thread_place place = place_in_cores(b, origin, spec->side[SIDE_A].block, warp_columns);
    const ring_place ring = enter_ring(b, 0);

    const ir_range item = for_each_work_item(b, spec);
    const block_work work = schedule_block(b, spec, item.index);
    accumulators sums;
    clear_accumulators(b, spec->output, place.side, &sums);
    multiply_tile(b, spec, map, ring, group, work.k_count, &sums);
    store_group_tile(b, spec, &team, &work, &place, &sums);
    ir_end_for(b, item);
    ir_tensor_wait(b, 0);
}

static void open_ring(ir_builder *b, const kernel_spec *spec, const arena_map *map)
{
    const ir_value thread = ir_thread_index(b);
    ir_if(b, ir_lt(b, thread, ir_u32(spec->stages)));
    ir_mbarrier_init(b, in_arena(b, map->full, thread, MBARRIER_BYTES), 1);
    ir_mbarrier_init(b, in_arena(b, map->empty, thread, MBARRIER_BYTES),
                     spec->cluster * count_consumers(spec) * GROUP_WARPS);
    ir_async_fence(b);
    ir_end_if(b);
    ir_if(b, ir_eq(b, thread, ir_u32(WARP)));
    for (size_t side = 0; side < SIDES; side++)
        ir_tensor_prefetch(b, offsetof(gemm_arguments, map) + side * IR_TENSOR_MAP_BYTES);
    ir_end_if(b);
    if (spec->cluster > 1)
        ir_cluster_barrier(b);
    else
        ir_barrier(b);
}

static void generate(ir_builder *b, const kernel_spec *spec)
{
    const arena_map map = map_arena(spec, &b->limits);
    open_ring(b, spec, &map);
    ir_value thread = ir_thread_index(b);
    /* Asked of another lane, the group is known to be uniform, and descriptors stay in uniform
     * registers. */
    const ir_value group = ir_first_lane(b, divide(b, &thread, ir_u32(GROUP_THREADS)));
    ir_if(b, ir_eq(b, group, ir_u32(count_consumers(spec))));
    if (moves_registers(spec))
        ir_set_registers(b, PRODUCER_REGISTERS, false);
    ir_if(b, ir_lt(b, thread, ir_u32(WARP)));
    produce(b, spec, &map, thread);
    ir_end_if(b);
    ir_else(b);
    if (moves_registers(spec))
        ir_set_registers(b, CONSUMER_REGISTERS, true);
    consume(b, spec, &map, group, thread);
    ir_end_if(b);
}

const generator warpgroup_generator = {"warpgroup", fault, measure, generate};

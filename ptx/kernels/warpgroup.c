/* Hopper's kernel. Blocks are persistent, and take tiles in turn. One warp, the producer, keeps a
 * ring of stages full with tensor copies. Up to three warpgroups, the consumers, multiply straight
 * from it. They divide one side, which is the instruction's A, and each takes the whole of the
 * other. The blocks of a cluster divide either side, and each fetches a share of the other for all.
 */
#include "boxed_store.h"
#include "generators.h"
#include "matrix_builder.h"

enum {
    GROUP_WARPS = 4,
    GROUP_THREADS = GROUP_WARPS * WARP,
    MULTIPLY_BYTES = 32, /* along k, in one instruction */
    MULTIPLIES = LINE_BYTES / MULTIPLY_BYTES,
    MAX_STAGES = 16,
    MBARRIER_BYTES = 8,
    MAX_CONSUMERS = 3,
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

static int whole_side(const kernel_spec *spec)
{
    return 1 - divided_side(spec);
}

static int count_consumers(const kernel_spec *spec)
{
    return block_rows(spec, divided_side(spec)) / GROUP_ROWS;
}

static int group_rows(const kernel_spec *spec, int side)
{
    return side == divided_side(spec) ? GROUP_ROWS : block_rows(spec, side);
}

/* The instruction transposes only 16-bit operands, but can take its A from registers. */
static bool passes_through_registers(const kernel_spec *spec)
{
    return spec->input == FORMAT_TF32 && !spec->side[divided_side(spec)].k_major;
}

/* A box is a line by some runs, so rows that are contiguous come in whole lines. */
static int side_boxes(const kernel_spec *spec, int side)
{
    return spec->side[side].k_major ? 1 : CEIL_DIV(block_rows(spec, side), spec->block_k);
}

static int side_bytes(const kernel_spec *spec, int side)
{
    return (spec->side[side].k_major ? block_rows(spec, side)
                                     : side_boxes(spec, side) * spec->block_k) *
           LINE_BYTES;
}

static arena_map map_arena(const kernel_spec *spec, const ir_limits *limits)
{
    arena_map map = {.side_b = side_bytes(spec, SIDE_A)};
    map.stage_bytes = map.side_b + side_bytes(spec, SIDE_B);
    map.areas = spec->stages * map.stage_bytes;

    const int spare = limits->max_shared_bytes - map.areas - IR_SHARED_ALIGNMENT;
    const int budget =
        MAX(SLAB_BYTES, spare / count_consumers(spec) / IR_SHARED_ALIGNMENT * IR_SHARED_ALIGNMENT);
    const int for_slabs = MIN(count_slabs(spec), budget / SLAB_BYTES) * SLAB_BYTES;
    const int size[SIDES] = {group_rows(spec, SIDE_A), group_rows(spec, SIDE_B)};
    const int for_staging = staging_bytes(spec, size, budget);
    map.area_bytes = MAX(for_slabs, ROUND_UP(for_staging, IR_SHARED_ALIGNMENT));
    map.full = map.areas + count_consumers(spec) * map.area_bytes;
    map.empty = map.full + spec->stages * MBARRIER_BYTES;
    map.bytes = map.empty + spec->stages * MBARRIER_BYTES;
    return map;
}

static const char *tile_fault(const kernel_spec *spec)
{
    const side_spec *divided = &spec->side[divided_side(spec)];
    const side_spec *whole = &spec->side[whole_side(spec)];
    if (spec->cluster < 1 || spec->cluster > 2 ||
        spec->side[clustered_side(spec)].block % spec->cluster != 0)
        return "cluster must be 1 or 2, and divide the tile";
    if (divided->warp != GROUP_WARP_ROWS || whole->warp != block_rows(spec, whole_side(spec)) ||
        divided->thread || whole->thread)
        return "the warp tile must be 16 by one block's whole other side, and the thread tile 0";
    if (block_rows(spec, divided_side(spec)) % GROUP_ROWS != 0 || count_consumers(spec) < 1 ||
        count_consumers(spec) > MAX_CONSUMERS)
        return "one block's divided side must be 64, 128 or 192";
    if (whole->warp < 32 || whole->warp % 16 != 0 ||
        whole->warp > (count_consumers(spec) == MAX_CONSUMERS ? 176 : 256))
        return "its whole side must be a multiple of 16 from 32 to 256, or to 176 with three "
               "warpgroups";
    if (spec->block_k != LINE_BYTES / formats[spec->input].bytes || spec->stages < 2 ||
        spec->stages > MAX_STAGES)
        return "blockK must make 128 bytes, and stages be from 2 to 16";
    const bool is_plain =
        spec->slices == 1 && spec->products == 1 && divided->fragment == 1 && whole->fragment == 1;
    return is_plain ? NULL : "slices, products and fragments must be 1";
}

static const char *fault(const kernel_spec *spec, const ir_limits *limits)
{
    const format_facts *input = &formats[spec->input];
    if (!(limits->features & IR_WARPGROUP) || !(IR_PACKED & 1 << input->part_type))
        return "the device has no warpgroup tensor cores for this type";
    for (int side = 0; side < SIDES; side++) {
        const bool is_transposable =
            input->bytes == 2 || (input->bytes == 4 && side == divided_side(spec));
        if (!spec->side[side].aligned || !(spec->side[side].k_major || is_transposable))
            return "an operand is unaligned, unevenly strided or not k-major, and is not repacked";
    }
    return tile_fault(spec);
}

static kernel_footprint measure(const kernel_spec *spec, const ir_limits *limits)
{
    return (kernel_footprint){(count_consumers(spec) + 1) * GROUP_THREADS,
                              map_arena(spec, limits).bytes,
                              40 + spec->side[whole_side(spec)].warp / 2, false};
}

/* The producer gives the consumers its registers, where they would be short. */
static void set_registers(ir_builder *b, const kernel_spec *spec, bool is_consumer)
{
    static const int registers[][2] = {[2] = {40, 232}, [3] = {32, 160}};
    if (count_consumers(spec) == MAX_CONSUMERS ||
        (count_consumers(spec) == 2 && spec->side[whole_side(spec)].warp > 128))
        ir_set_registers(b, registers[count_consumers(spec)][is_consumer], is_consumer);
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
    if (side == clustered_side(spec))
        row = ir_fma(b, rank, ir_u32(block_rows(spec, side)), row);
    ir_box box = {offsetof(gemm_arguments, map) + (size_t)side * IR_TENSOR_MAP_BYTES,
                  k_major ? k : row,
                  k_major ? row : k,
                  {0}};
    box.z = ir_select(b, has_flag(b, BATCH_SHARES_A << side), ir_u32(0), work->tile.product);
    const bool is_shared = side != clustered_side(spec) && spec->cluster > 1;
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

/* Reads the 2 by 2 cores of one multiply from the warpgroup's tile, whose rows are contiguous. */
static void read_cores(ir_builder *b, const kernel_spec *spec, ir_value start, ir_value row, int k,
                       ir_value cores[4])
{
    const shared_tile tile = {spec->input, false, spec->block_k,
                              GROUP_ROWS * formats[spec->input].bytes, SWIZZLED};
    const ir_value address =
        shared_address(b, &tile, start, row, ir_rem(b, ir_thread_index(b), ir_u32(CORE_LANES)));
    for (int i = 0; i < 4; i += 2)
        ir_load_vector(b, ir_bool(true), shared_at(b, &tile, address, 0, k + i / 2 * CORE_LANES),
                       IR_U32, 2, &cores[i]);
}

/* Starts `count` of a stage's multiplies as one group, and waits for the group before. */
static void multiply_part(ir_builder *b, const kernel_spec *spec, const ir_value tiles[SIDES],
                          const thread_place *place, const accumulators *sums, int first, int count)
{
    const int sides[] = {divided_side(spec), whole_side(spec)}; /* the instruction's A and B */
    const int multiply_k = MULTIPLY_BYTES / formats[spec->input].bytes;
    ir_value operands[3 + IR_MAX_WGMMA_SUMS + 4] = {[2] = ir_bool(true)};
    int used = 3;
    for (int i = 0; i < sums->count[sides[1]]; i += 2)
        for (int value = 0; value < 4; value++)
            operands[used++] = *sum_from_side(sums, sides[1], i + value % 2, value / 2);

    int variant = (spec->side[sides[0]].k_major ? 0 : IR_TRANSPOSED_A) |
                  (spec->side[sides[1]].k_major ? 0 : IR_TRANSPOSED_B);
    ir_value cores[MULTIPLIES][4] = {0};
    for (int i = first; i < first + count && passes_through_registers(spec); i++) {
        variant = IR_A_IN_REGISTERS;
        read_cores(b, spec, tiles[sides[0]], place->side[sides[0]].first, i * multiply_k, cores[i]);
    }
    ir_value descriptors[SIDES];
    for (int operand = 0; operand < SIDES; operand++)
        descriptors[operand] = describe(b, spec, tiles[sides[operand]]);

    ir_wgmma_fence(b);
    for (int i = first; i < first + count; i++) {
        for (int operand = 0; operand < SIDES; operand++) {
            const int step =
                spec->side[sides[operand]].k_major ? MULTIPLY_BYTES : multiply_k * LINE_BYTES;
            operands[operand] = ir_add(b, descriptors[operand], ir_u64(i * step / CHUNK_BYTES));
        }
        memcpy(&operands[used], cores[i], sizeof cores[i]);
        ir_wgmma(b, formats[spec->input].part_type, variant,
                 used + (variant == IR_A_IN_REGISTERS ? 4 : 0), operands);
    }
    ir_wgmma_commit(b);
    ir_wgmma_wait(b, 1);
}

/* A stage is given back one group late, so that the tensor cores always have the next one queued.
 * With an operand in registers a stage makes two groups: one is read while the other is in use. */
static void multiply_tile(ir_builder *b, const kernel_spec *spec, const arena_map *map,
                          ring_place ring, ir_value group, ir_value k_count,
                          const thread_place *place, const accumulators *sums)
{
    const int part = passes_through_registers(spec) ? MULTIPLIES / 2 : MULTIPLIES;
    const ir_value lane = ir_rem(b, ir_thread_index(b), ir_u32(WARP));
    const ir_value tells = ir_lt(b, lane, ir_u32(spec->cluster));
    const ir_value previous = ir_variable(b, ir_u32(0));
    const ir_range k = ir_for(b, ir_u32(0), k_count, ir_u32(spec->block_k));
    ir_mbarrier_wait(b, in_arena(b, map->full, ring.stage, MBARRIER_BYTES), ring.lap);
    ir_value tiles[SIDES];
    for (int side = 0; side < SIDES; side++)
        tiles[side] = in_arena(b, side * map->side_b, ring.stage, map->stage_bytes);
    tiles[divided_side(spec)] =
        ir_fma(b, group, ir_u32((int64_t)GROUP_ROWS * LINE_BYTES), tiles[divided_side(spec)]);
    multiply_part(b, spec, tiles, place, sums, 0, part);
    ir_mbarrier_arrive(b, ir_and(b, tells, ir_ne(b, k.index, ir_u32(0))), previous, lane);
    if (part < MULTIPLIES)
        multiply_part(b, spec, tiles, place, sums, part, part);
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
    if (count_slabs(spec) > 0) {
        const scalar alpha = load_scalar(b, spec, ALPHA);
        ir_value is_plain = load_scalar(b, spec, BETA).is_zero;
        is_plain = ir_and(b, is_plain, ir_not(b, work->is_split));
        is_plain = ir_and(b, is_plain, has_flag(b, C_IS_MAPPED));
        ir_if(b, ir_and(b, is_plain, ir_not(b, alpha.is_zero)));
        store_boxes(b, spec, team, &work->tile, place, alpha.part[0], sums);
        ir_else(b);
    }
    store_tile(b, spec, team, work, place, sums);
    if (count_slabs(spec) > 0)
        ir_end_if(b);
}

/* Rows that pass through registers can be dealt out in any order. In this one a thread's two are
 * adjacent, and the threads that read together meet in no bank. */
static thread_axis deal_rows(ir_builder *b, ir_value thread)
{
    static const int weights[] = {2, 16, 4, 8, 32};
    ir_value first = ir_u32(0);
    for (int bit = 0; bit < COUNT_OF(weights); bit++)
        first = ir_fma(b, ir_rem(b, ir_div(b, thread, ir_u32(CORE_LANES << bit)), ir_u32(2)),
                       ir_u32(weights[bit]), first);
    return (thread_axis){first, 2, 2, GROUP_ROWS};
}

static thread_place place_in_group(ir_builder *b, const kernel_spec *spec, ir_value thread)
{
    const int size[SIDES] = {spec->side[SIDE_A].warp, spec->side[SIDE_B].warp};
    ir_value origin[SIDES] = {ir_u32(0), ir_u32(0)};
    origin[divided_side(spec)] =
        ir_mul(b, ir_div(b, thread, ir_u32(WARP)), ir_u32(GROUP_WARP_ROWS));
    thread_place place = place_in_cores(b, origin, size, whole_side(spec));
    if (passes_through_registers(spec))
        place.side[divided_side(spec)] = deal_rows(b, thread);
    return place;
}

static void consume(ir_builder *b, const kernel_spec *spec, const arena_map *map, ir_value group,
                    ir_value thread)
{
    staging_team team = {.threads = GROUP_THREADS,
                         .thread = thread,
                         .size = {group_rows(spec, SIDE_A), group_rows(spec, SIDE_B)},
                         .first = {ir_u32(0), ir_u32(0)},
                         .area_bytes = map->area_bytes};
    const int clustered = clustered_side(spec);
    team.first[divided_side(spec)] = ir_mul(b, group, ir_u32(GROUP_ROWS));
    team.first[clustered] =
        ir_fma(b, block_rank(b, spec), ir_u32(block_rows(spec, clustered)), team.first[clustered]);
    team.area = in_arena(b, map->areas, group, map->area_bytes);
    team.barrier = ir_add(b, group, ir_u32(1));
    const thread_place place = place_in_group(b, spec, thread);
    const ring_place ring = enter_ring(b, 0);

    const ir_range item = for_each_work_item(b, spec);
    const block_work work = schedule_block(b, spec, item.index);
    accumulators sums;
    clear_accumulators(b, spec->output, place.side, &sums);
    multiply_tile(b, spec, map, ring, group, work.k_count, &place, &sums);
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
    set_registers(b, spec, false);
    ir_if(b, ir_lt(b, thread, ir_u32(WARP)));
    produce(b, spec, &map, thread);
    ir_end_if(b);
    ir_else(b);
    set_registers(b, spec, true);
    consume(b, spec, &map, group, thread);
    ir_end_if(b);
}

const generator warpgroup_generator = {"warpgroup", fault, measure, generate};

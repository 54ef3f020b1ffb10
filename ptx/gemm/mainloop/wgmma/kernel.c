/* Hopper's kernel. Blocks are persistent, and take tiles in turn. A producer keeps a ring of stages
 * full. Up to three warpgroups, the consumers, multiply from it: they divide one side, and each
 * takes the whole of the other. The blocks of a cluster divide either side, and each fetches a
 * share of the other for all. */
#include "ptx/gemm/emulation/wgmma_limbs.h"
#include "ptx/gemm/mainloop/wgmma/mainloop.h"
#include "ptx/gemm/mainloop/wgmma/producer.h"
#include "ptx/generators.h"
#include "ptx/ir/matrix_builder.h"

enum { MAX_STAGES = 16, MAX_CONSUMERS = 3, MAX_FP8_ROWS = 192 };

typedef enum { CONSUMER, PRODUCER, CUTTER } role;

static int count_groups(const kernel_spec *spec)
{
    return count_consumers(spec) + (spec->limbs ? 2 : 1);
}

static const char *tile_fault(const kernel_spec *spec)
{
    const side_spec *divided = &spec->side[divided_side(spec)];
    const side_spec *whole = &spec->side[whole_side(spec)];
    if (spec->cluster < 1 || spec->cluster > 2 ||
        spec->side[clustered_side(spec)].block % spec->cluster != 0)
        return "cluster must be 1 or 2, and divide the tile";
    if (divided->warp != group_warp_rows(spec) ||
        whole->warp != block_rows(spec, whole_side(spec)) || divided->thread || whole->thread)
        return "the warp tile must be 16 (if complex, 8) by one block's whole other side, and the "
               "thread tile 0";
    if (block_rows(spec, divided_side(spec)) % group_rows(spec, divided_side(spec)) != 0 ||
        count_consumers(spec) < 1 || count_consumers(spec) > MAX_CONSUMERS)
        return "one block's divided side must be that of 4, 8 or 12 warps";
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

static const char *layout_fault_of(const kernel_spec *spec, int side)
{
    const side_spec *s = &spec->side[side];
    const int bytes = formats[spec->input].bytes;
    const bool is_divided = side == divided_side(spec);
    const bool is_shared = spec->cluster > 1 && side != clustered_side(spec);
    const bool is_transposable = spec->limbs || bytes == 2 || (bytes == 4 && is_divided);
    const bool is_copyable = (spec->limbs || (bytes > 1 && is_divided)) && !is_shared &&
                             count_consumers(spec) < MAX_CONSUMERS;
    return (s->aligned || is_copyable) && (s->k_major || is_transposable)
               ? NULL
               : "an operand is unaligned, unevenly strided or not k-major, and is not repacked";
}

static const char *fault(const kernel_spec *spec, const ir_limits *limits)
{
    const bool is_packed = IR_PACKED & 1 << formats[spec->input].part_type;
    if (!(limits->features & IR_WARPGROUP) || !(is_packed || spec->limbs))
        return "the device has no warpgroup tensor cores for this type";
    const char *why = tile_fault(spec);
    if (!why && spec->limbs &&
        (count_consumers(spec) > 2 || spec->cluster > 1 ||
         group_rows(spec, whole_side(spec)) > GROUP_THREADS))
        return "with emulation, cluster must be 1, at most 8 warps multiply, and the whole side is "
               "at most 128";
    if (!why && is_fp8(spec->input) &&
        (count_consumers(spec) > 2 || group_rows(spec, whole_side(spec)) > MAX_FP8_ROWS))
        return "with 8-bit floats, at most 8 warps multiply, and the whole side is at most 192";
    for (int side = 0; side < SIDES && !why; side++)
        why = layout_fault_of(spec, side);
    return why;
}

static kernel_footprint measure(const kernel_spec *spec, const ir_limits *limits)
{
    return (kernel_footprint){count_groups(spec) * GROUP_THREADS, map_arena(spec, limits).bytes,
                              40 + spec->side[whole_side(spec)].warp / 2, false};
}

/* The others give the consumers their registers, where those would be short. */
static void set_registers(ir_builder *b, const kernel_spec *spec, role r)
{
    enum { FOR_ALL = 512, MOST = 232, CUTTER_REGISTERS = 56 };
    const int consumers = count_consumers(spec);
    const int sums = spec->side[whole_side(spec)].warp / (is_fp8(spec->input) ? 1 : 2);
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

static void open_rings(ir_builder *b, const kernel_spec *spec, const group_arena *arena)
{
    const int consumer_threads = count_consumers(spec) * GROUP_THREADS;
    const bool has_limbs = arena->limb_slots.slots > 0;
    open_ring(b, &arena->stages, arrivals_to_fill_stage(spec),
              has_limbs ? consumer_threads : arrivals_to_release_stage(spec));
    if (has_limbs)
        open_ring(b, &arena->limb_slots, GROUP_THREADS, consumer_threads);
    prefetch_maps(b, spec);
    if (spec->cluster > 1)
        ir_cluster_barrier(b);
    else
        ir_barrier(b);
}

static void generate(ir_builder *b, const kernel_spec *spec)
{
    const group_arena arena = map_arena(spec, &b->limits);
    open_rings(b, spec, &arena);

    /* Asked of another lane, the group is known to be uniform, and descriptors stay in uniform
     * registers. */
    const ir_value group = ir_first_lane(b, ir_div(b, ir_thread_index(b), ir_u32(GROUP_THREADS)));
    ir_if(b, ir_eq(b, group, ir_u32(count_consumers(spec))));
    set_registers(b, spec, PRODUCER);
    produce(b, spec, &arena);
    ir_else(b);
    if (spec->limbs) {
        ir_if(b, ir_lt(b, ir_u32(count_consumers(spec)), group));
        set_registers(b, spec, CUTTER);
        cut_whole_side(b, spec, &arena);
        ir_else(b);
    }
    set_registers(b, spec, CONSUMER);
    consumer c = open_consumer(b, spec, &arena, group);
    (spec->limbs ? consume_limbs : consume_stages)(b, &c);
    if (spec->limbs)
        ir_end_if(b);
    ir_end_if(b);
}

const generator warpgroup_generator = {"warpgroup", fault, measure, generate};

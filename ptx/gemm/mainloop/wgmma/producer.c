#include "ptx/gemm/mainloop/wgmma/producer.h"

#include "ptx/gemm/emulation/limbs.h"
#include "ptx/gemm/operand/loader.h"
#include "ptx/ir/matrix_builder.h"

typedef struct {
    const kernel_spec *spec;
    const wgmma_smem *smem;
    pipeline_state stage;
    ir_value is_leader;
    block_work work;
    shared_tile tiles[SIDES];
    tile_loader loaders[SIDES]; /* of the sides that are not aligned */
    copy_group copies;
} producer;

bool producer_copies(const kernel_spec *spec)
{
    return !spec->side[SIDE_A].aligned || !spec->side[SIDE_B].aligned;
}

bool producer_gathers(const kernel_spec *spec)
{
    return is_gathered(spec, SIDE_A) || is_gathered(spec, SIDE_B);
}

int arrivals_to_fill_stage(const kernel_spec *spec)
{
    return 1 + (producer_copies(spec) ? WARPGROUP_THREADS : 0);
}

static size_t map_of(int side)
{
    return offsetof(gemm_arguments, map) + (size_t)side * IR_TMA_MAP_BYTES;
}

void prefetch_tma_maps(ir_builder *b, const kernel_spec *spec)
{
    ir_if(b, ir_eq(b, ir_thread_index(b), ir_u32(WARP)));
    for (int side = 0; side < SIDES; side++)
        if (spec->side[side].aligned)
            ir_tma_prefetch(b, map_of(side));
    ir_end_if(b);
}

/* Narrows the cluster's tile to this block's. */
static void open_tile(ir_builder *b, producer *p, ir_value index)
{
    const int side = clustered_side(p->spec);
    p->work = schedule_block(b, p->spec, index);
    tile_position *tile = &p->work.tile;
    const ir_value first = ir_mul(b, block_rank(b, p->spec), ir_u32(block_rows(p->spec, side)));
    tile->origin[side] = ir_add(b, tile->origin[side], first);
    tile->extent[side] = subtract_down_to_zero(b, tile->extent[side], first);
    for (int each = 0; each < SIDES; each++)
        if (!p->spec->side[each].aligned)
            open_loader(b, &p->loaders[each], p->spec, each, &p->work, &p->tiles[each],
                        ir_shared_base(b));
}

static void load_by_tma(ir_builder *b, const producer *p, int side, ir_value k, ir_value full)
{
    const kernel_spec *spec = p->spec;
    const ir_value rank = block_rank(b, spec);
    const bool k_major = spec->side[side].k_major;
    const ir_value row = p->work.tile.origin[side];
    ir_value to = stage_address(b, p->smem, p->stage, side);
    ir_tma_box box = {map_of(side), k_major ? k : row, k_major ? row : k, {0}};
    box.z = ir_select(b, has_flag(b, BATCH_SHARES_A << side), ir_u32(0), p->work.tile.product);
    const bool is_shared = side != clustered_side(spec) && spec->cluster > 1;
    if (is_shared) {
        box.y = ir_fma(b, rank, ir_u32(tma_box_runs(spec, side)), box.y);
        to = ir_fma(b, rank, ir_u32((int64_t)tma_box_runs(spec, side) * LINE_BYTES), to);
    }
    for (int i = 0; i < count_tma_boxes(spec, side); i++) {
        ir_tma_load(b, p->is_leader, ir_at(to, i * spec->block_k * LINE_BYTES), full, box,
                    is_shared ? (1 << spec->cluster) - 1 : 0);
        box.x = ir_add(b, box.x, ir_u32(spec->block_k));
    }
}

/* Unless an election shows ptxas that one lane runs, it wraps each load in a loop over lanes. Those
 * instructions slow only the kernel on f16 limbs: the others measure no faster without them. */
static bool elects_leader(const kernel_spec *spec)
{
    return limbs_are_fast(spec) && !producer_copies(spec);
}

static void load_aligned_sides(ir_builder *b, const producer *p, ir_value k, ir_value full)
{
    int bytes = 0;
    for (int side = 0; side < SIDES; side++)
        bytes += p->spec->side[side].aligned ? shared_tile_bytes(&p->tiles[side]) : 0;
    if (elects_leader(p->spec))
        ir_if(b, ir_elect(b));
    ir_mbarrier_expect(b, p->is_leader, full, bytes);
    for (int side = 0; side < SIDES; side++)
        if (p->spec->side[side].aligned)
            load_by_tma(b, p, side, k, full);
    if (elects_leader(p->spec))
        ir_end_if(b);
}

static void copy_other_sides(ir_builder *b, producer *p)
{
    for (int side = 0; side < SIDES; side++) {
        if (p->spec->side[side].aligned)
            continue;
        const ir_value offset = ir_fma(b, p->stage.slot, ir_u32(p->smem->stage_bytes),
                                       ir_u32((int64_t)side * p->smem->side_b));
        load_tile_part(b, &p->loaders[side], &p->copies, offset, 0, 1);
    }
}

static void fill_stage(ir_builder *b, producer *p, ir_value k)
{
    if (producer_gathers(p->spec))
        copy_other_sides(b, p); /* as far as registers, which need not wait for the stage */
    await_empty(b, p->stage);
    const ir_value full = full_barrier(b, p->stage);
    load_aligned_sides(b, p, k, full);
    if (producer_gathers(p->spec)) {
        store_deferred(b, &p->copies);
        ir_async_fence(b);
        ir_local_arrive(b, ir_bool(true), full);
    } else if (producer_copies(p->spec)) {
        copy_other_sides(b, p);
        ir_copy_arrive(b, full);
    }
    advance_pipeline(b, p->stage);
}

/* Most steps meet no edge. Guards would triple the instructions of their copies. */
static void fill_any_stage(ir_builder *b, producer *p, ir_value k, ir_value k_end)
{
    if (!producer_copies(p->spec)) {
        fill_stage(b, p, k);
        return;
    }
    ir_value is_inside = ir_bool(true);
    for (int side = 0; side < SIDES; side++) {
        if (p->spec->side[side].aligned)
            continue;
        const ir_value has_all_rows =
            ir_lt(b, ir_u32(block_rows(p->spec, side) - 1), p->work.tile.extent[side]);
        const ir_value k_left = ir_sub(b, k_end, k);
        is_inside =
            ir_and(b, is_inside, stays_inside(b, &p->loaders[side].cursor, has_all_rows, k_left));
    }
    ir_if(b, is_inside);
    p->loaders[SIDE_A].cursor.is_inside = p->loaders[SIDE_B].cursor.is_inside = true;
    fill_stage(b, p, k);
    ir_else(b);
    p->loaders[SIDE_A].cursor.is_inside = p->loaders[SIDE_B].cursor.is_inside = false;
    fill_stage(b, p, k);
    ir_end_if(b);
}

void produce(ir_builder *b, const kernel_spec *spec, const wgmma_smem *smem)
{
    producer p = {
        .spec = spec, .smem = smem, .tiles = {stage_tile(spec, SIDE_A), stage_tile(spec, SIDE_B)}};
    const ir_value thread = thread_in_warpgroup(b);
    ir_if(b, ir_lt(b, thread, ir_u32(producer_copies(spec) ? WARPGROUP_THREADS : WARP)));
    p.is_leader = elects_leader(spec) ? ir_bool(true) : ir_eq(b, thread, ir_u32(0));
    p.stage = enter_pipeline(b, &smem->stages, true);
    const ir_range item = for_each_work_item(b, spec);
    open_tile(b, &p, item.index);
    const ir_value k_end = ir_add(b, p.work.k_start, p.work.k_count);
    const ir_range k = ir_for(b, p.work.k_start, k_end, ir_u32(spec->block_k));
    fill_any_stage(b, &p, k.index, k_end);
    ir_end_for(b, k);
    ir_end_for(b, item);

    /* The block must outlive the other's last arrivals at its mbarriers, and a thread its copies.
     */
    if (spec->cluster > 1 || producer_copies(spec)) {
        const ir_range stage = ir_for(b, ir_u32(0), ir_u32(spec->stages), ir_u32(1));
        await_empty(b, p.stage);
        advance_pipeline(b, p.stage);
        ir_end_for(b, stage);
    }
    ir_end_if(b);
}

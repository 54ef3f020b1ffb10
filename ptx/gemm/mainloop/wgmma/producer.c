#include "ptx/gemm/mainloop/wgmma/producer.h"

#include "ptx/gemm/emulation/limbs.h"
#include "ptx/gemm/mainloop/wgmma/cluster.h"
#include "ptx/gemm/operand/loader.h"
#include "ptx/gemm/operand/ragged.h"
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
    weight_cursor weights;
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
    return 1 + (producer_copies(spec) ? WARPGROUP_THREADS : 0) +
           (has_block_scales(spec) ? SCALE_THREADS : 0);
}

void prefetch_tma_maps(ir_builder *b, const kernel_spec *spec)
{
    ir_if(b, ir_eq(b, ir_thread_index(b), ir_u32(WARP)));
    for (int side = 0; side < SIDES; side++)
        if (has_tma_map(spec, side))
            ir_tma_prefetch(b, tma_map_of(side));
    ir_end_if(b);
}

static void open_tile(ir_builder *b, producer *p)
{
    narrow_to_block(b, p->spec, &p->work);
    if (is_quantised(p->spec, SIDE_A))
        p->weights = open_weight_cursor(b, p->spec, &p->work);
    for (int side = 0; side < SIDES; side++)
        if (!p->spec->side[side].aligned)
            open_loader(b, &p->loaders[side], p->spec, side, &p->work, &p->tiles[side],
                        ir_shared_base(b));
}

/* Of the runs of a side, the first that this block fetches for those that share it. */
static ir_value first_own_run(ir_builder *b, const kernel_spec *spec, int side)
{
    return ir_mul(b, place_in_cluster(b, spec, 1 - side), ir_u32(tma_box_runs(spec, side)));
}

/* In the matrix, of a row of the block's tile. */
static ir_value find_row(ir_builder *b, const kernel_spec *spec, const tile_position *tile,
                         int side, ir_value row)
{
    if (!is_gated_side(spec, side))
        return ir_add(b, tile->origin[side], row);
    const int half = block_rows(spec, side) / 2;
    const gated_row found = find_gated_row(b, half, row, ir_lt(b, ir_u32(half - 1), row));
    const ir_value in_half = ir_add(b, ir_div(b, tile->origin[side], ir_u32(2)), found.within);
    return ir_add(b, found.start, in_half);
}

/* It starts so far along the runs, and so many runs after the block's first own one. */
static ir_tma_box operand_box(ir_builder *b, const kernel_spec *spec, const tile_position *tile,
                              int side, ir_value k, int within, int runs)
{
    const bool k_major = spec->side[side].k_major;
    ir_tma_box box = {.map = tma_map_of(side)};
    box.is_streamed = ir_ne(b, ARGUMENT_AT(b, IR_U32, is_streamed, side), ir_u32(0));
    box.x = k_major ? ir_add(b, k, ir_u32(within)) : find_row(b, spec, tile, side, ir_u32(within));
    const ir_value run = ir_add(b, first_own_run(b, spec, side), ir_u32(runs));
    box.y = k_major ? find_row(b, spec, tile, side, run) : ir_add(b, k, run);
    if (is_ragged(spec, side))
        return clip_to_group(b, box, tile);
    box.z = ir_select(b, has_flag(b, BATCH_SHARES_A << side), ir_u32(0), tile->product);
    return box;
}

static void load_by_tma(ir_builder *b, const producer *p, int side, ir_value k, ir_value full)
{
    const kernel_spec *spec = p->spec;
    const int run_bytes = tma_run_bytes(spec, side);
    const ir_value start = stage_address(b, p->smem, p->stage, side);
    const ir_value to = ir_fma(b, first_own_run(b, spec, side), ir_u32(run_bytes), start);
    const ir_value sharers = mask_sharers(b, spec, side);
    const int own_parts = count_run_parts(spec, side) / blocks_along(spec, 1 - side);
    for (int i = 0; i < count_tma_boxes(spec, side); i++) {
        for (int part = 0; part < own_parts; part++) {
            const int within = i * run_bytes / formats[spec->input].bytes,
                      runs = part * tma_box_runs(spec, side);
            const ir_tma_box box = operand_box(b, spec, &p->work.tile, side, k, within, runs);
            ir_tma_load(b, p->is_leader, ir_at(to, (i * p->tiles[side].runs + runs) * run_bytes),
                        full, box, sharers);
        }
    }
}

static ir_tma_box c_box(ir_builder *b, const producer *p, int subtile, int consumer, int box)
{
    const kernel_spec *spec = p->spec;
    const tile_position *tile = &p->work.tile;
    ir_value corner[SIDES] = {ir_div(b, tile->origin[SIDE_A], ir_u32(count_halves(&spec->traits))),
                              tile->origin[SIDE_B]};
    corner[wgmma_m_side(spec)] =
        ir_add(b, corner[wgmma_m_side(spec)], ir_u32((int64_t)consumer * WGMMA_M));
    return subtile_box(b, spec, spec->has_source || spec->traits.exists ? MAP_OF_SOURCE : MATRIX_C,
                       corner, tile, subtile, box);
}

static void fill_stage_with_c(ir_builder *b, const producer *p, int first_subtile)
{
    const int consumers = count_consumers(p->spec), boxes = count_subtile_boxes(p->spec);
    const int subtiles =
        MIN(p->smem->subtiles_per_stage, count_tma_subtiles(p->spec) - first_subtile);
    await_empty(b, p->stage);
    const ir_value full = full_barrier(b, p->stage);
    const int tokens = p->spec->cluster > 1 ? count_neighbours(p->spec) : 0;
    ir_mbarrier_expect(b, p->is_leader, full,
                       subtiles * consumers * TMA_SUBTILE_BYTES + tokens * CHUNK_BYTES);
    /* C is not multicast, so a block could release this stage twice before a neighbour had waited
     * for it once. A token from each neighbour holds it back, as their data otherwise does. */
    for (int i = 0; i < tokens; i++)
        ir_mbarrier_complete(b, p->is_leader, full, rank_of_neighbour(b, p->spec, ir_u32(i)),
                             CHUNK_BYTES);
    for (int subtile = 0; subtile < subtiles; subtile++) {
        for (int consumer = 0; consumer < consumers; consumer++) {
            const ir_value to = c_subtile_address(b, p->smem, p->stage, ir_u32(consumer), subtile);
            for (int i = 0; i < boxes; i++)
                ir_tma_load(b, p->is_leader, ir_at(to, i * TMA_SUBTILE_BYTES / boxes), full,
                            c_box(b, p, first_subtile + subtile, consumer, i), ir_u32(0));
        }
    }
    advance_pipeline(b, p->stage);
}

static void load_aligned_sides(ir_builder *b, const producer *p, ir_value k, ir_value full)
{
    const kernel_spec *spec = p->spec;
    const bool has_weights = is_quantised(spec, SIDE_A);
    int bytes = has_weights ? (int)brick_run_bytes(spec->weights, block_rows(spec, SIDE_A)) : 0;
    for (int side = 0; side < SIDES; side++)
        bytes += has_tma_map(spec, side) ? shared_tile_bytes(&p->tiles[side]) : 0;
    ir_mbarrier_expect(b, p->is_leader, full, bytes);
    if (has_weights)
        load_weights_in_bulk(b, &p->weights, p->is_leader,
                             stage_address(b, p->smem, p->stage, SIDE_A), full);
    for (int side = 0; side < SIDES; side++)
        if (has_tma_map(spec, side))
            load_by_tma(b, p, side, k, full);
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

static void feed_tile(ir_builder *b, producer *p)
{
    const kernel_spec *spec = p->spec;
    const ir_value k_end = ir_add(b, p->work.k_start, p->work.k_count);
    const ir_range k = ir_for(b, p->work.k_start, k_end, ir_u32(spec->block_k));
    fill_any_stage(b, p, k.index, k_end);
    ir_end_for(b, k);
    if (!loads_c_by_tma(spec))
        return;
    ir_if(b, is_c_fetched(b, spec, &p->work));
    for (int i = 0; i < count_tma_subtiles(spec); i += p->smem->subtiles_per_stage)
        fill_stage_with_c(b, p, i);
    ir_end_if(b);
}

/* No kernel writes packed weights, so they can be on their way while the one before finishes. */
static void prefetch_first_weights(ir_builder *b, const kernel_spec *spec, ir_value thread)
{
    enum { BYTES = 32 << 10 }; /* more delays the kernel before */
    ir_if(b, ir_eq(b, ir_div(b, thread, ir_u32(WARP)), ir_u32(1)));
    ir_if(b, ir_elect(b));
    block_work work = foresee_first_item(b, spec);
    narrow_to_block(b, spec, &work);
    prefetch_weights(b, spec, &work, BYTES);
    ir_end_if(b);
    ir_end_if(b);
}

void produce(ir_builder *b, const kernel_spec *spec, const wgmma_smem *smem)
{
    producer p = {
        .spec = spec, .smem = smem, .tiles = {stage_tile(spec, SIDE_A), stage_tile(spec, SIDE_B)}};
    const ir_value thread = thread_in_warpgroup(b);
    if (is_quantised(spec, SIDE_A) && !spec->grouping)
        prefetch_first_weights(b, spec, thread);
    ir_if(b, ir_lt(b, thread, ir_u32(producer_copies(spec) ? WARPGROUP_THREADS : WARP)));
    /* Unless an election shows ptxas that one lane runs, it wraps each load in a loop over lanes,
     * and small tiles wait for that. */
    ir_if(b, producer_copies(spec) ? ir_bool(true) : ir_elect(b));
    p.is_leader = producer_copies(spec) ? ir_eq(b, thread, ir_u32(0)) : ir_bool(true);
    p.stage = enter_pipeline(b, &smem->stages, true);
    const ir_range item = for_each_work_item(b, spec, &p.work);
    open_tile(b, &p);
    feed_tile(b, &p);
    end_work_item(b, spec, item);
    /* The next kernel takes about as long to launch as this one now takes to finish. */
    ir_if(b, has_flag(b, ADMITS_EARLY));
    admit_next_kernel(b);
    ir_end_if(b);

    /* The block must outlive its neighbours' last arrivals, and a thread its copies. */
    if (spec->cluster > 1 || producer_copies(spec))
        await_all_empty(b, p.stage);
    ir_end_if(b);
    ir_end_if(b);
}

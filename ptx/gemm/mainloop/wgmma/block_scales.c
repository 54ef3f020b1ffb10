#include "ptx/gemm/mainloop/wgmma/block_scales.h"

#include "ptx/gemm/mainloop/wgmma/cluster.h"

static ir_value find_stage_scales(ir_builder *b, const kernel_spec *spec, const wgmma_smem *smem,
                                  pipeline_state stage, int side)
{
    const int offset = smem->scales + (side == SIDE_B ? side_scale_bytes(spec, SIDE_A) : 0);
    return smem_address(b, offset, stage.slot, smem->scale_bytes);
}

/* The lanes take a side's scales in turn. These are one lane's, where k is 0. */
typedef struct {
    int count; /* of all lanes */
    guarded_address first[2 * MAX_THREAD_VALUES / SCALE_THREADS];
} lane_scales;

static lane_scales find_lane_scales(ir_builder *b, const kernel_spec *spec,
                                    const tile_position *tile, int side, ir_value lane)
{
    if (!spec->side[side].scale_rows)
        return (lane_scales){0};
    const int rows = rows_per_scale(spec, side);
    lane_scales own = {.count = block_rows(spec, side) / rows};
    for (int i = 0; i * SCALE_THREADS < own.count; i++) {
        const ir_value row =
            ir_mul(b, ir_add(b, lane, ir_u32((int64_t)i * SCALE_THREADS)), ir_u32(rows));
        own.first[i] = find_scales(b, spec, side, tile, row);
    }
    return own;
}

static void copy_scales(ir_builder *b, const lane_scales *own, ir_value lane, ir_value offset,
                        ir_value to)
{
    to = ir_fma(b, lane, ir_u32(WORD_BYTES), to);
    for (int i = 0; i * SCALE_THREADS < own->count; i++) {
        const int left = own->count - i * SCALE_THREADS;
        ir_if(b, left < SCALE_THREADS ? ir_lt(b, lane, ir_u32(left)) : ir_bool(true));
        ir_copy_async(b, own->first[i].guard, ir_at(to, i * SCALE_THREADS * WORD_BYTES),
                      ir_at(ir_add(b, own->first[i].address.base, offset), 0), IR_U32, 1);
        ir_end_if(b);
    }
}

void produce_scales(ir_builder *b, const kernel_spec *spec, const wgmma_smem *smem)
{
    ir_value lane = thread_in_warpgroup(b);
    ir_if(b, ir_eq(b, divide(b, &lane, ir_u32(SCALE_THREADS)), ir_u32(1)));
    const pipeline_state stage = enter_pipeline(b, &smem->stages, true);
    block_work work;
    const ir_range item = for_each_work_item(b, spec, &work);
    narrow_to_block(b, spec, &work);
    lane_scales own[SIDES];
    for (int side = 0; side < SIDES; side++)
        own[side] = find_lane_scales(b, spec, &work.tile, side, lane);
    const ir_range k =
        ir_for(b, work.k_start, ir_add(b, work.k_start, work.k_count), ir_u32(spec->block_k));
    await_empty(b, stage);
    for (int side = 0; side < SIDES; side++)
        copy_scales(b, &own[side], lane, scale_offset(b, side, k.index),
                    find_stage_scales(b, spec, smem, stage, side));
    ir_copy_arrive(b, full_barrier(b, stage));
    advance_pipeline(b, stage);
    ir_end_for(b, k);
    ir_end_for(b, item);
    await_all_empty(b, stage);
    ir_end_if(b);
}

/* Places that share a scale share its value, and so its products. */
static void read_scales(ir_builder *b, const consumer *c, int side, ir_value first_row,
                        ir_value *scales)
{
    const thread_axis *axis = &c->place.side[side];
    const int rows = rows_per_scale(c->spec, side);
    const ir_value start = find_stage_scales(b, c->spec, c->smem, c->stage, side);
    const ir_value address =
        ir_fma(b, ir_div(b, first_row, ir_u32(rows)), ir_u32(WORD_BYTES), start);
    for (int i = 0; i < axis->count; i++) {
        const int index = axis_offset(axis, i) / rows;
        const bool is_new = i == 0 || index != axis_offset(axis, i - 1) / rows;
        scales[i] = is_new ? ir_load(b, ir_bool(true), ir_at(address, index * WORD_BYTES), IR_F32)
                           : scales[i - 1];
    }
}

stage_scales read_stage_scales(ir_builder *b, const consumer *c)
{
    const int m_side = wgmma_m_side(c->spec), n_side = 1 - m_side;
    stage_scales scales = {0};
    if (c->spec->side[m_side].scale_rows)
        read_scales(b, c, m_side, ir_fma(b, c->part, ir_u32(WGMMA_M), c->place.side[m_side].first),
                    scales.of_m);
    if (reads_scales_late(c->spec))
        scales.n_address = ir_fma(b, c->place.side[n_side].first, ir_u32(WORD_BYTES),
                                  find_stage_scales(b, c->spec, c->smem, c->stage, n_side));
    else if (c->spec->side[n_side].scale_rows)
        read_scales(b, c, n_side, ir_u32(0), scales.of_n);
    return scales;
}

void add_scaled_stage(ir_builder *b, const consumer *c, const accumulators *stage,
                      stage_scales *scales)
{
    const int n_side = wgmma_n_side(c->spec);
    const thread_axis *axis = &c->place.side[n_side];
    ir_value joined[COUNT_OF(scales->of_m)] = {0};
    for (int i = 0; i < axis->count; i++) {
        if (reads_scales_late(c->spec) && i % axis->vector == 0)
            ir_load_vector(b, ir_bool(true),
                           ir_at(scales->n_address, axis_offset(axis, i) * WORD_BYTES), IR_F32,
                           axis->vector, &scales->of_n[i]);
        for (int j = 0; j < COUNT_OF(joined); j++) {
            ir_value of[SIDES] = {scales->of_m[j], scales->of_m[j]};
            of[n_side] = scales->of_n[i];
            if (i == 0 || scales->of_n[i].id != scales->of_n[i - 1].id)
                joined[j] = join_scales(b, c->spec, of[SIDE_A], of[SIDE_B]);
            const ir_value sum = *sum_from_side(&c->sums, n_side, i, j);
            ir_assign(b, sum, ir_fma(b, *sum_from_side(stage, n_side, i, j), joined[j], sum));
        }
    }
}

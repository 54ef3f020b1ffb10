#include "ptx/gemm/mainloop/wgmma/consumer.h"

#include "ptx/gemm/epilogue/tma_store.h"
#include "ptx/gemm/scheduler/diagonal.h"
#include "ptx/ir/matrix_builder.h"

/* Words that pass through registers can be dealt out in any order of rows. In this one a thread's
 * two are adjacent, and the threads that read together meet in no bank. */
static thread_axis deal_rows(ir_builder *b, ir_value thread)
{
    static const int weights[] = {2, 16, 4, 8, 32};
    ir_value first = ir_u32(0);
    for (int bit = 0; bit < COUNT_OF(weights); bit++)
        first = ir_fma(b, ir_rem(b, ir_div(b, thread, ir_u32(CORE_LANES << bit)), ir_u32(2)),
                       ir_u32(weights[bit]), first);
    return (thread_axis){first, 2, 2, WGMMA_M};
}

static thread_place place_in_warpgroup(ir_builder *b, const kernel_spec *spec, ir_value thread)
{
    const int m_side = wgmma_m_side(spec);
    const int size[SIDES] = {spec->side[SIDE_A].warp, spec->side[SIDE_B].warp};
    ir_value origin[SIDES] = {ir_u32(0), ir_u32(0)};
    origin[m_side] = ir_mul(b, ir_div(b, thread, ir_u32(WARP)), ir_u32(size[m_side]));
    thread_place place = place_in_cores(b, origin, size, wgmma_n_side(spec));
    if (formats[spec->input].bytes == WORD_BYTES && !spec->side[m_side].k_major)
        place.side[m_side] = deal_rows(b, thread);
    return place;
}

/* A warpgroup has no other block beside it to hide its reads of C. It reads more at once, unless an
 * activation needs the registers, or limbs have made it slow to compile and its stores rare. Three
 * consumers have the fewest registers to spare. */
static int count_runs_at_once(const kernel_spec *spec, bool in_vectors)
{
    if (spec->fused && in_vectors && count_consumers(spec) > 2)
        return USUAL_RUNS / 2;
    if (spec->fused || spec->limbs)
        return USUAL_RUNS;
    return in_vectors ? MAX_RUNS / 2 : MAX_RUNS;
}

consumer open_consumer(ir_builder *b, const kernel_spec *spec, const wgmma_smem *smem,
                       ir_value warpgroup)
{
    const ir_value thread = thread_in_warpgroup(b);
    staging_team team = {.threads = WARPGROUP_THREADS,
                         .thread = thread,
                         .size = {wgmma_rows(spec, SIDE_A), wgmma_rows(spec, SIDE_B)},
                         .first = {ir_u32(0), ir_u32(0)},
                         .area_bytes = smem->area_bytes,
                         .vectors_at_once = count_runs_at_once(spec, true),
                         .elements_at_once = count_runs_at_once(spec, false)};
    const int clustered = clustered_side(spec);
    team.first[wgmma_m_side(spec)] = ir_mul(b, warpgroup, ir_u32(team.size[wgmma_m_side(spec)]));
    team.first[clustered] =
        ir_fma(b, block_rank(b, spec), ir_u32(block_rows(spec, clustered)), team.first[clustered]);
    team.area = smem_address(b, smem->areas, warpgroup, smem->area_bytes);
    team.barrier = ir_add(b, warpgroup, ir_u32(1));

    consumer c = {.spec = spec, .smem = smem, .warpgroup = warpgroup, .team = team};
    c.place = place_in_warpgroup(b, spec, thread);
    c.stage = enter_pipeline(b, &smem->stages, false);
    return c;
}

ir_value consumer_tile(ir_builder *b, const consumer *c, int side)
{
    const ir_value start = stage_address(b, c->smem, c->stage, side);
    if (side == wgmma_n_side(c->spec))
        return start;
    return ir_fma(b, c->warpgroup, ir_u32((int64_t)wgmma_rows(c->spec, side) * LINE_BYTES), start);
}

/* It holds the address, the distances between lines of contiguous rows and between eights of runs,
 * and the swizzle. Distances count chunks. */
ir_value describe_tile(ir_builder *b, const kernel_spec *spec, ir_value address)
{
    const uint64_t between_lines = (uint64_t)spec->block_k * LINE_BYTES / CHUNK_BYTES;
    const uint64_t between_eights = CORE_ROWS * LINE_BYTES / CHUNK_BYTES;
    const uint64_t layout =
        between_lines % (1 << 14) << 16 | between_eights << 32 | (uint64_t)1 << 62;
    const ir_value chunk = ir_rem(b, ir_div(b, address, ir_u32(CHUNK_BYTES)), ir_u32(1 << 14));
    return ir_or(b, ir_resize(b, IR_U64, chunk), ir_u64((int64_t)layout));
}

void start_wgmma(ir_builder *b, const kernel_spec *spec, const wgmma_operands *multiply,
                 const accumulators *sums)
{
    const int n_side = wgmma_n_side(spec);
    ir_value operands[3 + IR_MAX_WGMMA_SUMS + 4] = {
        multiply->descriptors[0], multiply->descriptors[1], ir_bool(!multiply->overwrites)};
    int used = 3;
    for (int i = 0; i < sums->count[n_side]; i += 2)
        for (int value = 0; value < 4; value++)
            operands[used++] = sum_in_core(sums, n_side, i + value % 2, value / 2);
    for (int core = 0; core < 4 && multiply->variant & IR_A_IN_REGISTERS; core++)
        operands[used++] = multiply->cores[core];
    ir_wgmma(b, multiply->type, multiply->variant, used, operands);
}

static ir_value is_clear_of_diagonal(ir_builder *b, const consumer *c, const tile_position *tile)
{
    ir_value corner[SIDES];
    for (int side = 0; side < SIDES; side++)
        corner[side] = ir_add(b, tile->origin[side], c->team.first[side]);
    return clears_diagonal(b, c->spec, corner, c->team.size);
}

static void store_consumer_tile(ir_builder *b, const consumer *c, const block_work *work)
{
    const kernel_spec *spec = c->spec;
    ir_tma_wait(b, 0);
    team_barrier(b, &c->team);
    const bool may_use_tma = count_tma_subtiles(spec) > 0 && spec->part != MIRRORED_TRIANGLE;
    if (may_use_tma) {
        const scalar alpha = load_alpha(b, spec);
        ir_value is_plain = load_scalar(b, spec->output, BETA).is_zero;
        is_plain = ir_and(b, is_plain, ir_not(b, work->is_split));
        is_plain = ir_and(b, is_plain, has_flag(b, C_HAS_TMA_MAP));
        if (spec->part != WHOLE_C)
            is_plain = ir_and(b, is_plain, is_clear_of_diagonal(b, c, &work->tile));
        ir_if(b, ir_and(b, is_plain, ir_not(b, alpha.is_zero)));
        store_by_tma(b, spec, &c->team, &work->tile, &c->place, alpha, &c->sums);
        ir_else(b);
    }
    store_tile(b, spec, &c->team, work, &c->place, &c->sums);
    if (may_use_tma)
        ir_end_if(b);
}

void consume_tiles(ir_builder *b, consumer *c, tile_multiplier *multiply_tile)
{
    const ir_range item = for_each_work_item(b, c->spec);
    const block_work work = schedule_block(b, c->spec, item.index);
    clear_accumulators(b, c->spec->output, c->place.side, &c->sums);
    multiply_tile(b, c, work.k_count);
    store_consumer_tile(b, c, &work);
    ir_end_for(b, item);
    ir_tma_wait(b, 0);
}

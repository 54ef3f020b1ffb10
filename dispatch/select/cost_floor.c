/* Each term is one of cost.c's, or less. Pieces only add to a time, so the shape is taken whole. */
#include "dispatch/select/cost_floor.h"

#include "dispatch/plan/pieces.h"
#include "dispatch/select/splits.h"

#include <float.h>

/* Keeps the rounding of floats from lifting a floor. */
static const float margin = 0.9999F;

static void rate_unit_floor(const device_caps *caps, const kernel_rates *rates, floor_rates *f,
                            int i)
{
    const double us = 1 / (1e3 * caps->clock_ghz);
    f->step_busy[i] = (float)(us * rates->step.busy);
    f->step_contention[i] =
        (float)(us * rates->step.busy * costs_of(caps)->contention[rates->which]);
    f->step_idle[i] = (float)(us * rates->step.idle);
    f->cold_wait[i] = (float)(us * rates->cold_wait);
    f->tile_busy[i] = (float)(us * rates->tile.busy);
    f->tile_idle[i] = (float)(us * rates->tile.idle);
    f->cold_tile[i] = (float)(us * costs_of(caps)->cold_tile[rates->which]);
    for (store_kind kind = 0; kind < STORE_KINDS; kind++) {
        /* Pieces of k store vectors in place of TMA. */
        const block_time other = rates->store[kind == STORE_TMA ? STORE_VECTORS : kind];
        f->store_busy[kind][i] = (float)(us * MIN(rates->store[kind].busy, other.busy));
        f->store_idle[kind][i] = (float)(us * MIN(rates->store[kind].idle, other.idle));
    }
}

static void rate_cache_floor(const device_caps *caps, const gemm_plan *plan, cost_class which,
                             int side, floor_rates *f, int i)
{
    const cost_profile *c = costs_of(caps);
    const kernel_spec *kernel = &plan->kernel;
    const int block = kernel->side[side].block;
    const double element_us = formats[kernel->input].bytes / (1e3 * caps->clock_ghz);
    const double run_bytes = (double)count_run_bytes(kernel, side, block, kernel->block_k);
    for (run_alignment stored = 0; stored < RUN_ALIGNMENTS; stored++) {
        const run_alignment runs = alignment_as_read(plan, side, stored);
        const double byte = c->cache_byte[which] + c->cache_run[runs][which] / run_bytes;
        f->fetched[side][stored][i] = (float)(element_us * byte * block / MAX(kernel->cluster, 1));
        f->queued[side][stored][i] = (float)(element_us / run_bytes * c->bank_run[runs][which] *
                                             c->bank_delay[which] / c->banks[which]);
    }
}

void rate_floor(const device_caps *caps, const gemm_plan *plan, const kernel_rates *rates,
                floor_rates *all, int i)
{
    const cost_profile *c = costs_of(caps);
    const cost_class which = rates->which;
    const kernel_spec *kernel = &plan->kernel;
    const double us = 1 / (1e3 * caps->clock_ghz);
    const double byte_us = 1 / (1e3 * caps->memory_gb_per_s);
    const double copied_byte_us =
        byte_us * c->repack_byte + us * c->repack_block / (REPACK_RUNS * LINE_BYTES * caps->units);
    const int bytes = formats[kernel->input].bytes;
    const bool repacks = plan->repack[SIDE_A].is_needed || plan->repack[SIDE_B].is_needed;
    const double start = c->start[which] +
                         (repacks ? c->repack_start + c->repacked_start[which] : 0) +
                         (kernel->cluster > 1 ? c->cluster_start[which] : 0);
    rate_unit_floor(caps, rates, all, i);
    all->per_block_k[i] = 1 / (float)kernel->block_k;
    all->per_unit[i] = (float)plan->resident_blocks / (float)plan->wave;
    all->per_resident[i] = 1 / (float)plan->resident_blocks;
    all->start[i] = (float)(caps->launch_us * (1 + repacks) + us * start);
    all->cold_start[i] = (float)(us * c->cold_start[which]);
    all->tail_start[i] = (float)(us * c->tail_start[which]);
    all->partial[i] =
        margin * (float)((double)partial_tile_bytes(kernel) * byte_us * c->reduce_byte);
    all->queued_rows[i] = (float)(c->banks[which] * LINE_BYTES / (kernel->block_k * bytes));
    all->crowding[i] = (float)c->crowding[which];
    all->written[i] = (float)(byte_us * formats[kernel->output].bytes * rates->written_byte);
    all->splits_plainly[i] = !repacks && !limits_launches(caps) && !kernel->limbs ? 1 : 0;
    for (int side = 0; side < SIDES; side++) {
        const bool is_copy = plan->repack[side].is_needed;
        all->per_block[side][i] = 1 / (float)kernel->side[side].block;
        rate_cache_floor(caps, plan, which, side, all, i);
        all->read[side][i] =
            (float)(byte_us * bytes * (is_copy ? c->repacked_byte : c->read_byte[which]));
        all->repacked[side][i] = is_copy ? (float)(bytes * copied_byte_us) : 0;
    }
}

/* Unlike MIN and MAX, they put no load under a branch. */
static inline float lesser(float x, float y)
{
    return x < y ? x : y;
}

static inline float greater(float x, float y)
{
    return x > y ? x : y;
}

/* At most the ceiling of what x stands for. */
static inline float whole(float x)
{
    const float lowered = x * margin;
    const float rounded = (float)(int)lesser(lowered, 1e6F) + 1;
    return greater(rounded, lowered);
}

static inline float unit_floor(float busy, float waits, float own_share)
{
    const float others = busy * (1 - own_share);
    const float squares = others * others + waits * waits;
    return busy * own_share + sqrtf(lesser(squares, FLT_MAX));
}

static inline float smooth_floor(float x, float y, float z)
{
    const float sum = x * x * (x * x) + y * y * (y * y) + z * z * (z * z);
    return sqrtf(sqrtf(lesser(sum, FLT_MAX)));
}

void find_floors(const gemm_shape *shape, const device_caps *caps,
                 const floor_rates *restrict rates, int count, time_floors *restrict floors)
{
    const floor_rates *r = rates;
    const float m = (float)shape->extent[SIDE_A];
    const float n = (float)shape->extent[SIDE_B];
    const float k = (float)shape->k;
    const float batch = (float)shape->batch;
    const float cold = (float)cold_share(shape, caps);
    const store_kind store = classify_store(shape);
    const float reduction =
        (float)(caps->launch_us + (costs_of(caps)->reduce_start + costs_of(caps)->reduce_trip) /
                                      (1e3 * caps->clock_ghz));
    const int a_runs = shape->layout[SIDE_A].runs;
    const int b_runs = shape->layout[SIDE_B].runs;
    for (int i = 0; i < count; i++) {
        const float down = m * r->per_block[SIDE_A][i];
        const float across = n * r->per_block[SIDE_B][i];
        const float columns = lesser(1, across);
        const float tiles = whole(down) * whole(across) * batch;
        const float share = tiles * r->per_unit[i];
        const float blocks = whole(share);
        const float rounds = whole(blocks * r->per_resident[i]);
        const float steps = whole(k * r->per_block_k[i]);

        const float a_queue = k * whole(across) * r->queued[SIDE_A][a_runs][i];
        const float b_queue = k * whole(down) * r->queued[SIDE_B][b_runs][i];
        const float fixed = r->start[i] + cold * r->cold_start[i] +
                            batch * (m * a_queue + n * b_queue) +
                            k * batch * (m * r->repacked[SIDE_A][i] + n * r->repacked[SIDE_B][i]);
        const float reading = k * batch * (m * r->read[SIDE_A][i] + n * r->read[SIDE_B][i]);
        const float writing = m * n * batch * r->written[i];
        const float fetching = k * (lesser(1, down) * r->fetched[SIDE_A][a_runs][i] +
                                    columns * r->fetched[SIDE_B][b_runs][i]);
        const float contention = share * steps * r->step_contention[i];
        const float step_idle = r->step_idle[i] + cold * r->cold_wait[i];
        const float tile_idle = r->tile_idle[i] + cold * r->cold_tile[i];

        const float busy =
            steps * r->step_busy[i] + r->tile_busy[i] + columns * r->store_busy[store][i];
        const float idle = steps * step_idle + tile_idle + columns * r->store_idle[store][i];
        const float unit = unit_floor(blocks * busy + contention, rounds * idle, rounds / blocks);
        floors->unsplit[i] =
            margin *
            (fixed + (a_queue + b_queue) * r->queued_rows[i] +
             smooth_floor(unit, fetching * (blocks + share * r->crowding[i]), reading + writing));

        /* At best, splits spread the work evenly over blocks that are all resident. */
        const float storing =
            columns * lesser(r->store_busy[store][i], r->store_busy[STORE_PARTIALS][i]);
        const float even_busy =
            share * steps * r->step_busy[i] + contention + blocks * (r->tile_busy[i] + storing);
        const float even_steps = share * steps * r->per_resident[i];
        const float even_unit = unit_floor(
            even_busy, greater(1, even_steps) * step_idle + rounds * tile_idle, r->per_resident[i]);
        const float plainly = r->splits_plainly[i];
        const float tail = rounds > 1 ? plainly : 0;
        const float split =
            margin * (fixed + reduction + tail * r->tail_start[i] +
                      smooth_floor(even_unit, fetching * share * (1 + r->crowding[i]),
                                   reading + tail * writing));
        const bool is_barred =
            (steps < 2 * MIN_STEPS_PER_SPLIT) | (plainly * rounds > MAX_WAVES_TO_SPLIT);
        const float split_tiles = (plainly - tail) * tiles;
        floors->split[i] = split;
        floors->fewest[i] =
            split + 2 * greater(1, split_tiles) * r->partial[i] + (is_barred ? FLT_MAX : 0);
    }
}

/* Three things can bound a launch: the busiest compute unit, the L2 cache and memory. Each is
 * worked out alone, and the largest counts most. Times are cycles. */
#include "dispatch/select/cost.h"

enum { BOUNDS = ANYBLAS_BOUND_REPACKING + 1 };

/* How a piece's blocks read one side. */
typedef struct {
    double extent, tiles;
    double rows;          /* in a tile */
    double runs_per_byte; /* a run is what is contiguous in one step */
    run_alignment alignment;
} side_model;

/* One piece of a plan, and what its busiest unit runs. */
typedef struct {
    const gemm_shape *shape;
    const device_caps *caps;
    const gemm_plan *plan;
    const kernel_rates *rates;
    const cost_profile *costs;
    cost_class which;

    side_model side[SIDES];
    double blocks, split_blocks;
    double steps;  /* of all its blocks */
    double k;      /* likewise */
    double rounds; /* of as many blocks as fit */
    double in_use; /* the share of the device's units that have as much to do */
    double cold;   /* the share of loads that go to memory */

    double spent[BOUNDS];
} launch_model;

static double cycles_per_byte(const device_caps *caps)
{
    return caps->clock_ghz / caps->memory_gb_per_s;
}

static side_model model_side(const gemm_shape *shape, const gemm_plan *plan, int side)
{
    const int block = plan->kernel.side[side].block;
    const int64_t extent = plan->piece.extent[side];
    const int64_t tiles = CEIL_DIV(extent, block);
    const int64_t rows = MIN(extent, block);
    return (side_model){(double)extent, (double)tiles, (double)rows,
                        1 / (double)count_run_bytes(&plan->kernel, side, rows, plan->piece.k),
                        alignment_as_read(plan, side, (run_alignment)shape->layout[side].runs)};
}

static void count_waves(launch_model *l)
{
    const gemm_plan *plan = l->plan;
    const kernel_spec *kernel = &plan->kernel;
    const gemm_piece *piece = &plan->piece;
    const int64_t units = MAX(1, l->caps->units / MAX(kernel->cluster, 1));
    const int64_t groups = CEIL_DIV(piece->batch, kernel->batch);
    const int64_t tiles = groups * (int64_t)(l->side[SIDE_A].tiles * l->side[SIDE_B].tiles);
    const int64_t whole_tiles = tiles - plan->split_tiles;
    const int64_t partials = plan->split_tiles * plan->splits;
    const int64_t whole = CEIL_DIV(whole_tiles, units);
    const int64_t split = CEIL_DIV(partials, units);
    const int64_t steps = MAX(1, CEIL_DIV(piece->k, kernel->block_k));
    const int64_t unit_steps = whole * steps + split * CEIL_DIV(steps, plan->splits);
    const int64_t rounds = CEIL_DIV(whole + split, plan->resident_blocks);
    l->blocks = (double)(whole + split);
    l->split_blocks = (double)split;
    l->steps = (double)unit_steps;
    l->k = l->steps * (double)piece->k / (double)steps;
    l->rounds = (double)rounds;
    l->in_use = (double)tiles * (double)steps / (l->steps * (double)units);
    l->cold = cold_share(l->shape, l->caps);
}

static store_kind store_of(const launch_model *l)
{
    const store_kind kind = classify_store(l->shape);
    return kind == STORE_TMA && l->plan->piece.k < l->shape->k ? STORE_VECTORS : kind;
}

/* One block's waits hide behind the work of the others beside it. */
static double unit_cycles(launch_model *l)
{
    const kernel_rates *rates = l->rates;
    const gemm_plan *plan = l->plan;
    const double columns = l->side[SIDE_B].rows / plan->kernel.side[SIDE_B].block;
    const double whole = (l->blocks - l->split_blocks) * columns;
    const double split = l->split_blocks * columns;
    const block_time store = rates->store[store_of(l)];
    const block_time partial = rates->store[STORE_PARTIALS];
    const double stepping =
        l->steps * rates->step.busy * (1 + l->costs->contention[l->which] * l->in_use);
    const double storing = l->blocks * rates->tile.busy + whole * store.busy +
                           split * partial.busy +
                           (plan->piece.k < l->shape->k ? whole * rates->reread : 0);
    const double idle = l->steps * (rates->step.idle + l->cold * rates->cold_wait) +
                        l->blocks * (rates->tile.idle + l->cold * l->costs->cold_tile[l->which]) +
                        whole * store.idle + split * partial.idle;
    const double busy = stepping + storing;
    const double own_share = l->rounds / l->blocks;
    const double early = plan->repack_bytes > 0 ? l->costs->early_repacked[l->which]
                                                : l->costs->early_block[l->which];
    const double room =
        l->caps->limits.features & IR_LAUNCH_OVERLAP ? plan->resident_blocks / l->blocks - 1 : 0;
    const double joining = early * MAX(0, room) * MIN(1, 3 * l->in_use);
    const double others = busy * (1 - own_share + joining);
    const double waits = idle * own_share;
    const double cycles = busy * own_share + sqrt(others * others + waits * waits);
    l->spent[ANYBLAS_BOUND_ARITHMETIC] = stepping;
    l->spent[ANYBLAS_BOUND_STORES] = storing;
    l->spent[ANYBLAS_BOUND_LATENCY] = cycles - busy;
    return cycles;
}

/* From the cache to the busiest unit. The blocks of a cluster each fetch a share of both sides. */
static double fetch_cycles(const launch_model *l, int side)
{
    const cost_profile *c = l->costs;
    const side_model *s = &l->side[side];
    const kernel_spec *kernel = &l->plan->kernel;
    const double rows = kernel->cluster < 2
                            ? s->rows
                            : s->rows / kernel->cluster *
                                  (1 + (side != clustered_side(kernel)) * c->multicast[l->which]);
    const double byte =
        c->cache_byte[l->which] + c->cache_run[s->alignment][l->which] * s->runs_per_byte;
    const double outside =
        MIN(s->tiles * kernel->side[side].block - s->extent, block_rows(kernel, side));
    return l->k * formats[kernel->input].bytes *
           (rows * byte * (1 + c->crowding[l->which] * l->in_use) +
            outside * c->outside_row[l->which] / LINE_BYTES);
}

/* Blocks that all read the same few lines queue at the banks that hold them. */
static double bank_cycles(const launch_model *l, int side)
{
    const gemm_plan *plan = l->plan;
    const side_model *s = &l->side[side];
    const double bytes = s->extent * (double)plan->piece.batch * formats[plan->kernel.input].bytes;
    const double k_at_once =
        (double)MAX(1, MIN(plan->piece.k, (int64_t)plan->kernel.block_k * plan->splits));
    const double reads = (double)plan->piece.k * l->side[1 - side].tiles * s->runs_per_byte;
    return reads * l->costs->bank_run[s->alignment][l->which] *
           (LINE_BYTES / k_at_once + bytes / l->costs->banks[l->which]);
}

/* To read each operand once, and write C or its partial sums. */
static double memory_cycles(const launch_model *l)
{
    const cost_profile *c = l->costs;
    const gemm_plan *plan = l->plan;
    const gemm_piece *piece = &plan->piece;
    const int64_t output_bytes = formats[plan->kernel.output].bytes;
    double read = 0;
    for (int side = 0; side < SIDES; side++) {
        const bool is_dense = plan->kernel.side[side].k_major ? piece->k <= plan->kernel.block_k
                                                              : l->side[side].tiles == 1;
        const double waste = is_dense ? 0 : c->read_run[l->which] * l->side[side].runs_per_byte;
        read += (double)piece->extent[side] * (1 + waste) *
                (plan->repack[side].is_needed ? c->repacked_byte : c->read_byte[l->which]);
    }
    const int64_t edges = l->shape->extent[SIDE_A] | plan->kernel.side[SIDE_A].block;
    const bool is_ragged = l->side[SIDE_A].tiles > 1 && edges * output_bytes % SECTOR_BYTES != 0;
    const double column = (double)(piece->extent[SIDE_A] * output_bytes) *
                              (l->rates->written_byte + is_ragged * c->ragged_byte[l->which]) +
                          is_ragged * l->side[SIDE_A].tiles * c->written_run[l->which];
    const double written = l->split_blocks < l->blocks ? column * (double)piece->extent[SIDE_B] : 0;
    const double bytes =
        (read * (double)piece->k * formats[plan->kernel.input].bytes + written) *
            (double)piece->batch +
        (double)(plan->workspace_bytes - plan->repack_bytes) * c->partial_byte[l->which];
    return bytes * cycles_per_byte(l->caps);
}

static double launch_cycles(const device_caps *caps)
{
    return caps->launch_us * caps->clock_ghz * 1e3;
}

static double multiply_cycles(launch_model *l)
{
    const cost_profile *c = l->costs;
    const double unit = unit_cycles(l);
    const bool is_packed = l->plan->kernel.kind == KERNEL_PACKED; /* it reads nothing twice */
    const double fetching = is_packed ? 0 : fetch_cycles(l, SIDE_A) + fetch_cycles(l, SIDE_B);
    const double queueing = is_packed ? 0 : bank_cycles(l, SIDE_A) + bank_cycles(l, SIDE_B);
    l->spent[ANYBLAS_BOUND_CACHE] = MAX(fetching, queueing);
    const double memory = l->spent[ANYBLAS_BOUND_MEMORY] = memory_cycles(l);
    const double starting = l->spent[ANYBLAS_BOUND_LAUNCH] =
        launch_cycles(l->caps) + c->start[l->which] + l->cold * c->cold_start[l->which] +
        (l->plan->kernel.cluster > 1 ? c->cluster_start[l->which] : 0) +
        (l->plan->repack_bytes > 0 ? c->repacked_start[l->which] : 0) +
        (l->split_blocks > 0 && l->split_blocks < l->blocks ? c->tail_start[l->which] : 0);
    return starting + queueing * c->bank_delay[l->which] +
           sqrt(sqrt(fourth_power(unit) + fourth_power(fetching) + fourth_power(queueing) +
                     fourth_power(memory)));
}

static double reduce_cycles(const launch_model *l)
{
    const cost_profile *c = l->costs;
    const gemm_plan *plan = l->plan;
    if (plan->split_tiles == 0)
        return 0;
    const int trips =
        CEIL_DIV(plan->splits, plan->reduce_slices * reduce_loads(plan->reduce_slices));
    const double blocks = (double)count_reduce_blocks(plan, plan->split_tiles) / l->caps->units;
    const double bytes = (double)(plan->workspace_bytes - plan->repack_bytes);
    return launch_cycles(l->caps) + c->reduce_start + trips * c->reduce_trip +
           blocks * c->reduce_block + bytes * cycles_per_byte(l->caps) * c->reduce_byte;
}

/* For each piece, on average. m varies faster than n, so only a whole A outlives a panel of B. */
static double repack_cycles(const launch_model *l, const double cuts[SIDES])
{
    const cost_profile *c = l->costs;
    const gemm_plan *plan = l->plan;
    const double shares[SIDES] = {cuts[SIDE_A] > 1 ? 1 : 1 / cuts[SIDE_B], 1 / cuts[SIDE_A]};
    double cycles = 0;
    double launches = 0;
    for (int side = 0; side < SIDES; side++) {
        if (!plan->repack[side].is_needed)
            continue;
        const double bytes = (double)plan->repack[side].stride * (double)plan->piece.batch;
        const double blocks =
            (double)count_repack_blocks(l->shape, side, &plan->piece) / l->caps->units;
        cycles += shares[side] *
                  (bytes * cycles_per_byte(l->caps) * c->repack_byte + blocks * c->repack_block);
        launches = MAX(launches, shares[side]);
    }
    return cycles + launches * (launch_cycles(l->caps) + c->repack_start);
}

static double count_cuts(int64_t whole, int64_t piece)
{
    const int64_t cuts = whole > piece ? CEIL_DIV(whole, piece) : 1;
    return (double)cuts;
}

prediction predict(const gemm_shape *shape, const device_caps *caps, const gemm_plan *plan,
                   const kernel_rates *rates)
{
    /* Field by field: clearing the rest would slow every prediction. */
    launch_model l;
    l.shape = shape;
    l.caps = caps;
    l.plan = plan;
    l.rates = rates;
    l.costs = costs_of(caps);
    l.which = rates->which;
    const double cuts[SIDES] = {count_cuts(shape->extent[SIDE_A], plan->piece.extent[SIDE_A]),
                                count_cuts(shape->extent[SIDE_B], plan->piece.extent[SIDE_B])};
    for (int side = 0; side < SIDES; side++)
        l.side[side] = model_side(shape, plan, side);
    count_waves(&l);
    l.spent[ANYBLAS_BOUND_REDUCTION] = reduce_cycles(&l);
    l.spent[ANYBLAS_BOUND_REPACKING] = plan->repack_bytes > 0 ? repack_cycles(&l, cuts) : 0;
    const double cycles =
        multiply_cycles(&l) + l.spent[ANYBLAS_BOUND_REDUCTION] + l.spent[ANYBLAS_BOUND_REPACKING];
    const double pieces = cuts[SIDE_A] * cuts[SIDE_B] * count_cuts(shape->k, plan->piece.k) *
                          count_cuts(shape->batch, plan->piece.batch);
    prediction predicted = {pieces * cycles / (1e3 * caps->clock_ghz), ANYBLAS_BOUND_ARITHMETIC};
    double most = 0;
    for (int bound = 0; bound < BOUNDS; bound++) {
        predicted.bound = l.spent[bound] > most ? (anyblasBound_t)bound : predicted.bound;
        most = MAX(most, l.spent[bound]);
    }
    return predicted;
}

#include "dispatch/select/rates.h"

#include "ptx/gemm/emulation/limbs.h"
#include "ptx/gemm/epilogue/subtiles.h"
#include "ptx/gemm/mainloop/wgmma/smem.h"
#include "ptx/gemm/weights/dequantise.h"
#include "ptx/gemm/weights/weight_loader.h"

enum { SCHEDULERS = 4, WGMMA_HALF_LANES = 2048 };

typedef struct {
    const device_caps *caps;
    const cost_profile *shared;
    const class_costs *costs;
    const kernel_spec *kernel;
    const kind_row *kind;
    double warps; /* that multiply */
    int extra_passes;

    /* Cycles of one step. */
    double cutting, copying, dequantising;
    double path; /* to L1 and shared memory */
    double gathered_words;
} tally;

cost_class classify_kernel(const kernel_spec *kernel)
{
    const kind_row *kind = kind_of(kernel);
    if (kind->has_producer)
        return kernel->limbs ? COST_EMULATING_WGMMA : COST_WGMMA;
    if (kind->uses_tensor_cores)
        return COST_MATRICES;
    return kind->has_stages || kind->takes_whole_products ? COST_TILED : COST_STREAMING;
}

/* Above the larger of the two, since limits that are close to each other never overlap fully. */
static double smooth_max(double x, double y)
{
    return sqrt(sqrt(fourth_power(x) + fourth_power(y)));
}

/* The profile's instructions are those of a unit that issues four a cycle. */
static double issue_scale(const device_caps *caps)
{
    return (double)SCHEDULERS * WARP / caps->unit_fma_lanes;
}

static double count_block_sums(const kernel_spec *kernel)
{
    return (double)block_rows(kernel, SIDE_A) * block_rows(kernel, SIDE_B);
}

/* In one FMA, and in shared memory. */
static int values_per_word(const kernel_spec *kernel)
{
    return takes_dots(kernel) ? WORD_BYTES : 1;
}

double peak_cycles(const device_caps *caps, const kernel_spec *kernel)
{
    const kind_row *kind = kind_of(kernel);
    const format_facts *input = &formats[kernel->input];
    const double parts = input->parts * input->parts;
    if (!kind->uses_tensor_cores)
        return lanes_per_multiply(caps, kernel->input) / caps->unit_fma_lanes /
               values_per_word(kernel);
    if (input->part_type == IR_F64)
        return parts / caps->unit_f64_matrix_lanes;
    const double halves = kernel->limbs ? count_limb_products(kernel->limbs) : input->bytes / 2.0;
    return parts * halves / (kind->has_producer ? WGMMA_HALF_LANES : caps->unit_half_lanes);
}

double peak_byte_cycles(const device_caps *caps)
{
    const int halves = caps->limits.features & IR_HOPPER ? WGMMA_HALF_LANES : caps->unit_half_lanes;
    const int in_word = caps->limits.features & IR_DOT_PRODUCTS ? WORD_BYTES : 1;
    return 1.0 / MAX(2 * halves, in_word * caps->unit_fma_lanes);
}

/* Streaming kernels wait for memory, so their timings cannot tell what a multiply costs. */
static double multiply_cycles(const tally *t)
{
    const class_costs *c = t->kind->uses_tensor_cores ? t->costs : &t->shared->of[COST_TILED];
    const side_spec *side = t->kernel->side;
    const int k_majors = (side[SIDE_A].fragment > 1) + (side[SIDE_B].fragment > 1);
    const double factor = t->kind->uses_tensor_cores && value_type(t->kernel->input) == IR_F64
                              ? t->shared->f64_matrices
                              : c->multiply + k_majors * c->k_major_multiply +
                                    t->kernel->ping_pong * t->shared->ping_pong_step;
    return factor * count_block_sums(t->kernel) * t->kernel->block_k *
           peak_cycles(t->caps, t->kernel);
}

typedef struct {
    double issue, path;
} copy_cost;

static copy_cost cost_of_copy(const tally *t, int side)
{
    const class_costs *c = t->costs;
    const side_spec *s = &t->kernel->side[side];
    if (s->aligned)
        return (copy_cost){c->copy_chunks, c->copy_path_chunks};
    if (is_gathered(t->kernel, side))
        return (copy_cost){c->copy_narrow, c->copy_path_narrow};
    if (t->kind->has_stages && !t->kind->uses_tensor_cores && s->k_major && s->fragment == 1)
        return (copy_cost){c->copy_elements, c->copy_path_transposed};
    return (copy_cost){c->copy_elements, c->copy_path_elements};
}

static void add_copies(tally *t, int side, double instructions, double lines)
{
    const copy_cost each = cost_of_copy(t, side);
    t->copying += instructions * each.issue * issue_scale(t->caps);
    t->path += instructions * each.path + lines * t->costs->touched_line;
}

static void add_streamed_side(tally *t, int side)
{
    const kernel_spec *kernel = t->kernel;
    const side_spec *s = &kernel->side[side];
    const side_spec *a = &kernel->side[SIDE_A];
    const side_spec *b = &kernel->side[SIDE_B];
    const double row_lanes = (double)s->warp / s->thread;
    const double k_lanes = (double)WARP * a->thread * b->thread / (a->warp * b->warp);
    const int width = !s->aligned  ? 1
                      : s->k_major ? chunk_sums(kernel->input)
                                   : widest_vector(kernel->input, s->thread);
    const double loads = t->warps * s->thread * kernel->block_k / (kernel->slices * width);
    const double run_bytes =
        (s->k_major ? k_lanes : row_lanes) * width * formats[kernel->input].bytes;
    add_copies(t, side, loads,
               loads * (s->k_major ? row_lanes : k_lanes) * MAX(1, run_bytes / LINE_BYTES));
}

static void add_fma_reads(tally *t, const side_spec *s)
{
    const kernel_spec *kernel = t->kernel;
    const double values = t->warps * s->thread * kernel->block_k / kernel->slices;
    t->path +=
        values * sum_registers(kernel->input) / values_per_word(kernel) * t->costs->read_line;
}

static void add_matrix_reads(tally *t, int side, double elements)
{
    const kernel_spec *kernel = t->kernel;
    const int bytes = formats[kernel->input].bytes;
    const bool is_wgmmas_n = t->kind->has_producer && side == wgmma_n_side(kernel);
    const double readers = (double)block_rows(kernel, 1 - side) /
                           (is_wgmmas_n ? WGMMA_M : kernel->side[1 - side].warp);
    const double lines = readers * elements * bytes / LINE_BYTES;
    const bool by_elements = !kernel->side[side].k_major && bytes != 2 && bytes <= WORD_BYTES;
    t->cutting += kernel->limbs ? lines * t->costs->cut : 0;
    t->path += lines * (t->costs->read_line +
                        (by_elements ? t->costs->element_line * WORD_BYTES / bytes : 0));
}

static void add_staged_side(tally *t, int side)
{
    const kernel_spec *kernel = t->kernel;
    const side_spec *s = &kernel->side[side];
    const int bytes = formats[kernel->input].bytes;
    const int rows = block_rows(kernel, side);
    const double elements = (double)rows * kernel->block_k;
    const int chunk = t->kind->uses_tensor_cores
                          ? CHUNK_BYTES / bytes
                          : chunk_sums(kernel->input) * values_per_word(kernel);
    const int width = s->aligned ? chunk : 1 + kernel->in_words;
    const int run_lines = CEIL_DIV((s->k_major ? kernel->block_k : rows) * bytes, LINE_BYTES);
    add_copies(t, side, elements / WARP / width,
               (double)run_lines * (s->k_major ? rows : kernel->block_k));
    if (is_gathered(kernel, side))
        t->gathered_words += elements * bytes / WORD_BYTES / (t->warps * WARP);
    if (t->kind->uses_tensor_cores)
        add_matrix_reads(t, side, elements);
    else
        add_fma_reads(t, s);
}

static void add_weights(tally *t)
{
    enum { SCALE_INSTRUCTIONS = 6 };
    const kernel_spec *kernel = t->kernel;
    const brick_format f = kernel->weights;
    const double weights = (double)block_rows(kernel, SIDE_A) * kernel->block_k;
    const double lines = weights / (BRICK_ROWS * BRICK_K) * brick_bytes(f) / LINE_BYTES;
    const bool in_lanes = stages_bricks(kernel);
    const double readers =
        in_lanes ? (double)block_rows(kernel, SIDE_B) / kernel->side[SIDE_B].warp : 1;
    const int per_scale =
        in_lanes ? MIN(f.group, LANE_SPAN_K) / CORE_LANES : MIN(f.group, THREAD_SPAN_K);
    const format element = t->kind->uses_tensor_cores ? kernel->input : FORMAT_F32;
    const double each = count_dequantising_instructions(f, element, &t->caps->limits) +
                        (double)SCALE_INSTRUCTIONS / per_scale;
    t->dequantising = t->costs->weights_issue * readers * weights / WARP * each / SCHEDULERS *
                      issue_scale(t->caps);
    const double others = t->path;
    add_copies(t, SIDE_A, lines * LINE_BYTES / (WARP * CHUNK_BYTES), lines);
    if (in_lanes)
        t->path += readers * lines * t->costs->read_line;
    else if (t->kind->uses_tensor_cores)
        add_matrix_reads(t, SIDE_A, weights);
    else if (t->kind->has_stages)
        add_fma_reads(t, &kernel->side[SIDE_A]);
    t->path = others + (t->path - others) * t->costs->weights_path;
}

/* A warpgroup dequantises while it multiplies. */
static double arithmetic_cycles(const tally *t)
{
    const double multiplying = multiply_cycles(t);
    return t->kind->has_producer && t->dequantising > 0 ? hypot(multiplying, t->dequantising)
                                                        : multiplying + t->dequantising;
}

/* What a block that runs alone adds to `busy`: schedulers that it has no warp for, and the stalls
 * of a warp's dependent instructions. */
static double idle_cycles(const tally *t, double busy, double stalls)
{
    const double most_warps = ceil(t->warps / SCHEDULERS);
    return (busy * most_warps + stalls / most_warps) * SCHEDULERS / t->warps - busy;
}

/* A consumer reads each of the N side's in each step. From `bench/fusion.py fp8 --algorithms 8` on
 * an H100. */
static double block_scale_cycles(const tally *t)
{
    enum { STEP_CYCLES = 50, SCALE_CYCLES = 7 };
    const kernel_spec *kernel = t->kernel;
    if (!t->kind->has_producer || !has_block_scales(kernel))
        return 0;
    const int n_side = wgmma_n_side(kernel);
    const int scales =
        kernel->side[n_side].scale_rows
            ? block_rows(kernel, n_side) / MAX(CORE_LANES, rows_per_scale(kernel, n_side))
            : 0;
    return STEP_CYCLES + scales * SCALE_CYCLES;
}

static void rate_step(tally *t, kernel_rates *rates)
{
    const class_costs *c = t->costs;
    for (int side = 0; side < SIDES; side++) {
        if (is_quantised(t->kernel, side))
            add_weights(t);
        else
            (t->kind->has_stages ? add_staged_side : add_streamed_side)(t, side);
    }
    const double feeding = t->cutting + t->copying + t->warps * c->step;
    const double issuing = arithmetic_cycles(t) + feeding;
    const double busy = smooth_max(issuing, t->path) + block_scale_cycles(t);
    const double alone =
        busy +
        idle_cycles(t, issuing, feeding * c->feed_stall + t->dequantising * c->weights_stall);
    /* Registers hold only one step in flight. */
    const double in_flight = (t->gathered_words > 0 ? 1 : MAX(1, t->kernel->stages - 1)) /
                             (is_quantised(t->kernel, SIDE_A) ? c->weights_wait : 1);
    const double warm = c->cache_latency + t->gathered_words * c->gathered_word;
    const double warm_step = smooth_max(alone, warm / in_flight);
    rates->step = (block_time){busy, MAX(0, warm_step - busy)};
    rates->cold_step = smooth_max(alone, (warm + c->memory_latency) / in_flight) - warm_step;
}

static block_time tile_time(const tally *t, double busy)
{
    return (block_time){busy, idle_cycles(t, busy, busy * t->costs->tile_stall)};
}

static double count_values(const tally *t)
{
    return count_block_sums(t->kernel) * sum_registers(t->kernel->output) / WARP *
           issue_scale(t->caps);
}

static void rate_tile(const tally *t, kernel_rates *rates)
{
    const class_costs *c = t->costs;
    const kernel_spec *kernel = t->kernel;
    const double filling = MAX(1, kernel->stages - 1) * t->copying * c->fill;
    const double staging = count_values(t) * slices_in_block(kernel) * c->staged;
    rates->tile = tile_time(t, t->warps * c->tile_start + filling + staging);
    /* Unless a producer runs ahead, each tile waits for its first loads. */
    rates->tile.idle += t->kind->has_producer ? 0 : c->cache_latency;
    rates->tile.idle += c->slice_latency * MIN(kernel->slices - 1, WARP);
}

/* Slices that are blocks each store a share of the tile. */
static void rate_stores(const tally *t, kernel_rates *rates)
{
    const class_costs *c = t->costs;
    const cost_profile *shared = t->shared;
    const kernel_spec *kernel = t->kernel;
    const double blocks = (double)kernel->slices / slices_in_block(kernel);
    const double values = count_values(t) * (1 + (blocks - 1) * shared->slice_store) / blocks;
    const bool is_across = t->kind->has_producer && !kernel->swap_ab;
    const double staging = is_across * shared->staged_across + t->extra_passes * shared->restaged +
                           kernel->ping_pong * shared->ping_pong_vectors;
    const double vectors = c->store_vectors + staging;
    /* A tile that must store vectors in place of TMA does not gain by it. */
    const double by_tma = MIN(formats[kernel->output].bytes * shared->store_tma, vectors);
    rates->store[STORE_TMA] =
        tile_time(t, values * (count_tma_subtiles(kernel) ? by_tma : vectors));
    rates->store[STORE_VECTORS] = tile_time(t, values * vectors);
    rates->store[STORE_ELEMENTS] = tile_time(t, values * (c->store_elements + staging));
    rates->store[STORE_PARTIALS] = tile_time(t, values * (c->store_partials + staging));
    rates->beta[false] = values * c->beta;
    rates->beta[true] = values * shared->tma_beta;
    rates->gelu = values * shared->gelu;
}

/* The blocks of a cluster each fetch a share of both sides. Others are dealt out in pairs, whose
 * tiles are next to each other along A. */
static void rate_cache(const tally *t, kernel_rates *rates)
{
    const class_costs *c = t->costs;
    const double runs[RUN_ALIGNMENTS][2] = {
        [ON_LINES] = {c->cache_run_on_lines, c->bank_run_on_lines},
        [ON_SECTORS] = {c->cache_run_on_sectors, c->bank_run_on_sectors},
        [ON_CHUNKS] = {c->cache_run_on_chunks, c->bank_run_on_chunks},
        [ON_ELEMENTS] = {c->cache_run_on_elements, c->bank_run_on_elements},
    };
    for (int alignment = 0; alignment < RUN_ALIGNMENTS; alignment++) {
        rates->fetched_run[alignment] = runs[alignment][0];
        rates->queued_run[alignment] = runs[alignment][1];
    }
    rates->fetch_share = 1.0 / MAX(1, t->kernel->cluster);
    rates->fetched_byte = c->cache_byte;
    rates->outside_line = t->kind->has_producer ? t->shared->outside_row : 0;
    rates->crowding[SIDE_A] = c->crowding;
    rates->crowding[SIDE_B] = c->crowding / (t->kernel->cluster == 1 ? 1 + t->shared->paired : 1);
    rates->per_bank = 1 / MAX(c->banks, 1);
    rates->bank_delay = c->bank_delay;
}

static double cycles_per_byte(const device_caps *caps)
{
    return caps->clock_ghz / caps->memory_gb_per_s;
}

/* A block is one step, of all its products. It reads nothing twice, so the cache is no limit. */
static void rate_packed(const tally *t, kernel_rates *rates)
{
    const cost_profile *c = t->shared;
    const kernel_spec *kernel = t->kernel;
    const side_spec *a = &kernel->side[SIDE_A];
    const side_spec *b = &kernel->side[SIDE_B];
    const int teams =
        PACKED_THREADS / (CEIL_DIV(a->block, a->thread) * CEIL_DIV(b->block, b->thread));
    const double sums = a->thread * b->thread;
    const double product = sums * c->packed_store +
                           kernel->block_k * (sums * lanes_per_multiply(t->caps, kernel->input) +
                                              c->packed_read * (a->thread + b->thread));
    const int turns = CEIL_DIV(kernel->batch, teams);
    rates->step = (block_time){turns * product * issue_scale(t->caps), c->packed_latency};
    /* A thread's single stores each fill only part of a sector. An aligned A has whole chunks of
     * rows. */
    const int chunk = chunk_sums(kernel->input);
    const bool in_chunks = a->thread % chunk == 0 && a->aligned && !a->k_major;
    rates->written_byte = cycles_per_byte(t->caps) *
                          (c->packed_byte + (in_chunks ? 0 : a->thread * sums * c->packed_element));
}

/* Those that are little more than a constant. */
static kernel_rates rate_launch(const tally *t)
{
    const class_costs *c = t->costs;
    const cost_profile *shared = t->shared;
    const double launch = t->caps->launch_us * t->caps->clock_ghz * 1e3;
    const double byte = cycles_per_byte(t->caps);
    return (kernel_rates){
        .microseconds = 1 / (1e3 * t->caps->clock_ghz),
        .start = launch + c->start + is_quantised(t->kernel, SIDE_A) * c->weights_start +
                 (t->kernel->cluster > 1 ? shared->cluster_start : 0),
        .late_start = t->kind->has_producer ? shared->late_start : 0,
        .warm_bytes = MAX(shared->warm_bytes, 1),
        .cold_start = c->cold_start,
        .shown = t->kernel->ping_pong ? shared->ping_pong_shown : 1,
        .last_shown = t->kernel->ping_pong ? shared->ping_pong_last : 0,
        .alone = t->kernel->ping_pong ? shared->ping_pong_alone : 0,
        .contention = c->contention,
        .read_byte = byte * shared->read_byte,
        .written_byte = byte * shared->written_byte,
        .ragged_run = byte * c->written_run,
        .partial_byte = byte * c->partial_byte,
        .reduce = {launch + shared->reduce_start, shared->reduce_block, shared->reduce_trip},
        .repack = {launch + shared->repack_start, shared->repack_block, 0},
    };
}

kernel_rates rate_kernel(const cost_profile *costs, const device_caps *caps, const gemm_plan *plan)
{
    const kernel_spec *kernel = &plan->kernel;
    const kind_row *kind = kind_of(kernel);
    const int feeding_warpgroups = !kind->has_producer ? 0 : kernel->limbs ? 2 : 1;
    tally t = {caps,
               costs,
               &costs->of[classify_kernel(kernel)],
               kernel,
               kind,
               .warps =
                   (double)plan->footprint.threads / WARP - feeding_warpgroups * WARPGROUP_WARPS,
               .extra_passes = plan->footprint.extra_passes};
    kernel_rates rates = rate_launch(&t);
    if (kind->takes_whole_products) {
        rate_packed(&t, &rates);
    } else {
        rate_step(&t, &rates);
        rate_tile(&t, &rates);
        rate_stores(&t, &rates);
        rate_cache(&t, &rates);
    }
    return rates;
}

#include "dispatch/plan/pieces.h"

#include "dispatch/plan/long_sums.h"
#include "ptx/gemm/mainloop/prefetch.h"

#include <math.h>

/* What a tile's start and store cost, as values of k; and the least that a step takes. */
enum { TILE_OVERHEAD_K = 16, STEP_LATENCY_CYCLES = 1000 };

enum { LIMITED_INVARIANT_K = 4096 };

/* The device's time for one value of k in one tile. */
static double tile_microseconds(const device_caps *caps, const gemm_plan *plan)
{
    const kernel_spec *kernel = &plan->kernel;
    const format_facts *input = &formats[kernel->input];
    const double m = kernel->side[SIDE_A].block;
    const double n = kernel->side[SIDE_B].block;
    const double per_cycle = kind_of(kernel)->holds_matrices
                                 ? caps->unit_half_lanes
                                 : caps->unit_fma_lanes / lanes_per_multiply(caps, kernel->input);
    const double arithmetic = m * n * kernel->batch / per_cycle;
    const double waiting = (double)STEP_LATENCY_CYCLES / kernel->block_k / plan->resident_blocks;
    const double bytes = (m + n) * kernel->batch * input->bytes;
    return fmax(fmax(arithmetic, waiting) / caps->clock_ghz / caps->units,
                bytes / caps->memory_gb_per_s) /
           1e3;
}

double rough_microseconds(const device_caps *caps, const gemm_plan *plan, int64_t tiles, int64_t k)
{
    /* Fewer blocks than a wave take no less time. */
    const double charged = fmax((double)tiles, (double)plan->wave / plan->splits);
    return tile_microseconds(caps, plan) * charged * (double)(k + TILE_OVERHEAD_K);
}

/* The most that one of tiles and k can be, given the other, if a launch is to end in time. */
static int64_t most_in_time(const device_caps *caps, const gemm_plan *plan, int64_t other)
{
    if (caps->max_launch_us == 0)
        return MAX_PIECE_EXTENT;
    const double most = caps->max_launch_us / (tile_microseconds(caps, plan) * (double)other);
    return (int64_t)fmin(most, MAX_PIECE_EXTENT);
}

/* Whole steps keep every piece as aligned as the first. Where k cannot be cut, a long launch is
 * better than a refusal. */
static int64_t timely_k(const gemm_shape *shape, const device_caps *caps, const gemm_plan *plan,
                        int64_t tiles)
{
    const int block_k = plan->kernel.block_k;
    if (!can_cut_k(shape) || caps->max_launch_us == 0)
        return MAX_PIECE_EXTENT;
    return MAX(1, most_in_time(caps, plan, tiles) / block_k) * block_k;
}

/* The longest k that one block's loops can run. Half the trips are left for the kernel's others. */
static int64_t reachable_k(const device_caps *caps, const kernel_spec *kernel)
{
    const int64_t steps = caps->max_loop_trips
                              ? caps->max_loop_trips / 2 / count_step_trips(kernel, &caps->limits)
                              : MAX_PIECE_EXTENT;
    return MIN(steps, MAX_PIECE_EXTENT / kernel->block_k) * kernel->block_k;
}

static int64_t max_block_k(const gemm_shape *shape, const device_caps *caps, const gemm_plan *plan)
{
    const int64_t reachable = reachable_k(caps, &plan->kernel);
    const int64_t timely = timely_k(shape, caps, plan, plan->wave);
    const int64_t accurate = accurate_k(shape, &plan->kernel);
    return MIN(accurate, MIN(reachable, timely));
}

int64_t invariant_piece_k(const gemm_shape *shape, const device_caps *caps)
{
    return MIN(shape->k, limits_launches(caps) ? LIMITED_INVARIANT_K : MAX_PIECE_EXTENT / 2);
}

/* The size of the fewest pieces, of whole units if `most` allows, that are nearly equal. */
static int64_t share_evenly(int64_t whole, int64_t most, int64_t unit)
{
    if (whole <= most || most < unit)
        return MIN(whole, most);
    const int64_t units = CEIL_DIV(whole, unit);
    const int64_t pieces = CEIL_DIV(units, most / unit);
    return CEIL_DIV(units, pieces) * unit;
}

static int64_t cut_k(const gemm_shape *shape, const device_caps *caps, const gemm_plan *plan)
{
    if (shape->invariant && can_cut_k(shape))
        return MIN(invariant_piece_k(shape, caps), reachable_k(caps, &plan->kernel));
    const int64_t most = max_block_k(shape, caps, plan);
    /* A k that cannot be cut is refused, with the longest that would do. */
    return can_cut_k(shape) ? share_evenly(shape->k, most, plan->kernel.block_k)
                            : MIN(shape->k, most);
}

/* A quick answer for nearly every shape, where only indices limit a launch. */
static bool fits_one_launch(const gemm_shape *shape, const device_caps *caps)
{
    const double outputs =
        (double)shape->extent[SIDE_A] * (double)shape->extent[SIDE_B] * (double)shape->batch;
    return !limits_launches(caps) && shape->k <= MAX_PIECE_EXTENT / 2 &&
           outputs <= (double)MIN(caps->max_blocks, MAX_PIECE_BLOCKS);
}

static int64_t cut_long_sums(const gemm_shape *shape, const gemm_plan *plan, int splits)
{
    return share_evenly(shape->k, accurate_k(shape, &plan->kernel) * splits, plan->kernel.block_k);
}

static int64_t most_blocks(const device_caps *caps, const gemm_plan *plan, int64_t block_k)
{
    /* Less than a wave would take no less time. */
    const int64_t timely = MAX(plan->wave, most_in_time(caps, plan, block_k + TILE_OVERHEAD_K));
    return MIN(timely, MIN(caps->max_blocks, MAX_PIECE_BLOCKS));
}

static gemm_piece cut_c(const gemm_shape *shape, const kernel_spec *kernel, int64_t k,
                        int64_t most_tiles)
{
    gemm_piece piece = {.k = k};
    int64_t blocks_left = most_tiles;
    for (int side = 0; side < SIDES; side++) {
        const int64_t block = kernel->side[side].block;
        /* Whole chunks keep every piece as aligned as the first. */
        const int64_t most = MIN(blocks_left * block, MAX_PIECE_EXTENT);
        const int64_t chunk = CHUNK_BYTES / formats[shape->input].bytes;
        piece.extent[side] =
            share_evenly(shape->extent[side], most, block % chunk == 0 ? block : chunk);
        blocks_left /= CEIL_DIV(piece.extent[side], block);
    }
    piece.batch = share_evenly(shape->batch, MIN(blocks_left * kernel->batch, MAX_PIECE_EXTENT),
                               kernel->batch);
    return piece;
}

gemm_piece cut_piece(const gemm_shape *shape, const device_caps *caps, const gemm_plan *plan)
{
    if (fits_one_launch(shape, caps))
        return (gemm_piece){{shape->extent[SIDE_A], shape->extent[SIDE_B]},
                            cut_long_sums(shape, plan, 1),
                            shape->batch,
                            WHOLE_C};
    const int64_t k = cut_k(shape, caps, plan);
    return cut_c(shape, &plan->kernel, k, most_blocks(caps, plan, k));
}

gemm_piece cut_grouped_piece(const gemm_shape *shape, const device_caps *caps,
                             const gemm_plan *plan)
{
    const int64_t k = cut_k(shape, caps, plan), most = MIN(caps->max_blocks, MAX_PIECE_BLOCKS);
    if (shape->grouping == ANYBLAS_GROUPS_LISTED)
        return (gemm_piece){
            {shape->extent[SIDE_A], shape->extent[SIDE_B]}, k, shape->batch, WHOLE_C};
    const int64_t timely = most_blocks(caps, plan, typical_product(shape).k);
    if (shape->grouping == ANYBLAS_GROUPS_ALONG_K)
        return cut_c(shape, &plan->kernel, k, timely);

    /* Half of the grid is left for the ragged tile that each group may have. */
    const int block = plan->kernel.side[SIDE_A].block;
    gemm_piece piece = cut_c(shape, &plan->kernel, k, MIN(timely, CEIL_DIV(most, 2)));
    piece.batch = shape->batch;
    piece.extent[SIDE_A] = MIN(piece.extent[SIDE_A], most / 2 / shape->batch * block);
    return piece;
}

gemm_piece cut_split_piece(const gemm_shape *shape, const device_caps *caps, const gemm_plan *plan,
                           int64_t split_k, int64_t most_tiles)
{
    const int64_t tiles = MIN(most_tiles, most_blocks(caps, plan, split_k) / plan->splits);
    const bool is_reachable = split_k <= reachable_k(caps, &plan->kernel);
    return cut_c(shape, &plan->kernel, is_reachable ? shape->k : 0, MAX(1, tiles));
}

int64_t split_piece_k(const gemm_shape *shape, const device_caps *caps, const gemm_plan *plan,
                      int splits)
{
    if (fits_one_launch(shape, caps))
        return cut_long_sums(shape, plan, splits);
    const int64_t by_blocks = MIN(max_block_k(shape, caps, plan) * splits, MAX_PIECE_EXTENT);
    const int64_t by_time = timely_k(shape, caps, plan, count_tiles(&plan->kernel, &plan->piece));
    return share_evenly(shape->k, MAX(plan->piece.k, MIN(by_blocks, by_time)),
                        plan->kernel.block_k);
}

/* An analytical model of a plan's time. Four things can bound a kernel: its arithmetic, waiting for
 * each step's loads, the L2 cache and memory. Each is worked out alone, and the largest counts
 * most. */
#include "cost.h"

#include "cost_terms.h"

static const struct {
    double reduce_start, reduce_trip, reduce_traffic, reduce_block;
    double repack_start, repack_traffic, repack_block;
} fitted = {
    .reduce_start = 1410,
    .reduce_trip = 958,
    .reduce_traffic = 0.899,
    .reduce_block = 402,
    .repack_start = 1770,
    .repack_traffic = 1.4,
    .repack_block = 364,
};

unit_load load_unit(const device_caps *caps, const gemm_plan *plan)
{
    const double units = (double)caps->units / MAX(plan->kernel.cluster, 1);
    const double whole_tiles =
        (double)(count_tiles(&plan->kernel, &plan->piece) - plan->split_tiles);
    const double whole = ceil(whole_tiles / units);
    const double split = ceil((double)plan->split_tiles * plan->splits / units);
    const double steps = MAX(1, ceil((double)plan->piece.k / plan->kernel.block_k));
    return (unit_load){
        .blocks = whole + split,
        .split_blocks = split,
        .steps = whole * steps + split * ceil(steps / plan->splits),
        .together = MIN(whole + split, plan->resident_blocks),
        .k_per_step = (double)plan->piece.k / steps,
    };
}

double run_bytes(const gemm_plan *plan, int side)
{
    const side_spec *s = &plan->kernel.side[side];
    if (plan->kernel.kind == KERNEL_WARPGROUP)
        return LINE_BYTES;
    return (double)(s->k_major ? plan->kernel.block_k : s->block) *
           formats[plan->kernel.input].bytes;
}

double transfer_cycles(const device_caps *caps, double bytes)
{
    return bytes * caps->clock_ghz / caps->memory_gb_per_s;
}

double memory_cycles(const device_caps *caps, const gemm_plan *plan, double run_waste)
{
    const gemm_piece *piece = &plan->piece;
    double bytes = (double)piece->extent[SIDE_A] * (double)piece->extent[SIDE_B] *
                   formats[plan->kernel.output].bytes;
    for (int side = 0; side < SIDES; side++)
        bytes += (double)piece->extent[side] * (double)piece->k *
                 formats[plan->kernel.input].bytes * (1 + run_waste / run_bytes(plan, side));
    return transfer_cycles(caps, bytes * (double)piece->products);
}

static double reduce_cycles(const device_caps *caps, const gemm_plan *plan)
{
    const double trips =
        ceil((double)plan->splits / (plan->reduce_slices * reduce_loads(plan->reduce_slices)));
    const double blocks = (double)count_reduce_blocks(plan, plan->split_tiles) / caps->units;
    return fitted.reduce_start + trips * fitted.reduce_trip + blocks * fitted.reduce_block +
           transfer_cycles(caps, (double)(plan->workspace_bytes - plan->repack_bytes)) *
               fitted.reduce_traffic;
}

static double repack_cycles(const gemm_shape *shape, const device_caps *caps, const gemm_plan *plan,
                            int side)
{
    const double bytes = (double)plan->repack[side].stride * (double)plan->piece.products;
    const double blocks = (double)count_repack_blocks(shape, side, &plan->piece) / caps->units;
    return transfer_cycles(caps, bytes) * fitted.repack_traffic + blocks * fitted.repack_block;
}

static double count_cuts(int64_t whole, int64_t piece)
{
    return whole > piece ? ceil((double)whole / (double)piece) : 1;
}

static double launch_us(const device_caps *caps, double cycles)
{
    return cycles / (1e3 * caps->clock_ghz) + caps->launch_us;
}

double predict_microseconds(const gemm_shape *shape, const device_caps *caps, const gemm_plan *plan)
{
    const kernel_kind kind = plan->kernel.kind;
    double piece_us =
        launch_us(caps, uses_tensor_cores(kind) ? tensor_core_cycles(shape, caps, plan)
                        : kind == KERNEL_PACKED ? packed_cycles(caps, plan)
                                                : fma_cycles(caps, plan));
    if (plan->split_tiles > 0)
        piece_us += launch_us(caps, reduce_cycles(caps, plan));

    const double m_cuts = count_cuts(shape->extent[SIDE_A], plan->piece.extent[SIDE_A]);
    const double n_cuts = count_cuts(shape->extent[SIDE_B], plan->piece.extent[SIDE_B]);
    /* m varies faster than n, so only a whole A outlives a panel of B. */
    const double repacks[SIDES] = {m_cuts > 1 ? m_cuts * n_cuts : 1, n_cuts};
    double us = m_cuts * n_cuts * piece_us;
    double launches = 0;
    for (int side = 0; side < SIDES; side++) {
        if (!plan->repack[side].is_needed)
            continue;
        launches = MAX(launches, repacks[side]);
        us += repacks[side] * repack_cycles(shape, caps, plan, side) / (1e3 * caps->clock_ghz);
    }
    us += launches * launch_us(caps, fitted.repack_start);
    return us * count_cuts(shape->k, plan->piece.k) * (double)shape->products /
           (double)plan->piece.products;
}

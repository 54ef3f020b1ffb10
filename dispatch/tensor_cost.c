/* The time of kernels that multiply on tensor cores. */
#include "cost_terms.h"
#include "limbs.h"

enum { SCHEDULERS = 4, WARPGROUP_HALF_LANES = 2048 };

/* Pairs are for MMA, then warpgroup kernels. */
static const struct {
    /* Cycles, as a multiple of the data sheet's. */
    double multiply[2], f64_multiply, lone_warp_stall[2], register_stall;
    /* Cycles of shared memory for a line that is read, copied in, or read an element at a time. */
    double line_read[2], line_copied[2], line_unaligned[2], line_by_elements;
    double step[2], block_start[2];
    /* Cycles for a warp's worth of sums. */
    double boxed_value, staged_value[2], slice_value, stored_single[2], reread_value, staged_across;
    double step_latency[2], block_latency[2], cluster_latency, gather_latency[2], gathered_word;
    double cache_cycles_per_byte[2], cache_run_waste, off_line_waste, memory_run_waste,
        crowded_cache;
    /* Cycles of a step on limbs. Pairs are for exact limbs, then scaled ones. */
    double limb_step[2], limb_row[2], limb_row_copied, limb_busy_device, limb_full_tail,
        limb_latency, limb_cut_value;
} fitted = {
    .multiply = {1.38, 1.07},
    .f64_multiply = 0.931,
    .lone_warp_stall = {0.335, 0.0213},
    .register_stall = 0.131,
    .line_read = {0.0736, 0.233},
    .line_copied = {3.03, 1.25},
    .line_unaligned = {3.23, 3.95},
    .line_by_elements = 1.35,
    .step = {0.265, 91.2},
    .block_start = {164, 1280},
    .boxed_value = 1.12,
    .staged_value = {2.21, 0.193},
    .slice_value = 3.63,
    .stored_single = {1.95, 7.14},
    .reread_value = 19,
    .staged_across = 3.31,
    .step_latency = {1650, 1220},
    .block_latency = {1750, 2590},
    .cluster_latency = 317,
    .gather_latency = {1560, 2490},
    .gathered_word = 400,
    .cache_cycles_per_byte = {0.00537, 0.00801},
    .cache_run_waste = 4.13,
    .off_line_waste = 145,
    .memory_run_waste = 12.8,
    .crowded_cache = 1.16,
    .limb_step = {1150, 1130},
    .limb_row = {8.77, 3.87},
    .limb_row_copied = 2.25,
    .limb_busy_device = 0.0249,
    .limb_full_tail = 0.01,
    .limb_latency = 6500, /* with a margin, so that near ties go to FMAs */
    .limb_cut_value = 11.6,
};

static bool is_warpgroup(const gemm_plan *plan)
{
    return plan->kernel.kind == KERNEL_WARPGROUP;
}

static double multiplying_warps(const gemm_plan *plan)
{
    return count_warps(plan) - (is_warpgroup(plan) ? SCHEDULERS : 0);
}

static double multiply_cycles(const device_caps *caps, const gemm_plan *plan)
{
    const format_facts *input = &formats[plan->kernel.input];
    const double fmas = (double)block_rows(&plan->kernel, SIDE_A) *
                        block_rows(&plan->kernel, SIDE_B) * plan->kernel.block_k * input->parts *
                        input->parts;
    if (input->part_type == IR_F64)
        return fmas / (2.0 * caps->unit_f64_lanes) * fitted.f64_multiply;
    const double half_lanes = is_warpgroup(plan) ? WARPGROUP_HALF_LANES : caps->unit_half_lanes;
    const int limbs = plan->kernel.limbs;
    const double halves = limbs ? count_limb_products(limbs) : input->bytes / 2.0;
    return fmas * halves / half_lanes * fitted.multiply[is_warpgroup(plan)];
}

static double shared_memory_cycles(const gemm_plan *plan, int side)
{
    const kernel_spec *kernel = &plan->kernel;
    const side_spec *s = &kernel->side[side];
    const int which = is_warpgroup(plan);
    const int bytes = formats[kernel->input].bytes;
    const double lines =
        (double)block_rows(&plan->kernel, side) * kernel->block_k * bytes / LINE_BYTES;
    const double other_rows =
        which && side != divided_side(kernel) ? GROUP_ROWS : kernel->side[1 - side].warp;
    const double readers = (double)block_rows(&plan->kernel, 1 - side) / other_rows;
    const bool by_elements = !which && !s->k_major && bytes != 2 && bytes <= 4;
    const double read =
        fitted.line_read[which] + (by_elements ? fitted.line_by_elements * 4 / bytes : 0);
    return lines * (readers * read + fitted.line_copied[which] +
                    (s->aligned ? 0 : fitted.line_unaligned[which] * 4 / bytes));
}

/* To start a tile and to store it. */
static double tile_cycles(const gemm_shape *shape, const gemm_plan *plan, bool is_split)
{
    const kernel_spec *kernel = &plan->kernel;
    const int which = is_warpgroup(plan);
    const int bytes = formats[kernel->output].bytes;
    const int64_t m = plan->piece.extent[SIDE_A];
    const double values = (double)block_rows(&plan->kernel, SIDE_A) *
                          block_rows(&plan->kernel, SIDE_B) * sum_registers(kernel->output) / WARP;
    const bool is_boxed = which && !is_split && formats[kernel->output].parts == 1 &&
                          !shape->pointer_arrays && plan->piece.k == shape->k &&
                          m * bytes % CHUNK_BYTES == 0 &&
                          kernel->side[whole_side(kernel)].warp * bytes >= LINE_BYTES;
    const bool in_singles = !is_split && m % chunk_sums(kernel->output) != 0;
    const double staged = fitted.staged_value[which] + kernel->slices * fitted.slice_value +
                          (in_singles ? fitted.stored_single[which] : 0) +
                          (plan->piece.k < shape->k ? fitted.reread_value : 0) +
                          (which && divided_side(kernel) == SIDE_A ? fitted.staged_across : 0);
    return fitted.block_start[which] * (which ? 1 : count_warps(plan)) +
           values * (is_boxed ? fitted.boxed_value * bytes : staged);
}

/* What taking an operand through registers adds to a multiply. */
static double register_stall(const gemm_plan *plan)
{
    const kernel_spec *kernel = &plan->kernel;
    const side_spec *divided = &kernel->side[divided_side(kernel)];
    const bool waits = is_warpgroup(plan) && kernel->input == FORMAT_TF32 &&
                       !(divided->k_major && divided->aligned);
    return waits ? fitted.register_stall : 0;
}

/* On limbs, a warpgroup kernel is bound by the instructions that cut and add. A device that runs
 * it on every unit also lowers its clock. */
static double group_limb_step(const gemm_plan *plan)
{
    const kernel_spec *kernel = &plan->kernel;
    const int which = limbs_are_scaled(kernel);
    double step =
        fitted.limb_step[which] + fitted.limb_row[which] * block_rows(kernel, whole_side(kernel));
    for (int side = 0; side < SIDES; side++)
        step += kernel->side[side].aligned ? 0 : fitted.limb_row_copied * block_rows(kernel, side);
    const double tiles = (double)count_tiles(kernel, &plan->piece) * plan->splits;
    const double for_tail = plan->split_tiles > 0 && tiles > (double)(plan->splits * plan->wave)
                                ? fitted.limb_full_tail
                                : 0;
    return step * (1 + fitted.limb_busy_device * MIN(1, tiles / (double)plan->wave) + for_tail);
}

/* Each warp of an MMA kernel cuts all that it reads. */
static double cutting_cycles(const gemm_plan *plan)
{
    const kernel_spec *kernel = &plan->kernel;
    const double values = (double)(kernel->side[SIDE_A].warp + kernel->side[SIDE_B].warp) *
                          kernel->block_k * formats[kernel->input].parts / kernel->slices / WARP;
    return kernel->limbs ? fitted.limb_cut_value * values * count_warps(plan) / SCHEDULERS : 0;
}

static double step_cycles(const device_caps *caps, const gemm_plan *plan, const unit_load *unit)
{
    const int which = is_warpgroup(plan);
    if (which && plan->kernel.limbs)
        return group_limb_step(plan);
    const double shared = shared_memory_cycles(plan, SIDE_A) + shared_memory_cycles(plan, SIDE_B);
    const double warps = unit->together * multiplying_warps(plan) / SCHEDULERS;
    const double pace = (ceil(warps) + fitted.lone_warp_stall[which] / ceil(warps)) / warps;
    const double arithmetic = multiply_cycles(caps, plan) + cutting_cycles(plan);
    return smooth_max(arithmetic * (pace + register_stall(plan) / warps), shared) +
           fitted.step[which] * (which ? 1 : count_warps(plan));
}

static double busy_cycles(const gemm_shape *shape, const device_caps *caps, const gemm_plan *plan,
                          const unit_load *unit)
{
    return unit->steps * step_cycles(caps, plan, unit) +
           (unit->blocks - unit->split_blocks) * tile_cycles(shape, plan, false) +
           unit->split_blocks * tile_cycles(shape, plan, true);
}

static double run_waste(const gemm_shape *shape, const gemm_plan *plan, int side)
{
    const bool on_lines = shape->layout[side].on_lines || plan->repack[side].is_needed;
    return fitted.cache_run_waste + (on_lines ? 0 : fitted.off_line_waste);
}

/* A unit gets more of the L2 cache's bandwidth while others are idle. */
static double cache_cycles(const gemm_shape *shape, const device_caps *caps, const gemm_plan *plan,
                           const unit_load *unit)
{
    const kernel_spec *kernel = &plan->kernel;
    const int cluster = MAX(kernel->cluster, 1);
    double rows = 0;
    for (int side = 0; side < SIDES; side++)
        rows += (double)MIN(kernel->side[side].block, plan->piece.extent[side]) / cluster *
                (1 + run_waste(shape, plan, side) / run_bytes(plan, side));
    const double blocks =
        (double)(count_tiles(kernel, &plan->piece) + plan->split_tiles * (plan->splits - 1)) *
        cluster;
    const double crowding = 1 + fitted.crowded_cache * blocks / (unit->blocks * caps->units);
    return rows * unit->k_per_step * unit->steps * formats[kernel->input].bytes *
           fitted.cache_cycles_per_byte[is_warpgroup(plan)] * crowding;
}

/* A cooperative kernel waits for the elements of each word in turn. */
static double gathering_latency(const gemm_plan *plan)
{
    const kernel_spec *kernel = &plan->kernel;
    double rows = 0;
    for (const side_spec *s = kernel->side; s < kernel->side + SIDES; s++)
        rows += s->aligned ? 0 : s->block;
    const double words = rows * kernel->block_k * formats[kernel->input].bytes / WORD_BYTES;
    return fitted.gathered_word * words / plan->footprint.threads;
}

/* Narrow elements that are not aligned pass through registers, which hold one step at a time. */
static double step_latency(const gemm_plan *plan)
{
    const kernel_spec *kernel = &plan->kernel;
    if (kernel->kind == KERNEL_COOPERATIVE)
        return fitted.step_latency[0] + gathering_latency(plan);
    if (formats[kernel->input].bytes <= 2 &&
        !(kernel->side[SIDE_A].aligned && kernel->side[SIDE_B].aligned))
        return fitted.gather_latency[is_warpgroup(plan)];
    return fitted.step_latency[is_warpgroup(plan)] / (kernel->stages - 1);
}

double tensor_core_cycles(const gemm_shape *shape, const device_caps *caps, const gemm_plan *plan)
{
    const int which = is_warpgroup(plan);
    const unit_load unit = load_unit(caps, plan);
    const double rounds = ceil(unit.blocks / unit.together);
    const double waiting = rounds * unit.steps / unit.blocks * step_latency(plan);
    /* A persistent block fills its pipeline once. */
    const double starting =
        (which ? 1 : MAX(1, rounds / unit.together)) * fitted.block_latency[which] +
        (plan->kernel.cluster > 1 ? fitted.cluster_latency : 0) +
        (plan->kernel.limbs ? fitted.limb_latency : 0);
    const double on_unit =
        smooth_max(busy_cycles(shape, caps, plan, &unit), cache_cycles(shape, caps, plan, &unit));
    return starting + smooth_max(smooth_max(on_unit, waiting),
                                 memory_cycles(caps, plan, fitted.memory_run_waste));
}

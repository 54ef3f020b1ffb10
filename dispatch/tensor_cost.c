/* The time of kernels that multiply on tensor cores. */
#include "cost_terms.h"

enum { SCHEDULERS = 4, WARPGROUP_HALF_LANES = 2048 };

/* Pairs are for MMA, then warpgroup kernels. */
static const struct {
    /* Cycles, as a multiple of the data sheet's. */
    double multiply[2], f64_multiply, lone_warp_stall[2], register_stall;
    /* Cycles of shared memory for a line that is read, copied in, or read an element at a time. */
    double line_read[2], line_copied[2], line_unaligned, line_by_elements;
    double step[2], block_start[2];
    /* Cycles for a warp's worth of sums. */
    double boxed_value, staged_value[2], slice_value, stored_single[2], reread_value, staged_across;
    double step_latency[2], block_latency[2], cluster_latency, gather_latency;
    double cache_cycles_per_byte[2], cache_run_waste, off_line_waste, memory_run_waste,
        crowded_cache;
} fitted = {
    .multiply = {1.28, 1.07},
    .f64_multiply = 0.923,
    .lone_warp_stall = {0.359, 0.0344},
    .register_stall = 0.0911,
    .line_read = {0.155, 0.503},
    .line_copied = {2.82, 1.21},
    .line_unaligned = 3.08,
    .line_by_elements = 1.3,
    .step = {0.757, 58.2},
    .block_start = {190, 1460},
    .boxed_value = 1.11,
    .staged_value = {2.35, 0.426},
    .slice_value = 3.16,
    .stored_single = {1.72, 7.19},
    .reread_value = 18.5,
    .staged_across = 3.01,
    .step_latency = {1740, 1300},
    .block_latency = {1530, 2250},
    .cluster_latency = 436,
    .gather_latency = 1640,
    .cache_cycles_per_byte = {0.00522, 0.0081},
    .cache_run_waste = 7.75,
    .off_line_waste = 162,
    .memory_run_waste = 14.7,
    .crowded_cache = 0.936,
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
    return fmas * input->bytes / (2 * half_lanes) * fitted.multiply[is_warpgroup(plan)];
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
                    (s->aligned ? 0 : fitted.line_unaligned * 4 / bytes));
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
                          kernel->side[1 - divided_side(kernel)].warp * bytes >= LINE_BYTES;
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
    const bool waits = is_warpgroup(plan) && kernel->input == FORMAT_TF32 &&
                       !kernel->side[divided_side(kernel)].k_major;
    return waits ? fitted.register_stall : 0;
}

static double busy_cycles(const gemm_shape *shape, const device_caps *caps, const gemm_plan *plan,
                          const unit_load *unit)
{
    const int which = is_warpgroup(plan);
    const double shared = shared_memory_cycles(plan, SIDE_A) + shared_memory_cycles(plan, SIDE_B);
    const double warps = unit->together * multiplying_warps(plan) / SCHEDULERS;
    const double pace = (ceil(warps) + fitted.lone_warp_stall[which] / ceil(warps)) / warps;
    const double step =
        smooth_max(multiply_cycles(caps, plan) * (pace + register_stall(plan) / warps), shared) +
        fitted.step[which] * (which ? 1 : count_warps(plan));
    return unit->steps * step +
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

/* Narrow elements that are not aligned pass through registers, which hold one step at a time. */
static double step_latency(const gemm_plan *plan)
{
    const kernel_spec *kernel = &plan->kernel;
    if (formats[kernel->input].bytes <= 2 &&
        !(kernel->side[SIDE_A].aligned && kernel->side[SIDE_B].aligned))
        return fitted.gather_latency;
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
        (plan->kernel.cluster > 1 ? fitted.cluster_latency : 0);
    const double on_unit =
        smooth_max(busy_cycles(shape, caps, plan, &unit), cache_cycles(shape, caps, plan, &unit));
    return starting + smooth_max(smooth_max(on_unit, waiting),
                                 memory_cycles(caps, plan, fitted.memory_run_waste));
}

/* The time of kernels that multiply with FMAs. */
#include "cost_terms.h"

enum { SCHEDULERS = 4 };

typedef enum { COPY_CHUNKS, COPY_SINGLES, COPY_TRANSPOSED, COPY_KINDS } copy_kind;

/* Pairs are for tiled, then streaming kernels. */
static const struct {
    /* Issue slots, for one warp's instruction and all that comes with it. */
    double fma, fma_with_k_major_fragment, shared_read, copy[COPY_KINDS], load, step;
    double block_start[2], staged_value, stored_value, stored_single;
    /* Cycles of the unit's one path to L1 and shared memory. */
    double copy_path[COPY_KINDS], load_path_by_line, load_path_by_value;
    double fill; /* the share of that which each stage costs again, to fill the pipeline */
    double lone_warp_stall;
    /* Cycles of waiting. */
    double step_latency[2], block_latency[2], slice_latency;
    /* The bytes wasted on each contiguous run, by the L2 cache and by memory. */
    double cache_cycles_per_byte, cache_run_waste[2], memory_run_waste;
    double packed_start, packed_store, packed_read, packed_latency, packed_single_waste;
} fitted = {
    .fma = 0.971,
    .fma_with_k_major_fragment = 0.237,
    .shared_read = 0.137,
    .copy = {2.29, 5.01, 4.44},
    .load = 10.8,
    .step = 2.86,
    .block_start = {356, 229},
    .staged_value = 12.8,
    .stored_value = 17.7,
    .stored_single = 4.39,
    .copy_path = {13.1, 3.31, 3.76},
    .load_path_by_line = 0.135,
    .load_path_by_value = 1.47,
    .fill = 0.317,
    .lone_warp_stall = 0.112,
    .step_latency = {302, 865},
    .block_latency = {361, 123},
    .slice_latency = 8.97,
    .cache_cycles_per_byte = 0.0173,
    .cache_run_waste = {16.6, 64},
    .memory_run_waste = 32.28,
    .packed_start = 50.4,
    .packed_store = 50.9,
    .packed_read = 0.586,
    .packed_latency = 3470,
    .packed_single_waste = 0.00628,
};

/* What one block spends on one step along k. */
typedef struct {
    double issue_slots;
    double path_cycles;
} step_cost;

static void add_tiled_side(step_cost *step, const gemm_plan *plan, const side_spec *side)
{
    const kernel_spec *kernel = &plan->kernel;
    const int read_width =
        side->fragment > 1 ? side->fragment : widest_vector(kernel->input, side->thread);
    const double reads =
        count_warps(plan) * side->thread * kernel->block_k / (kernel->slices * read_width);
    const double copies = (double)side->block * kernel->block_k /
                          (side->aligned ? chunk_sums(kernel->input) * WARP : WARP);
    const bool transposes = side->k_major && side->fragment == 1;
    const copy_kind kind = side->aligned ? COPY_CHUNKS
                           : transposes  ? COPY_TRANSPOSED
                                         : COPY_SINGLES;
    step->issue_slots += reads * fitted.shared_read + copies * fitted.copy[kind];
    step->path_cycles +=
        reads * read_width * sum_registers(kernel->input) / 2 + copies * fitted.copy_path[kind];
}

static void add_streaming_side(step_cost *step, const gemm_plan *plan, const side_spec *side)
{
    const kernel_spec *kernel = &plan->kernel;
    const side_spec *a = &kernel->side[SIDE_A];
    const side_spec *b = &kernel->side[SIDE_B];
    const double row_lanes = (double)side->warp / side->thread;
    const double k_lanes = (double)WARP * a->thread * b->thread / (a->warp * b->warp);
    const int width = !side->aligned  ? 1
                      : side->k_major ? chunk_sums(kernel->input)
                                      : widest_vector(kernel->input, side->thread);
    const double loads =
        count_warps(plan) * side->thread * kernel->block_k / (kernel->slices * width);
    const double lane_bytes =
        (side->k_major ? k_lanes : row_lanes) * width * formats[plan->kernel.input].bytes;
    const double lines = (side->k_major ? row_lanes : k_lanes) * MAX(1, lane_bytes / LINE_BYTES);
    step->issue_slots += loads * fitted.load;
    step->path_cycles += loads * (lines * fitted.load_path_by_line +
                                  width * sum_registers(kernel->input) * fitted.load_path_by_value);
}

/* Issue slots for one element's multiply-add. */
static double multiply_slots(const device_caps *caps, format f)
{
    const double lanes = value_type(f) == IR_F64 ? caps->unit_f64_lanes : caps->unit_fma_lanes;
    return formats[f].parts * formats[f].parts * caps->unit_fma_lanes / lanes;
}

static step_cost cost_step(const device_caps *caps, const gemm_plan *plan)
{
    const kernel_spec *kernel = &plan->kernel;
    const double fmas =
        (double)kernel->side[SIDE_A].block * kernel->side[SIDE_B].block * kernel->block_k / WARP;
    step_cost step = {fmas * fitted.fma * multiply_slots(caps, kernel->input) +
                          count_warps(plan) * fitted.step,
                      0};
    for (const side_spec *side = kernel->side; side < kernel->side + SIDES; side++) {
        if (side->fragment > 1)
            step.issue_slots += fmas * fitted.fma_with_k_major_fragment;
        if (kernel->kind == KERNEL_TILED)
            add_tiled_side(&step, plan, side);
        else
            add_streaming_side(&step, plan, side);
    }
    return step;
}

/* How many blocks' worth of time these blocks take side by side. The scheduler with the most warps
 * sets the pace, and stalls less the more it has. */
static double pace(const gemm_plan *plan, double blocks)
{
    const double most_warps = ceil(blocks * count_warps(plan) / SCHEDULERS);
    return (most_warps + fitted.lone_warp_stall / most_warps) * SCHEDULERS / count_warps(plan);
}

static double issue_cycles(const device_caps *caps, const gemm_plan *plan, const unit_load *unit)
{
    const kernel_spec *kernel = &plan->kernel;
    const double slots_per_cycle = (double)caps->unit_fma_lanes / WARP;
    const step_cost step = cost_step(caps, plan);
    const bool stores_vectors =
        plan->piece.extent[SIDE_A] % chunk_sums(kernel->input) == 0 || plan->splits > 1;
    const double values = (double)kernel->side[SIDE_A].block * kernel->side[SIDE_B].block / WARP;
    const double block_slots =
        count_warps(plan) * fitted.block_start[kernel->kind] +
        values * (kernel->slices * fitted.staged_value + fitted.stored_value +
                  (stores_vectors ? 0 : fitted.stored_single));
    const double cycles =
        unit->steps * smooth_max(step.issue_slots / slots_per_cycle, step.path_cycles) +
        unit->blocks * (kernel->stages - 1) * step.path_cycles * fitted.fill +
        unit->blocks * block_slots / slots_per_cycle;

    const double left_over = fmod(unit->blocks, unit->together);
    const double paced_blocks = floor(unit->blocks / unit->together) * pace(plan, unit->together) +
                                (left_over > 0 ? pace(plan, left_over) : 0);
    return cycles * paced_blocks / unit->blocks;
}

static double cache_cycles(const gemm_plan *plan, const unit_load *unit)
{
    double rows = 0;
    for (int side = 0; side < SIDES; side++) {
        const side_spec *s = &plan->kernel.side[side];
        rows += (double)MIN(s->block, plan->piece.extent[side]) *
                (1 + fitted.cache_run_waste[s->aligned] / run_bytes(plan, side));
    }
    return rows * unit->k_per_step * unit->steps * formats[plan->kernel.input].bytes *
           fitted.cache_cycles_per_byte;
}

double fma_cycles(const device_caps *caps, const gemm_plan *plan)
{
    const kernel_spec *kernel = &plan->kernel;
    const unit_load unit = load_unit(caps, plan);
    const double rounds = ceil(unit.blocks / unit.together);
    const double block_latency =
        fitted.block_latency[kernel->kind] + fitted.slice_latency * MIN(kernel->slices, WARP);
    const double step_latency = fitted.step_latency[kernel->kind] / MAX(1, kernel->stages - 1);
    const double waiting = rounds * (unit.steps / unit.blocks * step_latency + block_latency);

    /* One block's waits hide behind the work of the others beside it. */
    const double on_unit = smooth_max(issue_cycles(caps, plan, &unit), cache_cycles(plan, &unit)) +
                           waiting / unit.together;
    return smooth_max(smooth_max(on_unit, waiting),
                      memory_cycles(caps, plan, fitted.memory_run_waste));
}

double packed_cycles(const device_caps *caps, const gemm_plan *plan)
{
    const kernel_spec *kernel = &plan->kernel;
    const side_spec *a = &kernel->side[SIDE_A];
    const side_spec *b = &kernel->side[SIDE_B];
    const int teams =
        PACKED_THREADS / (CEIL_DIV(a->block, a->thread) * CEIL_DIV(b->block, b->thread));
    const double sums = a->thread * b->thread;
    const double product_slots = sums * fitted.packed_store +
                                 kernel->block_k * (sums * multiply_slots(caps, kernel->input) +
                                                    fitted.packed_read * (a->thread + b->thread));
    const double thread_slots =
        fitted.packed_start + ceil((double)kernel->products / teams) * product_slots;
    const unit_load unit = load_unit(caps, plan);
    const double issuing = unit.blocks * thread_slots * PACKED_THREADS / caps->unit_fma_lanes;
    const double waiting =
        ceil(unit.blocks / unit.together) * (fitted.packed_latency + thread_slots);
    /* A thread's single stores each fill only part of a sector. */
    const double singles = a->thread % chunk_sums(kernel->input) == 0 &&
                                   a->block % chunk_sums(kernel->input) == 0 && !a->k_major
                               ? 0
                               : a->thread * sums;
    return smooth_max(smooth_max(issuing, waiting),
                      memory_cycles(caps, plan, 0) * (1 + singles * fitted.packed_single_waste));
}

#include "dispatch/plan/kernel.h"

#include "dispatch/plan/long_sums.h"
#include "ptx/gemm/emulation/limbs.h"
#include "ptx/gemm/mainloop/simt/packed.h"
#include "ptx/kinds.h"

enum { LEAST_GOOD_STAGES = 3 };

/* Limbs pass through registers, which can take any layout. */
static bool multiplies_what_tma_loads(const anyblasAlgorithm_t *algorithm)
{
    return kernel_kinds[algorithm->kernel]->has_producer && !algorithm->emulation;
}

/* Whether a tensor-core kernel would read the operand an element at a time, or not at all. */
static bool is_unfit(const gemm_shape *shape, int side, const anyblasAlgorithm_t *algorithm)
{
    const operand_layout *layout = &shape->layout[side];
    const int bytes = element_bytes_of(shape, side);
    const bool is_m_side = swaps_ab(algorithm, shape->input) == (side == SIDE_B);
    if (multiplies_what_tma_loads(algorithm))
        return !layout->takes_tma ||
               (!layout->k_major && (bytes == 1 || (bytes == WORD_BYTES && !is_m_side)));
    return uses_tensor_cores((kernel_kind)algorithm->kernel) && layout->unit < CHUNK_BYTES &&
           bytes < WORD_BYTES;
}

static bool gains_by_repacking(const gemm_shape *shape, int side,
                               const anyblasAlgorithm_t *algorithm)
{
    return is_unfit(shape, side, algorithm) ||
           (multiplies_what_tma_loads(algorithm) && shape->layout[side].runs != ON_LINES);
}

static void specify_side(const gemm_shape *shape, int side, gemm_plan *plan)
{
    const operand_layout *layout = &shape->layout[side];
    side_spec *s = &plan->kernel.side[side];
    s->stored = shape->stored[side];
    s->transform = plan->kernel.input == FORMAT_TF32 ? TRANSFORM_ROUND_TO_TF32 : TRANSFORM_NONE;
    s->is_scaled = is_fp8(s->stored);
    s->scale_rows = shape->scale_rows[side];
    s->k_major = layout->k_major;
    s->conjugate = layout->conjugate;
    s->aligned = kind_of(&plan->kernel)->has_producer
                     ? layout->takes_tma
                     : layout->unit == CHUNK_BYTES &&
                           (s->k_major || s->block % chunk_sums(shape->input) == 0);
    if (plan->repack[side].is_needed) {
        s->aligned = true;
        const int bytes = element_bytes_of(shape, side);
        s->k_major |= bytes == WORD_BYTES || (bytes == 1 && kind_of(&plan->kernel)->has_producer);
    }
}

static int count_limbs(anyblasEmulation_t emulation)
{
    return emulation == ANYBLAS_EMULATION_BF16X6  ? EXACT_LIMBS
           : emulation == ANYBLAS_EMULATION_F16X3 ? FAST_LIMBS
                                                  : 0;
}

/* Most kernels test for a bias and an activation as they run, which halves their number. It would
 * slow these two, for which storing is much of the work. */
static bool has_fused_epilogue(const gemm_shape *shape, kernel_kind kind)
{
    return !shape->traits.exists &&
           (kernel_kinds[kind]->fuses_on_demand ? shape->fused : is_real_float(shape->output));
}

/* One flag serves both sides: a kernel that gathers either gains little by copying the other. */
static bool copies_words(const gemm_shape *shape, const ir_limits *limits,
                         const kernel_spec *kernel)
{
    int unaligned = 0;
    int in_words = 0;
    for (int side = 0; side < SIDES; side++) {
        unaligned += !kernel->side[side].aligned;
        in_words += !kernel->side[side].aligned && shape->layout[side].unit >= WORD_BYTES;
    }
    return unaligned > 0 && in_words == unaligned && formats[shape->input].bytes == 2 &&
           uses_tensor_cores(kernel->kind) && limits->features & IR_ASYNC_COPY;
}

static void specify(const gemm_shape *shape, const ir_limits *limits,
                    const anyblasAlgorithm_t *algorithm, gemm_plan *plan)
{
    const kernel_kind kind = (kernel_kind)algorithm->kernel;
    const bool rounds = uses_tensor_cores(kind) && !algorithm->emulation;
    plan->kernel = (kernel_spec){
        .kind = kind,
        .input = shape->input == FORMAT_TF32 && !rounds ? FORMAT_F32 : shape->input,
        .output = shape->output,
        .side = {{.block = algorithm->blockM,
                  .warp = algorithm->warpM,
                  .thread = algorithm->threadM,
                  .fragment = algorithm->fragmentA},
                 {.block = algorithm->blockN,
                  .warp = algorithm->warpN,
                  .thread = algorithm->threadN,
                  .fragment = algorithm->fragmentB}},
        .block_k = algorithm->blockK,
        .slices = algorithm->slices,
        .stages = algorithm->stages,
        .batch = algorithm->products,
        .cluster = algorithm->cluster,
        .swap_ab = (int16_t)(kernel_kinds[kind]->has_producer && !has_weights(shape) &&
                             swaps_ab(algorithm, shape->input)),
        .limbs = count_limbs(algorithm->emulation),
        .pointer_arrays = kernel_kinds[kind]->takes_whole_products && shape->pointer_arrays,
        .fused = has_fused_epilogue(shape, kind),
        .stair = shape->stair,
        .skips = shape->skips,
        .weights = shape->weights,
        .grouping = (anyblasGrouping_t)shape->grouping,
        .traits = shape->traits,
    };
    for (int side = 0; side < SIDES; side++) {
        plan->repack[side].is_needed = algorithm->repacks & ANYBLAS_REPACK_A << side &&
                                       gains_by_repacking(shape, side, algorithm);
        specify_side(shape, side, plan);
    }
    if (kernel_kinds[kind]->specify)
        kernel_kinds[kind]->specify(&plan->kernel, limits);
    plan->kernel.sums_runs = (int16_t)(errs_in_sums(&plan->kernel) && needs_runs(shape));
    plan->kernel.in_words = copies_words(shape, limits, &plan->kernel);
}

int find_unfit_operands(const gemm_shape *shape, const anyblasAlgorithm_t *algorithm)
{
    return (is_unfit(shape, SIDE_A, algorithm) ? ANYBLAS_REPACK_A : 0) |
           (is_unfit(shape, SIDE_B, algorithm) ? ANYBLAS_REPACK_B : 0);
}

static int count_resident_blocks(const kernel_footprint *block, const device_caps *caps)
{
    const int threads = ROUND_UP(block->threads, WARP);
    const int shared_bytes = block_shared_bytes(caps, block->shared_bytes);
    int blocks = MIN(caps->unit_blocks, caps->unit_threads / threads);
    blocks = MIN(blocks, caps->unit_registers / (threads * ROUND_UP(block->registers, 8)));
    blocks = MIN(blocks, caps->unit_shared_bytes / MAX(shared_bytes, 1));
    return MAX(blocks, 1);
}

/* Vulkan leaves the order of a cooperative multiply open, and NVIDIA's kernels for the other types
 * differ in how they round or group. */
static bool has_invariant_tensor_cores(format input, const ir_limits *limits)
{
    return formats[input].bytes == 2 && has_instructions_for_halves(limits, input);
}

/* Kernels give the same bits if they run straight through k with the same kind of instruction. */
static const char *check_invariance(const gemm_shape *shape, const ir_limits *limits,
                                    const kernel_spec *kernel)
{
    if (kernel->slices != 1)
        return "batch-invariant math rules out slices";
    if (has_block_scales(kernel) && kernel->block_k != 16)
        return "block scales round each step's sum, so in batch-invariant math blockK must be 16";
    const bool must_use = !shape->pedantic && has_invariant_tensor_cores(shape->input, limits);
    return uses_tensor_cores(kernel->kind) == must_use ? NULL
           : must_use ? "batch-invariant math keeps 16-bit types on tensor cores"
                      : "batch-invariant math keeps this type off tensor cores";
}

/* A tile must lie within one step, and TMA must not read past it. */
static bool can_climb_stair(const kernel_spec *kernel)
{
    return STAIR_STEP % kernel->side[side_of_stair(kernel->stair)].block == 0 &&
           !kind_of(kernel)->takes_whole_products &&
           (!kind_of(kernel)->has_producer || STAIR_STEP % kernel->block_k == 0);
}

static bool can_skip_cells(const gemm_plan *plan)
{
    const side_spec *side = plan->kernel.side;
    return CELL_ROWS % side[SIDE_A].block == 0 && CELL_ROWS % side[SIDE_B].block == 0 &&
           !kind_of(&plan->kernel)->takes_whole_products && !repacks_any(plan);
}

static bool holds_product(const gemm_shape *shape, const kernel_spec *kernel)
{
    if (MAX(shape->k, MAX(shape->extent[SIDE_A], shape->extent[SIDE_B])) > MAX_PACKED_SIZE)
        return false;
    const int block[] = {kernel->side[SIDE_A].block, kernel->side[SIDE_B].block, kernel->block_k};
    int sizes[] = {(int)shape->extent[SIDE_A], (int)shape->extent[SIDE_B], (int)shape->k};
    const bool is_exact = memcmp(sizes, block, sizeof block) == 0;
    round_packed_sizes(sizes);
    return is_exact || memcmp(sizes, block, sizeof block) == 0;
}

static const char *check_problem(const gemm_shape *shape, const ir_limits *limits,
                                 const gemm_plan *plan)
{
    const kernel_spec *kernel = &plan->kernel;
    if (shape->pedantic && uses_tensor_cores(kernel->kind))
        return "pedantic math rules out tensor cores";
    const bool repacks_a = plan->repack[SIDE_A].is_needed;
    if (shape->grouping ? repacks_any(plan) : shape->traits.is_gated && repacks_a)
        return "groups, and A under a gate, cannot be repacked";
    if (shape->grouping == ANYBLAS_GROUPS_LISTED && kernel->limbs)
        return "listed groups are not emulated";
    if (kernel->stair && !can_climb_stair(kernel))
        return "the tile does not fit the steps of a triangle";
    if (kernel->skips && !can_skip_cells(plan))
        return "the tile does not fit the cells of a product from residues";
    if (limbs_are_fast(kernel) && !shape->fast)
        return "f16x3 emulation needs ANYBLAS_FAST_MATH";
    if (kind_of(kernel)->takes_whole_products && !holds_product(shape, kernel))
        return "a packed kernel's block sizes must be m, n and k, or those that the selector lists";
    return shape->invariant ? check_invariance(shape, limits, kernel) : NULL;
}

/* A stage may give way to a formula's source or to block scales, and several to wide weights. */
static int count_least_stages(const gemm_shape *shape, int stages)
{
    return has_weights(shape) ? 2 : is_plain(shape) ? stages : MAX(stages - 1, LEAST_GOOD_STAGES);
}

const char *plan_kernel(const gemm_shape *shape, const device_caps *caps,
                        const anyblasAlgorithm_t *algorithm, gemm_plan *plan)
{
    *plan = (gemm_plan){.splits = 1};
    specify(shape, &caps->limits, algorithm, plan);
    const char *refusal = check_problem(shape, &caps->limits, plan);
    refusal = refusal ? refusal : kernel_can_implement(&plan->kernel, &caps->limits);
    if (refusal)
        return refusal;
    if (plan->kernel.cluster > caps->max_cluster)
        return "a part of a GPU takes clusters of at most 2";
    /* Registers hold only one step in flight. */
    if (!(caps->limits.features & IR_ASYNC_COPY))
        plan->kernel.stages = MIN(plan->kernel.stages, prefetches(&caps->limits) ? 1 : 2);
    plan->footprint = kernel_measure(&plan->kernel, &caps->limits);
    const int least_stages = count_least_stages(shape, plan->kernel.stages);
    while (plan->footprint.shared_bytes > caps->limits.max_shared_bytes &&
           plan->kernel.stages > least_stages) {
        plan->kernel.stages--;
        plan->footprint = kernel_measure(&plan->kernel, &caps->limits);
    }
    if (plan->footprint.threads > caps->limits.max_threads)
        return "the device cannot run that many threads in a block";
    if (plan->footprint.shared_bytes > caps->limits.max_shared_bytes)
        return "the device does not have that much shared memory";
    /* Block scales double the sums, and on some devices no tile is left that does not spill. */
    const bool may_spill = prefetches(&caps->limits) && has_block_scales(&plan->kernel);
    if (plan->footprint.registers >
        MIN(caps->max_registers * (1 + may_spill), caps->unit_registers / plan->footprint.threads))
        return "the device does not have that many registers";
    /* One warpgroup kernel's block keeps a unit busy, unless it must dequantise too. */
    const bool is_alone = kind_of(&plan->kernel)->has_producer && !has_weights(shape);
    plan->resident_blocks = is_alone ? 1 : count_resident_blocks(&plan->footprint, caps);
    plan->wave = (int64_t)count_units(caps, &plan->kernel) * plan->resident_blocks;
    if (plan->kernel.cluster > 1)
        plan->wave = MIN(plan->wave, caps->max_blocks / plan->kernel.cluster);
    return plan->wave > 0 ? NULL : "the device cannot run a cluster of that many blocks";
}

kernel_spec specify_repack(const gemm_shape *shape)
{
    const format copied = is_fp8(shape->input) ? FORMAT_S8 : shape->input;
    return (kernel_spec){.kind = KERNEL_REPACK,
                         .input = copied,
                         .output = shape->output,
                         .side = {{.stored = copied}, {.stored = copied}}};
}

kernel_spec specify_reduction(const gemm_shape *shape, const gemm_plan *plan)
{
    const side_spec *side = plan->kernel.side;
    kernel_spec reduction = {
        .kind = KERNEL_SPLITK_REDUCE,
        .input = formats[shape->input].sum,
        .output = shape->output,
        .side = {{.is_scaled = side[SIDE_A].is_scaled}, {.is_scaled = side[SIDE_B].is_scaled}},
        .slices = plan->reduce_slices,
        .fused = has_fused_epilogue(shape, KERNEL_SPLITK_REDUCE),
        .has_source = plan->kernel.has_source,
        .traits = plan->kernel.traits,
        .formula = plan->kernel.formula};
    specify_triangle(plan->kernel.part, plan->kernel.is_hermitian, &reduction);
    return reduction;
}

void specify_triangle(c_part part, bool is_hermitian, kernel_spec *kernel)
{
    kernel->part = part;
    kernel->is_hermitian = is_hermitian;
    kernel->fused &= !writes_one_triangle(part);
}

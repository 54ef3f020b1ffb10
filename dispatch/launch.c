#include "dispatch/launch.h"

#include "base/error.h"
#include "dispatch/plan/pieces.h"

typedef struct {
    const gemm_problem *problem;
    const gemm_plan *plan;
    const launch_resources *resources;
    gemm_piece start, size;
    gemm_arguments arguments;
} piece_launch;

/* The matrix from the piece's first product on, starting at element `within` of run `run`. */
static matrix_arguments place_matrix(const piece_launch *p, int which, int64_t within, int64_t run)
{
    const gemm_shape *shape = &p->problem->shape;
    const gemm_matrix *matrix = &p->problem->matrix[which];
    const uint64_t bytes =
        (uint64_t)formats[which == MATRIX_C ? shape->output : shape->input].bytes;
    const uint64_t product = (uint64_t)p->start.batch;
    const uint64_t ld = (uint64_t)matrix->ld * bytes;
    const uint64_t offset = (uint64_t)run * ld + (uint64_t)within * bytes;
    if (shape->pointer_arrays)
        return (matrix_arguments){matrix->address + product * sizeof(device_address), ld,
                                  offset + (uint64_t)matrix->stride * bytes};
    const uint64_t stride = shape->batch > 1 ? (uint64_t)matrix->stride * bytes : 0;
    return (matrix_arguments){matrix->address + product * stride + offset, ld, stride};
}

static void place_scalar(gemm_arguments *arguments, int which, gemm_scalar scalar)
{
    arguments->scalar[which] = scalar.address ? scalar.address : scalar.bits[0];
    arguments->scalar_rest[which] = scalar.bits[1];
    if (scalar.address)
        arguments->flags |= which == ALPHA ? ALPHA_ON_DEVICE : BETA_ON_DEVICE;
}

static bool ends_k(const piece_launch *p)
{
    return p->start.k + p->size.k >= p->problem->shape.k;
}

static void place_epilogue(piece_launch *p)
{
    const gemm_problem *problem = p->problem;
    gemm_arguments *arguments = &p->arguments;
    place_scalar(arguments, ALPHA, problem->scalar[ALPHA]);
    /* Later pieces of k add to what the first one wrote, and the last one finishes it. */
    const bool adds_to_c = p->start.k > 0 && !p->plan->adds_to_partials;
    place_scalar(arguments, BETA,
                 adds_to_c ? whole_scalar(problem->shape.output, 1) : problem->scalar[BETA]);
    arguments->flags |= p->start.k > 0 && !adds_to_c ? ADDS_TO_PARTIALS : 0U;
    if (is_fp8(problem->shape.input) && problem->shape.k > 0)
        memcpy(arguments->scale, problem->scale, sizeof arguments->scale);
    arguments->flags |= problem->has_half_scalars ? HALF_SCALARS : 0U;
    if (!problem->shape.fused || !ends_k(p))
        return;
    const int64_t first = p->start.extent[p->plan->kernel.gram ? SIDE_B : SIDE_A];
    arguments->bias = problem->bias + (uint64_t)(first * formats[problem->shape.output].bytes);
    arguments->flags |= (problem->bias ? ADDS_BIAS : 0U) |
                        (problem->activation == ANYBLAS_ACTIVATION_RELU ? APPLIES_RELU : 0U) |
                        (problem->activation == ANYBLAS_ACTIVATION_GELU ? APPLIES_GELU : 0U);
}

static void place_piece(piece_launch *p)
{
    const gemm_shape *shape = &p->problem->shape;
    gemm_arguments *arguments = &p->arguments;
    memset(arguments, 0, offsetof(gemm_arguments, map));
    p->size.k = MIN(p->plan->piece.k, shape->k - p->start.k);
    p->size.batch = MIN(p->plan->piece.batch, shape->batch - p->start.batch);
    for (int side = 0; side < SIDES; side++) {
        const int64_t row = p->start.extent[side];
        const bool k_major = shape->layout[side].k_major;
        p->size.extent[side] = MIN(p->plan->piece.extent[side], shape->extent[side] - row);
        arguments->extent[side] = (uint32_t)p->size.extent[side];
        arguments->matrix[side] =
            place_matrix(p, side, k_major ? p->start.k : row, k_major ? row : p->start.k);
    }
    arguments->matrix[MATRIX_C] =
        place_matrix(p, MATRIX_C, p->start.extent[SIDE_A], p->start.extent[SIDE_B]);
    arguments->diagonal = (uint32_t)(p->start.extent[SIDE_A] - p->start.extent[SIDE_B]);
    arguments->k = (uint32_t)p->size.k;
    arguments->batch = (uint32_t)p->size.batch;
    arguments->flags = shape->pointer_arrays ? A_IS_ARRAY * ((1U << MATRICES) - 1) : 0;
    place_epilogue(p);
}

static anyblasStatus_t submit(const launch_resources *resources, const kernel_launch *launch)
{
    const backend *api = resources->dev->backend;
    const bool is_plain = resources->needs_plain_edges && api->launch_plainly;
    return (is_plain ? api->launch_plainly : api->launch)(resources->dev, resources->stream,
                                                          launch);
}

static anyblasStatus_t queue(const piece_launch *p, int kernel, int64_t blocks, double microseconds)
{
    const launch_resources *resources = p->resources;
    const kernel_launch launch = {resources->kernels[kernel], (uint32_t)blocks, &p->arguments,
                                  microseconds};
    return submit(resources, &launch);
}

/* For a kernel that only moves the plan's workspace. */
static double moving_microseconds(const piece_launch *p)
{
    return (double)p->plan->workspace_bytes / (1e3 * p->resources->dev->caps.memory_gb_per_s);
}

/* Whether the piece before has left this one's part of the side in the workspace. */
static bool is_still_repacked(const piece_launch *p, int side)
{
    const gemm_shape *shape = &p->problem->shape;
    const gemm_piece *piece = &p->plan->piece;
    const bool stays = side == SIDE_B || piece->extent[SIDE_A] == shape->extent[SIDE_A];
    const bool is_first_use =
        p->start.extent[SIDE_A] == 0 && (side == SIDE_B || p->start.extent[SIDE_B] == 0);
    return stays && !is_first_use && piece->k == shape->k;
}

static int64_t due_blocks(const piece_launch *p, int side)
{
    const bool is_due = p->plan->repack[side].is_needed && !is_still_repacked(p, side);
    return is_due ? count_repack_blocks(&p->problem->shape, side, &p->size) : 0;
}

/* Makes the copies that are due, and points the piece at them. */
static anyblasStatus_t repack_piece(piece_launch *p)
{
    gemm_arguments *arguments = &p->arguments;
    const matrix_arguments c = arguments->matrix[MATRIX_C];
    const uint32_t flags = arguments->flags;
    for (int side = 0; side < SIDES; side++) {
        const repack_plan *to = &p->plan->repack[side];
        const bool k_major = p->problem->shape.layout[side].k_major;
        const bool transposes = p->plan->kernel.side[side].k_major != k_major;
        arguments->copy[side] =
            (copy_arguments){(uint32_t)to->offset, (uint32_t)to->ld, (uint32_t)to->stride};
        arguments->flags |= ((k_major ? A_IS_K_MAJOR : 0U) | (transposes ? TRANSPOSES_A : 0U))
                            << side;
    }
    arguments->partials = p->resources->workspace;
    arguments->a_blocks = (uint32_t)due_blocks(p, SIDE_A);
    const int64_t blocks = arguments->a_blocks + due_blocks(p, SIDE_B);
    if (blocks > 0)
        TRY(queue(p, PLAN_REPACK, blocks, moving_microseconds(p)));

    arguments->matrix[MATRIX_C] = c;
    arguments->flags = flags;
    for (int side = 0; side < SIDES; side++) {
        const repack_plan *to = &p->plan->repack[side];
        if (to->is_needed) {
            arguments->matrix[side] =
                (matrix_arguments){p->resources->workspace + (uint64_t)to->offset, (uint64_t)to->ld,
                                   (uint64_t)to->stride};
            arguments->flags &= ~((uint32_t)A_IS_ARRAY << side);
        }
    }
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t encode_matrix(piece_launch *p, int which, format element, int64_t run_length,
                                     int64_t runs)
{
    const matrix_arguments *matrix = &p->arguments.matrix[which];
    const bool is_one = matrix->stride == 0;
    const tma_layout layout = {
        .address = matrix->address,
        .type = formats[element].parts > 1 ? IR_U64 : formats[element].part_type,
        .size = {run_length, runs, is_one ? 1 : p->size.batch},
        .stride = {(int64_t)matrix->ld, (int64_t)(is_one ? matrix->ld : matrix->stride)},
        .tma_box_runs = tma_box_runs(&p->plan->kernel, which),
    };
    device *dev = p->resources->dev;
    return dev->backend->encode_tma_map(dev, &layout, p->arguments.map[which]);
}

static anyblasStatus_t encode_tma_maps(piece_launch *p)
{
    const kernel_spec *kernel = &p->plan->kernel;
    gemm_arguments *arguments = &p->arguments;
    memset(arguments->map, 0, sizeof arguments->map);
    for (int side = 0; side < SIDES; side++) {
        if (!kernel->side[side].aligned)
            continue;
        const int64_t rows = p->size.extent[side];
        const bool k_major = kernel->side[side].k_major;
        TRY(encode_matrix(p, side, kernel->input, k_major ? p->size.k : rows,
                          k_major ? rows : p->size.k));
        if (arguments->matrix[side].stride == 0)
            arguments->flags |= (uint32_t)BATCH_SHARES_A << side;
    }
    const int64_t m = p->size.extent[SIDE_A];
    if (p->problem->shape.pointer_arrays || !tma_can_reach(arguments->matrix[MATRIX_C]) ||
        m * formats[kernel->output].bytes % CHUNK_BYTES != 0)
        return ANYBLAS_STATUS_SUCCESS;
    arguments->flags |= C_HAS_TMA_MAP;
    return encode_matrix(p, MATRIX_C, kernel->output, m, p->size.extent[SIDE_B]);
}

static anyblasStatus_t multiply_piece(piece_launch *p)
{
    const gemm_plan *plan = p->plan;
    gemm_arguments *arguments = &p->arguments;
    const int64_t tiles = count_tiles(&plan->kernel, &p->size);
    const int64_t split_tiles = MIN(plan->split_tiles, tiles);
    arguments->whole_tiles = (uint32_t)(tiles - split_tiles);
    const int splits = split_tiles > 0 ? usable_splits(&plan->kernel, p->size.k, plan->splits) : 0;
    arguments->flags |= (uint32_t)splits * ONE_SPLIT;
    arguments->partials = p->resources->workspace + (uint64_t)plan->repack_bytes;
    int64_t blocks = arguments->whole_tiles + split_tiles * splits;
    if (kind_of(&plan->kernel)->has_producer) {
        TRY(encode_tma_maps(p));
        blocks = MIN(blocks, plan->wave) * plan->kernel.cluster;
    }
    const device_caps *caps = &p->resources->dev->caps;
    TRY(queue(p, PLAN_MULTIPLY, blocks,
              caps->max_launch_us > 0 ? rough_microseconds(caps, plan, tiles, p->size.k) : 0));
    if (split_tiles == 0 || (plan->adds_to_partials && !ends_k(p)))
        return ANYBLAS_STATUS_SUCCESS;
    /* A short last piece may have had fewer splits than those before it. */
    if (plan->adds_to_partials)
        arguments->flags += (uint32_t)(plan->splits - splits) * ONE_SPLIT;
    arguments->tile_shape =
        (uint32_t)(plan->kernel.side[SIDE_B].block * TILE_COLUMN + plan->kernel.side[SIDE_A].block);
    return queue(p, PLAN_REDUCE, count_reduce_blocks(plan, split_tiles), moving_microseconds(p));
}

/* Moves one digit of an odometer on, and returns false as it rolls over. */
static bool step(int64_t *start, int64_t size, int64_t end)
{
    *start = size < end - *start ? *start + size : 0;
    return *start != 0;
}

anyblasStatus_t launch_gemm(const gemm_problem *problem, const gemm_plan *plan,
                            const launch_resources *resources)
{
    const gemm_shape *shape = &problem->shape;
    piece_launch p = {.problem = problem, .plan = plan, .resources = resources};
    do {
        place_piece(&p);
        if (plan->repack_bytes > 0)
            TRY(repack_piece(&p));
        TRY(multiply_piece(&p));
    } while (step(&p.start.k, plan->piece.k, shape->k) ||
             step(&p.start.extent[SIDE_A], plan->piece.extent[SIDE_A], shape->extent[SIDE_A]) ||
             step(&p.start.extent[SIDE_B], plan->piece.extent[SIDE_B], shape->extent[SIDE_B]) ||
             step(&p.start.batch, plan->piece.batch, shape->batch));
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t launch_routine(routine_launch *launch, const launch_resources *resources)
{
    device *dev = resources->dev;
    const double block_us = moving_time(&dev->caps, launch->block_bytes);
    const int64_t most = most_blocks_at_once(&dev->caps, block_us);
    for (int64_t first = 0; first < launch->blocks; first += most) {
        const int64_t blocks = MIN(most, launch->blocks - first);
        const kernel_launch part = {resources->kernels[0], (uint32_t)blocks, &launch->arguments,
                                    (double)blocks * block_us};
        launch->arguments.first_block = (uint32_t)first;
        TRY(submit(resources, &part));
    }
    return ANYBLAS_STATUS_SUCCESS;
}

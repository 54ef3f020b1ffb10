#include "plan.h"

#include "arguments.h"
#include "error.h"
#include "numeric.h"

/* Bounds that keep every index in a kernel within 32 bits. */
enum {
    MAX_PIECE_EXTENT = 1 << 30,
    MAX_PIECE_BLOCKS = 1 << 26,
    MAX_WORKSPACE_BYTES = 1 << 30,
    MAX_SPLITS = 4096,
};

/* Drops what makes no difference to the code, so that fewer kernels are compiled. */
static side_spec specify_side(const gemm_shape *shape, int side, kernel_kind kind, side_spec tile)
{
    tile.k_major = shape->k_major[side];
    tile.aligned = shape->aligned[side] && (tile.k_major || tile.block % QUAD == 0);
    if (kind == KERNEL_TILED && !tile.k_major && (tile.fragment == 2 || tile.fragment == QUAD))
        tile.fragment = 1;
    if (kind == KERNEL_TILED && tile.k_major && tile.fragment == 1)
        tile.aligned = false; /* it is transposed one element at a time */
    return tile;
}

static kernel_spec specify(const gemm_shape *shape, const anyblasAlgorithm_t *algorithm)
{
    const kernel_kind kind = (kernel_kind)algorithm->kernel;
    const side_spec a = {
        algorithm->blockM, algorithm->warpM, algorithm->threadM, algorithm->fragmentA, 0, 0};
    const side_spec b = {
        algorithm->blockN, algorithm->warpN, algorithm->threadN, algorithm->fragmentB, 0, 0};
    return (kernel_spec){
        .kind = kind,
        .side = {specify_side(shape, SIDE_A, kind, a), specify_side(shape, SIDE_B, kind, b)},
        .block_k = algorithm->blockK,
        .slices = algorithm->slices,
        .stages = algorithm->stages,
        .products = algorithm->products,
        .pointer_arrays = kind == KERNEL_PACKED && shape->pointer_arrays,
    };
}

static int count_resident_blocks(const kernel_footprint *block, const device_caps *caps)
{
    const int threads = ROUND_UP(block->threads, WARP);
    const int shared_bytes = block->shared_bytes + (caps->sm >= 80 ? 1024 : 0); /* the driver's */
    int blocks = MIN(caps->unit_blocks, caps->unit_threads / threads);
    blocks = MIN(blocks, caps->unit_registers / (threads * ROUND_UP(block->registers, 8)));
    blocks = MIN(blocks, caps->unit_shared_bytes / MAX(shared_bytes, 1));
    return MAX(blocks, 1);
}

/* The longest k that one block may take. Half the trips are left for the kernel's other loops. */
static int64_t max_block_k(const kernel_spec *kernel, const device_caps *caps)
{
    const int64_t steps = caps->max_loop_trips ? caps->max_loop_trips / 2 : MAX_PIECE_EXTENT;
    return MIN(steps, MAX_PIECE_EXTENT / kernel->block_k) * kernel->block_k;
}

static gemm_piece cut_piece(const gemm_shape *shape, const kernel_spec *kernel,
                            const device_caps *caps)
{
    int64_t blocks_left = MIN(caps->max_blocks, MAX_PIECE_BLOCKS);
    gemm_piece piece = {.k = MIN(shape->k, max_block_k(kernel, caps))};
    for (int side = 0; side < SIDES; side++) {
        const int64_t block = kernel->side[side].block;
        /* A multiple of 4 keeps every piece as aligned as the first. */
        const int64_t most = MIN(blocks_left * block, MAX_PIECE_EXTENT);
        piece.extent[side] =
            shape->extent[side] <= most ? shape->extent[side] : MAX(most / QUAD * QUAD, 1);
        blocks_left /= CEIL_DIV(piece.extent[side], block);
    }
    piece.products = MIN(shape->products, MIN(blocks_left * kernel->products, MAX_PIECE_EXTENT));
    return piece;
}

const char *plan_tile(const gemm_shape *shape, const device_caps *caps,
                      const anyblasAlgorithm_t *algorithm, gemm_plan *plan)
{
    *plan = (gemm_plan){.kernel = specify(shape, algorithm), .splits = 1};
    if (algorithm->kernel == ANYBLAS_KERNEL_PACKED &&
        (algorithm->blockM != shape->extent[SIDE_A] || algorithm->blockN != shape->extent[SIDE_B] ||
         algorithm->blockK != shape->k))
        return "a packed kernel's block sizes must be m, n and k";
    const char *fault = kernel_fault(&plan->kernel);
    if (fault)
        return fault;
    if (!(caps->limits.features & IR_ASYNC_COPY))
        plan->kernel.stages =
            MIN(plan->kernel.stages, 2); /* registers hold only one step in flight */
    plan->footprint = kernel_measure(&plan->kernel, &caps->limits);
    if (plan->footprint.threads > caps->limits.max_threads)
        return "the device cannot run that many threads in a block";
    if (plan->footprint.shared_bytes > caps->limits.max_shared_bytes)
        return "the device does not have that much shared memory";
    if (plan->footprint.registers >
        MIN(caps->max_registers, caps->unit_registers / plan->footprint.threads))
        return "the device does not have that many registers";
    plan->resident_blocks = count_resident_blocks(&plan->footprint, caps);
    plan->piece = cut_piece(shape, &plan->kernel, caps);
    return NULL;
}

/* Few outputs with many partials need several threads to each. */
static int choose_reduce_slices(const gemm_plan *plan, const device_caps *caps)
{
    const int64_t quads = plan->split_tiles * partial_tile_bytes(&plan->kernel) / QUAD_BYTES;
    const int64_t threads = (int64_t)caps->units * caps->unit_threads / 2;
    if (plan->splits > 64 && quads * 32 <= threads)
        return 32;
    return plan->splits > 8 && quads * 2 <= threads ? 8 : 1;
}

const char *plan_splits(const gemm_shape *shape, const device_caps *caps, int splits,
                        bool last_wave_only, gemm_plan *plan)
{
    if (splits < 1 || splits > MAX_SPLITS)
        return "splits must be from 1 to 4096";
    if (splits > 1 && plan->kernel.kind == KERNEL_PACKED)
        return "a packed kernel cannot be split";
    const int64_t tiles = count_tiles(&plan->kernel, &plan->piece);
    const int64_t split_tiles =
        last_wave_only ? tiles % ((int64_t)caps->units * plan->resident_blocks) : tiles;
    const int64_t k =
        last_wave_only
            ? plan->piece.k
            : MIN(shape->k, MIN(max_block_k(&plan->kernel, caps) * splits, MAX_PIECE_EXTENT));
    if (split_tiles == 0 || splits == 1 || k <= plan->kernel.block_k)
        return NULL;

    plan->piece.k = k;
    plan->split_tiles = split_tiles;
    plan->splits = (int)CEIL_DIV(k, k_per_split(&plan->kernel, k, splits));
    const int64_t partials = split_tiles * plan->splits;
    const int64_t partial_bytes = partial_tile_bytes(&plan->kernel);
    if (partials > MIN(shape->workspace_bytes, MAX_WORKSPACE_BYTES) / partial_bytes)
        return "the workspace is too small for the partial sums";
    plan->workspace_bytes = partials * partial_bytes;
    plan->reduce_slices = choose_reduce_slices(plan, caps);
    const int64_t blocks =
        MAX(tiles - split_tiles + partials, count_reduce_blocks(plan, split_tiles));
    return blocks <= MIN(caps->max_blocks, MAX_PIECE_BLOCKS) ? NULL
                                                             : "the splits make too many blocks";
}

anyblasStatus_t plan_gemm(const gemm_shape *shape, const device_caps *caps,
                          const anyblasAlgorithm_t *algorithm, gemm_plan *plan)
{
    const char *fault = plan_tile(shape, caps, algorithm, plan);
    if (!fault)
        fault = plan_splits(shape, caps, algorithm->splits, algorithm->splitsLastWave, plan);
    return fault ? FAIL(ANYBLAS_STATUS_NOT_SUPPORTED,
                        "the algorithm cannot run this problem on %s: %s", caps->target, fault)
                 : ANYBLAS_STATUS_SUCCESS;
}

int64_t count_tiles(const kernel_spec *kernel, const gemm_piece *piece)
{
    int64_t tiles = CEIL_DIV(piece->products, kernel->products);
    for (int side = 0; side < SIDES; side++)
        tiles *= CEIL_DIV(piece->extent[side], kernel->side[side].block);
    return tiles;
}

int64_t k_per_split(const kernel_spec *kernel, int64_t k, int splits)
{
    const int64_t steps = CEIL_DIV(k, kernel->block_k);
    return CEIL_DIV(steps, splits) * kernel->block_k;
}

int64_t count_reduce_blocks(const gemm_plan *plan, int64_t split_tiles)
{
    const int64_t quads = split_tiles * partial_tile_bytes(&plan->kernel) / QUAD_BYTES;
    const int64_t block_quads = REDUCE_THREADS / plan->reduce_slices;
    return CEIL_DIV(quads, block_quads);
}

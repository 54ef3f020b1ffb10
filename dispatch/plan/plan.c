#include "dispatch/plan/plan.h"

/* It keeps every index in a kernel within 32 bits. */
enum { MAX_WORKSPACE_BYTES = 1 << 30 };

static int greatest_common_divisor(int x, int y)
{
    while (y != 0) {
        const int remainder = x % y;
        x = y;
        y = remainder;
    }
    return x;
}

static tile_walk fold(const kernel_spec *kernel, int major, int64_t lines)
{
    const int thickness = kernel->side[major].block, length = kernel->side[1 - major].block;
    /* Any two lines that are joined reach this far together, and each may overhang the diagonal. */
    const int64_t reach = (lines | 1) * thickness;
    const int64_t overhang = length - greatest_common_divisor(thickness, length);
    tile_walk walk = {.is_folded = true};
    walk.along[major] = CEIL_DIV(lines, 2);
    walk.along[1 - major] = (reach + 2 * overhang) / length;
    return walk;
}

static int64_t area_of(tile_walk walk)
{
    return walk.along[SIDE_A] * walk.along[SIDE_B];
}

tile_walk find_walk(const kernel_spec *kernel, const gemm_piece *piece)
{
    tile_walk whole = {0};
    for (int side = 0; side < SIDES; side++)
        whole.along[side] = CEIL_DIV(piece->extent[side], kernel->side[side].block);
    if (piece->triangle == WHOLE_C)
        return whole;
    const int major = major_side(piece->triangle);
    const tile_walk folded = fold(kernel, major, whole.along[major]);
    return area_of(folded) < area_of(whole) ? folded : whole;
}

int64_t count_tiles(const kernel_spec *kernel, const gemm_piece *piece)
{
    if (kernel->grouping == ANYBLAS_GROUPS_ALONG_N)
        return CEIL_DIV(piece->extent[SIDE_A], kernel->side[SIDE_A].block) *
               (piece->extent[SIDE_B] / kernel->side[SIDE_B].block + piece->batch);
    return CEIL_DIV(piece->batch, kernel->batch) * area_of(find_walk(kernel, piece));
}

int usable_splits(const kernel_spec *kernel, int64_t k, int splits)
{
    const int64_t grains = CEIL_DIV(k, grain_of_splits(kernel));
    const int64_t grains_each = CEIL_DIV(grains, splits);
    return (int)CEIL_DIV(grains, grains_each);
}

int64_t count_reduce_blocks(const gemm_plan *plan, int64_t split_tiles)
{
    const int64_t chunks = split_tiles * partial_tile_bytes(&plan->kernel) / CHUNK_BYTES;
    const int64_t block_chunks = SPLITK_REDUCE_THREADS / plan->reduce_slices;
    return CEIL_DIV(chunks, block_chunks);
}

int64_t count_repack_blocks(const gemm_shape *shape, int side, const gemm_piece *piece)
{
    const bool k_major = shape->layout[side].k_major;
    const int64_t run_bytes =
        (k_major ? piece->k : piece->extent[side]) * formats[shape->input].bytes;
    const int64_t runs = k_major ? piece->extent[side] : piece->k;
    return CEIL_DIV(run_bytes, LINE_BYTES) * CEIL_DIV(runs, REPACK_RUNS) * piece->batch;
}

int64_t usable_workspace(const gemm_shape *shape)
{
    return MIN(shape->workspace_bytes, MAX_WORKSPACE_BYTES);
}

double lanes_per_multiply(const device_caps *caps, format f)
{
    const double lanes = value_type(f) == IR_F64 ? caps->unit_f64_lanes : caps->unit_fma_lanes;
    return formats[f].parts * formats[f].parts * caps->unit_fma_lanes / lanes;
}

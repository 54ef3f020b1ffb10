#include "dispatch/plan/plan.h"

/* It keeps every index in a kernel within 32 bits. */
enum { MAX_WORKSPACE_BYTES = 1 << 30 };

int64_t count_tiles(const kernel_spec *kernel, const gemm_piece *piece)
{
    int64_t tiles = CEIL_DIV(piece->batch, kernel->batch);
    for (int side = 0; side < SIDES; side++)
        tiles *= CEIL_DIV(piece->extent[side], kernel->side[side].block);
    return tiles;
}

int usable_splits(const kernel_spec *kernel, int64_t k, int splits)
{
    const int64_t steps = CEIL_DIV(k, kernel->block_k);
    const int64_t steps_each = CEIL_DIV(steps, splits);
    return (int)CEIL_DIV(steps, steps_each);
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

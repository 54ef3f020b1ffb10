/* What GEMM's kernels may be given. Distances are in bytes. */
#ifndef PTX_GEMM_ARGUMENTS_H
#define PTX_GEMM_ARGUMENTS_H

#include "base/numeric.h"
#include "ptx/arguments.h"
#include "ptx/spec.h"

enum {
    ADDS_TO_PARTIALS = 1 << 3, /* only where errs_in_sums */
    ADDS_BIAS = 1 << 4,
    APPLIES_RELU = 1 << 5,
    APPLIES_GELU = 1 << 6,
    C_HAS_TMA_MAP = 1 << 7, /* and so has a source that TMA loads */
    /* The flags of the next matrices follow each of these. */
    BATCH_SHARES_A = 1 << 8, /* its tensor map has one product */
    A_IS_ARRAY = 1 << 10,
    IS_FOLDED = 1 << 13,
    ADMITS_EARLY = 1 << 14, /* a warpgroup kernel lets the next start before it ends */
    /* The number of splits shares their word, so that most kernels fit Vulkan's push constants. */
    ONE_SPLIT = 1 << 16,
};

enum { MATRIX_C = SIDES, MATRICES, MAP_OF_SOURCE = MATRICES, TMA_MAPS };

/* Product i is at address + i * stride or, in an array of pointers, at address[i] + stride. */
typedef struct {
    uint64_t address, ld, stride;
} matrix_arguments;

/* An operand's repacked copy. */
typedef struct {
    uint64_t address;
    uint32_t ld, stride;
    uint32_t is_k_major, transposes; /* of the original */
} copy_arguments;

/* Tiles are numbered through the whole batch: those before `whole_tiles` are written to C, and each
 * later one becomes a partial tile for each split. */
typedef struct gemm_arguments {
    common_arguments common;
    matrix_arguments matrix[MATRICES];
    uint32_t extent[SIDES], k, batch;

    uint64_t scale[SIDES];   /* the address of an operand's factor, or 0 */
    matrix_arguments source; /* what beta scales, if not C */
    uint64_t bias;
    /* These two are for a triangle, whose bias starts at that of the piece's first column. */
    uint32_t diagonal;      /* the piece's first row less its first column */
    uint32_t walked[SIDES]; /* a tile_walk; worked out in the kernel, it would spill registers */

    uint64_t partials;
    uint32_t whole_tiles;
    uint32_t tile[SIDES]; /* the size of those that a reduction sums */

    copy_arguments copy[SIDES];
    uint32_t a_blocks; /* that repack A; B has the rest */

    _Alignas(64) unsigned char map[TMA_MAPS][IR_TMA_MAP_BYTES];
} gemm_arguments;

_Static_assert(sizeof(gemm_arguments) <= IR_MAX_ARGUMENT_BYTES, "the IR must reach every name");

/* From a matrix's start, of element `within` of run `run`. */
static inline uint64_t element_offset(uint64_t ld, format element, int64_t within, int64_t run)
{
    return (uint64_t)run * ld + (uint64_t)within * (uint64_t)formats[element].bytes;
}

/* Whether a matrix starts, and every run and product in it, where a tensor map needs. */
static inline bool tma_can_reach(matrix_arguments matrix)
{
    const uint64_t limit = (uint64_t)1 << 40;
    return (matrix.address | matrix.ld | matrix.stride) % CHUNK_BYTES == 0 && matrix.address != 0 &&
           matrix.ld < limit && matrix.stride < limit;
}

/* A partial tile is dense, with its columns padded to whole chunks. */
static inline int64_t partial_column_bytes(const kernel_spec *spec)
{
    const int64_t bytes = (int64_t)spec->side[SIDE_A].block * sum_bytes(spec->output);
    return ROUND_UP(bytes, CHUNK_BYTES);
}

static inline int64_t partial_tile_bytes(const kernel_spec *spec)
{
    return partial_column_bytes(spec) * spec->side[SIDE_B].block;
}

/* The runs in a box of a warpgroup kernel's tensor map. The blocks that share a side each fetch a
 * part of its runs, which together may be more than it has. */
static inline int tma_box_runs(const kernel_spec *spec, int matrix)
{
    enum { SWIZZLED_RUNS = IR_SHARED_ALIGNMENT / LINE_BYTES };
    if (matrix >= MATRIX_C)
        return spec->swap_ab ? WGMMA_M : LINE_BYTES / formats[spec->output].bytes;
    const int runs = spec->side[matrix].k_major ? block_rows(spec, matrix) : spec->block_k;
    return ROUND_UP(CEIL_DIV(runs, blocks_along(spec, 1 - matrix)), SWIZZLED_RUNS);
}

/* The bytes in each. Where rows are contiguous, half lines spare a tile those that it would not
 * use, and its runs from straddling two. Only 16-bit values are multiplied from such a tile. */
static inline int tma_run_bytes(const kernel_spec *spec, int matrix)
{
    const bool may_halve = matrix == wgmma_n_side(spec) && formats[spec->input].bytes == 2 &&
                           !spec->side[matrix].k_major;
    const bool halves = may_halve && CEIL_DIV(block_rows(spec, matrix) * 2, LINE_BYTES / 2) % 2;
    return halves ? LINE_BYTES / 2 : LINE_BYTES;
}

static inline size_t tma_map_of(int matrix)
{
    return offsetof(gemm_arguments, map) + (size_t)matrix * IR_TMA_MAP_BYTES;
}

#endif

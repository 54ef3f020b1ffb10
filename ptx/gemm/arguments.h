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
    C_HAS_TMA_MAP = 1 << 7,
    /* The flags of the next matrices follow each of these. */
    BATCH_SHARES_A = 1 << 8, /* its tensor map has one product */
    A_IS_ARRAY = 1 << 10,
    IS_FOLDED = 1 << 13,
    /* The number of splits shares their word, so that most kernels fit Vulkan's push constants. */
    ONE_SPLIT = 1 << 16,
};

enum { MATRIX_C = SIDES, MATRICES };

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

    _Alignas(64) unsigned char map[MATRICES][IR_TMA_MAP_BYTES];
} gemm_arguments;

_Static_assert(sizeof(gemm_arguments) <= IR_MAX_ARGUMENT_BYTES, "the IR must reach every name");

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

/* The runs in a box of a warpgroup kernel's tensor map. A cluster's blocks each fetch a share of
 * the side that they do not divide. */
static inline int tma_box_runs(const kernel_spec *spec, int matrix)
{
    const int m_side = wgmma_m_side(spec);
    if (matrix == MATRIX_C)
        return m_side == SIDE_B ? WGMMA_M : LINE_BYTES / formats[spec->output].bytes;
    if (spec->side[matrix].k_major)
        return spec->side[matrix].block / spec->cluster;
    return matrix == clustered_side(spec) ? spec->block_k : spec->block_k / spec->cluster;
}

#endif

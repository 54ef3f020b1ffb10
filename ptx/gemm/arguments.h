/* The argument block of the GEMM kernels. Distances are in bytes. */
#ifndef PTX_GEMM_ARGUMENTS_H
#define PTX_GEMM_ARGUMENTS_H

#include "base/numeric.h"
#include "ptx/spec.h"

enum {
    ALPHA_ON_DEVICE = 1 << 0,
    BETA_ON_DEVICE = 1 << 1,
    HALF_SCALARS = 1 << 2,     /* those on the device are f16 */
    ADDS_TO_PARTIALS = 1 << 3, /* only where errs_in_sums */
    ADDS_BIAS = 1 << 4,
    APPLIES_RELU = 1 << 5,
    APPLIES_GELU = 1 << 6,
    C_HAS_TMA_MAP = 1 << 7,
    /* The flags of the next matrices follow each of these. */
    BATCH_SHARES_A = 1 << 8, /* its tensor map has one product */
    A_IS_ARRAY = 1 << 10,
    /* The number of splits shares their word, so that the block fits Vulkan's push constants. */
    ONE_SPLIT = 1 << 16,
    /* Repacking has these in its place, each followed by B's. */
    A_IS_K_MAJOR = 1 << 16,
    TRANSPOSES_A = 1 << 18,
};

enum { MATRIX_C = SIDES, MATRICES };
enum { ALPHA, BETA, SCALARS };
enum { TILE_COLUMN = 1 << 16 };

/* Product i is at address + i * stride or, in an array of pointers, at address[i] + stride. */
typedef struct {
    uint64_t address, ld, stride;
} matrix_arguments;

/* Where a repacked operand goes, from `partials` on. */
typedef struct {
    uint32_t offset, ld, stride;
} copy_arguments;

/* Tiles are numbered through the whole batch: those before `whole_tiles` are written to C, and each
 * later one becomes a partial tile for each split. A kernel takes only as much of the block as it
 * needs. */
typedef struct {
    union {
        matrix_arguments matrix[MATRICES];
        struct {
            matrix_arguments operand[SIDES];
            copy_arguments copy[SIDES];
        };
    };
    uint64_t scalar[SCALARS]; /* the first 8 bytes, or the address */
    uint64_t partials, bias;
    uint32_t extent[SIDES], batch;
    uint32_t flags;
    union {
        uint32_t whole_tiles;
        uint32_t a_blocks; /* for repacking: B has the rest */
    };
    union {
        uint32_t k;
        uint32_t tile_shape; /* for a reduction: columns * TILE_COLUMN + rows */
    };

    union {
        uint64_t scalar_rest[SCALARS];
        uint64_t scale[SIDES]; /* of 8-bit floats: the address of a factor, or 0 */
    };

    /* Of a Gram product's piece: its first row less its first column. Its bias starts at that
     * column's. */
    uint32_t diagonal;

    _Alignas(64) unsigned char map[MATRICES][IR_TMA_MAP_BYTES];
} gemm_arguments;

_Static_assert(offsetof(gemm_arguments, scalar_rest) == 128,
               "most kernels must fit Vulkan's push constants");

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

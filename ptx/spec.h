/* A kernel spec is everything that changes a kernel's code, and so the key of the kernel cache.
 * It holds no sizes, but for those of packed products. */
#ifndef PTX_SPEC_H
#define PTX_SPEC_H

#include "ptx/gemm/weights/bricks.h"

#include <anyblas/selector.h>

typedef enum {
    KERNEL_TILED = ANYBLAS_KERNEL_TILED,
    KERNEL_STREAMING = ANYBLAS_KERNEL_STREAMING,
    KERNEL_PACKED = ANYBLAS_KERNEL_PACKED,
    KERNEL_MMA = ANYBLAS_KERNEL_MMA,
    KERNEL_WGMMA = ANYBLAS_KERNEL_WARPGROUP,
    KERNEL_COOPERATIVE = ANYBLAS_KERNEL_COOPERATIVE,
    PUBLIC_KINDS,
    KERNEL_SPLITK_REDUCE = PUBLIC_KINDS, /* sums split-K's partial tiles */
    KERNEL_REPACK,                       /* copies operands to aligned runs */
    KERNEL_TOTALS,                       /* finishes a formula's sums and maxima */
    KERNEL_WRITE_GROUPS,                 /* makes the table of listed groups from the host's */
    KERNEL_GATHER_GROUPS,                /* or from arrays in device memory */
    /* The steps of a product from residues: gemm/residues/scheme.h. */
    KERNEL_OPEN_CELLS,
    KERNEL_SURVEY,
    KERNEL_MAGNITUDES,
    KERNEL_CERTIFY,
    KERNEL_CHOOSE_MODULI,
    KERNEL_RESIDUES,
    KERNEL_RECOMBINE,
    /* The rest serve the routines beyond GEMM: routines/spec.h. */
    KERNEL_MAP,
    KERNEL_REDUCE,
    KERNEL_MATVEC,
    KERNEL_SYMV,
    KERNEL_UPDATE,
    KERNEL_TRIANGLE,
    KERNEL_SUBSTITUTION,
    KERNEL_SCALAR,
    /* And these the factorisations: routines/factor/spec.h. */
    KERNEL_PANEL,
    KERNEL_SWAPS,
    KERNEL_SOLVE,
    KERNEL_REFLECT,
    KERNEL_TINY,
    KERNEL_INVERSE,
    KERNEL_TALL,
    KERNEL_DIAGONAL,
} kernel_kind;

/* op(A) is m x k and the transpose of op(B) is n x k, so both are "rows by k" and the same code
 * serves either side. */
enum { SIDE_A, SIDE_B, SIDES };

enum {
    WARP = 32,
    LINE_BYTES = 128, /* of the caches, and across the banks of shared memory */
    SECTOR_BYTES = 32,
    MAX_THREAD_ROWS = 16,
    MAX_THREAD_VALUES = 128, /* in a thread's tile of sums */
    MAX_PACKED_SIZE = 32,
    PACKED_THREADS = 128,
    SPLITK_REDUCE_THREADS = 256,
    REPACK_THREADS = 256,
    TOTALS_THREADS = 128,
    REPACK_RUNS = 64, /* a block copies one line of each */
    WGMMA_M = 64,     /* of a warpgroup's tile, on the side that warpgroups divide */
    WGMMA_WARP_ROWS = 16,
    WGMMA_MAX_STAGES = 16,
    SCALE_DEPTH = 128,
    WARPGROUP_WARPS = 4,
    WARPGROUP_THREADS = WARPGROUP_WARPS * WARP,
};

/* What is done to an operand's words between loading and multiplying them: operand/transform.h. */
typedef enum { TRANSFORM_NONE, TRANSFORM_ROUND_TO_TF32 } operand_transform;

typedef struct {
    format stored;
    operand_transform transform;
    int32_t is_scaled;           /* a call may give it a factor in device memory */
    int32_t scale_rows;          /* 0, or those that share a factor for each SCALE_DEPTH of k */
    int32_t block, warp, thread; /* rows in each one's tile */
    /* Tiled: above 1, the tile stays k-major in shared memory. MMA on f64: cores in an instruction.
     */
    int32_t fragment;
    int32_t k_major; /* k, not the row, is contiguous in memory */
    int32_t aligned; /* every contiguous run is made of whole, aligned chunks */
    int32_t conjugate;
} side_spec;

/* What is multiplied of a square C. A Gram product's lower triangle is mirrored: its sums finish
 * the upper one too. */
typedef enum { WHOLE_C, LOWER_TRIANGLE, UPPER_TRIANGLE, MIRRORED_TRIANGLE } c_part;

/* The side whose index is the greater in the triangle. */
static inline int major_side(c_part part)
{
    return part == UPPER_TRIANGLE ? SIDE_B : SIDE_A;
}

static inline bool writes_one_triangle(c_part part)
{
    return part == LOWER_TRIANGLE || part == UPPER_TRIANGLE;
}

/* An operand may be the part of a triangle that lies beside its diagonal blocks. Each step of its
 * rows then has only the k up to the end of that step or, if it descends, from its start on. */
enum { STAIR_IN_A = 1, STAIR_IN_B = 2, STAIR_DESCENDS = 4, STAIR_STEP = 64 };

static inline int side_of_stair(int stair)
{
    return stair & STAIR_IN_A ? SIDE_A : SIDE_B;
}

/* A product from residues divides C into square cells, and has a word for each in device memory:
 * how many planes it takes. Its GEMMs leave out tiles by that word, and so their tiles divide a
 * cell. */
enum { CELL_ROWS = 256 };
typedef enum {
    SKIPS_NOTHING,
    SKIPS_SPARE_PLANES, /* the products of the batch from that number on */
    SKIPS_CERTIFIED,    /* the cells that take any */
} skipped_tiles;

/* What planning must know of an epilogue's formula: epilogue/formula.h. */
typedef struct {
    bool exists;
    /* A has twice the rows of C. A block takes half of its own from each half of those, and sizes
     * along A count both. */
    bool is_gated;
    bool has_masks;
    bool suits_tma;  /* its operands' types and alignment do, and it is short enough to unroll */
    bool has_source; /* it reads a matrix of C's own type, which is wider than a byte */
    uint8_t further_results; /* matrices that it writes, beside C */
    uint8_t reductions;
    uint8_t effort; /* instructions for each sum */
} formula_traits;

struct epilogue_formula;

/* No padding, so it can be hashed and compared as bytes. */
typedef struct {
    kernel_kind kind;
    format input; /* as it is multiplied, which sets the shape of fragments */
    format output;
    side_spec side[SIDES];
    int32_t block_k;
    int32_t split_grain; /* if not 0, splits start at multiples of this, and not of block_k */
    int32_t slices; /* thread groups, or blocks of a cluster, that divide k; in a reduction, the
                       partials */
    int32_t stages;
    int32_t batch;
    int32_t cluster;
    int16_t swap_ab;   /* wgmma only: B is the instruction's M, and A its N */
    int16_t ping_pong; /* wgmma only: two warpgroups take whole tiles in turn */
    int32_t limbs;     /* above 0, tensor cores take each f32 as so many 16-bit values */
    int16_t sums_runs; /* k is too long for one sum, and is not cut: mainloop/runs.h */
    int16_t in_words;  /* 16-bit sides that are not aligned are at least made of aligned words */
    int32_t pointer_arrays; /* packed only: the others test it as they run */
    int32_t fused;          /* the epilogue may have a bias and an activation */
    int32_t has_source;     /* beta scales another matrix than the one that is written */
    c_part part;
    int16_t stair;           /* its bits, or 0 */
    int16_t skips;           /* a skipped_tiles */
    brick_format weights;    /* if A is quantised; its side then has B's format */
    int32_t is_hermitian;    /* triangles only */
    ir_matrix_shape matrix;  /* cooperative only: the device's */
    int32_t lanes;           /* likewise, those of a subgroup */
    int16_t operation, form; /* routine kernels only */
    anyblasGrouping_t grouping;
    formula_traits traits;
    struct epilogue_formula *formula; /* in place of the default recipe; only generating needs it */
} kernel_spec;

_Static_assert(offsetof(kernel_spec, formula) ==
                   offsetof(kernel_spec, traits) + sizeof(formula_traits),
               "a spec has no padding");

/* What one block of a kernel occupies. */
typedef struct {
    int threads;
    int shared_bytes;
    int registers;          /* an estimate, for each thread */
    bool saves_registers;   /* the compiler may, for the sake of occupancy */
    uint8_t most_registers; /* if not 0, so few are known to need no spills on Hopper */
    int extra_passes;  /* warpgroup kernels: to stage sums that their areas cannot hold at once */
    int staged[SIDES]; /* the part of the tile that passes through shared memory together */
} kernel_footprint;

struct gemm_arguments;

/* All that the rest of the library knows of a kind of kernel. Nothing asks which kind it is. */
typedef struct {
    const char *name;
    void (*describe)(const kernel_spec *spec, char *text, size_t capacity);

    bool uses_tensor_cores;
    bool has_stages;     /* steps along k pass through shared memory */
    bool holds_matrices; /* its sums are the driver's opaque matrices, not a thread's values */
    /* A producer warpgroup feeds the others by TMA. Its blocks are persistent, if alone on a unit,
     * and may form clusters. */
    bool has_producer;
    /* A tile is the whole of several products, so its spec has their sizes, and it is not split. */
    bool takes_whole_products;
    /* A bias or an activation would slow its plain calls, so those get a kernel of their own. */
    bool fuses_on_demand;

    /* May be NULL. Adds what the device decides, and drops what makes no difference to the code, so
     * that fewer kernels are compiled. */
    void (*specify)(kernel_spec *spec, const ir_limits *limits);
    /* Optional. NULL if it can, and else why not. The functions below need a spec that passes. */
    const char *(*can_implement)(const kernel_spec *spec, const ir_limits *limits);
    kernel_footprint (*measure)(const kernel_spec *spec, const ir_limits *limits);
    void (*generate)(ir_builder *b, const kernel_spec *spec);
    /* NULL unless it uses TMA. Describes the map of each matrix that has one, and sets their flags.
     */
    void (*bind)(const kernel_spec *spec, struct gemm_arguments *arguments, tma_layout *maps);
} kind_row;

extern const kind_row *const kernel_kinds[]; /* by kernel_kind */

static inline const kind_row *kind_of(const kernel_spec *spec)
{
    return kernel_kinds[spec->kind];
}

static inline bool uses_tensor_cores(kernel_kind kind)
{
    return kernel_kinds[kind]->uses_tensor_cores;
}

/* GLSL kernels load their next step into registers: mainloop/prefetch.h. */
static inline bool prefetches(const ir_limits *limits)
{
    return limits->unroll > 0;
}

/* Only bytes can be read so many at once: mainloop/simt/dot.h. */
static inline bool takes_dots(const kernel_spec *spec)
{
    return formats[spec->input].part_type == IR_S8 && spec->side[SIDE_A].fragment > WORD_BYTES;
}

static inline format sum_format(const kernel_spec *spec)
{
    return formats[spec->input].sum;
}

/* The sums that make one result. */
static inline int count_halves(const formula_traits *traits)
{
    return traits->is_gated ? 2 : 1;
}

static inline bool is_gated_side(const kernel_spec *spec, int side)
{
    return spec->traits.is_gated && side == SIDE_A;
}

static inline int count_halves_along(const kernel_spec *spec, int side)
{
    return is_gated_side(spec, side) ? 2 : 1;
}

static inline bool has_block_scales(const kernel_spec *spec)
{
    return spec->side[SIDE_A].scale_rows || spec->side[SIDE_B].scale_rows;
}

static inline bool is_quantised(const kernel_spec *spec, int side)
{
    return spec->weights.bits && side == SIDE_A;
}

static inline int stored_bytes(const kernel_spec *spec, int side)
{
    return formats[spec->side[side].stored].bytes;
}

/* A side's format as the multiply takes it. */
static inline format multiplied_format(const kernel_spec *spec, int side)
{
    return spec->side[side].transform ? spec->input : spec->side[side].stored;
}

static inline bool mixes_formats(const kernel_spec *spec)
{
    return spec->side[SIDE_A].stored != spec->side[SIDE_B].stored;
}

/* Whether a side's elements are too narrow to copy, and must be put together in registers. */
static inline bool is_gathered(const kernel_spec *spec, int side)
{
    return !spec->side[side].aligned && stored_bytes(spec, side) < WORD_BYTES && !spec->in_words;
}

static inline int matrix_rows(const kernel_spec *spec, int side)
{
    return side == SIDE_A ? spec->matrix.m : spec->matrix.n;
}

/* A complex row takes two of the instruction's. */
static inline int wgmma_warp_rows(const kernel_spec *spec)
{
    return WGMMA_WARP_ROWS / formats[spec->input].parts;
}

/* The side that is the instruction's M, which warpgroups and warps divide. Each takes all of the
 * block's N side. */
static inline int wgmma_m_side(const kernel_spec *spec)
{
    return spec->swap_ab ? SIDE_B : SIDE_A;
}

static inline int wgmma_n_side(const kernel_spec *spec)
{
    return 1 - wgmma_m_side(spec);
}

/* How many blocks of a cluster divide a side. They all share the other. */
static inline int blocks_along(const kernel_spec *spec, int side)
{
    if (spec->cluster < 2)
        return 1;
    const side_spec *n_side = &spec->side[wgmma_n_side(spec)];
    const int along_n = n_side->block / n_side->warp;
    return side == wgmma_n_side(spec) ? along_n : spec->cluster / spec->slices / along_n;
}

/* Those of a warpgroup kernel are blocks of its cluster. */
static inline int slices_in_block(const kernel_spec *spec)
{
    return spec->cluster > 1 ? 1 : spec->slices;
}

/* Of the tile, when each of its blocks takes one step. */
static inline int k_per_step(const kernel_spec *spec)
{
    return spec->cluster > 1 ? spec->block_k * spec->slices : spec->block_k;
}

static inline int grain_of_splits(const kernel_spec *spec)
{
    return spec->split_grain ? spec->split_grain : spec->block_k;
}

/* Of the tile, in one block. */
static inline int block_rows(const kernel_spec *spec, int side)
{
    return spec->side[side].block / blocks_along(spec, side);
}

/* Under a gate, so many rows of the tile have the same rows of both halves of A. Where warpgroups
 * divide A, each has its own. */
static inline int count_paired_rows(const kernel_spec *spec)
{
    return kind_of(spec)->has_producer && !spec->swap_ab ? WGMMA_M : block_rows(spec, SIDE_A);
}

/* Whether the product of these parts of a complex A and B is subtracted. Part 1 is imaginary. */
static inline bool is_negative_term(const kernel_spec *spec, const int part[SIDES])
{
    const int conjugated =
        part[SIDE_A] * spec->side[SIDE_A].conjugate + part[SIDE_B] * spec->side[SIDE_B].conjugate;
    return (part[SIDE_A] * part[SIDE_B] + conjugated) % 2 != 0;
}

/* Whether its error is that of its long sums. Narrow inputs err far more than their sums do, and
 * limbs are summed in short steps. */
static inline bool errs_in_sums(const kernel_spec *spec)
{
    return spec->input == formats[spec->input].sum && !spec->limbs;
}

/* Whether a thread sums each step from zero, which errs less. With few sums it has the registers,
 * and with slices its order is not one that batch-invariant math has to keep.
 *
 * A small f64 `mma` tile must. If a step ends and the next begins on the same accumulator, ptxas
 * 12.9 to 13.1 may leave out the wait between them, and an H100 then scrambles the sums. So must
 * a step that is scaled. */
static inline bool sums_steps_apart(const kernel_spec *spec)
{
    const side_spec *a = &spec->side[SIDE_A], *b = &spec->side[SIDE_B];
    if (has_block_scales(spec))
        return true;
    if (uses_tensor_cores(spec->kind))
        return value_type(spec->input) == IR_F64 &&
               a->warp * b->warp / WARP * sum_registers(spec->input) <= 32;
    return spec->slices > 1 && a->thread * b->thread * sum_registers(spec->input) <= 8;
}

/* Partials that a reducing thread loads at once. */
static inline int reduce_loads(int slices)
{
    return slices == WARP ? 8 : 4;
}

#endif

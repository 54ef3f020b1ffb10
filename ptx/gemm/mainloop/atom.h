/* The multiply: a thread's tile of sums, the fragments that feed it, and the FMAs that join them.
 */
#ifndef PTX_GEMM_MAINLOOP_ATOM_H
#define PTX_GEMM_MAINLOOP_ATOM_H

#include "ptx/gemm/operand/scales.h"
#include "ptx/gemm/operand/shared_tile.h"

/* A thread's share of one operand for one multiply. For FMAs, its rows at one value of k. */
typedef struct {
    ir_value value[MAX_THREAD_VALUES / 2];
} fragment;

typedef struct {
    int count[SIDES];
    int parts;
    ir_value sum[MAX_THREAD_VALUES];
} accumulators;

/* The values of row i of column j, and of the rows after it. */
static inline const ir_value *sum_at(const accumulators *tile, int i, int j)
{
    return &tile->sum[(ptrdiff_t)(j * tile->count[SIDE_A] + i) * tile->parts];
}

/* The same, for place i on `side` and place j on the other. */
static inline const ir_value *sum_from_side(const accumulators *tile, int side, int i, int j)
{
    return side == SIDE_A ? sum_at(tile, i, j) : sum_at(tile, j, i);
}

/* Of a warpgroup instruction's two rows, which if complex are the parts of one. */
static inline ir_value sum_in_core(const accumulators *tile, int n_side, int i, int row)
{
    return sum_from_side(tile, n_side, i, row / tile->parts)[row % tile->parts];
}

static inline int count_sums(const accumulators *tile)
{
    return tile->count[SIDE_A] * tile->count[SIDE_B] * tile->parts;
}

void clear_accumulators(ir_builder *b, format f, const thread_axis side[SIDES], accumulators *tile);

/* Where a step's products go: to the tile's sums, or to its own, which close_step adds to those. */
accumulators open_step(ir_builder *b, const kernel_spec *spec, const accumulators *tile);
void close_step(ir_builder *b, const kernel_spec *spec, const accumulators *tile,
                const accumulators *step, const step_scales *scales);

/* Adds the outer product of two fragments. Each value of the `held` side is used in consecutive
 * instructions, where NVIDIA GPUs reuse it without reading a register bank again. */
void multiply_fragments(ir_builder *b, const kernel_spec *spec, const accumulators *tile,
                        const fragment *const sides[SIDES], int held);

/* Puts the `count` elements of one access into fragments, at row i: they are successive values of k
 * if `k_major`, and otherwise successive rows. */
void scatter_elements(const ir_value *values, int count, int parts, bool k_major,
                      fragment *fragments, int i);

/* Reads `depth` fragments, from k on: more than one only from a k-major tile. `start` is the
 * address of the thread's first row. */
void read_fragments(ir_builder *b, const shared_tile *tile, const thread_axis *rows, ir_value start,
                    int k, int depth, fragment *fragments);

/* How a thread sees one side. */
typedef struct {
    shared_tile tile;
    int fragment_values;
    int fragments_per_read;
} side_shape;

typedef struct {
    side_shape (*shape_side)(const kernel_spec *spec, int side);
    /* Multiplies by one thread in one step. */
    int (*depth)(const kernel_spec *spec);
    /* The thread's first address in the tile at `start`. */
    ir_value (*first_address)(ir_builder *b, const kernel_spec *spec, int side,
                              const thread_place *place, ir_value start);
    /* Reads the fragments from number `first` of the step on. */
    void (*read)(ir_builder *b, const kernel_spec *spec, int side, const thread_place *place,
                 ir_value address, int first, fragment *fragments);
    void (*multiply)(ir_builder *b, const kernel_spec *spec, const accumulators *sums,
                     const fragment *const sides[SIDES]);
} pipeline_atom;

#endif

/* A warpgroup's quick way to and from C. TMA moves its tile in subtiles, which lie in shared memory
 * in C's format: the warpgroup's rows on the M side, by a line's worth of the N side. */
#ifndef PTX_GEMM_EPILOGUE_SUBTILES_H
#define PTX_GEMM_EPILOGUE_SUBTILES_H

#include "ptx/gemm/epilogue/team.h"
#include "ptx/ir/matrix_builder.h"

enum { TMA_SUBTILE_BYTES = WGMMA_M * LINE_BYTES };

/* On the N side. */
static inline int subtile_rows(const kernel_spec *spec)
{
    return LINE_BYTES / formats[spec->output].bytes;
}

/* Of C on the N side, in a warpgroup's tile. */
static inline int stored_n_rows(const kernel_spec *spec)
{
    return spec->side[wgmma_n_side(spec)].warp / count_halves(&spec->traits);
}

/* How many a warpgroup's tile makes; 0 if the kernel cannot store it this way. */
int count_tma_subtiles(const kernel_spec *spec);

/* One's first row. A last one that would overhang the tile overlaps the one before instead. */
int subtile_start(const kernel_spec *spec, int subtile);

/* Whether a subtile and its transpose take the same box, and have the same results. */
static inline bool can_store_images(format output, bool is_fused)
{
    return formats[output].bytes * WGMMA_M == LINE_BYTES && !is_fused;
}

bool may_leave_by_tma(const kernel_spec *spec);

/* If not, a tile leaves this way only where beta is 0. */
bool loads_c_by_tma(const kernel_spec *spec);

/* In ping-pong, a consumer has TMA bring a formula's source to where its results will leave from.
 */
bool fetches_own_source(const kernel_spec *spec);

/* Whether work has a product to add to a C that has a map, and whether TMA then loads that C. */
ir_value has_mapped_product(ir_builder *b, const kernel_spec *spec, const block_work *work);
ir_value is_c_fetched(ir_builder *b, const kernel_spec *spec, const block_work *work);

/* A subtile is a box for each line of C's rows. `corner` is the warpgroup's. */
int count_subtile_boxes(const kernel_spec *spec);
ir_tma_box subtile_box(ir_builder *b, const kernel_spec *spec, int map,
                       const ir_value corner[SIDES], const tile_position *tile, int subtile,
                       int box);

/* How a thread sees its warpgroup's subtiles. */
typedef struct {
    const kernel_spec *spec;
    const staging_team *team;
    const thread_place *place;
    const tile_position *tile;
    ir_value corner[SIDES]; /* in C */
    ir_value offset;        /* of its first access in each, which open_subtiles works out */
} subtile_view;

void open_subtiles(ir_builder *b, subtile_view *view);

/* The thread's 2 by 2 values in the 8 rows of the N side from `row` on, the M side varying fastest.
 */
void read_subtile(ir_builder *b, const subtile_view *view, ir_address subtile, int row,
                  ir_value values[4]);

/* TMA takes them from the team's area while the next tile is multiplied. The area holds at least
 * one subtile, and no copy from it may be in flight. A mirrored kernel also stores their images. */
void store_subtiles(ir_builder *b, const subtile_view *view, const accumulators *results);

/* One of them, to the matrix that has this map. `turn` counts those that the tile has stored. */
void store_subtile(ir_builder *b, const subtile_view *view, const accumulators *results, int map,
                   int subtile, int turn);

#endif

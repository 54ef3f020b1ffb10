/* The tensor maps through which TMA reads A and B, and writes C. */
#ifndef PTX_GEMM_MAINLOOP_WGMMA_MAPS_H
#define PTX_GEMM_MAINLOOP_WGMMA_MAPS_H

#include "ptx/gemm/inputs.h"
#include "ptx/ir/matrix_builder.h"

/* A kind_row's `bind`. */
void bind_tma_maps(const kernel_spec *spec, gemm_arguments *arguments, tma_layout *maps);

/* Whether boxes must end with their group. Along n, B's go on: to fill with zeros is slower, and
 * the next group's columns only make sums that are never stored. */
static inline bool is_ragged(const kernel_spec *spec, int map)
{
    return spec->grouping == ANYBLAS_GROUPS_ALONG_K
               ? map < MATRIX_C
               : spec->grouping == ANYBLAS_GROUPS_ALONG_N && map >= MATRIX_C;
}

/* For such a map: turns a box whose y counts all the runs into one that ends with the tile's group.
 */
ir_tma_box clip_to_group(ir_builder *b, ir_tma_box box, const tile_position *tile);

#endif

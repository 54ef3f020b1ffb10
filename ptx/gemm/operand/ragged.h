/* TMA stops only at a tensor's edge, and a map cannot know where groups end. So a ragged map steps
 * a run along both y and z: its z puts the end of a window of runs anywhere, and y ends there. */
#ifndef PTX_GEMM_OPERAND_RAGGED_H
#define PTX_GEMM_OPERAND_RAGGED_H

#include "ptx/gemm/inputs.h"
#include "ptx/ir/matrix_builder.h"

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

/* Finds the tiles of groups, whose sizes are in device memory. Call await_inputs first. */
#ifndef PTX_GEMM_SCHEDULER_GROUPS_H
#define PTX_GEMM_SCHEDULER_GROUPS_H

#include "ptx/gemm/scheduler/orders.h"

typedef struct {
    ir_value start, end;
} group_span;

/* Unlike divide_up, it takes an extent of 0. */
ir_value count_tiles_in(ir_builder *b, ir_value extent, ir_value block);

/* Along n or k, within the piece. */
group_span find_group_span(ir_builder *b, anyblasGrouping_t grouping, ir_value group);

/* Along n, for a block that takes one tile. The host cannot count the tiles, so each group starts
 * where it would if all before it had a ragged one. A tile that is left over has no columns. */
tile_position search_along_n(ir_builder *b, const ir_value block[SIDES], ir_value tile);

/* Along n, for a persistent block, which must not be dealt such tiles. All are variables. */
typedef struct {
    ir_value groups; /* up to and including the current one */
    ir_value first_tile, end_tile;
    group_span columns;
} group_walk;

group_walk start_group_walk(ir_builder *b);

/* Leaves the enclosing loop if there is no such tile. Tiles must come in rising order. */
tile_position walk_along_n(ir_builder *b, const group_walk *walk, const ir_value block[SIDES],
                           ir_value tile);

/* The address of its listed_group. */
ir_value find_group_row(ir_builder *b, ir_value group);
ir_value count_listed_tiles(ir_builder *b);
tile_position search_listed(ir_builder *b, const ir_value block[SIDES], ir_value tile);

#endif

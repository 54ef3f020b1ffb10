/* Which tiles a launch has, and their order. Splitting and persistence work on any of these. */
#ifndef PTX_GEMM_SCHEDULER_ORDERS_H
#define PTX_GEMM_SCHEDULER_ORDERS_H

#include "ptx/gemm/inputs.h"

typedef struct {
    ir_value (*count)(ir_builder *b, const kernel_spec *spec, const ir_value block[SIDES]);
    tile_position (*locate)(ir_builder *b, const kernel_spec *spec, const ir_value block[SIDES],
                            ir_value tile);
    /* May be NULL. Whether a tile needs no multiplying. It may read device memory. */
    ir_value (*skips)(ir_builder *b, const kernel_spec *spec, const tile_position *tile);
} tile_order;

const tile_order *order_of(const kernel_spec *spec);

/* Finds a tile's index along each side of a rectangle of tiles, and returns how many whole
 * rectangles come before it. */
ir_value walk_rectangle(ir_builder *b, const ir_value block[SIDES], const ir_value size[SIDES],
                        ir_value tile, ir_value index[SIDES]);

#endif

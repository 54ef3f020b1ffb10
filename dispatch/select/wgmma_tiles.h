/* Warpgroup tiles for operands that TMA reads in place. They are enumerated, so that some width
 * fills the last wave of any shape. None is ever split: slices do that within a cluster. */
#ifndef DISPATCH_SELECT_WGMMA_TILES_H
#define DISPATCH_SELECT_WGMMA_TILES_H

#include "dispatch/select/tiles.h"

typedef void entry_visitor(void *context, const tile_entry *entry);

/* In each, the first side is wgmma's N. */
void enumerate_wgmma_tiles(const ir_limits *limits, entry_visitor *visit, void *context);

#endif

/* The interpreter's tensor maps, which hold the layout itself. */
#ifndef TESTS_INTERPRETER_TENSOR_MAP_H
#define TESTS_INTERPRETER_TENSOR_MAP_H

#include "backends/backend.h"

enum { RUN_BYTES = 128 /* or half as many */, MAX_BOX_RUNS = 256 };

/* Refuses what cuTensorMapEncodeTiled does. */
anyblasStatus_t tensor_map_encode(const tma_layout *layout, void *map);

/* False if the bytes are not a map. */
bool tensor_map_decode(const void *map, tma_layout *layout);

static inline uint32_t swizzled(uint32_t address, uint32_t run_bytes)
{
    return address ^ (address >> 3 & (run_bytes - 16));
}

#endif

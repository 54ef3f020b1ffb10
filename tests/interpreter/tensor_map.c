#include "tests/interpreter/tensor_map.h"

#include "base/error.h"
#include "base/numeric.h"

#include <string.h>

static const char tag[] = "a tensor map";

_Static_assert(sizeof tag + sizeof(tma_layout) <= IR_TMA_MAP_BYTES, "a layout must fit");

static const char *find_flaw(const tma_layout *layout)
{
    if (layout->type >= IR_TYPE_COUNT || ir_type_bytes(layout->type) == 0)
        return "its type has no size";
    if (layout->address % 16 != 0)
        return "its address is not a multiple of 16";
    for (int i = 0; i < COUNT_OF(layout->size); i++)
        if (layout->size[i] < 1 || layout->size[i] > INT64_C(1) << 32)
            return "a size is not from 1 to 2^32";
    for (int i = 0; i < COUNT_OF(layout->stride); i++)
        if (layout->stride[i] < 0 || layout->stride[i] >= INT64_C(1) << 40 ||
            layout->stride[i] % 16 != 0)
            return "a stride is not a multiple of 16 below 2^40";
    if (layout->run_bytes != RUN_BYTES && layout->run_bytes != RUN_BYTES / 2)
        return "its runs do not have 64 or 128 bytes";
    if (layout->box_runs < 1 || layout->box_runs > MAX_BOX_RUNS)
        return "its box does not have from 1 to 256 runs";
    return NULL;
}

anyblasStatus_t tensor_map_encode(const tma_layout *layout, void *map)
{
    const char *flaw = (uintptr_t)map % 64 ? "the map is not aligned to 64" : find_flaw(layout);
    if (flaw)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "cannot map the tensor: %s", flaw);
    memset(map, 0, IR_TMA_MAP_BYTES);
    memcpy(map, tag, sizeof tag);
    memcpy((char *)map + sizeof tag, layout, sizeof *layout);
    return ANYBLAS_STATUS_SUCCESS;
}

bool tensor_map_decode(const void *map, tma_layout *layout)
{
    memcpy(layout, (const char *)map + sizeof tag, sizeof *layout);
    return memcmp(map, tag, sizeof tag) == 0;
}

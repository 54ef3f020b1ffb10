/* The caller's memory. Drivers allow few allocations and are slow to make them, so small requests
 * share blocks, called slabs. Threads may share a heap. */
#ifndef BACKENDS_VULKAN_MEMORY_HEAP_H
#define BACKENDS_VULKAN_MEMORY_HEAP_H

#include "backends/vulkan/memory/block.h"

#include <pthread.h>

enum {
    /* Between these, a new slab is as large as all the others together. */
    SMALLEST_SLAB_BYTES = 4 << 20,
    LARGEST_SLAB_BYTES = 64 << 20,
    LARGEST_SHARED_BYTES = 16 << 20, /* a larger request gets a block of its own */
    GAP_CLASSES = 32,
};

/* Part of a block: an allocation, or a gap between allocations. */
typedef struct heap_span {
    vulkan_block *block;
    size_t offset; /* a multiple of BLOCK_ALIGNMENT */
    size_t bytes;
    bool is_shared, is_gap;
    struct heap_span *below, *above; /* its neighbours in a slab; no two gaps touch */
    struct heap_span *next, **link;  /* a gap's place in its list: `*link` is the gap itself */
} heap_span;

typedef struct {
    block_allocator *allocator;
    pthread_mutex_t lock;
    heap_span *gaps[GAP_CLASSES]; /* lists, by the highest bit of the size */
    heap_span *spare;             /* the gap that is a whole slab, if there is one */
    size_t slab_bytes;
} vulkan_heap;

void heap_init(vulkan_heap *heap, block_allocator *allocator);

anyblasStatus_t heap_take(vulkan_heap *heap, size_t bytes, heap_span **taken);

/* The device must be done with it. One empty slab is kept, so that a loop that allocates and frees
 * does not go to the driver each time. */
void heap_give_back(vulkan_heap *heap, heap_span *span);

/* Returns that slab too. */
void heap_trim(vulkan_heap *heap);

#endif

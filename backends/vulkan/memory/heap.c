/* Gaps are listed by size, so neither taking nor giving back grows with their number. A freed span
 * becomes a gap itself, so freeing allocates nothing and cannot fail. */
#include "backends/vulkan/memory/heap.h"

#include "base/numeric.h"

#include <stdlib.h>

void heap_init(vulkan_heap *heap, block_allocator *allocator)
{
    *heap = (vulkan_heap){.allocator = allocator, .lock = PTHREAD_MUTEX_INITIALIZER};
}

/* With the lock held */

static int class_of(size_t bytes)
{
    return GAP_CLASSES - 1 - __builtin_clz((unsigned)bytes);
}

static void list_gap(vulkan_heap *heap, heap_span *gap)
{
    gap->is_gap = true;
    gap->link = &heap->gaps[class_of(gap->bytes)];
    gap->next = *gap->link;
    if (gap->next)
        gap->next->link = &gap->next;
    *gap->link = gap;
}

static void unlist_gap(vulkan_heap *heap, heap_span *gap)
{
    gap->is_gap = false;
    *gap->link = gap->next;
    if (gap->next)
        gap->next->link = gap->link;
    if (heap->spare == gap)
        heap->spare = NULL;
}

/* Any gap of a higher class fits. Those of its own are searched only to save a new slab. */
static heap_span *find_gap(const vulkan_heap *heap, size_t bytes)
{
    for (int each = class_of(bytes); each < GAP_CLASSES; each++)
        if (heap->gaps[each] && heap->gaps[each]->bytes >= bytes)
            return heap->gaps[each];
    heap_span *gap = heap->gaps[class_of(bytes)];
    while (gap && gap->bytes < bytes)
        gap = gap->next;
    return gap;
}

static heap_span *add_slab(vulkan_heap *heap, size_t least_bytes)
{
    const size_t usual_bytes = MIN(MAX(heap->slab_bytes, SMALLEST_SLAB_BYTES), LARGEST_SLAB_BYTES);
    heap_span *whole = malloc(sizeof *whole);
    if (!whole)
        return NULL;
    *whole = (heap_span){.bytes = MAX(least_bytes, usual_bytes), .is_shared = true};
    if (block_create(heap->allocator, BLOCK_FOR_KERNELS, whole->bytes, &whole->block) !=
        ANYBLAS_STATUS_SUCCESS) {
        free(whole);
        return NULL;
    }
    heap->slab_bytes += whole->bytes;
    list_gap(heap, whole);
    return whole;
}

static void destroy_slab(vulkan_heap *heap, heap_span *whole)
{
    unlist_gap(heap, whole);
    heap->slab_bytes -= whole->bytes;
    block_destroy(heap->allocator, whole->block);
    free(whole);
}

/* Takes the span out of its slab, and frees it. */
static void drop_span(heap_span *span)
{
    if (span->below)
        span->below->above = span->above;
    if (span->above)
        span->above->below = span->below;
    free(span);
}

static void cut_from_gap(vulkan_heap *heap, heap_span *gap, size_t bytes, heap_span *span)
{
    unlist_gap(heap, gap);
    *span = *gap;
    span->bytes = bytes;
    span->above = gap;
    if (span->below)
        span->below->above = span;
    gap->below = span;
    gap->offset += bytes;
    gap->bytes -= bytes;
    if (gap->bytes > 0)
        list_gap(heap, gap);
    else
        drop_span(gap);
}

static void absorb_if_gap(vulkan_heap *heap, heap_span *span, heap_span *neighbour)
{
    if (!neighbour || !neighbour->is_gap)
        return;
    unlist_gap(heap, neighbour);
    span->offset = MIN(span->offset, neighbour->offset);
    span->bytes += neighbour->bytes;
    drop_span(neighbour);
}

/* Of two empty slabs, the larger is kept. */
static void keep_as_spare(vulkan_heap *heap, heap_span *whole)
{
    if (heap->spare && heap->spare->bytes >= whole->bytes) {
        destroy_slab(heap, whole);
        return;
    }
    if (heap->spare)
        destroy_slab(heap, heap->spare);
    heap->spare = whole;
}

/* Taking the lock */

void heap_trim(vulkan_heap *heap)
{
    pthread_mutex_lock(&heap->lock);
    if (heap->spare)
        destroy_slab(heap, heap->spare);
    pthread_mutex_unlock(&heap->lock);
}

static bool take_shared(vulkan_heap *heap, size_t asked_bytes, heap_span *span)
{
    const size_t bytes = ROUND_UP(asked_bytes, BLOCK_ALIGNMENT);
    pthread_mutex_lock(&heap->lock);
    heap_span *gap = find_gap(heap, bytes);
    gap = gap ? gap : add_slab(heap, bytes);
    const bool found = gap != NULL;
    if (found)
        cut_from_gap(heap, gap, bytes, span);
    pthread_mutex_unlock(&heap->lock);
    return found;
}

static anyblasStatus_t take_own_block(vulkan_heap *heap, size_t bytes, heap_span *span)
{
    *span = (heap_span){.bytes = bytes};
    if (block_create(heap->allocator, BLOCK_FOR_KERNELS, bytes, &span->block) ==
        ANYBLAS_STATUS_SUCCESS)
        return ANYBLAS_STATUS_SUCCESS;
    heap_trim(heap);
    return block_create(heap->allocator, BLOCK_FOR_KERNELS, bytes, &span->block);
}

anyblasStatus_t heap_take(vulkan_heap *heap, size_t bytes, heap_span **taken)
{
    heap_span *span = malloc(sizeof *span);
    if (!span)
        return FAIL_OUT_OF_MEMORY();
    /* A device with no room for another slab may still have room for the request. */
    const anyblasStatus_t status = bytes <= LARGEST_SHARED_BYTES && take_shared(heap, bytes, span)
                                       ? ANYBLAS_STATUS_SUCCESS
                                       : take_own_block(heap, bytes, span);
    if (status == ANYBLAS_STATUS_SUCCESS)
        *taken = span;
    else
        free(span);
    return status;
}

void heap_give_back(vulkan_heap *heap, heap_span *span)
{
    if (!span->is_shared) {
        block_destroy(heap->allocator, span->block);
        free(span);
        return;
    }
    pthread_mutex_lock(&heap->lock);
    absorb_if_gap(heap, span, span->below);
    absorb_if_gap(heap, span, span->above);
    list_gap(heap, span);
    if (span->bytes == span->block->bytes)
        keep_as_spare(heap, span);
    pthread_mutex_unlock(&heap->lock);
}

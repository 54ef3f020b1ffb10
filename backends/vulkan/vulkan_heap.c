/* First fit. A freed span becomes a gap itself, so freeing allocates nothing and cannot fail. */
#include "vulkan_heap.h"

#include "numeric.h"

#include <stdlib.h>

typedef struct heap_slab {
    struct heap_slab *next;
    vulkan_block *block;
    heap_span *gaps; /* a list, by offset; no two touch */
} heap_slab;

void heap_init(vulkan_heap *heap, block_allocator *allocator)
{
    *heap = (vulkan_heap){.allocator = allocator, .lock = PTHREAD_MUTEX_INITIALIZER};
}

/* One slab */

static bool cut_from_gaps(heap_slab *slab, size_t bytes, heap_span *span)
{
    heap_span **place = &slab->gaps;
    while (*place && (*place)->bytes < bytes)
        place = &(*place)->next;
    heap_span *gap = *place;
    if (!gap)
        return false;
    *span = (heap_span){.block = slab->block, .offset = gap->offset, .bytes = bytes, .slab = slab};
    gap->offset += bytes;
    gap->bytes -= bytes;
    if (gap->bytes == 0) {
        *place = gap->next;
        free(gap);
    }
    return true;
}

static void absorb_next_if_touching(heap_span *gap)
{
    heap_span *next = gap->next;
    if (!next || gap->offset + gap->bytes != next->offset)
        return;
    gap->bytes += next->bytes;
    gap->next = next->next;
    free(next);
}

static void add_gap(heap_slab *slab, heap_span *gap)
{
    heap_span *before = NULL;
    heap_span **place = &slab->gaps;
    for (; *place && (*place)->offset < gap->offset; place = &before->next)
        before = *place;
    gap->next = *place;
    *place = gap;
    absorb_next_if_touching(gap);
    if (before)
        absorb_next_if_touching(before);
}

static bool is_empty(const heap_slab *slab)
{
    return slab->gaps && slab->gaps->bytes == slab->block->bytes;
}

static anyblasStatus_t create_slab(block_allocator *allocator, size_t bytes, heap_slab **created)
{
    heap_slab *slab = calloc(1, sizeof *slab);
    heap_span *whole = calloc(1, sizeof *whole);
    const anyblasStatus_t status =
        slab && whole ? block_create(allocator, BLOCK_FOR_KERNELS, bytes, &slab->block)
                      : FAIL_OUT_OF_MEMORY();
    if (status != ANYBLAS_STATUS_SUCCESS) {
        free(slab);
        free(whole);
        return status;
    }
    whole->bytes = bytes;
    slab->gaps = whole;
    *created = slab;
    return ANYBLAS_STATUS_SUCCESS;
}

/* With the lock held */

static bool cut_from_slabs(vulkan_heap *heap, size_t bytes, heap_span *span)
{
    size_t held_bytes = 0;
    heap_slab **place = &heap->slabs;
    for (; *place; place = &(*place)->next) {
        if (cut_from_gaps(*place, bytes, span))
            return true;
        held_bytes += (*place)->block->bytes;
    }
    const size_t usual_bytes = MIN(MAX(held_bytes, SMALLEST_SLAB_BYTES), LARGEST_SLAB_BYTES);
    return create_slab(heap->allocator, MAX(bytes, usual_bytes), place) == ANYBLAS_STATUS_SUCCESS &&
           cut_from_gaps(*place, bytes, span);
}

/* The newest are spared, being the largest. */
static void destroy_empty_slabs(vulkan_heap *heap, int spared)
{
    int empty = 0;
    for (const heap_slab *slab = heap->slabs; slab; slab = slab->next)
        empty += is_empty(slab);
    for (heap_slab **place = &heap->slabs; *place && empty > spared;) {
        heap_slab *slab = *place;
        if (is_empty(slab)) {
            *place = slab->next;
            block_destroy(heap->allocator, slab->block);
            free(slab->gaps);
            free(slab);
            empty--;
        } else {
            place = &slab->next;
        }
    }
}

/* Taking the lock */

void heap_trim(vulkan_heap *heap)
{
    pthread_mutex_lock(&heap->lock);
    destroy_empty_slabs(heap, 0);
    pthread_mutex_unlock(&heap->lock);
}

static bool take_shared(vulkan_heap *heap, size_t bytes, heap_span *span)
{
    pthread_mutex_lock(&heap->lock);
    const bool found = cut_from_slabs(heap, ROUND_UP(bytes, BLOCK_ALIGNMENT), span);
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
    if (!span->slab) {
        block_destroy(heap->allocator, span->block);
        free(span);
        return;
    }
    pthread_mutex_lock(&heap->lock);
    add_gap(span->slab, span);
    destroy_empty_slabs(heap, 1);
    pthread_mutex_unlock(&heap->lock);
}

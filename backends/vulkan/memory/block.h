/* A buffer and the memory behind it: the one kind of thing that is allocated from the driver. */
#ifndef BACKENDS_VULKAN_MEMORY_BLOCK_H
#define BACKENDS_VULKAN_MEMORY_BLOCK_H

#include "backends/vulkan/device/context.h"

#include <stdatomic.h>

enum { BLOCK_ALIGNMENT = 256 };

typedef enum {
    BLOCK_FOR_KERNELS, /* local to the device, and mapped too where memory is unified */
    BLOCK_FOR_STAGING, /* mapped */
} block_purpose;

typedef struct {
    VkBuffer buffer;
    VkDeviceMemory memory;
    VkDeviceSize offset;    /* in `buffer`, of the first usable byte */
    device_address address; /* of that byte; a multiple of BLOCK_ALIGNMENT */
    char *mapped;           /* that byte for the host, or NULL */
    bool is_cached;         /* the host reads it quickly */
    size_t bytes;
} vulkan_block;

typedef struct {
    const vulkan_context *context;
    bool is_unified;
    atomic_uint block_count;
} block_allocator;

void block_allocator_init(block_allocator *allocator, const vulkan_context *context);

anyblasStatus_t block_create(block_allocator *allocator, block_purpose purpose, size_t bytes,
                             vulkan_block **created);

/* The device must be done with it. NULL is accepted. */
void block_destroy(block_allocator *allocator, vulkan_block *block);

#endif

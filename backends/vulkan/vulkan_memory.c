/* The caller's allocations, one block each. */
#include "vulkan_device.h"

#include <inttypes.h>

anyblasStatus_t vulkan_allocate(device *dev, size_t bytes, device_address *address)
{
    vulkan_device *vulkan = as_vulkan(dev);
    vulkan_block *block = NULL;
    TRY(block_create(&vulkan->allocator, BLOCK_FOR_KERNELS, bytes, &block));
    const anyblasStatus_t status = registry_add(&vulkan->allocations, block->address, bytes, block);
    if (status == ANYBLAS_STATUS_SUCCESS)
        *address = block->address;
    else
        block_destroy(&vulkan->allocator, block);
    return status;
}

anyblasStatus_t vulkan_free(device *dev, device_address address)
{
    vulkan_device *vulkan = as_vulkan(dev);
    vulkan_block *block = registry_remove(&vulkan->allocations, address);
    if (!block)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE,
                    "pointer 0x%" PRIx64 " is not the start of an allocation on this device",
                    address);
    /* Kernels reach memory through plain addresses, so any queued launch may use it. */
    const anyblasStatus_t status = queue_drain(&vulkan->queue);
    block_destroy(&vulkan->allocator, block);
    return status;
}

/* The caller's allocations: spans of the heap, found again by their addresses. */
#include "backends/vulkan/device/device.h"

#include <inttypes.h>

anyblasStatus_t vulkan_allocate(device *dev, size_t bytes, device_address *address)
{
    vulkan_device *vulkan = as_vulkan(dev);
    heap_span *span = NULL;
    TRY(vulkan_reserve_scratch(vulkan));
    TRY(heap_take(&vulkan->heap, bytes, &span));
    const device_address start = span->block->address + span->offset;
    /* With the size that was asked for, so that a copy into the padding is refused. */
    const anyblasStatus_t status = registry_add(&vulkan->allocations, start, bytes, span);
    if (status == ANYBLAS_STATUS_SUCCESS)
        *address = start;
    else
        heap_give_back(&vulkan->heap, span);
    return status;
}

anyblasStatus_t vulkan_free(device *dev, device_address address)
{
    vulkan_device *vulkan = as_vulkan(dev);
    if (registry_find(&vulkan->registered, address, 1))
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE,
                    "pointer 0x%" PRIx64
                    " is a registered buffer; use anyblasVulkanUnregisterBuffer",
                    address);
    heap_span *span = registry_remove(&vulkan->allocations, address);
    if (!span)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE,
                    "pointer 0x%" PRIx64 " is not the start of an allocation on this device",
                    address);
    /* Kernels reach memory through plain addresses, so any queued launch may use it. */
    const anyblasStatus_t status = queue_drain(&vulkan->queue);
    heap_give_back(&vulkan->heap, span);
    return status;
}

void vulkan_free_all(vulkan_device *vulkan)
{
    for (heap_span *each; (each = registry_remove_any(&vulkan->allocations));)
        heap_give_back(&vulkan->heap, each);
}

uint64_t vulkan_bytes_from(device *dev, device_address address)
{
    uint64_t bytes = 0;
    return registry_find_rest(&as_vulkan(dev)->allocations, address, &bytes) ? bytes : 0;
}

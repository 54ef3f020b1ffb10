/* A program's own buffers, which pose as allocations. */
#include "backends/vulkan/device/device.h"

#include <inttypes.h>
#include <stdlib.h>

/* A byte is loaded with the pair that holds it, and stored within its word. */
enum { WORD_BYTES = 4 };

typedef struct {
    heap_span span;
    vulkan_block block;
} registered_buffer;

/* The flags that matter here have the same values in both forms. */
static VkBufferUsageFlags usage_of(const VkBufferCreateInfo *info)
{
#ifdef VK_KHR_maintenance5
    for (const VkBaseInStructure *each = info->pNext; each; each = each->pNext)
        if (each->sType == VK_STRUCTURE_TYPE_BUFFER_USAGE_FLAGS_2_CREATE_INFO_KHR)
            return (VkBufferUsageFlags)((const VkBufferUsageFlags2CreateInfoKHR *)each)->usage;
#endif
    return info->usage;
}

static anyblasStatus_t describe(const vulkan_context *vk, VkBuffer handle,
                                const VkBufferCreateInfo *info, vulkan_block *block)
{
    *block = (vulkan_block){handle, .bytes = info->size, .missing_usage = ~usage_of(info)};
    TRY(BLOCK_REQUIRE_USAGE(block, SHADER_DEVICE_ADDRESS, "a kernel"));
    if (info->size == 0 || info->size % WORD_BYTES != 0)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE,
                    "the buffer's size is %" PRIu64 ", and must be a positive multiple of %d",
                    (uint64_t)info->size, WORD_BYTES);
    block->address = buffer_address(vk, handle);
    if (block->address == 0 || block->address % WORD_BYTES != 0)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE,
                    "the buffer must be bound to memory, at a multiple of %d bytes", WORD_BYTES);
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t add(vulkan_device *vulkan, registered_buffer *added)
{
    const vulkan_block *block = added->span.block = &added->block;
    TRY(registry_add(&vulkan->allocations, block->address, block->bytes, &added->span));
    const anyblasStatus_t status = registry_add(&vulkan->registered, block->address, 1, added);
    if (status != ANYBLAS_STATUS_SUCCESS)
        (void)registry_remove(&vulkan->allocations, block->address);
    return status;
}

anyblasStatus_t vulkan_register_buffer(vulkan_device *vulkan, VkBuffer handle,
                                       const VkBufferCreateInfo *info, device_address *address)
{
    registered_buffer *added = calloc(1, sizeof *added);
    if (!added)
        return FAIL_OUT_OF_MEMORY();
    anyblasStatus_t status = describe(&vulkan->context, handle, info, &added->block);
    *address = added->block.address;
    if (status == ANYBLAS_STATUS_SUCCESS)
        status = add(vulkan, added);
    if (status != ANYBLAS_STATUS_SUCCESS)
        free(added);
    return status;
}

anyblasStatus_t vulkan_unregister_buffer(vulkan_device *vulkan, device_address address)
{
    registered_buffer *removed = registry_remove(&vulkan->registered, address);
    if (!removed)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE,
                    "pointer 0x%" PRIx64 " is not the start of a registered buffer", address);
    (void)registry_remove(&vulkan->allocations, address);
    const anyblasStatus_t status = queue_drain(&vulkan->queue);
    free(removed);
    return status;
}

void vulkan_unregister_all(vulkan_device *vulkan)
{
    for (registered_buffer *each; (each = registry_remove_any(&vulkan->registered));) {
        (void)registry_remove(&vulkan->allocations, each->block.address);
        free(each);
    }
}

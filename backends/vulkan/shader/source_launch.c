/* Launches kernels from source. */
#include "backends/vulkan/shader/source.h"
#include "base/numeric.h"
#include "ptx/emit/glsl/declarations.h"

#include <inttypes.h>
#include <string.h>

size_t push_scalars(const kernel_interface *interface, const uint64_t *values, char *pushed)
{
    size_t used = 0;
    for (int i = 0; i < interface->parameter_count; i++) {
        const size_t bytes = (size_t)interface->parameters[i].bytes;
        if (interface->parameters[i].is_buffer)
            continue;
        used = ROUND_UP(used, bytes);
        if (values)
            memcpy(pushed + used, &values[i], bytes);
        used += bytes;
    }
    return used;
}

/* It reaches to the end of its allocation, which a shader's length() then gives. */
static anyblasStatus_t find_buffer(vulkan_device *vulkan, int argument, device_address address,
                                   VkDescriptorBufferInfo *found)
{
    const VkPhysicalDeviceLimits *limits = &vulkan->context.adapter.core.limits;
    uint64_t bytes = 0;
    const heap_span *span = registry_find_rest(&vulkan->allocations, address, &bytes);
    if (!span)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "argument %d is in no allocation on this device",
                    argument);
    TRY(BLOCK_REQUIRE_USAGE(span->block, STORAGE_BUFFER, "a kernel from source"));
    *found = (VkDescriptorBufferInfo){span->block->buffer,
                                      span->block->offset + address - span->block->address, bytes};
    if (found->offset % limits->minStorageBufferOffsetAlignment != 0)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE,
                    "argument %d must be aligned to %d bytes to be bound", argument,
                    (int)limits->minStorageBufferOffsetAlignment);
    if (bytes > limits->maxStorageBufferRange)
        return FAIL(ANYBLAS_STATUS_NOT_SUPPORTED,
                    "argument %d has %" PRIu64 " bytes, and the device binds at most %u", argument,
                    bytes, limits->maxStorageBufferRange);
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t fill_set(vulkan_device *vulkan, const vulkan_source_kernel *kernel,
                                const uint64_t *values, VkDescriptorPool pool, VkDescriptorSet *set)
{
    const vulkan_context *vk = &vulkan->context;
    VkDescriptorBufferInfo buffers[ANYBLAS_MAX_PARAMETERS];
    for (int i = 0, found = 0; i < kernel->interface.parameter_count; i++)
        if (kernel->interface.parameters[i].is_buffer)
            TRY(find_buffer(vulkan, i, values[i], &buffers[found++]));
    const VkDescriptorSetAllocateInfo info = {.sType =
                                                  VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                              .descriptorPool = pool,
                                              .descriptorSetCount = 1,
                                              .pSetLayouts = &kernel->pipeline.set_layout};
    if (!*set)
        TRY_VULKAN(vk->api.AllocateDescriptorSets(vk->handle, &info, set), "make a descriptor set");
    VkWriteDescriptorSet writes[ANYBLAS_MAX_PARAMETERS];
    for (uint32_t i = 0; i < kernel->buffers; i++)
        writes[i] = (VkWriteDescriptorSet){.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                           .dstSet = *set,
                                           .dstBinding = i,
                                           .descriptorCount = 1,
                                           .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                           .pBufferInfo = &buffers[i]};
    vk->api.UpdateDescriptorSets(vk->handle, kernel->buffers, writes, 0, NULL);
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t launch_in_turn(vulkan_device *vulkan, anyblasStream_t stream,
                                      vulkan_source_kernel *kernel, const uint64_t *values,
                                      vulkan_dispatch *dispatch)
{
    const unsigned turn = kernel->next_turn++ % SOURCE_SETS;
    if (kernel->buffers > 0) {
        TRY(queue_wait(&vulkan->queue, kernel->turns[turn].last_batch));
        TRY(fill_set(vulkan, kernel, values, kernel->pipeline.pool, &kernel->turns[turn].set));
    }
    dispatch->set = kernel->turns[turn].set;
    const anyblasStatus_t status = vulkan_queue_dispatch(vulkan, stream, dispatch);
    kernel->turns[turn].last_batch = kernel->pipeline.last_batch;
    return status;
}

static anyblasStatus_t record_launch(vulkan_device *vulkan, anyblasStream_t stream,
                                     const vulkan_source_kernel *kernel, const uint64_t *values,
                                     vulkan_dispatch *dispatch)
{
    if (kernel->buffers > 0) {
        VkDescriptorPool pool = VK_NULL_HANDLE;
        TRY(recording_find_pool(vulkan, dispatch->recording, &pool));
        TRY(fill_set(vulkan, kernel, values, pool, &dispatch->set));
    }
    return vulkan_queue_dispatch(vulkan, stream, dispatch);
}

anyblasStatus_t vulkan_launch_source(device *dev, anyblasStream_t stream, source_kernel *kernel,
                                     const uint32_t grid[3], const uint64_t *values)
{
    vulkan_device *vulkan = as_vulkan(dev);
    vulkan_source_kernel *loaded = (vulkan_source_kernel *)kernel;
    char pushed[GLSL_PUSHED_BYTES] = {0};
    push_scalars(&loaded->interface, values, pushed);
    vulkan_dispatch dispatch = {.pipeline = &loaded->pipeline,
                                .layout = loaded->pipeline.layout,
                                .pushed = pushed,
                                .grid = {grid[0], grid[1], grid[2]},
                                .recording = vulkan_find_recording(vulkan, stream)};
    if (dispatch.recording)
        return record_launch(vulkan, stream, loaded, values, &dispatch);
    pthread_mutex_lock(&loaded->lock);
    const anyblasStatus_t status = launch_in_turn(vulkan, stream, loaded, values, &dispatch);
    pthread_mutex_unlock(&loaded->lock);
    return status;
}

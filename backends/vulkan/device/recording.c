/* Recordings: launches in a program's command buffer, and all that those need when they run. */
#include "backends/vulkan/device/device.h"

#include "backends/vulkan/device/barrier.h"
#include "base/numeric.h"

#include <stdlib.h>
#include <string.h>

enum { TAIL_BLOCK_BYTES = 64 << 10, TAIL_ALIGNMENT = 64, POOL_SETS = 64 };

/* Makes room for an item before it is made, so that no failure follows its making. */
static void *add_slot(buffer *list, size_t bytes)
{
    static const uint64_t empty;
    buffer_append(list, &empty, bytes);
    return list->failed ? NULL : list->data + list->size - bytes;
}

vulkan_recording *vulkan_find_recording(vulkan_device *vulkan, anyblasStream_t stream)
{
    return stream && vulkan->base.is_borrowed
               ? registry_find(&vulkan->open_recordings, (uintptr_t)stream, 1)
               : NULL;
}

anyblasStatus_t vulkan_begin_recording(vulkan_device *vulkan, VkCommandBuffer commands,
                                       anyblasStream_t *stream)
{
    vulkan_recording *created = malloc(sizeof *created);
    if (!created)
        return FAIL_OUT_OF_MEMORY();
    *created = (vulkan_recording){commands, .scratch.lock = PTHREAD_MUTEX_INITIALIZER};
    const anyblasStatus_t status =
        registry_add(&vulkan->open_recordings, (uintptr_t)created, 1, created);
    if (status == ANYBLAS_STATUS_SUCCESS)
        *stream = (anyblasStream_t)created;
    else
        free(created);
    return status;
}

/* What launches need */

/* The device may have little memory that the host can write. */
static anyblasStatus_t add_tail_block(vulkan_device *vulkan, vulkan_recording *recording)
{
    vulkan_block **slot = add_slot(&recording->tail_blocks, sizeof(vulkan_block *));
    if (!slot)
        return FAIL_OUT_OF_MEMORY();
    if (block_create(&vulkan->allocator, BLOCK_FOR_ARGUMENTS, TAIL_BLOCK_BYTES, slot) !=
        ANYBLAS_STATUS_SUCCESS)
        TRY(block_create(&vulkan->allocator, BLOCK_FOR_STAGING, TAIL_BLOCK_BYTES, slot));
    recording->tail_block = *slot;
    recording->tail_room = TAIL_BLOCK_BYTES;
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t recording_keep_tail(vulkan_device *vulkan, vulkan_recording *recording,
                                    const char *tail, size_t bytes, device_address *address)
{
    if (bytes > recording->tail_room)
        TRY(add_tail_block(vulkan, recording));
    recording->tail_room -= ROUND_UP(bytes, TAIL_ALIGNMENT);
    memcpy(recording->tail_block->mapped + recording->tail_room, tail, bytes);
    *address = recording->tail_block->address + recording->tail_room;
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t recording_find_pool(vulkan_device *vulkan, vulkan_recording *recording,
                                    VkDescriptorPool *pool)
{
    if (recording->sets_left == 0) {
        VkDescriptorPool *slot = add_slot(&recording->pools, sizeof(VkDescriptorPool));
        if (!slot)
            return FAIL_OUT_OF_MEMORY();
        TRY(vulkan_create_descriptor_pool(&vulkan->context, POOL_SETS, ANYBLAS_MAX_PARAMETERS,
                                          slot));
        recording->pool = *slot;
        recording->sets_left = POOL_SETS;
    }
    recording->sets_left--;
    *pool = recording->pool;
    return ANYBLAS_STATUS_SUCCESS;
}

/* The program may bind pipelines of its own between calls, so each launch binds again. */
anyblasStatus_t recording_prepare_for(vulkan_device *vulkan, vulkan_recording *recording,
                                      vulkan_pipeline *pipeline)
{
    const vulkan_device_api *api = &vulkan->context.api;
    const bool is_first = recording->pipelines.size == 0;
    vulkan_pipeline **slot = add_slot(&recording->pipelines, sizeof(vulkan_pipeline *));
    if (!slot)
        return FAIL_OUT_OF_MEMORY();
    *slot = pipeline;
    pipeline->holders++;
    record_barrier(api, recording->commands, is_first ? program_scope : dispatch_scope,
                   dispatch_scope);
    api->CmdBindPipeline(recording->commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline->handle);
    return ANYBLAS_STATUS_SUCCESS;
}

/* Ending and destroying */

static void free_recording(vulkan_device *vulkan, vulkan_recording *recording)
{
    const vulkan_context *vk = &vulkan->context;
    const VkDescriptorPool *pools = (void *)recording->pools.data;
    for (size_t i = 0; i < recording->pools.size / sizeof *pools; i++)
        vk->api.DestroyDescriptorPool(vk->handle, pools[i], NULL);
    vulkan_block **blocks = (void *)recording->tail_blocks.data;
    for (size_t i = 0; i < recording->tail_blocks.size / sizeof *blocks; i++)
        block_destroy(&vulkan->allocator, blocks[i]);
    vulkan_pipeline **pipelines = (void *)recording->pipelines.data;
    for (size_t i = 0; i < recording->pipelines.size / sizeof *pipelines; i++)
        vulkan_release_pipeline(vulkan, pipelines[i]);
    vulkan_free_scratch(vulkan, &recording->scratch);
    buffer_free(&recording->pools);
    buffer_free(&recording->tail_blocks);
    buffer_free(&recording->pipelines);
    free(recording);
}

static anyblasStatus_t finish(vulkan_device *vulkan, vulkan_recording *recording)
{
    if (recording->failure != ANYBLAS_STATUS_SUCCESS)
        return FAIL(recording->failure, "a call failed, and may be recorded in part, so the "
                                        "command buffer must not be submitted");
    if (recording->pipelines.size > 0)
        record_barrier(&vulkan->context.api, recording->commands, dispatch_scope, program_scope);
    TRY(queue_flush(&vulkan->queue));
    return registry_add(&vulkan->recordings, (uintptr_t)recording, 1, recording);
}

anyblasStatus_t vulkan_end_recording(vulkan_device *vulkan, anyblasStream_t stream,
                                     anyblasVulkanRecording_t *ended)
{
    vulkan_recording *recording = registry_remove(&vulkan->open_recordings, (uintptr_t)stream);
    const anyblasStatus_t status = finish(vulkan, recording);
    if (status == ANYBLAS_STATUS_SUCCESS)
        *ended = (anyblasVulkanRecording_t)recording;
    else
        free_recording(vulkan, recording);
    return status;
}

anyblasStatus_t vulkan_destroy_recording(vulkan_device *vulkan, anyblasVulkanRecording_t recording)
{
    vulkan_recording *removed = registry_remove(&vulkan->recordings, (uintptr_t)recording);
    if (!removed)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE,
                    "the recording is not a live recording of this device");
    free_recording(vulkan, removed);
    return ANYBLAS_STATUS_SUCCESS;
}

void vulkan_destroy_recordings(vulkan_device *vulkan)
{
    for (vulkan_recording *each; (each = registry_remove_any(&vulkan->open_recordings));)
        free_recording(vulkan, each);
    for (vulkan_recording *each; (each = registry_remove_any(&vulkan->recordings));)
        free_recording(vulkan, each);
}

/* Copies between host and device: directly where the memory is mapped, else through staging. */
#include "vulkan_device.h"

#include "numeric.h"

#include <inttypes.h>
#include <string.h>

enum { SLOW_LINK_BYTES_PER_US = 1000 }; /* about one lane of PCIe 3 */

typedef struct {
    vulkan_device *vulkan;
    anyblasStream_t stream;
    const vulkan_block *block;
    size_t offset; /* in the block */
    size_t bytes;
} transfer;

/* The part of a transfer that passes through one staging slot. */
typedef struct {
    size_t start; /* in the transfer */
    size_t bytes;
    size_t slot;
} chunk;

typedef enum { TO_DEVICE, TO_HOST } direction;

static anyblasStatus_t locate(transfer *t, device_address address)
{
    const heap_span *span = registry_find(&t->vulkan->allocations, address, t->bytes);
    if (!span)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE,
                    "the %zu bytes at 0x%" PRIx64 " are not inside one allocation on this device",
                    t->bytes, address);
    t->block = span->block;
    t->offset = address - t->block->address;
    return ANYBLAS_STATUS_SUCCESS;
}

/* With the staging area's lock held */

static anyblasStatus_t require_staging(vulkan_device *vulkan)
{
    if (vulkan->staging.block)
        return ANYBLAS_STATUS_SUCCESS;
    return block_create(&vulkan->allocator, BLOCK_FOR_STAGING,
                        (size_t)STAGING_SLOTS * STAGING_CHUNK_BYTES, &vulkan->staging.block);
}

static size_t chunk_count(const transfer *t)
{
    return CEIL_DIV(t->bytes, STAGING_CHUNK_BYTES);
}

static chunk chunk_of(const transfer *t, size_t index)
{
    const size_t start = index * STAGING_CHUNK_BYTES;
    return (chunk){start, MIN(t->bytes - start, STAGING_CHUNK_BYTES), index % STAGING_SLOTS};
}

static char *slot_memory(const transfer *t, chunk part)
{
    return t->vulkan->staging.block->mapped + part.slot * STAGING_CHUNK_BYTES;
}

static anyblasStatus_t await_slot(const transfer *t, chunk part)
{
    return queue_wait(&t->vulkan->queue, t->vulkan->staging.last_batch[part.slot]);
}

static anyblasStatus_t start_copy(const transfer *t, chunk part, direction way)
{
    vulkan_device *vulkan = t->vulkan;
    const vulkan_block *staging = vulkan->staging.block;
    const VkDeviceSize on_host = staging->offset + part.slot * STAGING_CHUNK_BYTES;
    const VkDeviceSize on_device = t->block->offset + t->offset + part.start;
    const PFN_vkCmdCopyBuffer copy = vulkan->context.api.CmdCopyBuffer;
    const queue_work work = {.microseconds = (double)part.bytes / SLOW_LINK_BYTES_PER_US};

    queue_command command;
    TRY(vulkan_begin_command(vulkan, t->stream, work, &command));
    if (way == TO_DEVICE)
        copy(command.buffer, staging->buffer, t->block->buffer, 1,
             &(VkBufferCopy){on_host, on_device, part.bytes});
    else
        copy(command.buffer, t->block->buffer, staging->buffer, 1,
             &(VkBufferCopy){on_device, on_host, part.bytes});
    vulkan->staging.last_batch[part.slot] = command.batch;
    TRY(queue_end_command(&vulkan->queue));
    return queue_flush(&vulkan->queue);
}

static anyblasStatus_t upload_chunks(const transfer *t, const char *from)
{
    TRY(require_staging(t->vulkan));
    for (size_t i = 0; i < chunk_count(t); i++) {
        const chunk part = chunk_of(t, i);
        TRY(await_slot(t, part));
        memcpy(slot_memory(t, part), from + part.start, part.bytes);
        TRY(start_copy(t, part, TO_DEVICE));
    }
    return vulkan_synchronize(&t->vulkan->base, t->stream);
}

static anyblasStatus_t download_chunks(const transfer *t, char *to)
{
    TRY(require_staging(t->vulkan));
    TRY(start_copy(t, chunk_of(t, 0), TO_HOST));
    for (size_t i = 0; i < chunk_count(t); i++) {
        if (i + 1 < chunk_count(t))
            TRY(start_copy(t, chunk_of(t, i + 1), TO_HOST));
        const chunk part = chunk_of(t, i);
        TRY(await_slot(t, part));
        memcpy(to + part.start, slot_memory(t, part), part.bytes);
    }
    return ANYBLAS_STATUS_SUCCESS;
}

/* Taking the lock */

anyblasStatus_t vulkan_upload(device *dev, anyblasStream_t stream, device_address to,
                              const void *from, size_t bytes)
{
    transfer t = {.vulkan = as_vulkan(dev), .stream = stream, .bytes = bytes};
    TRY(locate(&t, to));
    if (t.block->mapped) {
        TRY(vulkan_synchronize(dev, stream));
        memcpy(t.block->mapped + t.offset, from, bytes);
        return ANYBLAS_STATUS_SUCCESS;
    }
    pthread_mutex_lock(&t.vulkan->staging.lock);
    const anyblasStatus_t status = upload_chunks(&t, from);
    pthread_mutex_unlock(&t.vulkan->staging.lock);
    return status;
}

anyblasStatus_t vulkan_download(device *dev, anyblasStream_t stream, void *to, device_address from,
                                size_t bytes)
{
    transfer t = {.vulkan = as_vulkan(dev), .stream = stream, .bytes = bytes};
    TRY(locate(&t, from));
    if (t.block->mapped && t.block->is_cached) {
        TRY(vulkan_synchronize(dev, stream));
        memcpy(to, t.block->mapped + t.offset, bytes);
        return ANYBLAS_STATUS_SUCCESS;
    }
    pthread_mutex_lock(&t.vulkan->staging.lock);
    const anyblasStatus_t status = download_chunks(&t, to);
    pthread_mutex_unlock(&t.vulkan->staging.lock);
    return status;
}

void vulkan_trim_staging(vulkan_device *vulkan)
{
    staging_area *staging = &vulkan->staging;
    pthread_mutex_lock(&staging->lock);
    /* A transfer that failed midway may have left a copy running. */
    for (int slot = 0; slot < STAGING_SLOTS; slot++)
        (void)queue_wait(&vulkan->queue, staging->last_batch[slot]);
    block_destroy(&vulkan->allocator, staging->block);
    staging->block = NULL;
    pthread_mutex_unlock(&staging->lock);
}

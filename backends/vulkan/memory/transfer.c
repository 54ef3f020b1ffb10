/* Copies between host and device: directly where the memory is mapped, else through staging. */
#include "backends/vulkan/device/device.h"

#include "base/numeric.h"

#include <inttypes.h>
#include <string.h>

enum {
    SLOW_LINK_BYTES_PER_US = 1000, /* about one lane of PCIe 3 */
    REGIONS_PER_CALL = 256,
};

/* Where a transfer's bytes lie on one side. Its positions count them as if they were packed. */
typedef struct {
    size_t run_bytes, pitch;
} spacing;

typedef struct {
    size_t offset, bytes;
} stretch;

typedef struct {
    vulkan_device *vulkan;
    anyblasStream_t stream;
    const vulkan_block *block;
    bool is_scratch;
    size_t offset; /* in the block */
    size_t bytes;
    spacing on_host, on_device;
} transfer;

/* The positions that pass through one staging slot. */
typedef struct {
    size_t start, end;
    size_t slot;
} chunk;

typedef enum { TO_DEVICE, TO_HOST } direction;

static spacing spacing_of(const copy_layout *layout, size_t pitch)
{
    const size_t whole = layout->runs * layout->run_bytes;
    return pitch == layout->run_bytes ? (spacing){whole, whole}
                                      : (spacing){layout->run_bytes, pitch};
}

/* From a position to the end of its run, or of the chunk. */
static stretch stretch_at(spacing side, chunk part, size_t position)
{
    const size_t within = position % side.run_bytes;
    return (stretch){position / side.run_bytes * side.pitch + within,
                     MIN(side.run_bytes - within, part.end - position)};
}

static anyblasStatus_t locate(device *dev, anyblasStream_t stream, device_address address,
                              const copy_layout *layout, transfer *t)
{
    const size_t extent = (layout->runs - 1) * layout->device_pitch + layout->run_bytes;
    const heap_span *span = registry_find(&as_vulkan(dev)->allocations, address, extent);
    const vulkan_block *block =
        span ? span->block : vulkan_find_scratch(as_vulkan(dev), address, extent);
    if (!block)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE,
                    "the %zu bytes at 0x%" PRIx64 " are not inside one allocation on this device",
                    extent, address);
    *t = (transfer){
        .vulkan = as_vulkan(dev),
        .stream = stream,
        .block = block,
        .is_scratch = !span,
        .offset = address - block->address,
        .bytes = layout->runs * layout->run_bytes,
        .on_host = spacing_of(layout, layout->host_pitch),
        .on_device = spacing_of(layout, layout->device_pitch),
    };
    return ANYBLAS_STATUS_SUCCESS;
}

static void copy_runs(char *to, size_t to_pitch, const char *from, size_t from_pitch,
                      const copy_layout *layout)
{
    for (size_t run = 0; run < layout->runs; run++)
        memcpy(to + run * to_pitch, from + run * from_pitch, layout->run_bytes);
}

/* With the staging area's lock held */

static anyblasStatus_t require_staging(vulkan_device *vulkan)
{
    if (vulkan->staging.block)
        return ANYBLAS_STATUS_SUCCESS;
    return block_create(&vulkan->allocator, BLOCK_FOR_STAGING,
                        (size_t)STAGING_SLOTS * STAGING_CHUNK_BYTES, &vulkan->staging.block);
}

/* Each run costs the device time of its own, so a chunk's runs are limited too. */
static size_t chunk_bytes(const transfer *t)
{
    return MIN(t->on_device.run_bytes, STAGING_CHUNK_BYTES / STAGING_CHUNK_RUNS) *
           STAGING_CHUNK_RUNS;
}

static size_t chunk_count(const transfer *t)
{
    const size_t bytes = chunk_bytes(t);
    return bytes ? CEIL_DIV(t->bytes, bytes) : 0;
}

static chunk chunk_of(const transfer *t, size_t index)
{
    const size_t start = index * chunk_bytes(t);
    return (chunk){start, MIN(start + chunk_bytes(t), t->bytes), index % STAGING_SLOTS};
}

static char *slot_memory(const transfer *t, chunk part)
{
    return t->vulkan->staging.block->mapped + part.slot * STAGING_CHUNK_BYTES;
}

static anyblasStatus_t await_slot(const transfer *t, chunk part)
{
    return queue_wait(&t->vulkan->queue, t->vulkan->staging.last_batch[part.slot]);
}

static void record_regions(const transfer *t, chunk part, direction way, VkCommandBuffer commands)
{
    const vulkan_block *staging = t->vulkan->staging.block;
    const vulkan_block *from = way == TO_DEVICE ? staging : t->block;
    const vulkan_block *to = way == TO_DEVICE ? t->block : staging;
    const VkDeviceSize slot = staging->offset + part.slot * STAGING_CHUNK_BYTES;
    for (size_t at = part.start; at < part.end;) {
        VkBufferCopy regions[REGIONS_PER_CALL];
        uint32_t count = 0;
        for (; count < REGIONS_PER_CALL && at < part.end; count++) {
            const stretch run = stretch_at(t->on_device, part, at);
            const VkDeviceSize staged = slot + (at - part.start);
            const VkDeviceSize placed = t->block->offset + t->offset + run.offset;
            regions[count] = way == TO_DEVICE ? (VkBufferCopy){staged, placed, run.bytes}
                                              : (VkBufferCopy){placed, staged, run.bytes};
            at += run.bytes;
        }
        t->vulkan->context.api.CmdCopyBuffer(commands, from->buffer, to->buffer, count, regions);
    }
}

static anyblasStatus_t start_copy(const transfer *t, chunk part, direction way)
{
    vulkan_device *vulkan = t->vulkan;
    const double bytes = (double)(part.end - part.start);
    const double runs = bytes / (double)t->on_device.run_bytes;
    const queue_work work = {.microseconds =
                                 bytes / SLOW_LINK_BYTES_PER_US + runs * COMMAND_MICROSECONDS};

    queue_command command;
    TRY(vulkan_begin_command(vulkan, t->stream, work, &command));
    record_regions(t, part, way, command.buffer);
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
        for (size_t at = part.start; at < part.end;) {
            const stretch run = stretch_at(t->on_host, part, at);
            memcpy(slot_memory(t, part) + (at - part.start), from + run.offset, run.bytes);
            at += run.bytes;
        }
        TRY(start_copy(t, part, TO_DEVICE));
    }
    return ANYBLAS_STATUS_SUCCESS;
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
        for (size_t at = part.start; at < part.end;) {
            const stretch run = stretch_at(t->on_host, part, at);
            memcpy(to + run.offset, slot_memory(t, part) + (at - part.start), run.bytes);
            at += run.bytes;
        }
    }
    return ANYBLAS_STATUS_SUCCESS;
}

/* Taking the lock */

anyblasStatus_t vulkan_upload_runs(device *dev, anyblasStream_t stream, device_address to,
                                   const void *from, const copy_layout *layout)
{
    transfer t;
    TRY(locate(dev, stream, to, layout, &t));
    TRY(BLOCK_REQUIRE_USAGE(t.block, TRANSFER_DST, "a copy from the host"));
    if (t.block->mapped) {
        /* Scratch may still be in use by the launches of any stream. */
        TRY(t.is_scratch ? queue_drain(&t.vulkan->queue) : vulkan_synchronize(dev, stream));
        copy_runs(t.block->mapped + t.offset, layout->device_pitch, from, layout->host_pitch,
                  layout);
        return ANYBLAS_STATUS_SUCCESS;
    }
    pthread_mutex_lock(&t.vulkan->staging.lock);
    const anyblasStatus_t status = upload_chunks(&t, from);
    pthread_mutex_unlock(&t.vulkan->staging.lock);
    TRY(status);
    return layout->may_return_early ? ANYBLAS_STATUS_SUCCESS : vulkan_synchronize(dev, stream);
}

/* Never returns early: it is this thread that fills the caller's memory. */
anyblasStatus_t vulkan_download_runs(device *dev, anyblasStream_t stream, void *to,
                                     device_address from, const copy_layout *layout)
{
    transfer t;
    TRY(locate(dev, stream, from, layout, &t));
    TRY(BLOCK_REQUIRE_USAGE(t.block, TRANSFER_SRC, "a copy to the host"));
    if (t.block->mapped && t.block->is_cached) {
        TRY(vulkan_synchronize(dev, stream));
        copy_runs(to, layout->host_pitch, t.block->mapped + t.offset, layout->device_pitch, layout);
        return ANYBLAS_STATUS_SUCCESS;
    }
    pthread_mutex_lock(&t.vulkan->staging.lock);
    const anyblasStatus_t status = download_chunks(&t, to);
    pthread_mutex_unlock(&t.vulkan->staging.lock);
    TRY(status);
    /* This reports loops that were cut short. */
    return dev->cut_loop_flag ? vulkan_synchronize(dev, stream) : ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t vulkan_upload(device *dev, anyblasStream_t stream, device_address to,
                              const void *from, size_t bytes)
{
    const copy_layout layout = one_run(bytes);
    return vulkan_upload_runs(dev, stream, to, from, &layout);
}

anyblasStatus_t vulkan_download(device *dev, anyblasStream_t stream, void *to, device_address from,
                                size_t bytes)
{
    const copy_layout layout = one_run(bytes);
    return vulkan_download_runs(dev, stream, to, from, &layout);
}

void vulkan_trim_staging(vulkan_device *vulkan)
{
    staging_area *staging = &vulkan->staging;
    pthread_mutex_lock(&staging->lock);
    /* A transfer that returned early, or failed midway, may have left a copy running. */
    for (int slot = 0; slot < STAGING_SLOTS; slot++)
        (void)queue_wait(&vulkan->queue, staging->last_batch[slot]);
    block_destroy(&vulkan->allocator, staging->block);
    staging->block = NULL;
    pthread_mutex_unlock(&staging->lock);
}

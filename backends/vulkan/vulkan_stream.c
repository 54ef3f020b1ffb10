/* Streams: each remembers the batch that holds its latest command. */
#include "vulkan_device.h"

#include <stdlib.h>

static anyblasStatus_t refuse_stream(void)
{
    return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "the stream is not a live stream of this device");
}

static vulkan_stream *find_stream(vulkan_device *vulkan, anyblasStream_t stream)
{
    return stream ? registry_find(&vulkan->streams, (uintptr_t)stream, 1) : &vulkan->default_stream;
}

anyblasStatus_t vulkan_create_stream(device *dev, anyblasStream_t *stream)
{
    vulkan_stream *created = calloc(1, sizeof *created);
    if (!created)
        return FAIL_OUT_OF_MEMORY();
    const anyblasStatus_t status =
        registry_add(&as_vulkan(dev)->streams, (uintptr_t)created, 1, created);
    if (status == ANYBLAS_STATUS_SUCCESS)
        *stream = (anyblasStream_t)created;
    else
        free(created);
    return status;
}

anyblasStatus_t vulkan_destroy_stream(device *dev, anyblasStream_t stream)
{
    vulkan_device *vulkan = as_vulkan(dev);
    vulkan_stream *removed = registry_remove(&vulkan->streams, (uintptr_t)stream);
    if (!removed)
        return refuse_stream();
    /* Nothing can wait for the stream after this, and copies of mapped memory bypass the queue. */
    const anyblasStatus_t status = queue_wait(&vulkan->queue, removed->last_batch);
    free(removed);
    return status;
}

anyblasStatus_t vulkan_synchronize(device *dev, anyblasStream_t stream)
{
    vulkan_device *vulkan = as_vulkan(dev);
    const vulkan_stream *found = find_stream(vulkan, stream);
    return found ? queue_wait(&vulkan->queue, found->last_batch) : refuse_stream();
}

anyblasStatus_t vulkan_begin_command(vulkan_device *vulkan, anyblasStream_t stream, queue_work work,
                                     queue_command *command)
{
    vulkan_stream *found = find_stream(vulkan, stream);
    if (!found)
        return refuse_stream();
    TRY(queue_begin_command(&vulkan->queue, work, command));
    found->last_batch = command->batch;
    return ANYBLAS_STATUS_SUCCESS;
}

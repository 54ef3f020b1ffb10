/* Streams: each remembers the batch that holds its latest command. */
#include "backends/vulkan/device/device.h"

#include <stdlib.h>

static anyblasStatus_t refuse_stream(vulkan_device *vulkan, anyblasStream_t stream)
{
    if (vulkan_find_recording(vulkan, stream))
        return FAIL(ANYBLAS_STATUS_NOT_SUPPORTED,
                    "while a handle is recording it cannot copy, wait or mark a time, nor read "
                    "an array of pointers or of sizes to check it");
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

/* A failure in work that nobody has waited for must still be reported. */
static void leave_to_default_stream(vulkan_device *vulkan, batch_number first_unawaited)
{
    _Atomic batch_number *own = &vulkan->default_stream.first_unawaited;
    pthread_mutex_lock(&vulkan->queue.lock);
    if (first_unawaited > 0 && (*own == 0 || first_unawaited < *own))
        *own = first_unawaited;
    pthread_mutex_unlock(&vulkan->queue.lock);
}

anyblasStatus_t vulkan_destroy_stream(device *dev, anyblasStream_t stream)
{
    vulkan_device *vulkan = as_vulkan(dev);
    vulkan_stream *removed = registry_remove(&vulkan->streams, (uintptr_t)stream);
    if (!removed)
        return refuse_stream(vulkan, stream);
    /* Nothing can wait for the stream after this, and copies of mapped memory bypass the queue. */
    const anyblasStatus_t status = queue_wait(&vulkan->queue, removed->last_batch);
    leave_to_default_stream(vulkan, removed->first_unawaited);
    free(removed);
    return status;
}

void vulkan_destroy_streams(vulkan_device *vulkan)
{
    for (vulkan_stream *each; (each = registry_remove_any(&vulkan->streams));)
        free(each);
}

/* The flag does not say which launch set it, so each stream whose work may have is told, once. */
anyblasStatus_t vulkan_check_loops(vulkan_device *vulkan, batch_number first_awaited)
{
    if (!vulkan->base.cut_loop_flag)
        return ANYBLAS_STATUS_SUCCESS;
    pthread_mutex_lock(&vulkan->queue.lock);
    if (atomic_exchange(&vulkan->cut_loop, 0))
        vulkan->last_cut_batch = vulkan->queue.submitted;
    const bool was_cut = first_awaited > 0 && first_awaited <= vulkan->last_cut_batch;
    pthread_mutex_unlock(&vulkan->queue.lock);
    if (was_cut)
        return FAIL(ANYBLAS_STATUS_EXECUTION_FAILED,
                    "a kernel's results are wrong: this driver ended its loops after %d trips in "
                    "all, as lavapipe does before Mesa 25.0",
                    (int)vulkan->base.caps.max_loop_trips);
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t vulkan_synchronize(device *dev, anyblasStream_t stream)
{
    vulkan_device *vulkan = as_vulkan(dev);
    vulkan_stream *found = find_stream(vulkan, stream);
    if (!found)
        return refuse_stream(vulkan, stream);
    /* What the program has submitted counts as the stream's work, so a command must follow it. */
    if (dev->is_borrowed) {
        queue_command command;
        TRY(vulkan_begin_command(vulkan, stream, (queue_work){0}, &command));
        TRY(queue_end_command(&vulkan->queue));
    }
    const batch_number first_awaited = atomic_exchange(&found->first_unawaited, 0);
    TRY(queue_wait(&vulkan->queue, found->last_batch));
    return vulkan_check_loops(vulkan, first_awaited);
}

anyblasStatus_t vulkan_begin_command(vulkan_device *vulkan, anyblasStream_t stream, queue_work work,
                                     queue_command *command)
{
    vulkan_stream *found = find_stream(vulkan, stream);
    if (!found)
        return refuse_stream(vulkan, stream);
    TRY(queue_begin_command(&vulkan->queue, work, command));
    found->last_batch = command->batch;
    if (found->first_unawaited == 0)
        found->first_unawaited = command->batch;
    command->first_unawaited = found->first_unawaited;
    return ANYBLAS_STATUS_SUCCESS;
}

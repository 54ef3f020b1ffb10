/* Timing events: a timestamp that the device writes between commands. */
#include "backends/vulkan/device/device.h"

#include <stdlib.h>

typedef struct {
    VkQueryPool query;
    _Atomic batch_number last_batch;      /* 0 until recorded */
    _Atomic batch_number first_unawaited; /* its stream's, at that time */
} vulkan_event;

static anyblasStatus_t refuse_event(void)
{
    return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "the event is not a live event of this device");
}

static void free_event(const vulkan_context *vk, vulkan_event *event)
{
    vk->api.DestroyQueryPool(vk->handle, event->query, NULL);
    free(event);
}

static anyblasStatus_t build_event(vulkan_device *vulkan, vulkan_event *event)
{
    const vulkan_context *vk = &vulkan->context;
    const VkQueryPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                        .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                        .queryCount = 1};
    VkQueryPool query = VK_NULL_HANDLE;
    TRY_VULKAN(vk->api.CreateQueryPool(vk->handle, &info, NULL, &query), "make a timestamp");
    event->query = query;
    return registry_add(&vulkan->events, (uintptr_t)event, 1, event);
}

anyblasStatus_t vulkan_create_event(device *dev, anyblasEvent_t *event)
{
    vulkan_device *vulkan = as_vulkan(dev);
    if (vulkan->context.adapter.timestamp_bits == 0)
        return FAIL(ANYBLAS_STATUS_NOT_SUPPORTED, "%s has no timestamps", dev->info.name);
    vulkan_event *created = calloc(1, sizeof *created);
    if (!created)
        return FAIL_OUT_OF_MEMORY();
    const anyblasStatus_t status = build_event(vulkan, created);
    if (status == ANYBLAS_STATUS_SUCCESS)
        *event = (anyblasEvent_t)created;
    else
        free_event(&vulkan->context, created);
    return status;
}

anyblasStatus_t vulkan_destroy_event(device *dev, anyblasEvent_t event)
{
    vulkan_device *vulkan = as_vulkan(dev);
    vulkan_event *removed = registry_remove(&vulkan->events, (uintptr_t)event);
    if (!removed)
        return refuse_event();
    const anyblasStatus_t status = queue_wait(&vulkan->queue, removed->last_batch);
    free_event(&vulkan->context, removed);
    return status;
}

void vulkan_destroy_events(vulkan_device *vulkan)
{
    for (vulkan_event *each; (each = registry_remove_any(&vulkan->events));)
        free_event(&vulkan->context, each);
}

anyblasStatus_t vulkan_record_event(device *dev, anyblasStream_t stream, anyblasEvent_t event)
{
    vulkan_device *vulkan = as_vulkan(dev);
    vulkan_event *found = registry_find(&vulkan->events, (uintptr_t)event, 1);
    if (!found)
        return refuse_event();
    queue_command command;
    TRY(vulkan_begin_command(vulkan, stream, (queue_work){0}, &command));
    const vulkan_device_api *api = &vulkan->context.api;
    api->CmdResetQueryPool(command.buffer, found->query, 0, 1);
    api->CmdWriteTimestamp(command.buffer, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, found->query, 0);
    found->last_batch = command.batch;
    found->first_unawaited = command.first_unawaited;
    return queue_end_command(&vulkan->queue);
}

static anyblasStatus_t read_ticks(vulkan_device *vulkan, anyblasEvent_t event, uint64_t *ticks)
{
    vulkan_event *found = registry_find(&vulkan->events, (uintptr_t)event, 1);
    if (!found)
        return refuse_event();
    if (found->last_batch == 0)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "the event was never recorded");
    TRY(queue_wait(&vulkan->queue, found->last_batch));
    TRY(vulkan_check_loops(vulkan, atomic_exchange(&found->first_unawaited, 0)));

    /* lavapipe uses the queue to answer, so nobody else may. */
    const vulkan_context *vk = &vulkan->context;
    pthread_mutex_lock(&vulkan->queue.lock);
    queue_exclude_program(&vulkan->queue);
    const VkResult result = vk->api.GetQueryPoolResults(
        vk->handle, found->query, 0, 1, sizeof *ticks, ticks, sizeof *ticks,
        VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    queue_admit_program(&vulkan->queue);
    pthread_mutex_unlock(&vulkan->queue.lock);
    return vulkan_check(result, "read a timestamp");
}

/* The shorter way round a counter of that many bits, so negative if `stop` came first. */
static double ticks_between(uint64_t start, uint64_t stop, uint32_t bits)
{
    const uint64_t mask = UINT64_MAX >> (64 - bits);
    const uint64_t forward = (stop - start) & mask;
    const uint64_t backward = (start - stop) & mask;
    return forward <= backward ? (double)forward : -(double)backward;
}

anyblasStatus_t vulkan_elapsed_time(device *dev, anyblasEvent_t start, anyblasEvent_t stop,
                                    float *milliseconds)
{
    vulkan_device *vulkan = as_vulkan(dev);
    uint64_t start_ticks = 0;
    uint64_t stop_ticks = 0;
    TRY(read_ticks(vulkan, start, &start_ticks));
    TRY(read_ticks(vulkan, stop, &stop_ticks));
    const vulkan_adapter *adapter = &vulkan->context.adapter;
    const double nanoseconds = ticks_between(start_ticks, stop_ticks, adapter->timestamp_bits) *
                               adapter->core.limits.timestampPeriod;
    *milliseconds = (float)(nanoseconds / 1e6);
    return ANYBLAS_STATUS_SUCCESS;
}

#include "vulkan_queue.h"

#include "numeric.h"

enum {
    WORK_STAGES = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT,
    WORK_WRITES = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT,
    WORK_READS = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT,
};

void queue_init(vulkan_queue *queue, const vulkan_context *context)
{
    *queue = (vulkan_queue){.context = context, .lock = PTHREAD_MUTEX_INITIALIZER};
    context->api.GetDeviceQueue(context->handle, context->adapter.queue_family, 0, &queue->handle);
}

static anyblasStatus_t create_timeline(vulkan_queue *queue)
{
    const vulkan_context *vk = queue->context;
    const VkSemaphoreTypeCreateInfo type = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                            .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    const VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO,
                                        .pNext = &type};
    VkSemaphore timeline = VK_NULL_HANDLE;
    TRY_VULKAN(vk->api.CreateSemaphore(vk->handle, &info, NULL, &timeline), "make a semaphore");
    queue->timeline = timeline;
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t create_pool(vulkan_queue *queue)
{
    const vulkan_context *vk = queue->context;
    const VkCommandPoolCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
        .queueFamilyIndex = vk->adapter.queue_family,
    };
    VkCommandPool pool = VK_NULL_HANDLE;
    TRY_VULKAN(vk->api.CreateCommandPool(vk->handle, &info, NULL, &pool), "make a command pool");
    queue->pool = pool;
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t create_buffers(vulkan_queue *queue)
{
    const vulkan_context *vk = queue->context;
    const VkCommandBufferAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = queue->pool,
        .level = VK_COMMAND_BUFFER_LEVEL_PRIMARY,
        .commandBufferCount = QUEUE_BATCHES,
    };
    return vulkan_check(vk->api.AllocateCommandBuffers(vk->handle, &info, queue->buffers),
                        "make command buffers");
}

/* They are made for the first command, so that a device that only compiles, such as RADV's stand-in
 * for an absent GPU, can still be opened. */
static anyblasStatus_t require_objects(vulkan_queue *queue)
{
    if (!queue->timeline)
        TRY(create_timeline(queue));
    if (!queue->pool)
        TRY(create_pool(queue));
    return queue->buffers[0] ? ANYBLAS_STATUS_SUCCESS : create_buffers(queue);
}

static VkResult await_submitted(const vulkan_queue *queue, batch_number batch)
{
    if (batch == 0)
        return VK_SUCCESS;
    const VkSemaphoreWaitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
        .semaphoreCount = 1,
        .pSemaphores = &queue->timeline,
        .pValues = &batch,
    };
    return queue->context->api.WaitSemaphores(queue->context->handle, &info, UINT64_MAX);
}

/* With the lock held */

static anyblasStatus_t check_health(const vulkan_queue *queue)
{
    if (queue->failure == VK_SUCCESS)
        return ANYBLAS_STATUS_SUCCESS;
    (void)vulkan_failure(queue->failure, "run the queued work");
    return ANYBLAS_STATUS_EXECUTION_FAILED;
}

static void note_result(vulkan_queue *queue, VkResult result)
{
    if (queue->failure == VK_SUCCESS)
        queue->failure = result;
}

static queue_command open_batch(const vulkan_queue *queue)
{
    const batch_number batch = queue->submitted + 1;
    return (queue_command){queue->buffers[batch % QUEUE_BATCHES], batch};
}

/* A barrier reaches back over earlier submissions too. */
static void record_barrier(const vulkan_queue *queue, VkPipelineStageFlags next_stages,
                           VkAccessFlags next_accesses)
{
    const VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                     .srcAccessMask = WORK_WRITES,
                                     .dstAccessMask = next_accesses};
    queue->context->api.CmdPipelineBarrier(open_batch(queue).buffer, WORK_STAGES, next_stages, 0, 1,
                                           &barrier, 0, NULL, 0, NULL);
}

static anyblasStatus_t start_batch(vulkan_queue *queue)
{
    TRY(require_objects(queue));
    const queue_command next = open_batch(queue);
    if (next.batch > QUEUE_BATCHES)
        note_result(queue, await_submitted(queue, next.batch - QUEUE_BATCHES));
    TRY(check_health(queue));
    const VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                           .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    return vulkan_check(queue->context->api.BeginCommandBuffer(next.buffer, &info),
                        "start a command buffer");
}

static VkResult send_batch(const vulkan_queue *queue)
{
    const queue_command open = open_batch(queue);
    const VkTimelineSemaphoreSubmitInfo signal = {
        .sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
        .signalSemaphoreValueCount = 1,
        .pSignalSemaphoreValues = &open.batch,
    };
    const VkSubmitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .pNext = &signal,
        .commandBufferCount = 1,
        .pCommandBuffers = &open.buffer,
        .signalSemaphoreCount = 1,
        .pSignalSemaphores = &queue->timeline,
    };
    const vulkan_device_api *api = &queue->context->api;
    record_barrier(queue, VK_PIPELINE_STAGE_HOST_BIT,
                   VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT);
    const VkResult ended = api->EndCommandBuffer(open.buffer);
    return ended == VK_SUCCESS ? api->QueueSubmit(queue->handle, 1, &info, VK_NULL_HANDLE) : ended;
}

static anyblasStatus_t submit_open_batch(vulkan_queue *queue)
{
    if (queue->open_commands > 0 && queue->failure == VK_SUCCESS) {
        queue->failure = send_batch(queue);
        if (queue->failure == VK_SUCCESS)
            queue->submitted++;
    }
    queue->open_commands = 0;
    queue->open_threads = 0;
    return check_health(queue);
}

/* Taking the lock */

anyblasStatus_t queue_begin_command(vulkan_queue *queue, queue_command *command)
{
    pthread_mutex_lock(&queue->lock);
    const anyblasStatus_t status =
        queue->open_commands == 0 ? start_batch(queue) : check_health(queue);
    if (status != ANYBLAS_STATUS_SUCCESS) {
        pthread_mutex_unlock(&queue->lock);
        return status;
    }
    record_barrier(queue, WORK_STAGES, WORK_READS | WORK_WRITES);
    *command = open_batch(queue);
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t queue_end_command(vulkan_queue *queue, uint64_t threads)
{
    queue->open_commands++;
    queue->open_threads += threads;
    const bool full =
        queue->open_commands >= BATCH_COMMANDS || queue->open_threads >= BATCH_THREADS;
    const anyblasStatus_t status = full ? submit_open_batch(queue) : ANYBLAS_STATUS_SUCCESS;
    pthread_mutex_unlock(&queue->lock);
    return status;
}

anyblasStatus_t queue_flush(vulkan_queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    const anyblasStatus_t status = submit_open_batch(queue);
    pthread_mutex_unlock(&queue->lock);
    return status;
}

anyblasStatus_t queue_wait(vulkan_queue *queue, batch_number batch)
{
    /* If the batch cannot be submitted, the earlier ones must still finish before the failure is
     * reported. Other threads keep recording meanwhile. */
    if (batch > queue->submitted)
        (void)queue_flush(queue);
    const batch_number submitted = queue->submitted;
    const VkResult result = await_submitted(queue, MIN(batch, submitted));

    pthread_mutex_lock(&queue->lock);
    note_result(queue, result);
    const anyblasStatus_t status = check_health(queue);
    pthread_mutex_unlock(&queue->lock);
    return status;
}

anyblasStatus_t queue_drain(vulkan_queue *queue)
{
    return queue_wait(queue, queue->submitted + 1);
}

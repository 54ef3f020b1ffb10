#include "backends/vulkan/device/queue.h"

#include "backends/vulkan/device/barrier.h"
#include "base/numeric.h"

void queue_init(vulkan_queue *queue, const vulkan_context *context, const device_caps *caps)
{
    *queue = (vulkan_queue){.context = context, .caps = caps, .lock = PTHREAD_MUTEX_INITIALIZER};
}

void queue_destroy(vulkan_queue *queue)
{
    const vulkan_context *vk = queue->context;
    vk->api.DestroyCommandPool(vk->handle, queue->pool, NULL);
    vk->api.DestroySemaphore(vk->handle, queue->timeline, NULL);
}

void queue_exclude_program(const vulkan_queue *queue)
{
    const program_lock *lock = &queue->context->queue_lock;
    if (lock->take)
        lock->take(lock->data);
}

void queue_admit_program(const vulkan_queue *queue)
{
    const program_lock *lock = &queue->context->queue_lock;
    if (lock->give)
        lock->give(lock->data);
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

/* A wait or a submission that fails so has changed nothing, and may be repeated. */
static bool is_out_of_memory(VkResult result)
{
    return result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY;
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
    const vulkan_context *vk = queue->context;
    const VkResult result = vk->api.WaitSemaphores(vk->handle, &info, UINT64_MAX);
    return is_out_of_memory(result) ? vk->api.WaitSemaphores(vk->handle, &info, UINT64_MAX)
                                    : result;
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

static queue_command next_command(const vulkan_queue *queue)
{
    const batch_number batch = queue->submitted + 1;
    return (queue_command){.buffer = queue->buffers[batch % QUEUE_BATCHES], .batch = batch};
}

static void add_barrier(const vulkan_queue *queue, barrier_scope before, barrier_scope after)
{
    record_barrier(&queue->context->api, next_command(queue).buffer, before, after);
}

static VkResult begin_buffer(const vulkan_queue *queue)
{
    const VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                           .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    return queue->context->api.BeginCommandBuffer(next_command(queue).buffer, &info);
}

/* Finishing the earlier batches gives the driver memory back. */
static VkResult try_twice(const vulkan_queue *queue, VkResult (*step)(const vulkan_queue *))
{
    const VkResult first = step(queue);
    if (!is_out_of_memory(first))
        return first;
    const VkResult finished = await_submitted(queue, queue->submitted);
    return finished == VK_SUCCESS ? step(queue) : finished;
}

/* The earlier batches may hold part of this call, so a failure here counts as lost work. */
static anyblasStatus_t start_batch(vulkan_queue *queue)
{
    TRY(require_objects(queue));
    const queue_command next = next_command(queue);
    if (next.batch > QUEUE_BATCHES)
        note_result(queue, await_submitted(queue, next.batch - QUEUE_BATCHES));
    TRY(check_health(queue));
    note_result(queue, try_twice(queue, begin_buffer));
    return check_health(queue);
}

static VkResult send_batch(const vulkan_queue *queue)
{
    const queue_command open = next_command(queue);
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
    const vulkan_context *vk = queue->context;
    queue_exclude_program(queue);
    const VkResult result = vk->api.QueueSubmit(vk->queue, 1, &info, VK_NULL_HANDLE);
    queue_admit_program(queue);
    return result;
}

static VkResult end_and_send_batch(const vulkan_queue *queue)
{
    add_barrier(queue, library_scope, queue->context->is_borrowed ? program_scope : host_scope);
    const VkResult ended = queue->context->api.EndCommandBuffer(next_command(queue).buffer);
    return ended == VK_SUCCESS ? try_twice(queue, send_batch) : ended;
}

static anyblasStatus_t submit_open_batch(vulkan_queue *queue)
{
    if (queue->open.commands > 0 && queue->failure == VK_SUCCESS) {
        queue->failure = end_and_send_batch(queue);
        if (queue->failure == VK_SUCCESS)
            queue->submitted++;
    }
    queue->open = (open_batch){0};
    return check_health(queue);
}

static bool passes_watchdog_limit(const vulkan_queue *queue, double more_microseconds)
{
    const double limit = queue->caps->max_launch_us;
    return limit > 0 && queue->open.microseconds + more_microseconds > limit;
}

static anyblasStatus_t make_room(vulkan_queue *queue, double microseconds)
{
    if (passes_watchdog_limit(queue, microseconds))
        TRY(submit_open_batch(queue));
    return queue->open.commands == 0 ? start_batch(queue) : check_health(queue);
}

/* Within a run of dispatches, the barrier before the first has dealt with every other command. */
static void prepare_for(vulkan_queue *queue, VkPipeline pipeline)
{
    const bool is_dispatch = pipeline != VK_NULL_HANDLE;
    const barrier_scope scope =
        is_dispatch && queue->follows_dispatch ? dispatch_scope : library_scope;
    if (queue->context->is_borrowed && queue->open.commands == 0)
        add_barrier(queue, program_scope, library_scope);
    else
        add_barrier(queue, scope, scope);
    queue->follows_dispatch = is_dispatch;
    if (is_dispatch && pipeline != queue->open.bound) {
        queue->context->api.CmdBindPipeline(next_command(queue).buffer,
                                            VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
        queue->open.bound = pipeline;
    }
}

/* An error counts as idle, so that the submission that follows finds it out. */
static bool is_device_idle(const vulkan_queue *queue)
{
    const vulkan_context *vk = queue->context;
    batch_number finished = 0;
    return vk->api.GetSemaphoreCounterValue(vk->handle, queue->timeline, &finished) != VK_SUCCESS ||
           finished >= queue->submitted;
}

static bool is_batch_due(vulkan_queue *queue)
{
    open_batch *open = &queue->open;
    if (open->commands >= BATCH_COMMANDS || open->microseconds >= BATCH_MICROSECONDS)
        return true;
    /* Asking may be a system call, so it is not done for every small command. */
    if (open->microseconds < open->polled_at + IDLE_BATCH_MICROSECONDS)
        return false;
    open->polled_at = open->microseconds;
    return is_device_idle(queue);
}

/* Taking the lock */

anyblasStatus_t queue_begin_command(vulkan_queue *queue, queue_work work, queue_command *command)
{
    const double microseconds = MAX(work.microseconds, COMMAND_MICROSECONDS);
    pthread_mutex_lock(&queue->lock);
    const anyblasStatus_t status = make_room(queue, microseconds);
    if (status != ANYBLAS_STATUS_SUCCESS) {
        pthread_mutex_unlock(&queue->lock);
        return status;
    }
    prepare_for(queue, work.pipeline);
    queue->open.commands++;
    queue->open.microseconds += microseconds;
    *command = next_command(queue);
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t queue_end_command(vulkan_queue *queue)
{
    const anyblasStatus_t status =
        is_batch_due(queue) ? submit_open_batch(queue) : ANYBLAS_STATUS_SUCCESS;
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
    /* Only a batch that follows the program's own submissions shows that they have finished. */
    const anyblasStatus_t status =
        queue->context->is_borrowed ? queue_run_empty_batch(queue) : ANYBLAS_STATUS_SUCCESS;
    TRY(queue_wait(queue, queue->submitted + 1));
    return status;
}

anyblasStatus_t queue_run_empty_batch(vulkan_queue *queue)
{
    queue_command command;
    TRY(queue_begin_command(queue, (queue_work){0}, &command));
    TRY(queue_end_command(queue));
    return queue_wait(queue, command.batch);
}

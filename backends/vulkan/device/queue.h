/* The device's one queue. The commands of all streams run in the order in which they were recorded,
 * each seeing the writes of those before it, and are submitted in batches. Threads may share it. */
#ifndef BACKENDS_VULKAN_DEVICE_QUEUE_H
#define BACKENDS_VULKAN_DEVICE_QUEUE_H

#include "backends/vulkan/device/context.h"

#include <pthread.h>
#include <stdatomic.h>

/* A submission costs the host and the device far more than a command does, so a batch stays open
 * until it is full or the device has run out of work. Times are estimates. */
enum {
    QUEUE_BATCHES = 8, /* when all are unfinished, recording waits for the oldest */
    BATCH_COMMANDS = 256,
    BATCH_MICROSECONDS = 8000,
    IDLE_BATCH_MICROSECONDS = 50, /* less is not worth a submission even to an idle device */
    COMMAND_MICROSECONDS = 1,     /* the least that any command counts for */
};

/* Batches are numbered from 1, so batch 0 is always finished. */
typedef uint64_t batch_number;

/* What has been recorded for the batch after the submitted ones. */
typedef struct {
    int commands;
    double microseconds;
    double polled_at; /* `microseconds` when the device was last found busy */
    VkPipeline bound;
} open_batch;

typedef struct {
    const vulkan_context *context;
    const device_caps *caps;
    VkSemaphore timeline; /* its value is the latest finished batch */
    _Atomic batch_number submitted;

    pthread_mutex_t lock; /* for all that follows, and for changing `submitted` */
    VkCommandPool pool;
    VkCommandBuffer buffers[QUEUE_BATCHES];
    open_batch open;
    bool follows_dispatch;
    VkResult failure; /* once work has been lost, nothing more is accepted */
} vulkan_queue;

/* What a command is going to do. */
typedef struct {
    VkPipeline pipeline; /* of a dispatch, which the queue binds; else VK_NULL_HANDLE */
    double microseconds;
} queue_work;

typedef struct {
    VkCommandBuffer buffer;
    batch_number batch;
    batch_number first_unawaited; /* of its stream, if it has one */
} queue_command;

void queue_init(vulkan_queue *queue, const vulkan_context *context, const device_caps *caps);

/* It must have been drained. */
void queue_destroy(vulkan_queue *queue);

/* Around a use of the VkQueue, with the lock held. */
void queue_exclude_program(const vulkan_queue *queue);
void queue_admit_program(const vulkan_queue *queue);

/* On success the queue is locked, and the caller records one command and then ends it.
 * Only a command that is alone in its batch can take that past caps.max_launch_us. */
anyblasStatus_t queue_begin_command(vulkan_queue *queue, queue_work work, queue_command *command);
anyblasStatus_t queue_end_command(vulkan_queue *queue);

/* Submits what has been recorded. */
anyblasStatus_t queue_flush(vulkan_queue *queue);

/* These submit what they wait for. Afterwards the host sees its writes. Even when they report lost
 * work, the device is done with the objects that it used. */
anyblasStatus_t queue_wait(vulkan_queue *queue, batch_number batch);
anyblasStatus_t queue_drain(vulkan_queue *queue);

/* Drains it with a submission, even if nothing has been recorded. */
anyblasStatus_t queue_run_empty_batch(vulkan_queue *queue);

#endif

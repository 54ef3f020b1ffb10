/* The device's one queue. The commands of all streams run in the order in which they were recorded,
 * each seeing the writes of those before it, and are submitted in batches. Threads may share it. */
#ifndef VULKAN_QUEUE_H
#define VULKAN_QUEUE_H

#include "vulkan_context.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    QUEUE_BATCHES = 8, /* when all are unfinished, recording waits for the oldest */
    /* A batch is submitted when it reaches either size. Small launches share the cost of a
     * submission; one that can fill a GPU starts at once. */
    BATCH_COMMANDS = 64,
    BATCH_THREADS = 1 << 16,
};

/* Batches are numbered from 1, so batch 0 is always finished. */
typedef uint64_t batch_number;

typedef struct {
    const vulkan_context *context;
    VkSemaphore timeline; /* its value is the latest finished batch */
    _Atomic batch_number submitted;

    pthread_mutex_t lock; /* for all that follows, and for changing `submitted` */
    VkQueue handle;
    VkCommandPool pool;
    VkCommandBuffer buffers[QUEUE_BATCHES];
    int open_commands; /* in the batch after `submitted` */
    uint64_t open_threads;
    VkResult failure; /* once work has been lost, nothing more is accepted */
} vulkan_queue;

typedef struct {
    VkCommandBuffer buffer;
    batch_number batch;
} queue_command;

void queue_init(vulkan_queue *queue, const vulkan_context *context);

/* On success the queue is locked, and the caller records one command and then ends it.
 * `threads` is how many the command launches. */
anyblasStatus_t queue_begin_command(vulkan_queue *queue, queue_command *command);
anyblasStatus_t queue_end_command(vulkan_queue *queue, uint64_t threads);

/* Submits what has been recorded. */
anyblasStatus_t queue_flush(vulkan_queue *queue);

/* These submit what they wait for. Afterwards the host sees its writes. Even when they report lost
 * work, the device is done with the objects that it used. */
anyblasStatus_t queue_wait(vulkan_queue *queue, batch_number batch);
anyblasStatus_t queue_drain(vulkan_queue *queue);

#endif

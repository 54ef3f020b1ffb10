/* An open Vulkan device, and the functions that make up `vulkan_backend`, by the file that holds
 * them. backend.h says what each must do. */
#ifndef VULKAN_DEVICE_H
#define VULKAN_DEVICE_H

#include "vulkan_heap.h"
#include "vulkan_queue.h"
#include "vulkan_registry.h"

enum { STAGING_CHUNK_BYTES = 4 << 20, STAGING_SLOTS = 2, STAGING_CHUNK_RUNS = 8192 };

/* Streams share the queue, so all that one needs is to know what to wait for. */
typedef struct {
    _Atomic batch_number last_batch;
} vulkan_stream;

typedef struct {
    VkPipeline pipeline;
    ir_signature signature;
    _Atomic batch_number last_batch;
} vulkan_kernel;

/* The host fills or empties one slot while the device copies the other. */
typedef struct {
    pthread_mutex_t lock;
    vulkan_block *block; /* made on first use */
    batch_number last_batch[STAGING_SLOTS];
} staging_area;

typedef struct {
    pthread_mutex_t lock;
    struct scratch_block *blocks; /* a list, smallest first */
} scratch_pool;

typedef struct {
    device base;
    vulkan_context context;
    vulkan_queue queue;
    VkPipelineLayout layout; /* of every kernel of ours */
    block_allocator allocator;
    vulkan_heap heap;
    staging_area staging;
    scratch_pool scratch;
    vulkan_stream default_stream;
    registry allocations, streams, events;
} vulkan_device;

static inline vulkan_device *as_vulkan(device *dev)
{
    return (vulkan_device *)dev;
}

/* vulkan_memory.c */
anyblasStatus_t vulkan_allocate(device *dev, size_t bytes, device_address *address);
anyblasStatus_t vulkan_free(device *dev, device_address address);
uint64_t vulkan_bytes_from(device *dev, device_address address);

/* vulkan_transfer.c */
anyblasStatus_t vulkan_upload(device *dev, anyblasStream_t stream, device_address to,
                              const void *from, size_t bytes);
anyblasStatus_t vulkan_download(device *dev, anyblasStream_t stream, void *to, device_address from,
                                size_t bytes);
anyblasStatus_t vulkan_upload_runs(device *dev, anyblasStream_t stream, device_address to,
                                   const void *from, const copy_layout *layout);
anyblasStatus_t vulkan_download_runs(device *dev, anyblasStream_t stream, void *to,
                                     device_address from, const copy_layout *layout);
void vulkan_trim_staging(vulkan_device *vulkan);

/* vulkan_scratch.c */
anyblasStatus_t vulkan_acquire_scratch(device *dev, anyblasStream_t stream, size_t bytes,
                                       device_address *address);
/* The same, for a caller that records commands on the block itself. */
anyblasStatus_t vulkan_borrow_block(vulkan_device *vulkan, size_t bytes,
                                    const vulkan_block **block);
/* The lent block that holds these bytes, or NULL. */
const vulkan_block *vulkan_find_scratch(vulkan_device *vulkan, device_address address,
                                        size_t bytes);
void vulkan_release_scratch(device *dev, anyblasStream_t stream, device_address address);
void vulkan_trim_scratch(vulkan_device *vulkan);

/* vulkan_stream.c */
anyblasStatus_t vulkan_create_stream(device *dev, anyblasStream_t *stream);
anyblasStatus_t vulkan_destroy_stream(device *dev, anyblasStream_t stream);
anyblasStatus_t vulkan_synchronize(device *dev, anyblasStream_t stream);
/* queue_begin_command, for a command that the stream then waits for. */
anyblasStatus_t vulkan_begin_command(vulkan_device *vulkan, anyblasStream_t stream, queue_work work,
                                     queue_command *command);

/* vulkan_event.c */
anyblasStatus_t vulkan_create_event(device *dev, anyblasEvent_t *event);
anyblasStatus_t vulkan_destroy_event(device *dev, anyblasEvent_t event);
anyblasStatus_t vulkan_record_event(device *dev, anyblasStream_t stream, anyblasEvent_t event);
anyblasStatus_t vulkan_elapsed_time(device *dev, anyblasEvent_t start, anyblasEvent_t stop,
                                    float *milliseconds);

/* vulkan_pipeline.c */
typedef struct {
    const uint32_t *spirv;
    size_t spirv_bytes;
    const char *entry;
    VkPipelineLayout layout;
    VkPipelineCache cache; /* this and the rest may be left out */
    int subgroup_lanes;
    bool needs_full_subgroups;
} pipeline_recipe;

/* With room for GLSL_PUSHED_BYTES, and with one set if that is given. */
anyblasStatus_t vulkan_create_layout(const vulkan_context *vk, VkDescriptorSetLayout set,
                                     VkPipelineLayout *layout);
anyblasStatus_t vulkan_create_pipeline(const vulkan_context *vk, const pipeline_recipe *recipe,
                                       VkPipeline *pipeline);
anyblasStatus_t vulkan_load(device *dev, const ir_kernel *program, buffer *binary,
                            device_kernel **kernel);
void vulkan_unload(device *dev, device_kernel *kernel);

/* vulkan_launch.c */
anyblasStatus_t vulkan_launch(device *dev, anyblasStream_t stream, const kernel_launch *launch);

/* vulkan_source.c and vulkan_source_launch.c */
anyblasStatus_t vulkan_load_source(device *dev, const kernel_source *source,
                                   kernel_interface *interface, source_kernel **kernel);
void vulkan_unload_source(device *dev, source_kernel *kernel);
anyblasStatus_t vulkan_launch_source(device *dev, anyblasStream_t stream, source_kernel *kernel,
                                     const uint32_t grid[3], const uint64_t *values);

#endif

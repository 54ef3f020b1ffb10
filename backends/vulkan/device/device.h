/* An open Vulkan device, and the functions that make up `vulkan_backend`, by the file that holds
 * them. backend.h says what each must do. */
#ifndef BACKENDS_VULKAN_DEVICE_DEVICE_H
#define BACKENDS_VULKAN_DEVICE_DEVICE_H

#include "backends/vulkan/device/queue.h"
#include "backends/vulkan/memory/heap.h"
#include "backends/vulkan/memory/registry.h"
#include "base/process.h"

enum { STAGING_CHUNK_BYTES = 4 << 20, STAGING_SLOTS = 2, STAGING_CHUNK_RUNS = 8192 };

/* One is for a call's least scratch, and one for its launches' arguments. */
enum { RESERVED_BLOCKS = 2 };

/* Streams share the queue, so all that one needs is to know what to wait for. */
typedef struct {
    _Atomic batch_number last_batch;
    _Atomic batch_number first_unawaited; /* 0 if nothing was queued since the last wait */
} vulkan_stream;

/* The start of a kernel of either kind. */
typedef struct {
    VkPipeline handle;
    /* Only a kernel from source has these, and a pool only if it has buffers. */
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkDescriptorPool pool;
    atomic_int holders; /* whoever loaded it, and each launch in a recording */
    size_t spirv_bytes;
    _Atomic batch_number last_batch; /* 0 until it is launched */
} vulkan_pipeline;

typedef struct {
    vulkan_pipeline pipeline;
    ir_signature signature;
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

/* While it is open, only the holder of its handle's lock uses it. */
typedef struct {
    VkCommandBuffer commands;
    scratch_pool scratch; /* its own, since it may run on another queue, beside other work */
    buffer pipelines, tail_blocks, pools;
    const vulkan_block *tail_block; /* the latest, which fills from its end */
    size_t tail_room;
    VkDescriptorPool pool; /* the latest */
    int sets_left;
    anyblasStatus_t failure; /* of a launch */
} vulkan_recording;

typedef struct vulkan_device {
    device base;
    vulkan_context context;
    vulkan_queue queue;
    VkPipelineLayout layout; /* of every kernel of ours */
    block_allocator allocator;
    vulkan_heap heap;
    staging_area staging;
    scratch_pool scratch;
    vulkan_stream default_stream;
    registry allocations, streams, events, pipelines, open_recordings, recordings;
    registry registered;       /* the starts of those allocations that are the program's buffers */
    pthread_mutex_t unloading; /* keeps the device open while a pipeline is destroyed */
    /* One while it is open, and one for each kernel, since those may outlive a borrowed device. */
    atomic_int holders;
    atomic_uint cut_loop;        /* base.cut_loop_flag */
    batch_number last_cut_batch; /* the latest that may have set it; under the queue's lock */

    /* Of a borrowed device, under the lock of their list. */
    int handles;
    struct vulkan_device *next;
} vulkan_device;

static inline vulkan_device *as_vulkan(device *dev)
{
    return (vulkan_device *)dev;
}

/* lavapipe compiles a pipeline at its first launch, and frees it after a later submission, both on
 * a thread of its own. */
static inline bool compiles_late(const vulkan_device *vulkan)
{
    return vulkan->context.adapter.core.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
}

/* device.c */
/* NULL for want of memory. Starting follows the filling of its context. */
vulkan_device *vulkan_new_device(void);
anyblasStatus_t vulkan_start_device(vulkan_device *vulkan);
void vulkan_release_device(vulkan_device *vulkan);

/* borrowed.c */
/* Each success is for one handle, and is given back. */
anyblasStatus_t vulkan_borrow_device(const anyblasVulkanDevice_t *given, device **borrowed);
void vulkan_give_back(device *dev);

/* These are for the end of a borrowed device, which is idle. Each is with its kind's functions. */
void vulkan_destroy_recordings(vulkan_device *vulkan);
void vulkan_destroy_pipelines(vulkan_device *vulkan);
void vulkan_destroy_events(vulkan_device *vulkan);
void vulkan_destroy_streams(vulkan_device *vulkan);
void vulkan_unregister_all(vulkan_device *vulkan);
void vulkan_free_all(vulkan_device *vulkan);

/* registered.c */
anyblasStatus_t vulkan_register_buffer(vulkan_device *vulkan, VkBuffer handle,
                                       const VkBufferCreateInfo *info, device_address *address);
anyblasStatus_t vulkan_unregister_buffer(vulkan_device *vulkan, device_address address);

/* recording.c */
/* Until its end, a recording is a stream that takes only launches and lends scratch. */
anyblasStatus_t vulkan_begin_recording(vulkan_device *vulkan, VkCommandBuffer commands,
                                       anyblasStream_t *stream);
anyblasStatus_t vulkan_end_recording(vulkan_device *vulkan, anyblasStream_t stream,
                                     anyblasVulkanRecording_t *ended);
anyblasStatus_t vulkan_destroy_recording(vulkan_device *vulkan, anyblasVulkanRecording_t recording);
/* NULL for any other stream. */
vulkan_recording *vulkan_find_recording(vulkan_device *vulkan, anyblasStream_t stream);
/* Copies a launch's last arguments to where it will read them at each replay. */
anyblasStatus_t recording_keep_tail(vulkan_device *vulkan, vulkan_recording *recording,
                                    const char *tail, size_t bytes, device_address *address);
/* A pool with room for one more set of any kernel's. */
anyblasStatus_t recording_find_pool(vulkan_device *vulkan, vulkan_recording *recording,
                                    VkDescriptorPool *pool);
/* Holds the pipeline, and binds it after a barrier. */
anyblasStatus_t recording_prepare_for(vulkan_device *vulkan, vulkan_recording *recording,
                                      vulkan_pipeline *pipeline);

/* memory.c */
anyblasStatus_t vulkan_allocate(device *dev, size_t bytes, device_address *address);
anyblasStatus_t vulkan_free(device *dev, device_address address);
uint64_t vulkan_bytes_from(device *dev, device_address address);

/* transfer.c */
anyblasStatus_t vulkan_upload(device *dev, anyblasStream_t stream, device_address to,
                              const void *from, size_t bytes);
anyblasStatus_t vulkan_download(device *dev, anyblasStream_t stream, void *to, device_address from,
                                size_t bytes);
anyblasStatus_t vulkan_upload_runs(device *dev, anyblasStream_t stream, device_address to,
                                   const void *from, const copy_layout *layout);
anyblasStatus_t vulkan_download_runs(device *dev, anyblasStream_t stream, void *to,
                                     device_address from, const copy_layout *layout);
void vulkan_trim_staging(vulkan_device *vulkan);

/* scratch.c */
/* Makes the blocks that calls need even when the caller has taken all other memory. */
anyblasStatus_t vulkan_reserve_scratch(vulkan_device *vulkan);
anyblasStatus_t vulkan_acquire_scratch(device *dev, anyblasStream_t stream, size_t bytes,
                                       device_address *address);
/* The same, for a caller that records commands on the block itself. */
anyblasStatus_t vulkan_borrow_block(vulkan_device *vulkan, anyblasStream_t stream, size_t bytes,
                                    const vulkan_block **block);
/* The lent block that holds these bytes, or NULL. */
const vulkan_block *vulkan_find_scratch(vulkan_device *vulkan, device_address address,
                                        size_t bytes);
void vulkan_release_scratch(device *dev, anyblasStream_t stream, device_address address);
void vulkan_trim_scratch(vulkan_device *vulkan);
/* The device must be done with all its blocks. */
void vulkan_free_scratch(vulkan_device *vulkan, scratch_pool *pool);

/* stream.c */
anyblasStatus_t vulkan_create_stream(device *dev, anyblasStream_t *stream);
anyblasStatus_t vulkan_destroy_stream(device *dev, anyblasStream_t stream);
anyblasStatus_t vulkan_synchronize(device *dev, anyblasStream_t stream);
/* Follows a wait. Fails if the driver may have cut a loop short since the batch `first_awaited`. */
anyblasStatus_t vulkan_check_loops(vulkan_device *vulkan, batch_number first_awaited);
/* queue_begin_command, for a command that the stream then waits for. */
anyblasStatus_t vulkan_begin_command(vulkan_device *vulkan, anyblasStream_t stream, queue_work work,
                                     queue_command *command);

/* event.c */
anyblasStatus_t vulkan_create_event(device *dev, anyblasEvent_t *event);
anyblasStatus_t vulkan_destroy_event(device *dev, anyblasEvent_t event);
anyblasStatus_t vulkan_record_event(device *dev, anyblasStream_t stream, anyblasEvent_t event);
anyblasStatus_t vulkan_elapsed_time(device *dev, anyblasEvent_t start, anyblasEvent_t stop,
                                    float *milliseconds);

/* pipeline.c */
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
                                       vulkan_pipeline *pipeline);
/* For so many sets of so many storage buffers. */
anyblasStatus_t vulkan_create_descriptor_pool(const vulkan_context *vk, uint32_t sets,
                                              uint32_t buffers, VkDescriptorPool *pool);
/* A zeroed struct that starts with a vulkan_pipeline, which the caller holds; or NULL. */
void *vulkan_new_kernel(vulkan_device *vulkan, size_t bytes);
/* The last holder waits for its queued launches, and frees the kernel. */
void vulkan_release_pipeline(vulkan_device *vulkan, vulkan_pipeline *pipeline);
anyblasStatus_t vulkan_load(device *dev, const ir_kernel *program, buffer *binary,
                            device_kernel **kernel);
void vulkan_unload(device *dev, device_kernel *kernel);

/* launch.c */
typedef struct {
    vulkan_pipeline *pipeline;
    VkPipelineLayout layout;
    VkDescriptorSet set; /* may be left out */
    const char *pushed;  /* GLSL_PUSHED_BYTES */
    uint32_t grid[3];
    double microseconds;
    vulkan_recording *recording; /* the stream, if that is one */
} vulkan_dispatch;

anyblasStatus_t vulkan_queue_dispatch(vulkan_device *vulkan, anyblasStream_t stream,
                                      const vulkan_dispatch *dispatch);
anyblasStatus_t vulkan_launch(device *dev, anyblasStream_t stream, const kernel_launch *launch);

/* source.c and source_launch.c */
anyblasStatus_t vulkan_load_source(device *dev, const kernel_source *source,
                                   kernel_interface *interface, source_kernel **kernel);
void vulkan_unload_source(device *dev, source_kernel *kernel);
anyblasStatus_t vulkan_launch_source(device *dev, anyblasStream_t stream, source_kernel *kernel,
                                     const uint32_t grid[3], const uint64_t *values);

#endif

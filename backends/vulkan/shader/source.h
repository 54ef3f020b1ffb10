/* A kernel from a user's GLSL or SPIR-V. Unlike ours, it reaches memory through descriptors. */
#ifndef BACKENDS_VULKAN_SHADER_SOURCE_H
#define BACKENDS_VULKAN_SHADER_SOURCE_H

#include "backends/vulkan/device/device.h"

/* A set must not change while a launch that uses it is queued, so each launch takes the next. */
enum { SOURCE_SETS = 4 * BATCH_COMMANDS };

typedef struct {
    vulkan_pipeline pipeline;
    kernel_interface interface;
    uint32_t buffers;

    pthread_mutex_t lock; /* for the rest */
    struct {
        VkDescriptorSet set; /* made on first use */
        batch_number last_batch;
    } turns[SOURCE_SETS];
    unsigned next_turn;
} vulkan_source_kernel;

/* Scalars are pushed in order, each aligned to its size. Returns the bytes that they take, and
 * copies them unless `values` is NULL. */
size_t push_scalars(const kernel_interface *interface, const uint64_t *values, char *pushed);

#endif

/* A VkDevice and how to call it: what every part of the run time stands on. */
#ifndef BACKENDS_VULKAN_DEVICE_CONTEXT_H
#define BACKENDS_VULKAN_DEVICE_CONTEXT_H

#include "backends/vulkan/device/adapter.h"

#include <anyblas/vulkan.h>

/* What a program guards its queue with. It may have nothing. */
typedef struct {
    void (*take)(void *data), (*give)(void *data);
    void *data;
} program_lock;

typedef struct {
    vulkan_adapter adapter;
    VkDevice handle;
    vulkan_device_api api;
    VkQueue queue;
    bool is_borrowed; /* the device and the queue are a program's, which uses them too */
    program_lock queue_lock;
} vulkan_context;

anyblasStatus_t vulkan_create_context(int index, vulkan_context *context);

/* Accepts a zeroed context, and one whose creation failed. */
void vulkan_destroy_context(vulkan_context *context);

/* vulkan_add_features, for a device that a program is about to make. */
anyblasStatus_t vulkan_add_features_for(const anyblasVulkanDevice_t *given, bool takes_optional,
                                        VkDeviceCreateInfo *info, feature_storage *storage);

/* It makes nothing, so need not be destroyed. */
anyblasStatus_t vulkan_borrow_context(const anyblasVulkanDevice_t *given, vulkan_context *context);

#endif

/* A VkDevice and how to call it: what every part of the run time stands on. */
#ifndef BACKENDS_VULKAN_DEVICE_CONTEXT_H
#define BACKENDS_VULKAN_DEVICE_CONTEXT_H

#include "backends/vulkan/device/adapter.h"

typedef struct {
    vulkan_adapter adapter;
    VkDevice handle;
    vulkan_device_api api;
} vulkan_context;

anyblasStatus_t vulkan_create_context(int index, vulkan_context *context);

/* Accepts a zeroed context, and one whose creation failed. */
void vulkan_destroy_context(vulkan_context *context);

#endif

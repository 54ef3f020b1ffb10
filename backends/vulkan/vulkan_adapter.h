/* Physical devices: what the driver says of each, whether it will do, and its target and caps. */
#ifndef VULKAN_ADAPTER_H
#define VULKAN_ADAPTER_H

#include "backend.h"
#include "vulkan_loader.h"

typedef struct {
    VkPhysicalDevice handle;
    VkPhysicalDeviceProperties core;
    VkPhysicalDeviceVulkan11Properties core_1_1;
    VkPhysicalDeviceVulkan12Properties core_1_2;
    VkPhysicalDeviceVulkan13Properties core_1_3; /* zeros before Vulkan 1.3 */
    VkPhysicalDeviceMemoryProperties memory;
    bool has_float64;
    bool pins_subgroups; /* a pipeline may require a subgroup size, and full subgroups */
    int compute_units;   /* 0 where the driver does not say */
    uint32_t queue_family;
    uint32_t timestamp_bits; /* 0 where the queue has no timestamps */
} vulkan_adapter;

/* Fails, saying what it lacks, for a device that cannot run the kernels. */
anyblasStatus_t vulkan_query_adapter(int index, vulkan_adapter *adapter);

void vulkan_adapter_info(const vulkan_adapter *adapter, anyblasDeviceInfo_t *info);

/* The caps of the adapter's target, with its own limits. */
anyblasStatus_t vulkan_adapter_caps(const vulkan_adapter *adapter, device_caps *caps);

#endif

/* Physical devices: what the driver says of each, whether it will do, and its target and caps. */
#ifndef BACKENDS_VULKAN_DEVICE_ADAPTER_H
#define BACKENDS_VULKAN_DEVICE_ADAPTER_H

#include "backends/backend.h"
#include "backends/vulkan/device/loader.h"

/* Only the beta headers name it. */
#define PORTABILITY_SUBSET_EXTENSION "VK_KHR_portability_subset"

typedef struct {
    VkPhysicalDevice handle;
    VkPhysicalDeviceProperties core;
    VkPhysicalDeviceVulkan11Properties core_1_1;
    VkPhysicalDeviceVulkan12Properties core_1_2;
    VkPhysicalDeviceVulkan13Properties core_1_3; /* zeros before Vulkan 1.3 */
    VkPhysicalDeviceMemoryProperties memory;
    bool has_float64, has_float16, has_int8, has_memory_model;
    bool is_portability_subset;
    bool pins_subgroups; /* a pipeline may require a subgroup size, and full subgroups */
    int compute_units;   /* 0 where the driver does not say */
    uint32_t queue_family;
    uint32_t timestamp_bits;                    /* 0 where the queue has no timestamps */
    ir_matrix_shape matrices[IR_MATRIX_SHAPES]; /* none until vulkan_find_matrices */
} vulkan_adapter;

/* Fails, saying what it lacks, for a device that cannot run the kernels. */
anyblasStatus_t vulkan_query_adapter(int index, vulkan_adapter *adapter);

/* Fills an extension's struct of features, if the device has the extension. */
bool vulkan_query_extension(const vulkan_instance *instance, const vulkan_adapter *adapter,
                            const char *name, void *features);

/* target.c */

/* False where any matrices that the driver offers would be emulated, slow or wrong. */
bool vulkan_may_use_matrices(const vulkan_adapter *adapter);

void vulkan_adapter_info(const vulkan_adapter *adapter, anyblasDeviceInfo_t *info);

/* The caps of the adapter's target, with its own limits. */
anyblasStatus_t vulkan_adapter_caps(const vulkan_adapter *adapter, device_caps *caps);

#endif

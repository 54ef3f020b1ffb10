/* Physical devices: what the driver says of each, whether it will do, and its target and caps. */
#ifndef BACKENDS_VULKAN_DEVICE_ADAPTER_H
#define BACKENDS_VULKAN_DEVICE_ADAPTER_H

#include "backends/backend.h"
#include "backends/vulkan/device/loader.h"

/* Only the beta headers name it. */
#define PORTABILITY_SUBSET_EXTENSION "VK_KHR_portability_subset"

typedef struct {
    VkPhysicalDevice handle;
    VkPhysicalDeviceProperties core; /* its apiVersion is at most the instance's */
    VkPhysicalDeviceVulkan11Properties core_1_1;
    VkPhysicalDeviceVulkan12Properties core_1_2;
    VkPhysicalDeviceVulkan13Properties core_1_3; /* zeros before Vulkan 1.3 */
    VkPhysicalDeviceMemoryProperties memory;
    /* The optional features, which are listed in features.c. */
    bool has_float64, has_float16, has_int8, has_memory_model, has_matrices, has_bfloat16;
    bool has_dot_products;
    bool pins_subgroups; /* a pipeline may require a subgroup size, and full subgroups */
    bool is_portability_subset;
    int compute_units; /* 0 where the driver does not say */
    uint32_t queue_family;
    uint32_t timestamp_bits;                    /* 0 where the queue has no timestamps */
    ir_matrix_shape matrices[IR_MATRIX_SHAPES]; /* none until vulkan_find_matrices */
} vulkan_adapter;

/* Fails, saying what it lacks, for a device that cannot run the kernels. */
anyblasStatus_t vulkan_query_adapter(int index, vulkan_adapter *adapter);
anyblasStatus_t vulkan_query_physical_device(const vulkan_instance *instance,
                                             VkPhysicalDevice handle, vulkan_adapter *adapter);
anyblasStatus_t vulkan_refuse_adapter(const vulkan_adapter *adapter, const char *missing);

/* False, changing nothing, unless the family's queues can compute. */
bool vulkan_take_queue_family(const vulkan_instance_api *api, uint32_t family,
                              vulkan_adapter *adapter);

bool vulkan_has_extension(const vulkan_instance_api *api, VkPhysicalDevice handle,
                          const char *name);

/* features.c */

enum { MAX_FEATURES = 32, MAX_OTHER_EXTENSIONS = 512 };

/* Any struct that a feature came with. */
typedef struct {
    VkBaseOutStructure head;
    VkBool32 members[12];
} feature_struct;

/* What a VkDeviceCreateInfo points to. It must not move once it is filled. */
typedef struct {
    const char *extensions[MAX_OTHER_EXTENSIONS + MAX_FEATURES + 1];
    VkPhysicalDeviceFeatures original;
    feature_struct structs[MAX_FEATURES];
} feature_storage;

/* Notes the optional features that the device has, and names a required one that it lacks. */
anyblasStatus_t vulkan_query_features(const vulkan_instance *instance, vulkan_adapter *adapter);

/* Enables the required features beside any others, and perhaps the adapter's optional ones. */
anyblasStatus_t vulkan_add_features(const vulkan_instance *instance, vulkan_adapter *adapter,
                                    bool takes_optional, VkDeviceCreateInfo *info,
                                    feature_storage *storage);

/* Forgets the optional features that are not enabled, and names a required one that is not. */
anyblasStatus_t vulkan_keep_enabled_features(const VkDeviceCreateInfo *info,
                                             vulkan_adapter *adapter);

/* target.c */

/* False where any matrices that the driver offers would be emulated, slow or wrong. */
bool vulkan_may_use_matrices(const vulkan_adapter *adapter);

void vulkan_adapter_info(const vulkan_adapter *adapter, anyblasDeviceInfo_t *info);

/* The caps of the adapter's target, with its own limits. */
anyblasStatus_t vulkan_adapter_caps(const vulkan_adapter *adapter, device_caps *caps);

#endif

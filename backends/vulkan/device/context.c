#include "backends/vulkan/device/context.h"

#include "backends/vulkan/device/matrices.h"

#include <string.h>

static VkResult create_device(const vulkan_instance *instance, const vulkan_adapter *adapter,
                              VkDevice *handle)
{
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = adapter->queue_family,
        .queueCount = 1,
        .pQueuePriorities = &priority,
    };
    const VkPhysicalDeviceFeatures features = {.shaderInt64 = VK_TRUE,
                                               .shaderFloat64 = adapter->has_float64};
    VkPhysicalDeviceVulkan11Features features_1_1 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
        .storageBuffer16BitAccess = VK_TRUE,
    };
    VkPhysicalDeviceVulkan12Features features_1_2 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .pNext = &features_1_1,
        .bufferDeviceAddress = VK_TRUE,
        .timelineSemaphore = VK_TRUE,
    };
    VkPhysicalDeviceVulkan13Features features_1_3 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
        .subgroupSizeControl = VK_TRUE,
        .computeFullSubgroups = VK_TRUE,
    };
    matrix_features matrices;
    vulkan_request_matrices(adapter, &features_1_2, &matrices);
    features_1_3.pNext = matrices.chain; /* only a device that pins subgroups has matrices */
    features_1_1.pNext = adapter->pins_subgroups ? &features_1_3 : NULL;

    const char *extensions[MATRIX_EXTENSIONS + 1];
    memcpy((void *)extensions, (const void *)matrices.extensions, sizeof matrices.extensions);
    extensions[matrices.extension_count] = PORTABILITY_SUBSET_EXTENSION;
    const VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &features_1_2,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .enabledExtensionCount = matrices.extension_count + adapter->is_portability_subset,
        .ppEnabledExtensionNames = extensions,
        .pEnabledFeatures = &features,
    };
    return instance->api.CreateDevice(adapter->handle, &info, NULL, handle);
}

anyblasStatus_t vulkan_create_context(int index, vulkan_context *context)
{
    const vulkan_instance *instance = NULL;
    TRY(vulkan_get_instance(&instance));
    TRY(vulkan_query_adapter(index, &context->adapter));
    vulkan_find_matrices(instance, &context->adapter);
    TRY_VULKAN(create_device(instance, &context->adapter, &context->handle), "open the device");
    return vulkan_load_device_api(instance, context->handle, &context->api);
}

void vulkan_destroy_context(vulkan_context *context)
{
    if (context->api.DestroyDevice)
        context->api.DestroyDevice(context->handle, NULL);
}

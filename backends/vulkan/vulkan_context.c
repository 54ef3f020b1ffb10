#include "vulkan_context.h"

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
    const VkPhysicalDeviceVulkan12Features features_1_2 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        .pNext = &features_1_1,
        .bufferDeviceAddress = VK_TRUE,
        .timelineSemaphore = VK_TRUE,
    };
    const VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &features_1_2,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .pEnabledFeatures = &features,
    };
    return instance->api.CreateDevice(adapter->handle, &info, NULL, handle);
}

anyblasStatus_t vulkan_create_context(int index, vulkan_context *context)
{
    const vulkan_instance *instance = NULL;
    TRY(vulkan_get_instance(&instance));
    TRY(vulkan_query_adapter(index, &context->adapter));
    TRY_VULKAN(create_device(instance, &context->adapter, &context->handle), "open the device");
    return vulkan_load_device_api(instance, context->handle, &context->api);
}

void vulkan_destroy_context(vulkan_context *context)
{
    if (context->api.DestroyDevice)
        context->api.DestroyDevice(context->handle, NULL);
}

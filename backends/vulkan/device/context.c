#include "backends/vulkan/device/context.h"

#include "backends/vulkan/device/matrices.h"

#include <inttypes.h>

/* The library's own device */

static anyblasStatus_t create_device(const vulkan_instance *instance, vulkan_context *context)
{
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = context->adapter.queue_family,
        .queueCount = 1,
        .pQueuePriorities = &priority,
    };
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue};
    feature_storage storage;
    TRY(vulkan_add_features(instance, &context->adapter, true, &info, &storage));
    return vulkan_check(
        instance->api.CreateDevice(context->adapter.handle, &info, NULL, &context->handle),
        "open the device");
}

anyblasStatus_t vulkan_create_context(int index, vulkan_context *context)
{
    const vulkan_instance *instance = NULL;
    TRY(vulkan_get_instance(&instance));
    TRY(vulkan_query_adapter(index, &context->adapter));
    vulkan_find_matrices(instance, &context->adapter);
    TRY(create_device(instance, context));
    TRY(vulkan_load_device_api(instance, context->handle, &context->api));
    context->api.GetDeviceQueue(context->handle, context->adapter.queue_family, 0, &context->queue);
    return ANYBLAS_STATUS_SUCCESS;
}

void vulkan_destroy_context(vulkan_context *context)
{
    if (context->api.DestroyDevice)
        context->api.DestroyDevice(context->handle, NULL);
}

/* A program's */

static anyblasStatus_t query_given_adapter(const anyblasVulkanDevice_t *given,
                                           vulkan_instance *instance, vulkan_adapter *adapter)
{
    TRY(vulkan_borrow_instance(given->getInstanceProcAddr, given->instance, given->apiVersion,
                               instance));
    return vulkan_query_physical_device(instance, given->physicalDevice, adapter);
}

anyblasStatus_t vulkan_add_features_for(const anyblasVulkanDevice_t *given, bool takes_optional,
                                        VkDeviceCreateInfo *info, feature_storage *storage)
{
    vulkan_instance instance;
    vulkan_adapter adapter;
    TRY(query_given_adapter(given, &instance, &adapter));
    if (takes_optional)
        vulkan_find_matrices(&instance, &adapter);
    return vulkan_add_features(&instance, &adapter, takes_optional, info, storage);
}

static bool has_queue_of(const VkDeviceCreateInfo *info, uint32_t family)
{
    for (uint32_t i = 0; i < info->queueCreateInfoCount; i++)
        if (info->pQueueCreateInfos[i].queueFamilyIndex == family)
            return true;
    return false;
}

anyblasStatus_t vulkan_borrow_context(const anyblasVulkanDevice_t *given, vulkan_context *context)
{
    *context = (vulkan_context){
        .handle = given->device,
        .queue = given->queue,
        .is_borrowed = true,
        .queue_lock = {given->lockQueue, given->unlockQueue, given->userData},
    };
    vulkan_instance instance;
    TRY(query_given_adapter(given, &instance, &context->adapter));
    if (!has_queue_of(given->createInfo, given->queueFamilyIndex) ||
        !vulkan_take_queue_family(&instance.api, given->queueFamilyIndex, &context->adapter))
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE,
                    "queueFamilyIndex is %" PRIu32
                    ", and the device was made with no compute queue of that family",
                    given->queueFamilyIndex);
    TRY(vulkan_keep_enabled_features(given->createInfo, &context->adapter));
    vulkan_find_matrices(&instance, &context->adapter);
    return vulkan_load_device_api(&instance, context->handle, &context->api);
}

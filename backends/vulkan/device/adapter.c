#include "backends/vulkan/device/adapter.h"

#include "base/numeric.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_QUEUE_FAMILIES = 16 };

/* `properties` is any struct that extends VkPhysicalDeviceProperties2. */
static void query_properties(const vulkan_instance_api *api, VkPhysicalDevice handle,
                             void *properties)
{
    VkPhysicalDeviceProperties2 chain = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                         .pNext = properties};
    api->GetPhysicalDeviceProperties2(handle, &chain);
}

bool vulkan_has_extension(const vulkan_instance_api *api, VkPhysicalDevice handle, const char *name)
{
    uint32_t count = 0;
    if (api->EnumerateDeviceExtensionProperties(handle, NULL, &count, NULL) != VK_SUCCESS || !count)
        return false;
    VkExtensionProperties *all = calloc(count, sizeof *all);
    bool found = false;
    if (all && api->EnumerateDeviceExtensionProperties(handle, NULL, &count, all) == VK_SUCCESS)
        for (uint32_t i = 0; i < count && !found; i++)
            found = strcmp(all[i].extensionName, name) == 0;
    free(all);
    return found;
}

static int count_compute_units(const vulkan_instance_api *api, VkPhysicalDevice handle)
{
    VkPhysicalDeviceShaderSMBuiltinsPropertiesNV nvidia = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SM_BUILTINS_PROPERTIES_NV};
    VkPhysicalDeviceShaderCoreProperties2AMD amd = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_2_AMD};
    if (vulkan_has_extension(api, handle, VK_NV_SHADER_SM_BUILTINS_EXTENSION_NAME))
        query_properties(api, handle, &nvidia);
    else if (vulkan_has_extension(api, handle, VK_AMD_SHADER_CORE_PROPERTIES_2_EXTENSION_NAME))
        query_properties(api, handle, &amd);
    return (int)MAX(nvidia.shaderSMCount, amd.activeComputeUnitCount);
}

static void query_details(const vulkan_instance_api *api, vulkan_adapter *adapter)
{
    adapter->core_1_1.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES;
    adapter->core_1_2.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES;
    adapter->core_1_3.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES;
    query_properties(api, adapter->handle, &adapter->core_1_1);
    query_properties(api, adapter->handle, &adapter->core_1_2);
    if (adapter->core.apiVersion >= VK_API_VERSION_1_3)
        query_properties(api, adapter->handle, &adapter->core_1_3);
    api->GetPhysicalDeviceMemoryProperties(adapter->handle, &adapter->memory);
    adapter->is_portability_subset =
        vulkan_has_extension(api, adapter->handle, PORTABILITY_SUBSET_EXTENSION);
    adapter->compute_units = count_compute_units(api, adapter->handle);
}

bool vulkan_take_queue_family(const vulkan_instance_api *api, uint32_t family,
                              vulkan_adapter *adapter)
{
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count = MAX_QUEUE_FAMILIES;
    api->GetPhysicalDeviceQueueFamilyProperties(adapter->handle, &count, families);
    if (family >= count || !(families[family].queueFlags & VK_QUEUE_COMPUTE_BIT))
        return false;
    adapter->queue_family = family;
    adapter->timestamp_bits = families[family].timestampValidBits;
    return true;
}

static bool choose_queue_family(const vulkan_instance_api *api, vulkan_adapter *adapter)
{
    for (uint32_t family = 0; family < MAX_QUEUE_FAMILIES; family++)
        if (vulkan_take_queue_family(api, family, adapter))
            return true;
    return false;
}

anyblasStatus_t vulkan_refuse_adapter(const vulkan_adapter *adapter, const char *missing)
{
    return FAIL(ANYBLAS_STATUS_ARCH_MISMATCH, "%s lacks %s", adapter->core.deviceName, missing);
}

anyblasStatus_t vulkan_query_physical_device(const vulkan_instance *instance,
                                             VkPhysicalDevice handle, vulkan_adapter *adapter)
{
    const vulkan_instance_api *api = &instance->api;
    *adapter = (vulkan_adapter){.handle = handle};
    api->GetPhysicalDeviceProperties(handle, &adapter->core);
    adapter->core.apiVersion = MIN(adapter->core.apiVersion, instance->version);
    if (adapter->core.apiVersion < VK_API_VERSION_1_2)
        return vulkan_refuse_adapter(adapter, "Vulkan 1.2");
    if (!choose_queue_family(api, adapter))
        return vulkan_refuse_adapter(adapter, "a compute queue");
    query_details(api, adapter);
    TRY(vulkan_query_features(instance, adapter));
    if (!(adapter->core_1_3.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT))
        adapter->pins_subgroups = false;
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t vulkan_query_adapter(int index, vulkan_adapter *adapter)
{
    const vulkan_instance *instance = NULL;
    TRY(vulkan_get_instance(&instance));
    if (index < 0 || (uint32_t)index >= instance->device_count)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "there is no Vulkan device %d", index);
    return vulkan_query_physical_device(instance, instance->devices[index], adapter);
}

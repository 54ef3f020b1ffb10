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

static bool has_extension(const vulkan_instance_api *api, VkPhysicalDevice handle, const char *name)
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

static VkPhysicalDeviceFeatures query_chain(const vulkan_instance_api *api, VkPhysicalDevice handle,
                                            void *features)
{
    VkPhysicalDeviceFeatures2 chain = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                       .pNext = features};
    api->GetPhysicalDeviceFeatures2(handle, &chain);
    return chain.features;
}

bool vulkan_query_extension(const vulkan_instance *instance, const vulkan_adapter *adapter,
                            const char *name, void *features)
{
    const bool is_there = has_extension(&instance->api, adapter->handle, name);
    if (is_there)
        (void)query_chain(&instance->api, adapter->handle, features);
    return is_there;
}

static int count_compute_units(const vulkan_instance_api *api, VkPhysicalDevice handle)
{
    VkPhysicalDeviceShaderSMBuiltinsPropertiesNV nvidia = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SM_BUILTINS_PROPERTIES_NV};
    VkPhysicalDeviceShaderCoreProperties2AMD amd = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_2_AMD};
    if (has_extension(api, handle, VK_NV_SHADER_SM_BUILTINS_EXTENSION_NAME))
        query_properties(api, handle, &nvidia);
    else if (has_extension(api, handle, VK_AMD_SHADER_CORE_PROPERTIES_2_EXTENSION_NAME))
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
        has_extension(api, adapter->handle, PORTABILITY_SUBSET_EXTENSION);
    adapter->compute_units = count_compute_units(api, adapter->handle);
}

static bool choose_queue_family(const vulkan_instance_api *api, vulkan_adapter *adapter)
{
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count = MAX_QUEUE_FAMILIES;
    api->GetPhysicalDeviceQueueFamilyProperties(adapter->handle, &count, families);
    for (uint32_t i = 0; i < count; i++) {
        if (families[i].queueFlags & VK_QUEUE_COMPUTE_BIT) {
            adapter->queue_family = i;
            adapter->timestamp_bits = families[i].timestampValidBits;
            return true;
        }
    }
    return false;
}

/* Notes the optional features, and names a missing one that the run time or the shaders need. */
static const char *query_features(const vulkan_instance_api *api, vulkan_adapter *adapter)
{
    VkPhysicalDeviceVulkan11Features core_1_1 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES};
    VkPhysicalDeviceVulkan12Features core_1_2 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = &core_1_1};
    VkPhysicalDeviceVulkan13Features core_1_3 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
    if (adapter->core.apiVersion >= VK_API_VERSION_1_3)
        core_1_1.pNext = &core_1_3;
    const VkPhysicalDeviceFeatures core = query_chain(api, adapter->handle, &core_1_2);
    adapter->has_float64 = core.shaderFloat64;
    adapter->has_float16 = core_1_2.shaderFloat16;
    adapter->has_int8 = core_1_2.shaderInt8;
    adapter->has_memory_model = core_1_2.vulkanMemoryModel && core_1_2.vulkanMemoryModelDeviceScope;
    adapter->pins_subgroups =
        core_1_3.subgroupSizeControl && core_1_3.computeFullSubgroups &&
        adapter->core_1_3.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT;
    if (!core.shaderInt64)
        return "64-bit integers";
    if (!core_1_2.bufferDeviceAddress)
        return "buffer device addresses";
    if (!core_1_2.timelineSemaphore)
        return "timeline semaphores";
    if (!core_1_1.storageBuffer16BitAccess)
        return "16-bit storage";
    return NULL;
}

static anyblasStatus_t refuse(const vulkan_adapter *adapter, const char *missing)
{
    return FAIL(ANYBLAS_STATUS_ARCH_MISMATCH, "%s lacks %s", adapter->core.deviceName, missing);
}

anyblasStatus_t vulkan_query_adapter(int index, vulkan_adapter *adapter)
{
    const vulkan_instance *instance = NULL;
    TRY(vulkan_get_instance(&instance));
    if (index < 0 || (uint32_t)index >= instance->device_count)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "there is no Vulkan device %d", index);
    const vulkan_instance_api *api = &instance->api;
    *adapter = (vulkan_adapter){.handle = instance->devices[index]};
    api->GetPhysicalDeviceProperties(adapter->handle, &adapter->core);
    if (adapter->core.apiVersion < VK_API_VERSION_1_2)
        return refuse(adapter, "Vulkan 1.2");
    if (!choose_queue_family(api, adapter))
        return refuse(adapter, "a compute queue");
    query_details(api, adapter);
    const char *missing = query_features(api, adapter);
    return missing ? refuse(adapter, missing) : ANYBLAS_STATUS_SUCCESS;
}

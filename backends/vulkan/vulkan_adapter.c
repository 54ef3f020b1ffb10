#include "vulkan_adapter.h"

#include "numeric.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { VENDOR_AMD = 0x1002, VENDOR_APPLE = 0x106b, VENDOR_INTEL = 0x8086 };
enum { MAX_QUEUE_FAMILIES = 16 };

/* Before this Mesa, lavapipe silently ends a thread's loops after so many trips in all. */
enum { FIRST_MESA_WITH_LONG_LOOPS = 25, OLD_LAVAPIPE_LOOP_TRIPS = 65535 };

/* Asking the driver */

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
    VkPhysicalDeviceFeatures2 core = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                      .pNext = &core_1_2};
    api->GetPhysicalDeviceFeatures2(adapter->handle, &core);
    adapter->has_float64 = core.features.shaderFloat64;
    if (!core.features.shaderInt64)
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

/* Reading the answers */

/* No property names the generation, but RDNA brought 32-lane subgroups, and RDNA3 dot products of
 * mixed signedness. */
static const char *amd_target(const VkPhysicalDeviceVulkan13Properties *properties)
{
    if (properties->minSubgroupSize != 32)
        return "amd-gcn";
    return properties->integerDotProduct4x8BitPackedMixedSignednessAccelerated ? "amd-rdna3"
                                                                               : "amd-rdna2";
}

static const char *target_of(const vulkan_adapter *adapter)
{
    const VkPhysicalDeviceType type = adapter->core.deviceType;
    if (type == VK_PHYSICAL_DEVICE_TYPE_CPU)
        return "vulkan-cpu";
    switch (adapter->core.vendorID) {
    case VENDOR_AMD:
        return amd_target(&adapter->core_1_3);
    case VENDOR_APPLE:
        return "apple-m";
    case VENDOR_INTEL:
        return type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? "intel-arc" : "intel-xe";
    default:
        return "vulkan-gpu";
    }
}

static anyblasDeviceKind_t kind_of(VkPhysicalDeviceType type)
{
    switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
        return ANYBLAS_DEVICE_DISCRETE_GPU;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
        return ANYBLAS_DEVICE_INTEGRATED_GPU;
    case VK_PHYSICAL_DEVICE_TYPE_CPU:
        return ANYBLAS_DEVICE_CPU;
    default:
        return ANYBLAS_DEVICE_VIRTUAL_GPU;
    }
}

static uint64_t largest_local_heap(const VkPhysicalDeviceMemoryProperties *memory)
{
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < memory->memoryHeapCount; i++)
        if (memory->memoryHeaps[i].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT)
            bytes = MAX(bytes, memory->memoryHeaps[i].size);
    return bytes;
}

void vulkan_adapter_info(const vulkan_adapter *adapter, anyblasDeviceInfo_t *info)
{
    (void)snprintf(info->target, sizeof info->target, "%s", target_of(adapter));
    (void)snprintf(info->name, sizeof info->name, "%s", adapter->core.deviceName);
    (void)snprintf(info->driver, sizeof info->driver, "%.40s %.80s", adapter->core_1_2.driverName,
                   adapter->core_1_2.driverInfo);
    info->kind = kind_of(adapter->core.deviceType);
    info->computeUnits = adapter->compute_units;
    info->memoryBytes = largest_local_heap(&adapter->memory);
    info->cacheBytes = 0;
}

/* Old lavapipe's driverVersion is always 1, so the version is read from "Mesa 22.3.6 (LLVM...". */
static bool is_old_lavapipe(const VkPhysicalDeviceVulkan12Properties *driver)
{
    if (driver->driverID != VK_DRIVER_ID_MESA_LLVMPIPE)
        return false;
    const char *version = driver->driverInfo + strcspn(driver->driverInfo, "0123456789");
    return strtol(version, NULL, 10) < FIRST_MESA_WITH_LONG_LOOPS;
}

anyblasStatus_t vulkan_adapter_caps(const vulkan_adapter *adapter, device_caps *caps)
{
    TRY(caps_for_target(target_of(adapter), caps));
    const VkPhysicalDeviceLimits *limits = &adapter->core.limits;
    caps->limits.features = adapter->has_float64 ? IR_FLOAT64 : IR_PORTABLE;
    caps->limits.max_threads =
        (int)MIN(limits->maxComputeWorkGroupInvocations, limits->maxComputeWorkGroupSize[0]);
    caps->limits.max_shared_bytes = (int)limits->maxComputeSharedMemorySize;
    caps->max_blocks = limits->maxComputeWorkGroupCount[0];
    caps->max_loop_trips = is_old_lavapipe(&adapter->core_1_2) ? OLD_LAVAPIPE_LOOP_TRIPS : 0;
    if (adapter->compute_units > 0)
        caps->units = adapter->compute_units;
    /* A compute unit holds at least one block of the largest size. */
    caps->unit_threads = MAX(caps->unit_threads, caps->limits.max_threads);
    caps->unit_shared_bytes = MAX(caps->unit_shared_bytes, caps->limits.max_shared_bytes);
    return ANYBLAS_STATUS_SUCCESS;
}

/* What an adapter's properties mean: its target, its description and its caps. */
#include "backends/vulkan/device/adapter.h"

#include "backends/profiles.h"
#include "backends/vulkan/memory/block.h"
#include "backends/vulkan/shader/float_controls.h"
#include "base/numeric.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { VENDOR_AMD = 0x1002, VENDOR_APPLE = 0x106b, VENDOR_INTEL = 0x8086, VENDOR_NVIDIA = 0x10de };

enum {
    USUAL_BLOCK_THREADS = 256,
    /* Before this Mesa, lavapipe silently ends a thread's loops after so many trips in all. */
    FIRST_MESA_WITH_LONG_LOOPS = 25,
    OLD_LAVAPIPE_LOOP_TRIPS = 65535,
    /* It can be made to report wider subgroups than it runs, and has matrices for one width. */
    LAVAPIPE_MOST_LANES = 16,
    LAVAPIPE_MATRIX_LANES = 8,
};

/* No property names the generation, but RDNA brought 32-lane subgroups, and RDNA3 dot products of
 * mixed signedness. */
static const char *amd_target(const VkPhysicalDeviceVulkan13Properties *properties)
{
    if (properties->minSubgroupSize != 32)
        return "amd-gcn";
    return properties->integerDotProduct4x8BitPackedMixedSignednessAccelerated ? "amd-rdna3"
                                                                               : "amd-rdna2";
}

/* Xe2 dropped subgroups of 8 lanes. */
static const char *intel_target(const vulkan_adapter *adapter)
{
    if (adapter->core_1_3.minSubgroupSize == 16)
        return "intel-xe2";
    return adapter->core.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? "intel-arc"
                                                                            : "intel-xe";
}

static const char *own_target(const vulkan_adapter *adapter)
{
    if (adapter->core.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
        return "vulkan-cpu";
    switch (adapter->core.vendorID) {
    case VENDOR_AMD:
        return amd_target(&adapter->core_1_3);
    case VENDOR_APPLE:
        return "apple-m";
    case VENDOR_INTEL:
        return intel_target(adapter);
    case VENDOR_NVIDIA:
        return "nvidia-vulkan";
    default:
        return "vulkan-gpu";
    }
}

static const char *target_of(const vulkan_adapter *adapter)
{
    const char *asked = getenv("ANYBLAS_TARGET");
    const glsl_profile *profile = asked ? find_glsl_profile(asked) : NULL;
    return profile ? profile->target : own_target(adapter);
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

static bool is_lavapipe(const vulkan_adapter *adapter)
{
    return adapter->core_1_2.driverID == VK_DRIVER_ID_MESA_LLVMPIPE;
}

/* Old lavapipe's driverVersion is always 1, so the version is read from "Mesa 22.3.6 (LLVM...". */
static bool is_old_lavapipe(const vulkan_adapter *adapter)
{
    const char *text = adapter->core_1_2.driverInfo;
    return is_lavapipe(adapter) &&
           strtol(text + strcspn(text, "0123456789"), NULL, 10) < FIRST_MESA_WITH_LONG_LOOPS;
}

/* 0 if kernels cannot count on any size. */
static int subgroup_lanes(const vulkan_adapter *adapter)
{
    const uint32_t wanted = (uint32_t)find_glsl_profile(target_of(adapter))->subgroup_lanes;
    const bool is_offered =
        wanted >= adapter->core_1_3.minSubgroupSize && wanted <= adapter->core_1_3.maxSubgroupSize;
    const int lanes = (int)(is_offered ? wanted : adapter->core_1_1.subgroupSize);
    const bool shuffles =
        adapter->core_1_1.subgroupSupportedOperations & VK_SUBGROUP_FEATURE_SHUFFLE_BIT;
    const bool is_true = !is_lavapipe(adapter) || lanes <= LAVAPIPE_MOST_LANES;
    const bool leaves_room =
        (int64_t)adapter->core_1_3.maxComputeWorkgroupSubgroups * lanes >= USUAL_BLOCK_THREADS;
    return adapter->pins_subgroups && shuffles && is_true && leaves_room ? lanes : 0;
}

bool vulkan_may_use_matrices(const vulkan_adapter *adapter)
{
    const int lanes = subgroup_lanes(adapter);
    return find_machine(target_of(adapter))->unit_half_lanes > 0 &&
           (is_lavapipe(adapter) ? lanes == LAVAPIPE_MATRIX_LANES : lanes > 0);
}

static void take_limits(const vulkan_adapter *adapter, ir_limits *limits)
{
    const VkPhysicalDeviceLimits *own = &adapter->core.limits;
    const int lanes = subgroup_lanes(adapter);
    /* Emulated ones gain a GPU nothing, but let lavapipe test the kernels. */
    const bool dots =
        adapter->has_dot_products &&
        (adapter->core_1_3.integerDotProduct4x8BitPackedSignedAccelerated || is_lavapipe(adapter));
    limits->features = (adapter->has_float64 ? IR_FLOAT64 : 0) | (dots ? IR_DOT_PRODUCTS : 0) |
                       (lanes > 0 ? IR_FULL_SUBGROUPS : 0) |
                       (has_exact_f16_pairs(adapter) ? IR_F16_PAIRS : 0) |
                       (adapter->matrices[0].element != IR_VOID ? IR_COOPERATIVE : 0);
    int64_t threads = MIN(own->maxComputeWorkGroupInvocations, own->maxComputeWorkGroupSize[0]);
    if (lanes > 0)
        threads = MIN(threads, (int64_t)adapter->core_1_3.maxComputeWorkgroupSubgroups * lanes);
    limits->max_threads = (int)threads;
    limits->max_shared_bytes = (int)own->maxComputeSharedMemorySize;
    limits->subgroup_lanes = lanes;
    memcpy(limits->matrices, adapter->matrices, sizeof adapter->matrices);
}

/* An SM target is meant for the CUDA devices beside this one. */
static anyblasStatus_t check_asked_target(void)
{
    const char *asked = getenv("ANYBLAS_TARGET");
    device_caps unused;
    if (!asked || !asked[0] || caps_for_target(asked, &unused) == ANYBLAS_STATUS_SUCCESS)
        return ANYBLAS_STATUS_SUCCESS;
    return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "ANYBLAS_TARGET: %s", error_message());
}

anyblasStatus_t vulkan_adapter_caps(const vulkan_adapter *adapter, device_caps *caps)
{
    TRY(check_asked_target());
    TRY(caps_for_target(target_of(adapter), caps));
    take_limits(adapter, &caps->limits);
    caps->max_blocks = adapter->core.limits.maxComputeWorkGroupCount[0];
    caps->max_allocation = (int64_t)MIN(largest_block(adapter), INT64_MAX);
    caps->max_loop_trips = is_old_lavapipe(adapter) ? OLD_LAVAPIPE_LOOP_TRIPS : 0;
    caps->hoists_loads = adapter->core.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    if (adapter->compute_units > 0) {
        /* Within a family, memory keeps pace with the units. */
        caps->memory_gb_per_s *= (double)adapter->compute_units / caps->units;
        caps->units = adapter->compute_units;
    }
    /* A compute unit holds at least one block of the largest size. */
    caps->unit_threads = MAX(caps->unit_threads, caps->limits.max_threads);
    caps->unit_shared_bytes = MAX(caps->unit_shared_bytes, caps->limits.max_shared_bytes);
    return ANYBLAS_STATUS_SUCCESS;
}

/* The Vulkan loader, opened at run time, and the process's one instance. */
#ifndef BACKENDS_VULKAN_DEVICE_LOADER_H
#define BACKENDS_VULKAN_DEVICE_LOADER_H

#include "base/process.h"

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#define VULKAN_INSTANCE_FUNCTIONS(X)      \
    X(CreateDevice)                       \
    X(EnumerateDeviceExtensionProperties) \
    X(EnumeratePhysicalDevices)           \
    X(GetDeviceProcAddr)                  \
    X(GetPhysicalDeviceFeatures2)         \
    X(GetPhysicalDeviceMemoryProperties)  \
    X(GetPhysicalDeviceProperties)        \
    X(GetPhysicalDeviceProperties2)       \
    X(GetPhysicalDeviceQueueFamilyProperties)

#define VULKAN_DEVICE_FUNCTIONS(X) \
    X(AllocateCommandBuffers)      \
    X(AllocateDescriptorSets)      \
    X(AllocateMemory)              \
    X(BeginCommandBuffer)          \
    X(BindBufferMemory)            \
    X(CmdBindDescriptorSets)       \
    X(CmdBindPipeline)             \
    X(CmdCopyBuffer)               \
    X(CmdDispatch)                 \
    X(CmdPipelineBarrier)          \
    X(CmdPushConstants)            \
    X(CmdResetQueryPool)           \
    X(CmdUpdateBuffer)             \
    X(CmdWriteTimestamp)           \
    X(CreateBuffer)                \
    X(CreateCommandPool)           \
    X(CreateComputePipelines)      \
    X(CreateDescriptorPool)        \
    X(CreateDescriptorSetLayout)   \
    X(CreatePipelineCache)         \
    X(CreatePipelineLayout)        \
    X(CreateQueryPool)             \
    X(CreateSemaphore)             \
    X(CreateShaderModule)          \
    X(DestroyBuffer)               \
    X(DestroyCommandPool)          \
    X(DestroyDescriptorPool)       \
    X(DestroyDescriptorSetLayout)  \
    X(DestroyDevice)               \
    X(DestroyPipeline)             \
    X(DestroyPipelineCache)        \
    X(DestroyPipelineLayout)       \
    X(DestroyQueryPool)            \
    X(DestroySemaphore)            \
    X(DestroyShaderModule)         \
    X(EndCommandBuffer)            \
    X(FreeMemory)                  \
    X(GetBufferDeviceAddress)      \
    X(GetBufferMemoryRequirements) \
    X(GetDeviceQueue)              \
    X(GetPipelineCacheData)        \
    X(GetQueryPoolResults)         \
    X(GetSemaphoreCounterValue)    \
    X(MapMemory)                   \
    X(QueueSubmit)                 \
    X(UpdateDescriptorSets)        \
    X(WaitSemaphores)

#define VULKAN_FUNCTION_MEMBER(name) PFN_vk##name name;

typedef struct {
    VULKAN_INSTANCE_FUNCTIONS(VULKAN_FUNCTION_MEMBER)
} vulkan_instance_api;

typedef struct {
    VULKAN_DEVICE_FUNCTIONS(VULKAN_FUNCTION_MEMBER)
} vulkan_device_api;

enum { VULKAN_MAX_DEVICES = 32 };

/* The host memory that must be free to compile so many bytes of GLSL or SPIR-V. */
static inline size_t compiler_room(size_t bytes)
{
    return COMPILER_ROOM + 256 * bytes;
}

typedef struct {
    VkInstance handle;
    uint32_t version; /* the most that may be used, whatever a device has */
    vulkan_instance_api api;
    PFN_vkGetInstanceProcAddr find; /* for the functions of extensions */
    uint32_t device_count;
    VkPhysicalDevice devices[VULKAN_MAX_DEVICES];
} vulkan_instance;

/* The first call makes the instance, or finds out why there is none. */
anyblasStatus_t vulkan_get_instance(const vulkan_instance **instance);

/* Describes a program's own instance, with no devices listed. */
anyblasStatus_t vulkan_borrow_instance(PFN_vkGetInstanceProcAddr find, VkInstance handle,
                                       uint32_t version, vulkan_instance *instance);

/* Follows the making of an instance or a device. A GPU's driver may crash if it is called after its
 * own exit handler, as NVIDIA's does. lavapipe goes on working. */
void vulkan_watch_exit(void);
void vulkan_watch_exit_of(VkPhysicalDeviceType type);

anyblasStatus_t vulkan_load_device_api(const vulkan_instance *instance, VkDevice handle,
                                       vulkan_device_api *api);

/* Sets the message and gives the status for a call that failed. `action` follows "could not". */
anyblasStatus_t vulkan_failure(VkResult result, const char *action);

static inline anyblasStatus_t vulkan_check(VkResult result, const char *action)
{
    return result == VK_SUCCESS ? ANYBLAS_STATUS_SUCCESS : vulkan_failure(result, action);
}

#define TRY_VULKAN(call, action) TRY(vulkan_check(call, action))

#endif

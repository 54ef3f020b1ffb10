#include "tests/backends/vulkan/watched_driver.h"

#include "backends/backend.h"

#include <string.h>

vulkan_device_api driver;
atomic_int submissions, allocations;
atomic_int live_allocations, live_buffers, live_pipelines, live_others;
const char *failed_function;

static vulkan_instance_api loader;

static struct {
    int countdown; /* the call that finds it at 1 fails */
    bool lasts;
    VkResult result;
} fault;

void fail_call(int number, VkResult result)
{
    fault.countdown = number;
    fault.lasts = false;
    fault.result = result;
    failed_function = NULL;
}

void fail_calls_from(int number, VkResult result)
{
    fail_call(number, result);
    fault.lasts = true;
}

void stop_failing(void)
{
    fault.countdown = 0;
}

static bool fails_now(const char *function)
{
    if (fault.countdown == 0 || --fault.countdown > 0)
        return false;
    fault.countdown = fault.lasts;
    if (!failed_function)
        failed_function = function;
    return true;
}

#define UNLESS_FAILING(name, ...) (fails_now(#name) ? fault.result : driver.name(__VA_ARGS__))

static VkResult count_success(VkResult result, atomic_int *counter)
{
    *counter += result == VK_SUCCESS;
    return result;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): these arguments are types */

#define WATCH_CREATION(name, info_type, type, counter)                                       \
    static VkResult watched_##name(VkDevice owner, const info_type *info,                    \
                                   const VkAllocationCallbacks *hooks, type *created)        \
    {                                                                                        \
        return count_success(UNLESS_FAILING(name, owner, info, hooks, created), &(counter)); \
    }

#define WATCH_DESTRUCTION(name, type, counter)                                               \
    static void watched_##name(VkDevice owner, type old, const VkAllocationCallbacks *hooks) \
    {                                                                                        \
        (counter) -= old != VK_NULL_HANDLE;                                                  \
        driver.name(owner, old, hooks);                                                      \
    }

/* NOLINTEND(bugprone-macro-parentheses) */

static atomic_int lasting_objects; /* a device keeps them */

WATCH_CREATION(CreateBuffer, VkBufferCreateInfo, VkBuffer, live_buffers)
WATCH_CREATION(CreateCommandPool, VkCommandPoolCreateInfo, VkCommandPool, lasting_objects)
WATCH_CREATION(CreatePipelineCache, VkPipelineCacheCreateInfo, VkPipelineCache, live_others)
WATCH_CREATION(CreatePipelineLayout, VkPipelineLayoutCreateInfo, VkPipelineLayout, lasting_objects)
WATCH_CREATION(CreateQueryPool, VkQueryPoolCreateInfo, VkQueryPool, live_others)
WATCH_CREATION(CreateSemaphore, VkSemaphoreCreateInfo, VkSemaphore, lasting_objects)
WATCH_CREATION(CreateShaderModule, VkShaderModuleCreateInfo, VkShaderModule, live_others)
WATCH_DESTRUCTION(DestroyBuffer, VkBuffer, live_buffers)
WATCH_DESTRUCTION(DestroyPipeline, VkPipeline, live_pipelines)
WATCH_DESTRUCTION(DestroyPipelineCache, VkPipelineCache, live_others)
WATCH_DESTRUCTION(DestroyQueryPool, VkQueryPool, live_others)
WATCH_DESTRUCTION(DestroyShaderModule, VkShaderModule, live_others)
WATCH_DESTRUCTION(FreeMemory, VkDeviceMemory, live_allocations)

static VkResult watched_AllocateCommandBuffers(VkDevice owner,
                                               const VkCommandBufferAllocateInfo *info,
                                               VkCommandBuffer *buffers)
{
    return UNLESS_FAILING(AllocateCommandBuffers, owner, info, buffers);
}

static VkResult watched_AllocateMemory(VkDevice owner, const VkMemoryAllocateInfo *info,
                                       const VkAllocationCallbacks *hooks, VkDeviceMemory *memory)
{
    allocations++;
    return count_success(UNLESS_FAILING(AllocateMemory, owner, info, hooks, memory),
                         &live_allocations);
}

static VkResult watched_BeginCommandBuffer(VkCommandBuffer commands,
                                           const VkCommandBufferBeginInfo *info)
{
    return UNLESS_FAILING(BeginCommandBuffer, commands, info);
}

static VkResult watched_BindBufferMemory(VkDevice owner, VkBuffer to, VkDeviceMemory memory,
                                         VkDeviceSize offset)
{
    return UNLESS_FAILING(BindBufferMemory, owner, to, memory, offset);
}

static VkResult watched_CreateComputePipelines(VkDevice owner, VkPipelineCache cache,
                                               uint32_t count,
                                               const VkComputePipelineCreateInfo *info,
                                               const VkAllocationCallbacks *hooks,
                                               VkPipeline *created)
{
    return count_success(
        UNLESS_FAILING(CreateComputePipelines, owner, cache, count, info, hooks, created),
        &live_pipelines);
}

static VkResult watched_EndCommandBuffer(VkCommandBuffer commands)
{
    return UNLESS_FAILING(EndCommandBuffer, commands);
}

static VkResult watched_GetPipelineCacheData(VkDevice owner, VkPipelineCache cache, size_t *bytes,
                                             void *data)
{
    return UNLESS_FAILING(GetPipelineCacheData, owner, cache, bytes, data);
}

static VkResult watched_GetQueryPoolResults(VkDevice owner, VkQueryPool pool, uint32_t first,
                                            uint32_t count, size_t bytes, void *data,
                                            VkDeviceSize stride, VkQueryResultFlags flags)
{
    return UNLESS_FAILING(GetQueryPoolResults, owner, pool, first, count, bytes, data, stride,
                          flags);
}

static VkResult watched_GetSemaphoreCounterValue(VkDevice owner, VkSemaphore timeline,
                                                 uint64_t *value)
{
    return UNLESS_FAILING(GetSemaphoreCounterValue, owner, timeline, value);
}

static VkResult watched_MapMemory(VkDevice owner, VkDeviceMemory memory, VkDeviceSize offset,
                                  VkDeviceSize bytes, VkMemoryMapFlags flags, void **mapped)
{
    return UNLESS_FAILING(MapMemory, owner, memory, offset, bytes, flags, mapped);
}

static VkResult watched_QueueSubmit(VkQueue queue, uint32_t count, const VkSubmitInfo *info,
                                    VkFence fence)
{
    return count_success(UNLESS_FAILING(QueueSubmit, queue, count, info, fence), &submissions);
}

/* It waits even when it fails, because a device that is really lost runs nothing more. */
static VkResult watched_WaitSemaphores(VkDevice owner, const VkSemaphoreWaitInfo *info,
                                       uint64_t timeout)
{
    const VkResult result = driver.WaitSemaphores(owner, info, timeout);
    return fails_now("WaitSemaphores") ? fault.result : result;
}

#define WATCHED_FUNCTIONS(X)    \
    X(AllocateCommandBuffers)   \
    X(AllocateMemory)           \
    X(BeginCommandBuffer)       \
    X(BindBufferMemory)         \
    X(CreateBuffer)             \
    X(CreateCommandPool)        \
    X(CreateComputePipelines)   \
    X(CreatePipelineCache)      \
    X(CreatePipelineLayout)     \
    X(CreateQueryPool)          \
    X(CreateSemaphore)          \
    X(CreateShaderModule)       \
    X(DestroyBuffer)            \
    X(DestroyPipeline)          \
    X(DestroyPipelineCache)     \
    X(DestroyQueryPool)         \
    X(DestroyShaderModule)      \
    X(EndCommandBuffer)         \
    X(FreeMemory)               \
    X(GetPipelineCacheData)     \
    X(GetQueryPoolResults)      \
    X(GetSemaphoreCounterValue) \
    X(MapMemory)                \
    X(QueueSubmit)              \
    X(WaitSemaphores)

static PFN_vkVoidFunction find_watched(VkDevice owner, const char *wanted)
{
#define RETURN_IF_WANTED(name)           \
    if (strcmp(wanted, "vk" #name) == 0) \
        return (PFN_vkVoidFunction)(PFN_vk##name){watched_##name};
    WATCHED_FUNCTIONS(RETURN_IF_WANTED)
    return loader.GetDeviceProcAddr(owner, wanted);
}

static VkResult create_device(VkPhysicalDevice adapter, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *hooks, VkDevice *created)
{
    const VkResult result = fails_now("CreateDevice")
                                ? fault.result
                                : loader.CreateDevice(adapter, info, hooks, created);
    if (result == VK_SUCCESS)
        (void)vulkan_load_device_api(&(vulkan_instance){.api = loader}, *created, &driver);
    return result;
}

anyblasStatus_t watch_driver(void)
{
    int count = 0;
    const vulkan_instance *instance = NULL;
    TRY(vulkan_backend.count_devices(&count));
    TRY(vulkan_get_instance(&instance));
    loader = instance->api;
    vulkan_instance_api *table = (vulkan_instance_api *)(uintptr_t)&instance->api;
    table->CreateDevice = create_device;
    table->GetDeviceProcAddr = find_watched;
    return ANYBLAS_STATUS_SUCCESS;
}

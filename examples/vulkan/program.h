/* What any Vulkan program has: an instance, a device, buffers and command buffers. None of it is
 * about anyblas. A failure ends the process. */
#ifndef EXAMPLES_VULKAN_PROGRAM_H
#define EXAMPLES_VULKAN_PROGRAM_H

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <stdbool.h>

/* The loader is opened at run time, so its functions are pointers. */
#define PROGRAM_FUNCTIONS(X)                    \
    X(vkAllocateCommandBuffers)                 \
    X(vkAllocateMemory)                         \
    X(vkBeginCommandBuffer)                     \
    X(vkBindBufferMemory)                       \
    X(vkCmdCopyBuffer)                          \
    X(vkCmdFillBuffer)                          \
    X(vkCreateBuffer)                           \
    X(vkCreateCommandPool)                      \
    X(vkCreateDevice)                           \
    X(vkDestroyBuffer)                          \
    X(vkDestroyCommandPool)                     \
    X(vkDestroyDevice)                          \
    X(vkDestroyInstance)                        \
    X(vkEndCommandBuffer)                       \
    X(vkEnumeratePhysicalDevices)               \
    X(vkFreeMemory)                             \
    X(vkGetBufferMemoryRequirements)            \
    X(vkGetDeviceQueue)                         \
    X(vkGetPhysicalDeviceMemoryProperties)      \
    X(vkGetPhysicalDeviceProperties)            \
    X(vkGetPhysicalDeviceQueueFamilyProperties) \
    X(vkMapMemory)                              \
    X(vkQueueSubmit)                            \
    X(vkQueueWaitIdle)

#define DECLARE_FUNCTION(name) extern PFN_##name name;
PROGRAM_FUNCTIONS(DECLARE_FUNCTION)
DECLARE_FUNCTION(vkGetInstanceProcAddr)

typedef struct {
    /* The caller sets these. */
    uint32_t api_version;
    bool validates; /* with the validation layers, and their checks of synchronisation */
    bool is_quiet;  /* their messages are only counted */

    int messages;
    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger;
    VkPhysicalDevice physical_device;
    VkDeviceQueueCreateInfo queue_info; /* for one queue that can compute */
    VkDevice device;
    VkQueue queue;
    VkCommandPool pool;
} vulkan_program;

typedef struct {
    VkBufferCreateInfo info;
    VkBuffer handle;
    VkDeviceMemory memory;
    void *mapped;
} mapped_buffer;

/* Picks a discrete GPU if there is one. False if there is no device, or no layer that is wanted. */
bool open_instance(vulkan_program *program);
void close_instance(vulkan_program *program);

/* With that queue, and no features. */
VkDeviceCreateInfo describe_device(const vulkan_program *program);
void create_device(vulkan_program *program, const VkDeviceCreateInfo *info);
void destroy_device(vulkan_program *program);

mapped_buffer create_buffer(const vulkan_program *program, VkDeviceSize bytes,
                            VkBufferUsageFlags usage);
void destroy_buffer(const vulkan_program *program, const mapped_buffer *buffer);

VkCommandBuffer begin_commands(const vulkan_program *program, VkCommandBufferUsageFlags usage);
void end_commands(VkCommandBuffer commands);
void submit_commands(const vulkan_program *program, VkCommandBuffer commands);
void await_queue(const vulkan_program *program);

#endif

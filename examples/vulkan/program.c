#include "examples/vulkan/program.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LISTED = 16 };

#define DEFINE_FUNCTION(name) PFN_##name name;
PROGRAM_FUNCTIONS(DEFINE_FUNCTION)
DEFINE_FUNCTION(vkGetInstanceProcAddr)

#define FIND(instance, name) ((PFN_##name)vkGetInstanceProcAddr(instance, #name))
#define MUST(call) must(call, #call)

static void must(VkResult result, const char *call)
{
    if (result >= VK_SUCCESS)
        return;
    fprintf(stderr, "%s gave VkResult %d\n", call, result);
    exit(EXIT_FAILURE);
}

/* The instance */

static bool open_loader(void)
{
    void *loader = dlopen("libvulkan.so.1", RTLD_NOW);
    loader = loader ? loader : dlopen(CONFIGURED_LOADER, RTLD_NOW);
    void *entry = loader ? dlsym(loader, "vkGetInstanceProcAddr") : NULL;
    memcpy((void *)&vkGetInstanceProcAddr, (void *)&entry, sizeof entry);
    return entry != NULL;
}

static VKAPI_ATTR VkBool32 VKAPI_CALL note_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                   VkDebugUtilsMessageTypeFlagsEXT types,
                                                   const VkDebugUtilsMessengerCallbackDataEXT *data,
                                                   void *context)
{
    (void)severity, (void)types;
    vulkan_program *program = context;
    program->messages++;
    if (!program->is_quiet)
        fprintf(stderr, "%s: %s\n", data->pMessageIdName, data->pMessage);
    return VK_FALSE;
}

static void listen_to_layers(vulkan_program *program)
{
    const VkDebugUtilsMessengerCreateInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                       VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = note_message,
        .pUserData = program};
    MUST(FIND(program->instance, vkCreateDebugUtilsMessengerEXT)(program->instance, &info, NULL,
                                                                 &program->messenger));
}

static bool create_instance(vulkan_program *program)
{
    const char *const layer = "VK_LAYER_KHRONOS_validation";
    const char *const extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                                      VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
    const VkValidationFeatureEnableEXT synchronisation =
        VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkValidationFeaturesEXT checks = {.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                            .enabledValidationFeatureCount = 1,
                                            .pEnabledValidationFeatures = &synchronisation};
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = program->api_version};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application,
                                 .ppEnabledLayerNames = &layer,
                                 .ppEnabledExtensionNames = extensions};
    if (program->validates) {
        info.pNext = &checks;
        info.enabledLayerCount = 1;
        info.enabledExtensionCount = 2;
        /* Newer layers leave out what shaders read and write, unless asked. */
        setenv("VK_KHRONOS_VALIDATION_SYNCVAL_SHADER_ACCESSES_HEURISTIC", "true", 0);
    }
    return FIND(NULL, vkCreateInstance)(&info, NULL, &program->instance) == VK_SUCCESS;
}

static bool choose_device(vulkan_program *program)
{
    VkPhysicalDevice devices[MOST_LISTED];
    uint32_t count = MOST_LISTED;
    if (vkEnumeratePhysicalDevices(program->instance, &count, devices) < VK_SUCCESS)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(devices[i], &properties);
        if (i == 0 || properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU)
            program->physical_device = devices[i];
    }
    return count > 0;
}

static bool choose_queue(vulkan_program *program)
{
    static const float priority = 1;
    VkQueueFamilyProperties families[MOST_LISTED];
    uint32_t count = MOST_LISTED, family = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(program->physical_device, &count, families);
    while (family < count && !(families[family].queueFlags & VK_QUEUE_COMPUTE_BIT))
        family++;
    program->queue_info =
        (VkDeviceQueueCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                  .queueFamilyIndex = family,
                                  .queueCount = 1,
                                  .pQueuePriorities = &priority};
    return family < count;
}

bool open_instance(vulkan_program *program)
{
    if (!open_loader() || !create_instance(program))
        return false;
#define LOAD_FUNCTION(name) name = FIND(program->instance, name);
    PROGRAM_FUNCTIONS(LOAD_FUNCTION)
    if (program->validates)
        listen_to_layers(program);
    return choose_device(program) && choose_queue(program);
}

void close_instance(vulkan_program *program)
{
    if (program->messenger) {
        const PFN_vkDestroyDebugUtilsMessengerEXT destroy =
            FIND(program->instance, vkDestroyDebugUtilsMessengerEXT);
        destroy(program->instance, program->messenger, NULL);
    }
    vkDestroyInstance(program->instance, NULL);
}

/* The device */

VkDeviceCreateInfo describe_device(const vulkan_program *program)
{
    return (VkDeviceCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &program->queue_info};
}

void create_device(vulkan_program *program, const VkDeviceCreateInfo *info)
{
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = program->queue_info.queueFamilyIndex};
    MUST(vkCreateDevice(program->physical_device, info, NULL, &program->device));
    vkGetDeviceQueue(program->device, pool.queueFamilyIndex, 0, &program->queue);
    MUST(vkCreateCommandPool(program->device, &pool, NULL, &program->pool));
}

void destroy_device(vulkan_program *program)
{
    vkDestroyCommandPool(program->device, program->pool, NULL);
    vkDestroyDevice(program->device, NULL);
    program->device = VK_NULL_HANDLE;
}

/* Buffers */

/* Vulkan promises that there is one. */
static uint32_t find_mappable_type(const vulkan_program *program, uint32_t allowed)
{
    const VkMemoryPropertyFlags wanted =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(program->physical_device, &memory);
    uint32_t type = 0;
    while (!(allowed >> type & 1) || (memory.memoryTypes[type].propertyFlags & wanted) != wanted)
        type++;
    return type;
}

mapped_buffer create_buffer(const vulkan_program *program, VkDeviceSize bytes,
                            VkBufferUsageFlags usage)
{
    mapped_buffer made = {
        .info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = bytes, .usage = usage}};
    MUST(vkCreateBuffer(program->device, &made.info, NULL, &made.handle));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(program->device, made.handle, &needs);
    /* A buffer has an address only in memory that is allocated for that. */
    const VkMemoryAllocateFlagsInfo flags = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                             .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    const VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                       .pNext = &flags,
                                       .allocationSize = needs.size,
                                       .memoryTypeIndex =
                                           find_mappable_type(program, needs.memoryTypeBits)};
    MUST(vkAllocateMemory(program->device, &info, NULL, &made.memory));
    MUST(vkBindBufferMemory(program->device, made.handle, made.memory, 0));
    MUST(vkMapMemory(program->device, made.memory, 0, VK_WHOLE_SIZE, 0, &made.mapped));
    return made;
}

void destroy_buffer(const vulkan_program *program, const mapped_buffer *buffer)
{
    vkDestroyBuffer(program->device, buffer->handle, NULL);
    vkFreeMemory(program->device, buffer->memory, NULL);
}

/* Command buffers */

VkCommandBuffer begin_commands(const vulkan_program *program, VkCommandBufferUsageFlags usage)
{
    const VkCommandBufferAllocateInfo one = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = program->pool,
        .commandBufferCount = 1,
    };
    const VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                            .flags = usage};
    VkCommandBuffer commands = VK_NULL_HANDLE;
    MUST(vkAllocateCommandBuffers(program->device, &one, &commands));
    MUST(vkBeginCommandBuffer(commands, &begin));
    return commands;
}

void end_commands(VkCommandBuffer commands)
{
    MUST(vkEndCommandBuffer(commands));
}

void submit_commands(const vulkan_program *program, VkCommandBuffer commands)
{
    const VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                               .commandBufferCount = 1,
                               .pCommandBuffers = &commands};
    MUST(vkQueueSubmit(program->queue, 1, &info, VK_NULL_HANDLE));
}

void await_queue(const vulkan_program *program)
{
    MUST(vkQueueWaitIdle(program->queue));
}

#include "vulkan_loader.h"

#include "numeric.h"
#include "vulkan_library.h"

#include <pthread.h>
#include <stdio.h>

static const struct {
    VkResult result;
    anyblasStatus_t status;
    const char *reason;
} known_failures[] = {
    {VK_ERROR_OUT_OF_HOST_MEMORY, ANYBLAS_STATUS_ALLOC_FAILED, "out of host memory"},
    {VK_ERROR_OUT_OF_DEVICE_MEMORY, ANYBLAS_STATUS_ALLOC_FAILED, "out of device memory"},
    {VK_ERROR_TOO_MANY_OBJECTS, ANYBLAS_STATUS_ALLOC_FAILED, "too many objects"},
    {VK_ERROR_MEMORY_MAP_FAILED, ANYBLAS_STATUS_MAPPING_ERROR, "the mapping failed"},
    {VK_ERROR_DEVICE_LOST, ANYBLAS_STATUS_EXECUTION_FAILED, "the device is lost"},
    {VK_ERROR_INITIALIZATION_FAILED, ANYBLAS_STATUS_NOT_INITIALIZED, "initialisation failed"},
    {VK_ERROR_INCOMPATIBLE_DRIVER, ANYBLAS_STATUS_NOT_INITIALIZED,
     "no driver is installed (Debian and Ubuntu: mesa-vulkan-drivers)"},
    {VK_ERROR_FEATURE_NOT_PRESENT, ANYBLAS_STATUS_NOT_SUPPORTED, "a feature is missing"},
};

anyblasStatus_t vulkan_failure(VkResult result, const char *action)
{
    for (int i = 0; i < COUNT_OF(known_failures); i++)
        if (known_failures[i].result == result)
            return FAIL(known_failures[i].status, "Vulkan could not %s: %s", action,
                        known_failures[i].reason);
    return FAIL(ANYBLAS_STATUS_INTERNAL_ERROR, "Vulkan could not %s: VkResult %d", action, result);
}

static anyblasStatus_t open_loader(PFN_vkGetInstanceProcAddr *find)
{
    void *library = library_open("libvulkan.so.1");
#ifdef ANYBLAS_VULKAN_LOADER_PATH
    if (!library)
        library = library_open(ANYBLAS_VULKAN_LOADER_PATH);
#endif
    if (library)
        *find = (PFN_vkGetInstanceProcAddr)library_find(library, "vkGetInstanceProcAddr");
    if (!*find)
        return FAIL(ANYBLAS_STATUS_NOT_INITIALIZED,
                    "the Vulkan loader, libvulkan.so.1, is not installed "
                    "(Debian and Ubuntu: libvulkan1)");
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t create_instance(PFN_vkGetInstanceProcAddr find, VkInstance *handle)
{
    const VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
        .pEngineName = "anyblas",
        .engineVersion = ANYBLAS_VERSION,
        .apiVersion = VK_API_VERSION_1_3, /* the most that is used, not the least */
    };
    const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                       .pApplicationInfo = &application};
    const PFN_vkCreateInstance create = (PFN_vkCreateInstance)find(NULL, "vkCreateInstance");
    return vulkan_check(create ? create(&info, NULL, handle) : VK_ERROR_INITIALIZATION_FAILED,
                        "start");
}

/* Fills `api` from `find` and `handle`, and names in `missing` a function that is not there. */
#define LOAD_FUNCTION(name)                             \
    api->name = (PFN_vk##name)find(handle, "vk" #name); \
    missing = api->name ? missing : "vk" #name;

static anyblasStatus_t check_complete(const char *missing)
{
    return missing ? FAIL(ANYBLAS_STATUS_NOT_SUPPORTED, "this Vulkan has no %s", missing)
                   : ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t load_instance_api(PFN_vkGetInstanceProcAddr find, VkInstance handle,
                                         vulkan_instance_api *api)
{
    const char *missing = NULL;
    VULKAN_INSTANCE_FUNCTIONS(LOAD_FUNCTION)
    return check_complete(missing);
}

anyblasStatus_t vulkan_load_device_api(const vulkan_instance *instance, VkDevice handle,
                                       vulkan_device_api *api)
{
    const PFN_vkGetDeviceProcAddr find = instance->api.GetDeviceProcAddr;
    const char *missing = NULL;
    VULKAN_DEVICE_FUNCTIONS(LOAD_FUNCTION)
    return check_complete(missing);
}

static anyblasStatus_t start(vulkan_instance *instance)
{
    PFN_vkGetInstanceProcAddr find = NULL;
    TRY(open_loader(&find));
    instance->find = find;
    TRY(create_instance(find, &instance->handle));
    TRY(load_instance_api(find, instance->handle, &instance->api));
    instance->device_count = VULKAN_MAX_DEVICES;
    const VkResult listed = instance->api.EnumeratePhysicalDevices(
        instance->handle, &instance->device_count, instance->devices);
    return vulkan_check(listed == VK_INCOMPLETE ? VK_SUCCESS : listed, "find a device");
}

static struct {
    vulkan_instance instance;
    anyblasStatus_t status;
    char message[256];
} process;

static void start_once(void)
{
    process.status = start(&process.instance);
    (void)snprintf(process.message, sizeof process.message, "%s", error_message());
}

anyblasStatus_t vulkan_get_instance(const vulkan_instance **instance)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_once);
    *instance = &process.instance;
    return process.status == ANYBLAS_STATUS_SUCCESS ? process.status
                                                    : FAIL(process.status, "%s", process.message);
}

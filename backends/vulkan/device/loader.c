#include "backends/vulkan/device/loader.h"

#include "backends/vulkan/device/library.h"
#include "base/numeric.h"
#include "base/process.h"

#include <stdlib.h>
#include <string.h>

#ifdef __APPLE__
#define LOADER_NAME "libvulkan.1.dylib"
#define LOADER_PACKAGE "Homebrew: vulkan-loader"
#define DRIVER_PACKAGE "Homebrew: molten-vk"
#else
#define LOADER_NAME "libvulkan.so.1"
#define LOADER_PACKAGE "Debian and Ubuntu: libvulkan1"
#define DRIVER_PACKAGE "Debian and Ubuntu: mesa-vulkan-drivers"
#endif

#define OWN_VERSION VK_API_VERSION_1_3 /* the most that is used, not the least */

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
     "no driver is installed (" DRIVER_PACKAGE ")"},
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

static const char *const loader_names[] = {
    LOADER_NAME,
#ifdef ANYBLAS_VULKAN_LOADER_PATH
    ANYBLAS_VULKAN_LOADER_PATH,
#endif
#ifdef __APPLE__
    /* The SDK's and Homebrew's folders are not always searched. MoltenVK works with no loader. */
    "/usr/local/lib/" LOADER_NAME,
    "/opt/homebrew/lib/" LOADER_NAME,
    "libMoltenVK.dylib",
    "/usr/local/lib/libMoltenVK.dylib",
    "/opt/homebrew/lib/libMoltenVK.dylib",
#endif
};

static anyblasStatus_t open_loader(PFN_vkGetInstanceProcAddr *find)
{
    void *library = NULL;
    for (int i = 0; i < COUNT_OF(loader_names) && !library; i++)
        library = library_open(loader_names[i]);
    if (library)
        *find = (PFN_vkGetInstanceProcAddr)library_find(library, "vkGetInstanceProcAddr");
    if (!*find)
        return FAIL(ANYBLAS_STATUS_NOT_INITIALIZED,
                    "the Vulkan loader, " LOADER_NAME ", is not installed (" LOADER_PACKAGE ")");
    return ANYBLAS_STATUS_SUCCESS;
}

static bool has_instance_extension(PFN_vkGetInstanceProcAddr find, const char *name)
{
    const PFN_vkEnumerateInstanceExtensionProperties list =
        (PFN_vkEnumerateInstanceExtensionProperties)find(NULL,
                                                         "vkEnumerateInstanceExtensionProperties");
    uint32_t count = 0;
    if (!list || list(NULL, &count, NULL) != VK_SUCCESS || count == 0)
        return false;
    VkExtensionProperties *extensions = calloc(count, sizeof *extensions);
    bool found = false;
    if (extensions && list(NULL, &count, extensions) >= VK_SUCCESS)
        for (uint32_t i = 0; i < count; i++)
            found |= strcmp(extensions[i].extensionName, name) == 0;
    free(extensions);
    return found;
}

static anyblasStatus_t create_instance(PFN_vkGetInstanceProcAddr find, VkInstance *handle)
{
    const VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
        .pEngineName = "anyblas",
        .engineVersion = ANYBLAS_VERSION,
        .apiVersion = OWN_VERSION,
    };
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application};
    /* Unless asked, the loader hides drivers that lack part of Vulkan, such as MoltenVK. */
    const char *const portability = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
    if (has_instance_extension(find, portability)) {
        info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
        info.enabledExtensionCount = 1;
        info.ppEnabledExtensionNames = &portability;
    }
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

anyblasStatus_t vulkan_borrow_instance(PFN_vkGetInstanceProcAddr find, VkInstance handle,
                                       uint32_t version, vulkan_instance *instance)
{
    if (version < VK_API_VERSION_1_2)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE,
                    "apiVersion must be VK_API_VERSION_1_2 or later, as the instance's must");
    *instance = (vulkan_instance){handle, version, .find = find};
    return load_instance_api(find, handle, &instance->api);
}

static vulkan_instance only_instance;

void vulkan_watch_exit_of(VkPhysicalDeviceType type)
{
    if (type != VK_PHYSICAL_DEVICE_TYPE_CPU)
        close_driver_at_exit();
}

void vulkan_watch_exit(void)
{
    for (uint32_t i = 0; i < only_instance.device_count; i++) {
        VkPhysicalDeviceProperties properties;
        only_instance.api.GetPhysicalDeviceProperties(only_instance.devices[i], &properties);
        vulkan_watch_exit_of(properties.deviceType);
    }
}

static anyblasStatus_t start(void)
{
    vulkan_instance *instance = &only_instance;
    PFN_vkGetInstanceProcAddr find = NULL;
    TRY(open_loader(&find));
    instance->find = find;
    instance->version = OWN_VERSION;
    TRY(create_instance(find, &instance->handle));
    TRY(load_instance_api(find, instance->handle, &instance->api));
    instance->device_count = VULKAN_MAX_DEVICES;
    const VkResult listed = instance->api.EnumeratePhysicalDevices(
        instance->handle, &instance->device_count, instance->devices);
    TRY_VULKAN(listed == VK_INCOMPLETE ? VK_SUCCESS : listed, "find a device");
    vulkan_watch_exit();
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t vulkan_get_instance(const vulkan_instance **instance)
{
    static start_record record = START_RECORD_INITIALIZER;
    *instance = &only_instance;
    return start_once(&record, DRIVER_ROOM, start);
}

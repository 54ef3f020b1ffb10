/* The device features that are used: asking whether they are there, enabling them, and reading
 * which a program has enabled. */
#include "backends/vulkan/device/adapter.h"

#include "base/numeric.h"

#include <stddef.h>
#include <string.h>

/* A member of a struct of features. */
typedef struct {
    VkStructureType type;
    size_t offset;
} member;

typedef struct {
    size_t flag; /* the offset of the adapter's bool, which needs all the rows that name it */
    const char *name;
    uint32_t version;
    const char *extension;
    member alone;    /* in the struct that it came with */
    member gathered; /* in its version's; a chain must not have both */
} feature;

#define REQUIRED 0
#define FOR(flag) offsetof(vulkan_adapter, flag)

#define MEMBER(type, suffix, name)                                                         \
    {                                                                                      \
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##type, offsetof(VkPhysicalDevice##suffix, name) \
    }
#define ORIGINAL(name)                                                               \
    (#name), VK_API_VERSION_1_0, NULL, MEMBER(FEATURES_2, Features2, features.name), \
        MEMBER(FEATURES_2, Features2, features.name)
#define SINCE(minor, name, type, suffix)                                                      \
    (#name), VK_API_VERSION_1_##minor, NULL, MEMBER(type##_FEATURES, suffix##Features, name), \
        MEMBER(VULKAN_1_##minor##_FEATURES, Vulkan1##minor##Features, name)
#define EXTENSION(vendor, name, type, suffix)                             \
    (#name), VK_API_VERSION_1_2, VK_##vendor##_##type##_EXTENSION_NAME,   \
        MEMBER(type##_FEATURES_##vendor, suffix##Features##vendor, name), \
        MEMBER(type##_FEATURES_##vendor, suffix##Features##vendor, name)

/* clang-format off */
static const feature features[] = {
    {REQUIRED, ORIGINAL(shaderInt64)},
    {REQUIRED, SINCE(1, storageBuffer16BitAccess, 16BIT_STORAGE, 16BitStorage)},
    {REQUIRED, SINCE(2, bufferDeviceAddress, BUFFER_DEVICE_ADDRESS, BufferDeviceAddress)},
    {REQUIRED, SINCE(2, timelineSemaphore, TIMELINE_SEMAPHORE, TimelineSemaphore)},
    {FOR(has_float64), ORIGINAL(shaderFloat64)},
    {FOR(has_float16), SINCE(2, shaderFloat16, SHADER_FLOAT16_INT8, ShaderFloat16Int8)},
    {FOR(has_int8), SINCE(2, shaderInt8, SHADER_FLOAT16_INT8, ShaderFloat16Int8)},
    {FOR(has_memory_model), SINCE(2, vulkanMemoryModel, VULKAN_MEMORY_MODEL, VulkanMemoryModel)},
    {FOR(has_memory_model), SINCE(2, vulkanMemoryModelDeviceScope, VULKAN_MEMORY_MODEL, VulkanMemoryModel)},
    {FOR(pins_subgroups), SINCE(3, subgroupSizeControl, SUBGROUP_SIZE_CONTROL, SubgroupSizeControl)},
    {FOR(pins_subgroups), SINCE(3, computeFullSubgroups, SUBGROUP_SIZE_CONTROL, SubgroupSizeControl)},
    {FOR(has_dot_products), SINCE(3, shaderIntegerDotProduct, SHADER_INTEGER_DOT_PRODUCT, ShaderIntegerDotProduct)},
#ifdef VK_KHR_cooperative_matrix
    {FOR(has_matrices), EXTENSION(KHR, cooperativeMatrix, COOPERATIVE_MATRIX, CooperativeMatrix)},
#endif
#ifdef VK_KHR_shader_bfloat16
    {FOR(has_bfloat16), EXTENSION(KHR, shaderBFloat16Type, SHADER_BFLOAT16, ShaderBfloat16)},
    {FOR(has_bfloat16), EXTENSION(KHR, shaderBFloat16CooperativeMatrix, SHADER_BFLOAT16, ShaderBfloat16)},
#endif
};
/* clang-format on */

_Static_assert(COUNT_OF(features) <= MAX_FEATURES, "feature_storage must have room for each");

static bool *flag_of(const feature *f, vulkan_adapter *adapter)
{
    return (bool *)((char *)adapter + f->flag);
}

/* Reading a VkDeviceCreateInfo */

static char *find_struct(const VkDeviceCreateInfo *info, VkStructureType type)
{
    VkBaseOutStructure *each = (void *)(uintptr_t)info->pNext;
    while (each && each->sType != type)
        each = each->pNext;
    return (char *)each;
}

/* NULL if no struct has a place for it. */
static VkBool32 *find_member(const feature *f, const VkDeviceCreateInfo *info)
{
    const member places[] = {f->alone, f->gathered};
    for (int i = 0; i < COUNT_OF(places); i++) {
        char *found = find_struct(info, places[i].type);
        if (found)
            return (void *)(found + places[i].offset);
    }
    if (f->version != VK_API_VERSION_1_0 || !info->pEnabledFeatures)
        return NULL;
    return (void *)((uintptr_t)info->pEnabledFeatures + f->alone.offset -
                    offsetof(VkPhysicalDeviceFeatures2, features));
}

static bool is_set(const feature *f, const VkDeviceCreateInfo *info)
{
    const VkBool32 *found = find_member(f, info);
    return found && *found;
}

static bool lists_extension(const VkDeviceCreateInfo *info, const char *name)
{
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
        if (strcmp(info->ppEnabledExtensionNames[i], name) == 0)
            return true;
    return false;
}

/* Byte stores are atomics of device scope, which the memory model forbids without that feature. */
static bool is_required(const feature *f, const VkDeviceCreateInfo *info)
{
    static const feature model = {
        REQUIRED, SINCE(2, vulkanMemoryModel, VULKAN_MEMORY_MODEL, VulkanMemoryModel)};
    return f->flag == REQUIRED ||
           (strcmp(f->name, "vulkanMemoryModelDeviceScope") == 0 && is_set(&model, info));
}

anyblasStatus_t vulkan_keep_enabled_features(const VkDeviceCreateInfo *info,
                                             vulkan_adapter *adapter)
{
    for (const feature *f = features; f < features + COUNT_OF(features); f++) {
        if (is_set(f, info) && (!f->extension || lists_extension(info, f->extension)))
            continue;
        if (is_required(f, info))
            return FAIL(ANYBLAS_STATUS_INVALID_VALUE,
                        "the device was made without the feature %s, which anyblas needs", f->name);
        *flag_of(f, adapter) = false;
    }
    return ANYBLAS_STATUS_SUCCESS;
}

/* Asking the driver */

static bool is_supported(const feature *f, const vulkan_instance *instance,
                         const vulkan_adapter *adapter)
{
    if (adapter->core.apiVersion < f->version ||
        (f->extension && !vulkan_has_extension(&instance->api, adapter->handle, f->extension)))
        return false;
    feature_struct alone = {.head.sType = f->alone.type};
    VkPhysicalDeviceFeatures2 chain = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                       .pNext = f->version > VK_API_VERSION_1_0 ? &alone : NULL};
    instance->api.GetPhysicalDeviceFeatures2(adapter->handle, &chain);
    return is_set(f, &(VkDeviceCreateInfo){.pNext = &chain});
}

anyblasStatus_t vulkan_query_features(const vulkan_instance *instance, vulkan_adapter *adapter)
{
    for (const feature *f = features; f < features + COUNT_OF(features); f++)
        if (f->flag != REQUIRED)
            *flag_of(f, adapter) = true;
    for (const feature *f = features; f < features + COUNT_OF(features); f++) {
        if (is_supported(f, instance, adapter))
            continue;
        if (f->flag == REQUIRED)
            return vulkan_refuse_adapter(adapter, f->name);
        *flag_of(f, adapter) = false;
    }
    return ANYBLAS_STATUS_SUCCESS;
}

/* Adding to a VkDeviceCreateInfo */

static void add_extension(const char *name, VkDeviceCreateInfo *info, feature_storage *storage)
{
    if (!lists_extension(info, name))
        storage->extensions[info->enabledExtensionCount++] = name;
}

/* A struct of its own is allowed beside any that the chain has. Its version's would not be. */
static void add_feature(const feature *f, VkDeviceCreateInfo *info, feature_storage *storage)
{
    if (!find_member(f, info)) {
        feature_struct *added = &storage->structs[f - features];
        added->head = (VkBaseOutStructure){f->alone.type, (void *)(uintptr_t)info->pNext};
        info->pNext = added;
    }
    *find_member(f, info) = VK_TRUE;
    if (f->extension)
        add_extension(f->extension, info, storage);
}

/* These two may be constants of the program's. */
static void copy_to_storage(VkDeviceCreateInfo *info, feature_storage *storage)
{
    memset(storage, 0, sizeof *storage);
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
        storage->extensions[i] = info->ppEnabledExtensionNames[i];
    info->ppEnabledExtensionNames = storage->extensions;
    if (info->pEnabledFeatures)
        storage->original = *info->pEnabledFeatures;
    if (!find_struct(info, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2))
        info->pEnabledFeatures = &storage->original;
}

anyblasStatus_t vulkan_add_features(const vulkan_instance *instance, vulkan_adapter *adapter,
                                    bool takes_optional, VkDeviceCreateInfo *info,
                                    feature_storage *storage)
{
    if (info->enabledExtensionCount > MAX_OTHER_EXTENSIONS)
        return FAIL(ANYBLAS_STATUS_NOT_SUPPORTED, "createInfo may have at most %d extensions",
                    MAX_OTHER_EXTENSIONS);
    if (info->ppEnabledExtensionNames == storage->extensions)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "createInfo already points into this storage");
    for (const feature *f = features; f < features + COUNT_OF(features); f++)
        if (is_required(f, info) && !is_supported(f, instance, adapter))
            return vulkan_refuse_adapter(adapter, f->name);

    copy_to_storage(info, storage);
    for (const feature *f = features; f < features + COUNT_OF(features); f++)
        if (is_required(f, info) || (takes_optional && *flag_of(f, adapter)))
            add_feature(f, info, storage);
    if (adapter->is_portability_subset)
        add_extension(PORTABILITY_SUBSET_EXTENSION, info, storage);
    return ANYBLAS_STATUS_SUCCESS;
}

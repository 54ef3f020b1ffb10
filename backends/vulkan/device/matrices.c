#include "backends/vulkan/device/matrices.h"

#include "backends/vulkan/shader/compiler.h"
#include "base/numeric.h"

#include <math.h>

enum { LEAST_MATRIX_SIZE = 4, MOST_MATRIX_SIZE = 64, MAX_OFFERED_MATRICES = 128 };

static bool is_usable_size(int size)
{
    return is_power_of_two(size) && size >= LEAST_MATRIX_SIZE && size <= MOST_MATRIX_SIZE;
}

static double distance_from_best(ir_matrix_shape shape)
{
    return fabs(log2(shape.m / 16.0)) + fabs(log2(shape.n / 16.0)) +
           fabs(log2(shape.k * ir_type_bytes(shape.element) / 32.0));
}

void vulkan_consider_matrix(ir_matrix_shape offered, ir_matrix_shape chosen[IR_MATRIX_SHAPES])
{
    if (!is_usable_size(offered.m) || !is_usable_size(offered.n) || !is_usable_size(offered.k))
        return;
    while (chosen->element != IR_VOID && chosen->element != offered.element)
        chosen++;
    if (chosen->element == IR_VOID || distance_from_best(offered) < distance_from_best(*chosen))
        *chosen = offered;
}

#ifdef VK_KHR_cooperative_matrix

static bool has_matrix(const vulkan_adapter *adapter, ir_type element)
{
    for (int i = 0; i < IR_MATRIX_SHAPES; i++)
        if (adapter->matrices[i].element == element)
            return true;
    return false;
}

#ifdef VK_KHR_shader_bfloat16

static bool takes_bf16(const vulkan_instance *instance, const vulkan_adapter *adapter,
                       VkComponentTypeKHR type)
{
    VkPhysicalDeviceShaderBfloat16FeaturesKHR bfloat16 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_BFLOAT16_FEATURES_KHR};
    return type == VK_COMPONENT_TYPE_BFLOAT16_KHR &&
           vulkan_query_extension(instance, adapter, VK_KHR_SHADER_BFLOAT16_EXTENSION_NAME,
                                  &bfloat16) &&
           bfloat16.shaderBFloat16Type && bfloat16.shaderBFloat16CooperativeMatrix &&
           vulkan_compiler_knows("GL_EXT_bfloat16");
}

static void request_bf16(matrix_features *features)
{
    features->bfloat16 = (VkPhysicalDeviceShaderBfloat16FeaturesKHR){
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_BFLOAT16_FEATURES_KHR,
        .shaderBFloat16Type = VK_TRUE,
        .shaderBFloat16CooperativeMatrix = VK_TRUE,
    };
    features->matrices.pNext = &features->bfloat16;
    features->extensions[features->extension_count++] = VK_KHR_SHADER_BFLOAT16_EXTENSION_NAME;
}

#else
#define takes_bf16(instance, adapter, type) ((void)(instance), false)
#define request_bf16(features) ((void)0)
#endif

/* IR_VOID for a multiply of no use: mixed, saturating, or summed in 16 bits. */
static ir_type element_of(const vulkan_instance *instance, const vulkan_adapter *adapter,
                          const VkCooperativeMatrixPropertiesKHR *offer)
{
    if (offer->scope != VK_SCOPE_SUBGROUP_KHR || offer->saturatingAccumulation ||
        offer->AType != offer->BType || offer->CType != offer->ResultType)
        return IR_VOID;
    if (offer->CType == VK_COMPONENT_TYPE_SINT32_KHR)
        return offer->AType == VK_COMPONENT_TYPE_SINT8_KHR && adapter->has_int8 ? IR_S8 : IR_VOID;
    if (offer->CType != VK_COMPONENT_TYPE_FLOAT32_KHR)
        return IR_VOID;
    if (offer->AType == VK_COMPONENT_TYPE_FLOAT16_KHR)
        return adapter->has_float16 ? IR_F16 : IR_VOID;
    return takes_bf16(instance, adapter, offer->AType) ? IR_BF16 : IR_VOID;
}

static bool multiplies_matrices(const vulkan_instance *instance, const vulkan_adapter *adapter)
{
    VkPhysicalDeviceCooperativeMatrixFeaturesKHR features = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_FEATURES_KHR};
    return adapter->has_memory_model && vulkan_may_use_matrices(adapter) &&
           vulkan_query_extension(instance, adapter, VK_KHR_COOPERATIVE_MATRIX_EXTENSION_NAME,
                                  &features) &&
           features.cooperativeMatrix && vulkan_compiler_knows("GL_KHR_cooperative_matrix");
}

void vulkan_find_matrices(const vulkan_instance *instance, vulkan_adapter *adapter)
{
    const PFN_vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR list =
        (PFN_vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR)instance->find(
            instance->handle, "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR");
    VkCooperativeMatrixPropertiesKHR offers[MAX_OFFERED_MATRICES];
    uint32_t count = MAX_OFFERED_MATRICES;
    for (uint32_t i = 0; i < count; i++)
        offers[i] = (VkCooperativeMatrixPropertiesKHR){
            .sType = VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_KHR};
    if (!list || !multiplies_matrices(instance, adapter) ||
        list(adapter->handle, &count, offers) < VK_SUCCESS)
        return;
    for (const VkCooperativeMatrixPropertiesKHR *o = offers; o < offers + count; o++) {
        const ir_matrix_shape shape = {element_of(instance, adapter, o), (int)o->MSize,
                                       (int)o->NSize, (int)o->KSize};
        if (shape.element != IR_VOID)
            vulkan_consider_matrix(shape, adapter->matrices);
    }
}

void vulkan_request_matrices(const vulkan_adapter *adapter, VkPhysicalDeviceVulkan12Features *core,
                             matrix_features *features)
{
    *features = (matrix_features){0};
    if (adapter->matrices[0].element == IR_VOID)
        return;
    core->vulkanMemoryModel = core->vulkanMemoryModelDeviceScope = VK_TRUE; /* for byte stores */
    core->shaderFloat16 = has_matrix(adapter, IR_F16);
    core->shaderInt8 = has_matrix(adapter, IR_S8);
    features->matrices = (VkPhysicalDeviceCooperativeMatrixFeaturesKHR){
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_FEATURES_KHR,
        .cooperativeMatrix = VK_TRUE,
    };
    features->chain = &features->matrices;
    features->extensions[features->extension_count++] = VK_KHR_COOPERATIVE_MATRIX_EXTENSION_NAME;
    if (has_matrix(adapter, IR_BF16))
        request_bf16(features);
}

#else

void vulkan_find_matrices(const vulkan_instance *instance, vulkan_adapter *adapter)
{
    (void)instance, (void)adapter;
}

void vulkan_request_matrices(const vulkan_adapter *adapter, VkPhysicalDeviceVulkan12Features *core,
                             matrix_features *features)
{
    (void)adapter, (void)core;
    *features = (matrix_features){0};
}

#endif

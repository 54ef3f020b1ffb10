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

#ifdef VK_KHR_shader_bfloat16
static bool takes_bf16(const vulkan_adapter *adapter, VkComponentTypeKHR type)
{
    return type == VK_COMPONENT_TYPE_BFLOAT16_KHR && adapter->has_bfloat16 &&
           vulkan_compiler_knows("GL_EXT_bfloat16");
}
#else
#define takes_bf16(adapter, type) false
#endif

/* IR_VOID for a multiply of no use: mixed, saturating, or summed in 16 bits. */
static ir_type element_of(const vulkan_adapter *adapter,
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
    return takes_bf16(adapter, offer->AType) ? IR_BF16 : IR_VOID;
}

static bool multiplies_matrices(const vulkan_adapter *adapter)
{
    return adapter->has_matrices && adapter->has_memory_model && vulkan_may_use_matrices(adapter) &&
           vulkan_compiler_knows("GL_KHR_cooperative_matrix");
}

static void choose_matrices(const vulkan_instance *instance, vulkan_adapter *adapter)
{
    const PFN_vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR list =
        (PFN_vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR)instance->find(
            instance->handle, "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR");
    VkCooperativeMatrixPropertiesKHR offers[MAX_OFFERED_MATRICES];
    uint32_t count = MAX_OFFERED_MATRICES;
    for (uint32_t i = 0; i < count; i++)
        offers[i] = (VkCooperativeMatrixPropertiesKHR){
            .sType = VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_KHR};
    if (!list || !multiplies_matrices(adapter) ||
        list(adapter->handle, &count, offers) < VK_SUCCESS)
        return;
    for (const VkCooperativeMatrixPropertiesKHR *o = offers; o < offers + count; o++) {
        const ir_matrix_shape shape = {element_of(adapter, o), (int)o->MSize, (int)o->NSize,
                                       (int)o->KSize};
        if (shape.element != IR_VOID)
            vulkan_consider_matrix(shape, adapter->matrices);
    }
}

#else
#define choose_matrices(instance, adapter) ((void)(instance))
#endif

static bool has_matrix(const vulkan_adapter *adapter, ir_type element)
{
    for (int i = 0; i < IR_MATRIX_SHAPES; i++)
        if (adapter->matrices[i].element == element)
            return true;
    return false;
}

void vulkan_find_matrices(const vulkan_instance *instance, vulkan_adapter *adapter)
{
    choose_matrices(instance, adapter);
    adapter->has_matrices = adapter->has_memory_model = adapter->matrices[0].element != IR_VOID;
    adapter->has_bfloat16 = has_matrix(adapter, IR_BF16);
    adapter->has_int8 = has_matrix(adapter, IR_S8);
}

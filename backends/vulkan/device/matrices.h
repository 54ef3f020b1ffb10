/* VK_KHR_cooperative_matrix: which of a device's matrices to use, and the features that they need.
 * A build whose Vulkan headers lack the extension finds none. */
#ifndef BACKENDS_VULKAN_DEVICE_MATRICES_H
#define BACKENDS_VULKAN_DEVICE_MATRICES_H

#include "backends/vulkan/device/adapter.h"

enum { MATRIX_EXTENSIONS = 2 };

/* What a VkDeviceCreateInfo points to. It must not move once it is filled. */
typedef struct {
    const char *extensions[MATRIX_EXTENSIONS];
    uint32_t extension_count;
    void *chain;
#ifdef VK_KHR_cooperative_matrix
    VkPhysicalDeviceCooperativeMatrixFeaturesKHR matrices;
#endif
#ifdef VK_KHR_shader_bfloat16
    VkPhysicalDeviceShaderBfloat16FeaturesKHR bfloat16;
#endif
} matrix_features;

/* Fills the adapter's `matrices` with those that both it and shaderc can take. The first such
 * device costs a trial compile, so listing devices does without. */
void vulkan_find_matrices(const vulkan_instance *instance, vulkan_adapter *adapter);

/* Keeps `offered` if it is nearer to 16 x 16 by 32 bytes than the one of its type in `chosen`. */
void vulkan_consider_matrix(ir_matrix_shape offered, ir_matrix_shape chosen[IR_MATRIX_SHAPES]);

/* Asks for what the adapter's matrices need, here and in `core`. */
void vulkan_request_matrices(const vulkan_adapter *adapter, VkPhysicalDeviceVulkan12Features *core,
                             matrix_features *features);

#endif

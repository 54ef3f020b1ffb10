/* VK_KHR_cooperative_matrix: which of a device's matrices to use.
 * A build whose Vulkan headers lack the extension finds none. */
#ifndef BACKENDS_VULKAN_DEVICE_MATRICES_H
#define BACKENDS_VULKAN_DEVICE_MATRICES_H

#include "backends/vulkan/device/adapter.h"

/* Fills the adapter's `matrices` with those that both it and shaderc can take. The first such
 * device costs a trial compile, so listing devices does without. Then forgets the features that
 * serve only matrices of other types. */
void vulkan_find_matrices(const vulkan_instance *instance, vulkan_adapter *adapter);

/* Keeps `offered` if it is nearer to 16 x 16 by 32 bytes than the one of its type in `chosen`. */
void vulkan_consider_matrix(ir_matrix_shape offered, ir_matrix_shape chosen[IR_MATRIX_SHAPES]);

#endif

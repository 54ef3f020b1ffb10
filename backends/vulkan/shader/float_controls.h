/* What a device can promise of its floats. */
#ifndef BACKENDS_VULKAN_SHADER_FLOAT_CONTROLS_H
#define BACKENDS_VULKAN_SHADER_FLOAT_CONTROLS_H

#include "backends/vulkan/device/adapter.h"
#include "backends/vulkan/shader/spirv.h"

float_controls find_float_controls(const vulkan_adapter *adapter);

/* Whether they give f16 arithmetic the meaning that the IR does. */
bool has_exact_f16_pairs(const vulkan_adapter *adapter);

#endif

#include "backends/vulkan/shader/float_controls.h"

static unsigned list_widths(VkBool32 f16, VkBool32 f32, VkBool32 f64)
{
    return (f16 ? 16 : 0) | (f32 ? 32 : 0) | (f64 ? 64 : 0);
}

/* Those that can be set only together with f16. */
static unsigned find_tied_widths(VkShaderFloatControlsIndependence independence)
{
    return list_widths(true, independence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE,
                       independence != VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL);
}

float_controls find_float_controls(const vulkan_adapter *adapter)
{
    const VkPhysicalDeviceVulkan12Properties *own = &adapter->core_1_2;
    float_controls controls = {.special_values =
                                   list_widths(own->shaderSignedZeroInfNanPreserveFloat16,
                                               own->shaderSignedZeroInfNanPreserveFloat32,
                                               own->shaderSignedZeroInfNanPreserveFloat64),
                               .subnormals = list_widths(own->shaderDenormPreserveFloat16,
                                                         own->shaderDenormPreserveFloat32,
                                                         own->shaderDenormPreserveFloat64),
                               .nearest_f16 = find_tied_widths(own->roundingModeIndependence)};
    const unsigned tied = find_tied_widths(own->denormBehaviorIndependence);
    if (tied & ~controls.subnormals)
        controls.subnormals &= ~tied;
    if (controls.nearest_f16 & ~list_widths(own->shaderRoundingModeRTEFloat16,
                                            own->shaderRoundingModeRTEFloat32,
                                            own->shaderRoundingModeRTEFloat64))
        controls.nearest_f16 = 0;
    return controls;
}

bool has_exact_f16_pairs(const vulkan_adapter *adapter)
{
    const float_controls controls = find_float_controls(adapter);
    return adapter->has_float16 &&
           controls.special_values & controls.subnormals & controls.nearest_f16 & 16;
}

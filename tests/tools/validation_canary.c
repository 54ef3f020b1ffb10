/* Breaks a rule of Vulkan that no driver minds. If the validation layers do not report it, their
 * silence about the suite means nothing. */
#include "backends/vulkan/device/loader.h"

int main(void)
{
    const vulkan_instance *instance = NULL;
    if (vulkan_get_instance(&instance) != ANYBLAS_STATUS_SUCCESS || instance->device_count == 0)
        return 1;
    VkPhysicalDeviceProperties2 mislabelled = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO};
    instance->api.GetPhysicalDeviceProperties2(instance->devices[0], &mislabelled);
    return 0;
}

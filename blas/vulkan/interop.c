/* The public face of a program's own Vulkan device. */
#include "backends/vulkan/device/device.h"
#include "backends/vulkan/shader/compiler.h"
#include "blas/runtime/handle.h"

#include <anyblas/vulkan.h>

_Static_assert(sizeof(void *) != 8 || sizeof(anyblasVulkanDevice_t) == 128,
               "public structs grow into their reserved words, never in size");
_Static_assert(sizeof(feature_storage) <= sizeof(anyblasVulkanFeatureStorage_t),
               "the program gives the room");

#define REQUIRE_PHYSICAL_DEVICE()                                             \
    REQUIRE_POINTER(description);                                             \
    REQUIRE_POINTER(description->getInstanceProcAddr);                        \
    REQUIRE_POINTER(description->instance);                                   \
    REQUIRE_POINTER(description->physicalDevice);                             \
    REQUIRE(all_zero(description->reserved, COUNT_OF(description->reserved)), \
            "the reserved words must be 0")

#define REQUIRE_BORROWING_HANDLE(handle) \
    REQUIRE_HANDLE(handle);              \
    REQUIRE((handle)->dev->is_borrowed, "the handle must come from anyblasVulkanCreate")

/* Puts the routine before a failure's message. */
static anyblasStatus_t named(const char *routine, anyblasStatus_t status)
{
    return status == ANYBLAS_STATUS_SUCCESS ? status
                                            : FAIL(status, "%s: %s", routine, error_message());
}

anyblasStatus_t anyblasVulkanAddFeatures(const anyblasVulkanDevice_t *description,
                                         anyblasVulkanFeatures_t features,
                                         VkDeviceCreateInfo *createInfo,
                                         anyblasVulkanFeatureStorage_t *storage)
{
    ENTER_LIBRARY();
    REQUIRE_PHYSICAL_DEVICE();
    REQUIRE((unsigned)features <= ANYBLAS_VULKAN_USEFUL_FEATURES,
            "features must be an anyblasVulkanFeatures_t");
    REQUIRE_POINTER(createInfo);
    REQUIRE_POINTER(storage);
    TRY(vulkan_require_compiler());
    TRY(driver_enter());
    const anyblasStatus_t status = vulkan_add_features_for(
        description, features == ANYBLAS_VULKAN_USEFUL_FEATURES, createInfo, (void *)storage);
    driver_leave();
    return named(__func__, status);
}

static anyblasStatus_t create_handle(const anyblasVulkanDevice_t *given, anyblasHandle_t *handle)
{
    device *dev = NULL;
    TRY(vulkan_borrow_device(given, &dev));
    const anyblasStatus_t status = handle_create(dev, handle);
    if (status != ANYBLAS_STATUS_SUCCESS)
        vulkan_give_back(dev);
    return status;
}

anyblasStatus_t anyblasVulkanCreate(anyblasHandle_t *handle,
                                    const anyblasVulkanDevice_t *description)
{
    ENTER_LIBRARY();
    REQUIRE_POINTER(handle);
    REQUIRE_PHYSICAL_DEVICE();
    REQUIRE_POINTER(description->device);
    REQUIRE_POINTER(description->queue);
    REQUIRE_POINTER(description->createInfo);
    REQUIRE(!description->lockQueue == !description->unlockQueue,
            "lockQueue and unlockQueue must both be given, or neither");
    return named(__func__, create_handle(description, handle));
}

anyblasStatus_t anyblasVulkanFlush(anyblasHandle_t handle)
{
    REQUIRE_BORROWING_HANDLE(handle);
    VISIT_HOME(handle);
    return queue_flush(&as_vulkan(handle->dev)->queue);
}

/* Buffers */

anyblasStatus_t anyblasVulkanRegisterBuffer(anyblasHandle_t handle, VkBuffer vkBuffer,
                                            const VkBufferCreateInfo *createInfo, void **pointer)
{
    REQUIRE_BORROWING_HANDLE(handle);
    REQUIRE_POINTER(vkBuffer);
    REQUIRE_POINTER(createInfo);
    REQUIRE_POINTER(pointer);
    VISIT_HOME(handle);
    device_address address = 0;
    TRY(named(__func__,
              vulkan_register_buffer(as_vulkan(handle->dev), vkBuffer, createInfo, &address)));
    *pointer = (void *)(uintptr_t)address;
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t anyblasVulkanUnregisterBuffer(anyblasHandle_t handle, void *pointer)
{
    REQUIRE_BORROWING_HANDLE(handle);
    if (!pointer)
        return ANYBLAS_STATUS_SUCCESS;
    VISIT_HOME(handle);
    return named(__func__, vulkan_unregister_buffer(as_vulkan(handle->dev), address_of(pointer)));
}

/* Recordings. To the layers between, one that is open is just the handle's stream. */

static anyblasStatus_t begin_recording(anyblasHandle_t handle, VkCommandBuffer commands)
{
    if (handle->is_recording)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "the handle is already recording");
    handle->paused_stream = handle->stream;
    TRY(vulkan_begin_recording(as_vulkan(handle->dev), commands, &handle->stream));
    handle->is_recording = true;
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t anyblasVulkanBeginRecording(anyblasHandle_t handle, VkCommandBuffer commandBuffer)
{
    REQUIRE_BORROWING_HANDLE(handle);
    REQUIRE_POINTER(commandBuffer);
    TRY(handle_enter(handle));
    const anyblasStatus_t status = begin_recording(handle, commandBuffer);
    handle_leave(handle);
    return named(__func__, status);
}

static anyblasStatus_t end_recording(anyblasHandle_t handle, anyblasVulkanRecording_t *recording)
{
    if (!handle->is_recording)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "the handle is not recording");
    anyblasStream_t stream = handle->stream;
    handle->stream = handle->paused_stream;
    handle->is_recording = false;
    return vulkan_end_recording(as_vulkan(handle->dev), stream, recording);
}

anyblasStatus_t anyblasVulkanEndRecording(anyblasHandle_t handle,
                                          anyblasVulkanRecording_t *recording)
{
    REQUIRE_BORROWING_HANDLE(handle);
    REQUIRE_POINTER(recording);
    TRY(handle_enter(handle));
    const anyblasStatus_t status = end_recording(handle, recording);
    handle_leave(handle);
    return named(__func__, status);
}

anyblasStatus_t anyblasVulkanDestroyRecording(anyblasHandle_t handle,
                                              anyblasVulkanRecording_t recording)
{
    REQUIRE_BORROWING_HANDLE(handle);
    if (!recording)
        return ANYBLAS_STATUS_SUCCESS;
    VISIT_HOME(handle);
    return named(__func__, vulkan_destroy_recording(as_vulkan(handle->dev), recording));
}

/* A program's own Vulkan device, with the fixture's `handle` on it. Where the suite runs under the
 * validation layers, they check its synchronisation too. */
#ifndef TESTS_BACKENDS_VULKAN_OWN_DEVICE_H
#define TESTS_BACKENDS_VULKAN_OWN_DEVICE_H

#include "examples/vulkan/program.h"
#include "tests/support/fixture.h"

#include <anyblas/kernels.h>
#include <anyblas/vulkan.h>

enum {
    ADDRESSED = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT,
    EVERY_USAGE = ADDRESSED | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                  VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
};

extern vulkan_program program;
extern anyblasVulkanDevice_t description;
extern VkDeviceCreateInfo device_info;
extern anyblasVulkanFeatureStorage_t storage;

/* The steps of open_own_device. Between them a test may change `device_info`. */
void open_own_instance(uint32_t api_version);
void add_features(anyblasVulkanFeatures_t features);
void create_own_device(void);

void open_own_device(void);

/* Destroys the handle, if any, then the buffers and the device, and expects no message so far. */
void close_own_device(void);

typedef struct {
    mapped_buffer buffer;
    float *on_host, *on_device;
} own_buffer;

/* Zeros, which are registered if they have an address. */
own_buffer new_own_buffer(size_t floats, VkBufferUsageFlags usage);

/* From GLSL. Its one block adds its second argument, a float, to the first 64 of its first. */
anyblasKernel_t new_adding_kernel(void);
anyblasStatus_t launch_adding(anyblasKernel_t kernel, const float *to, float amount);

typedef struct {
    VkCommandBuffer commands;
    anyblasVulkanRecording_t recording;
} replayable;

replayable begin_recording(void);
void end_recording(replayable *r);
void replay_and_wait(const replayable *r);

#endif

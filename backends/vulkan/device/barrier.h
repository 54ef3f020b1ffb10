/* Barriers over all memory, since kernels reach theirs through plain addresses. */
#ifndef BACKENDS_VULKAN_DEVICE_BARRIER_H
#define BACKENDS_VULKAN_DEVICE_BARRIER_H

#include "backends/vulkan/device/loader.h"

/* One side of a barrier. */
typedef struct {
    VkPipelineStageFlags stages;
    VkAccessFlags reads, writes;
} barrier_scope;

static const barrier_scope dispatch_scope = {VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                                             VK_ACCESS_SHADER_READ_BIT, VK_ACCESS_SHADER_WRITE_BIT};
static const barrier_scope library_scope = {
    VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT,
    VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT,
    VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT};
static const barrier_scope host_scope = {VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT,
                                         VK_ACCESS_HOST_WRITE_BIT};
/* Whatever a program does with its own device, from that device or from the host. */
static const barrier_scope program_scope = {VK_PIPELINE_STAGE_ALL_COMMANDS_BIT |
                                                VK_PIPELINE_STAGE_HOST_BIT,
                                            VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_HOST_READ_BIT,
                                            VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_WRITE_BIT};

/* It reaches back over earlier submissions too, and on over later ones. */
static inline void record_barrier(const vulkan_device_api *api, VkCommandBuffer commands,
                                  barrier_scope before, barrier_scope after)
{
    const VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                     .srcAccessMask = before.writes,
                                     .dstAccessMask = after.reads | after.writes};
    api->CmdPipelineBarrier(commands, before.stages, after.stages, 0, 1, &barrier, 0, NULL, 0,
                            NULL);
}

#endif

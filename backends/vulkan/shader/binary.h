/* A kernel's binary: its SPIR-V and, once it has been loaded, what the driver made of that. */
#ifndef BACKENDS_VULKAN_SHADER_BINARY_H
#define BACKENDS_VULKAN_SHADER_BINARY_H

#include "backends/vulkan/device/adapter.h"

typedef struct {
    const uint32_t *spirv;
    size_t spirv_bytes;
    const void *pipeline; /* a VkPipelineCache's data, or NULL */
    size_t pipeline_bytes;
} binary_parts;

/* Leaves out a pipeline that is damaged or another driver's, since drivers trust their input. */
binary_parts binary_split(const vulkan_adapter *adapter, const buffer *binary);

/* Replaces any pipeline that the binary had. Out of memory, it changes nothing. */
void binary_set_pipeline(const vulkan_adapter *adapter, buffer *binary, const void *pipeline,
                         size_t bytes);

#endif

/* A binary is SPIR-V alone, or SPIR-V, a pipeline and a trailer. */
#include "backends/vulkan/shader/binary.h"

#include "base/hash.h"

enum { TRAILER_MARK = 0x45504950 }; /* no SPIR-V module ends with this word */

typedef struct {
    uint64_t seal;
    uint32_t spirv_bytes;
    uint32_t mark;
} trailer;

/* A checksum that holds only for this device and this build of its driver. */
static uint64_t seal_of(const vulkan_adapter *adapter, const void *pipeline, size_t bytes)
{
    const VkPhysicalDeviceProperties *core = &adapter->core;
    const uint64_t facts[] = {hash_bytes(pipeline, bytes),
                              hash_bytes(core->pipelineCacheUUID, VK_UUID_SIZE),
                              core->vendorID,
                              core->deviceID,
                              core->driverVersion,
                              sizeof(void *)};
    return hash_bytes(facts, sizeof facts);
}

binary_parts binary_split(const vulkan_adapter *adapter, const buffer *binary)
{
    binary_parts parts = {.spirv = (const void *)binary->data, .spirv_bytes = binary->size};
    trailer end;
    if (binary->size < sizeof end)
        return parts;
    const size_t body_bytes = binary->size - sizeof end;
    memcpy(&end, binary->data + body_bytes, sizeof end);
    if (end.mark != TRAILER_MARK || end.spirv_bytes > body_bytes)
        return parts;

    parts.spirv_bytes = end.spirv_bytes;
    const char *pipeline = binary->data + end.spirv_bytes;
    const size_t pipeline_bytes = body_bytes - end.spirv_bytes;
    if (end.seal == seal_of(adapter, pipeline, pipeline_bytes)) {
        parts.pipeline = pipeline;
        parts.pipeline_bytes = pipeline_bytes;
    }
    return parts;
}

void binary_set_pipeline(const vulkan_adapter *adapter, buffer *binary, const void *pipeline,
                         size_t bytes)
{
    const size_t spirv_bytes = binary_split(adapter, binary).spirv_bytes;
    const trailer end = {seal_of(adapter, pipeline, bytes), (uint32_t)spirv_bytes, TRAILER_MARK};
    buffer whole = {0};
    buffer_append(&whole, binary->data, spirv_bytes);
    buffer_append(&whole, pipeline, bytes);
    buffer_append(&whole, &end, sizeof end);
    if (whole.failed) {
        buffer_free(&whole);
        return;
    }
    buffer_free(binary);
    *binary = whole;
}

/* What a user's SPIR-V module asks of a pipeline. It is checked, since drivers trust it. */
#ifndef BACKENDS_VULKAN_SHADER_REFLECTION_H
#define BACKENDS_VULKAN_SHADER_REFLECTION_H

#include "backends/vulkan/device/adapter.h"
#include "ptx/emit/glsl/declarations.h"

typedef struct {
    uint32_t entry_function; /* its id */
    bool has_loops;
    uint32_t block[3];
    uint64_t buffers; /* one more than the highest binding */
    uint64_t pushed_bytes, shared_bytes;
    /* At the offset of each push constant, the bytes of its first number; elsewhere 0. */
    uint8_t pushed_members[GLSL_PUSHED_BYTES];
} shader_needs;

/* Fails for a module that is malformed, lacks the entry, or needs what the device was not opened
 * with. It does not validate the code. */
anyblasStatus_t reflect_shader(const vulkan_adapter *adapter, const buffer *module,
                               const char *entry, shader_needs *needs);

#endif

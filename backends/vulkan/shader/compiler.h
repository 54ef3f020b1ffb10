/* Compiles GLSL to SPIR-V with shaderc, which is opened at run time. */
#ifndef BACKENDS_VULKAN_SHADER_COMPILER_H
#define BACKENDS_VULKAN_SHADER_COMPILER_H

#include "backends/vulkan/device/adapter.h"

/* Fails, saying how to get it, where there is no working shaderc. */
anyblasStatus_t vulkan_require_compiler(void);

anyblasStatus_t vulkan_compile(const vulkan_adapter *adapter, const buffer *source, buffer *binary);

/* Whether shaderc is new enough for a GLSL extension. */
bool vulkan_compiler_knows(const char *extension);

#endif

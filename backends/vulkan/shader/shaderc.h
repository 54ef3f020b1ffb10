/* The part of shaderc that is used, and the plug-in that provides it from static archives. */
#ifndef BACKENDS_VULKAN_SHADER_SHADERC_H
#define BACKENDS_VULKAN_SHADER_SHADERC_H

#include "backends/vulkan/device/library.h"

#include <shaderc/shaderc.h>

#define SHADERC_FUNCTIONS(X)          \
    X(compile_into_spv)               \
    X(compile_options_initialize)     \
    X(compile_options_release)        \
    X(compile_options_set_target_env) \
    X(compiler_initialize)            \
    X(result_get_bytes)               \
    X(result_get_compilation_status)  \
    X(result_get_error_message)       \
    X(result_get_length)              \
    X(result_release)

/* The plug-in's one export: shaderc's function of that name, or NULL. */
__attribute__((visibility("default"))) any_function anyblas_shaderc_find(const char *name);

#endif

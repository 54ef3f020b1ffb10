/* The little that the back end reads and writes of SPIR-V itself. */
#ifndef BACKENDS_VULKAN_SHADER_SPIRV_H
#define BACKENDS_VULKAN_SHADER_SPIRV_H

#include "base/buffer.h"

#include <stdint.h>

/* Whether this is a header and whole instructions up to a function's end. Drivers trust their
 * input, and crash on a module that was cut short. */
bool spirv_is_whole(const uint32_t *words, size_t bytes);

/* What a device can promise, each as the OR of the widths of the floats that it holds for. */
typedef struct {
    unsigned special_values; /* Inf, NaN and -0 are respected */
    unsigned subnormals;     /* are not flushed */
    unsigned nearest_f16;    /* rounds to nearest even: f16, and whichever must go with it */
} float_controls;

/* Appends glslang's module, adding demands on float arithmetic that glslang does not make, even
 * where a result is `precise`: that every Fma be one operation, and what the device can promise. */
void spirv_append_strict(buffer *out, const uint32_t *words, size_t bytes, float_controls controls);

#endif

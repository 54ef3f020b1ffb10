/* The little that the back end reads and writes of SPIR-V itself. */
#ifndef VULKAN_SPIRV_H
#define VULKAN_SPIRV_H

#include "buffer.h"

#include <stdint.h>

/* Whether this is a header and whole instructions up to a function's end. Drivers trust their
 * input, and crash on a module that was cut short. */
bool spirv_is_whole(const uint32_t *words, size_t bytes);

/* The types in which a device can respect Inf, NaN and -0. */
typedef struct {
    bool f32, f64;
} special_values;

/* Appends glslang's module, adding two demands on float arithmetic that glslang does not make, even
 * where a result is `precise`: that every Fma be one operation and, if the device can promise it,
 * that Inf, NaN and -0 be respected. */
void spirv_append_strict(buffer *out, const uint32_t *words, size_t bytes,
                         special_values preserved);

#endif

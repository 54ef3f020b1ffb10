/* The little that the back end reads and writes of SPIR-V itself. */
#ifndef VULKAN_SPIRV_H
#define VULKAN_SPIRV_H

#include "buffer.h"

#include <stdint.h>

/* Whether this is a header and whole instructions up to a function's end. Drivers trust their
 * input, and crash on a module that was cut short. */
bool spirv_is_whole(const uint32_t *words, size_t bytes);

/* Appends glslang's module with every Fma marked NoContraction. Only then must a driver treat it
 * as one operation, and glslang leaves the mark off even where the result is `precise`. */
void spirv_append_with_whole_fmas(buffer *out, const uint32_t *words, size_t bytes);

#endif

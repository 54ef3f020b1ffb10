/* Makes a user's shader tell when the driver has cut its loops short. */
#ifndef BACKENDS_VULKAN_SHADER_LOOP_WATCH_H
#define BACKENDS_VULKAN_SHADER_LOOP_WATCH_H

#include "base/buffer.h"

#include <stdint.h>

/* Appends the module, in which each thread of the `entry` function ends by setting the word at
 * `flag` to 1 if it can no longer make two trips. The module has passed reflect_shader. */
void spirv_append_watched(buffer *out, const buffer *module, uint32_t entry, uint64_t flag);

#endif

/* Prints IR as a Vulkan compute shader. */
#ifndef PTX_EMIT_GLSL_PRINTER_H
#define PTX_EMIT_GLSL_PRINTER_H

#include "base/buffer.h"
#include "ptx/ir/ir.h"

/* Arguments are push constants, of which every device has 128 bytes. Of a longer block the head is
 * pushed, and after it the address of the tail in device memory. */
enum { GLSL_PUSHED_BYTES = 128, GLSL_HEAD_BYTES = GLSL_PUSHED_BYTES - sizeof(uint64_t) };

/* Appends a verified kernel. Its u64 addresses are buffer device addresses. Fails for a kernel that
 * needs an operation of NVIDIA's PTX. */
anyblasStatus_t glsl_print(const ir_kernel *kernel, bool hoists_loads, buffer *source);

bool glsl_needs_shuffles(const ir_kernel *kernel);

#endif

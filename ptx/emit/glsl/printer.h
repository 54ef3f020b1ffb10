/* Prints IR as a Vulkan compute shader. */
#ifndef PTX_EMIT_GLSL_PRINTER_H
#define PTX_EMIT_GLSL_PRINTER_H

#include "base/buffer.h"
#include "ptx/ir/ir.h"

/* Appends a verified kernel. Its u64 addresses are buffer device addresses. Fails for a kernel that
 * needs an operation of NVIDIA's PTX. */
anyblasStatus_t glsl_print(const ir_kernel *kernel, bool hoists_loads, buffer *source);

#endif

/* Prints IR as a Vulkan compute shader. */
#ifndef GLSL_PRINTER_H
#define GLSL_PRINTER_H

#include "buffer.h"
#include "ir.h"

/* Appends a verified kernel. Its arguments are push constants, and its u64 addresses are buffer
 * device addresses. Fails for a kernel that goes beyond the IR's portable core. */
anyblasStatus_t glsl_print(const ir_kernel *kernel, bool is_for_cpu, buffer *source);

#endif

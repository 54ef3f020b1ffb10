/* What a shader declares before `main`: only what it uses, since a device may lack the rest. */
#ifndef PTX_EMIT_GLSL_DECLARATIONS_H
#define PTX_EMIT_GLSL_DECLARATIONS_H

#include "base/buffer.h"
#include "ptx/ir/ir.h"

/* The words in an element of the array that is shared memory. Drivers keep an access whole only if
 * it is one element. */
int smem_words(const ir_kernel *kernel);

void print_declarations(const ir_kernel *kernel, bool hoists_loads, buffer *out);

#endif

/* What a shader declares before `main`: only what it uses, since a device may lack the rest. */
#ifndef PTX_EMIT_GLSL_DECLARATIONS_H
#define PTX_EMIT_GLSL_DECLARATIONS_H

#include "base/buffer.h"
#include "ptx/ir/ir.h"

/* Arguments are push constants, of which every device has 128 bytes. Of a longer block the head is
 * pushed, and after it the address of the tail in device memory. */
enum { GLSL_PUSHED_BYTES = 128, GLSL_HEAD_BYTES = GLSL_PUSHED_BYTES - sizeof(uint64_t) };

/* The words in an element of the array that is shared memory. Drivers keep an access whole only if
 * it is one element. */
int smem_words(const ir_kernel *kernel);

void print_declarations(const ir_kernel *kernel, bool hoists_loads, buffer *out);

bool glsl_needs_shuffles(const ir_kernel *kernel);

#endif

/* What a shader declares before `main`: only what it uses, since a device may lack the rest. */
#ifndef GLSL_DECLARATIONS_H
#define GLSL_DECLARATIONS_H

#include "buffer.h"
#include "ir.h"

/* The words in an element of `arena`. Drivers keep an access whole only if it is one element. */
int arena_words(const ir_kernel *kernel);

void print_declarations(const ir_kernel *kernel, bool hoists_loads, buffer *out);

#endif

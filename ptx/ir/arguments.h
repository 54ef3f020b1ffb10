/* A generator names an argument by its place in a struct of all that its kind may be given. Reading
 * one declares it: the kernel's block holds only those that it reads. */
#ifndef PTX_IR_ARGUMENTS_H
#define PTX_IR_ARGUMENTS_H

#include "ptx/ir/ir.h"

/* Shrinks a verified kernel's argument block, and records its layout. */
void ir_pack_arguments(ir_kernel *kernel);

/* Fills a block from that struct. */
void ir_bind_arguments(const ir_argument_layout *layout, const void *named, void *block);

#endif

#ifndef PTX_EMIT_PTX_PRINTER_H
#define PTX_EMIT_PTX_PRINTER_H

#include "base/buffer.h"
#include "ptx/emit/ptx/sm_target.h"

/* Appends a verified kernel as a PTX module. Its one parameter is the argument block, and its
 * shared memory is dynamic. */
anyblasStatus_t ptx_print(const ir_kernel *kernel, const sm_target *target, buffer *source);

/* Whether it is as good when compiled for linking. There ptxas ignores `setmaxnreg`, and on sm_80
 * turns the shuffles that follow a vote into calls. */
bool ptx_is_relocatable(const buffer *source);

#endif

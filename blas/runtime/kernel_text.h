/* Hands a kernel's PTX or GLSL to a caller. */
#ifndef BLAS_RUNTIME_KERNEL_TEXT_H
#define BLAS_RUNTIME_KERNEL_TEXT_H

#include "backends/caps.h"

#include <stdio.h>

/* As snprintf does. Frees the program. */
static inline anyblasStatus_t write_kernel_text(const device_caps *caps, ir_kernel *program,
                                                char *source, size_t capacity, size_t *length)
{
    buffer text = {0};
    const anyblasStatus_t status = caps_print_kernel(caps, program, &text);
    ir_kernel_free(program);
    if (status == ANYBLAS_STATUS_SUCCESS) {
        (void)snprintf(source, capacity, "%s", text.data);
        *length = text.size;
    }
    buffer_free(&text);
    return status;
}

#endif

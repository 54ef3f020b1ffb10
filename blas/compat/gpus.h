/* Which GPU a call is for, and whether we are the ones to serve it there. As in cuBLAS it is the
 * current one, unless ANYBLAS_DEVICE names a device. */
#ifndef BLAS_COMPAT_GPUS_H
#define BLAS_COMPAT_GPUS_H

#include "blas/compat/driver.h"
#include "blas/compat/linkage.h"

#include <stdbool.h>

enum { MOST_GPUS = 256 };

/* Below MOST_GPUS. It is 0 with no context, as in CUDA's runtime, and for a named device. */
COMPAT_API int compat_current_gpu(void);

/* Whether a context of some other GPU is current. */
bool is_on_other_gpu(int gpu);

/* ARCH_MISMATCH if we cannot use the GPU. */
anyblasStatus_t open_current_gpu(anyblasHandle_t *native);

/* Where we find no device, NOT_SUPPORTED leaves the call to NVIDIA, if it is there. */
anyblasStatus_t or_nvidias(anyblasStatus_t opening);

/* For the calls that take no handle: what opening it gives. */
COMPAT_API anyblasStatus_t compat_check_gpu(void);

/* Whether the handle's GPU has tensor instructions that we do not generate, and that leave ours far
 * behind. */
bool lacks_fast_path(anyblasHandle_t native);

#endif

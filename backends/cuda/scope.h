/* Makes a context current for some driver calls, and puts the caller's own back. */
#ifndef BACKENDS_CUDA_SCOPE_H
#define BACKENDS_CUDA_SCOPE_H

#include "backends/cuda/driver.h"

#include <stdbool.h>

/* Where a thread's calls run. */
typedef struct {
    struct cuda_context *context; /* NULL if the current one is on another GPU, or there is none */
    int units;                    /* 0 if the driver does not say */
} cuda_place;

/* A stretch of driver calls in a context of the device, after which the caller's own is current
 * again. Each call runs only if those before it succeeded:
 *
 *     cuda_scope scope = cuda_enter(dev);
 *     CUDA_STEP(scope, cu.cuMemFree(address));
 *     return cuda_leave(scope, "freeing memory");
 */
typedef struct {
    CUresult result;
    cuda_place place;
    int pushes;
    bool relaxed;
    CUstreamCaptureMode capture_mode;
} cuda_scope;

#define CUDA_STEP(scope, call) \
    ((scope).result = (scope).result == CUDA_SUCCESS ? (call) : (scope).result)

/* In this context or, given NULL, in whichever is current, and beside any graph capture. The scope
 * has no place. */
cuda_scope cuda_enter_context(CUcontext context);
anyblasStatus_t cuda_leave(cuda_scope scope, const char *action);
/* Leaves, and reports nothing. */
void cuda_restore(cuda_scope scope);

/* The parts of those. A context of NULL changes nothing. */
void cuda_make_current(cuda_scope *scope, CUcontext wanted);
void cuda_relax_capture(cuda_scope *scope);

#endif

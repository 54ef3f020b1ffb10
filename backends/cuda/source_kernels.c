/* Kernels from a user's PTX. */
#include "backends/cuda/functions.h"
#include "backends/cuda/ptx_entry.h"
#include "base/error.h"
#include "base/numeric.h"

#include <stdlib.h>
#include <string.h>

struct source_kernel {
    cuda_function loaded;
    unsigned block[3];
    unsigned shared_bytes;
    int parameter_count;
};

static anyblasStatus_t check_block(device *dev, source_kernel *kernel)
{
    enum { MOST_ALONG_Z = 64 };
    int most = 0;
    cuda_scope scope = cuda_enter_beside_capture(dev);
    CUfunction function = cuda_bind_function(&scope, &kernel->loaded);
    CUDA_STEP(scope,
              cu.cuFuncGetAttribute(&most, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function));
    TRY(cuda_leave(scope, "asking about a kernel"));
    const unsigned *block = kernel->block;
    if ((double)block[0] * block[1] * block[2] > most || block[2] > MOST_ALONG_Z)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE,
                    "blockSize is %u x %u x %u, past its limit of %d threads, or %d along z",
                    block[0], block[1], block[2], most, MOST_ALONG_Z);
    return ANYBLAS_STATUS_SUCCESS;
}

/* The compiler speaks first, but a missing entry is better put in our words than the driver's. */
static anyblasStatus_t load(device *dev, const kernel_source *source,
                            const kernel_interface *interface, source_kernel *kernel)
{
    CUresult result = CUDA_SUCCESS;
    const anyblasStatus_t status = cuda_load_function(
        dev, &source->code, source->entry, source->shared_bytes, &kernel->loaded, &result);
    if (result == CUDA_SUCCESS || result == CUDA_ERROR_NOT_FOUND)
        TRY(check_ptx_entry(source->code.data, source->entry, interface, kernel->block));
    const bool is_the_sources =
        result == CUDA_ERROR_INVALID_PTX || result == CUDA_ERROR_INVALID_IMAGE ||
        result == CUDA_ERROR_UNSUPPORTED_PTX_VERSION || result == CUDA_ERROR_NO_BINARY_FOR_GPU;
    TRY(is_the_sources ? ANYBLAS_STATUS_INVALID_VALUE : status);
    return check_block(dev, kernel);
}

anyblasStatus_t cuda_load_source(device *dev, const kernel_source *source,
                                 kernel_interface *interface, source_kernel **kernel)
{
    if (source->language != ANYBLAS_LANGUAGE_PTX)
        return FAIL(ANYBLAS_STATUS_NOT_SUPPORTED,
                    "the CUDA back end takes PTX, and not GLSL or SPIR-V");
    if (source->shared_bytes > dev->caps.limits.max_shared_bytes)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "sharedBytes is past the device's limit of %d",
                    dev->caps.limits.max_shared_bytes);
    source_kernel *created = calloc(1, sizeof *created);
    if (!created)
        return FAIL_OUT_OF_MEMORY();
    created->shared_bytes = (unsigned)source->shared_bytes;
    created->parameter_count = interface->parameter_count;
    for (int axis = 0; axis < 3; axis++) {
        created->block[axis] = (unsigned)MAX(source->block[axis], 1);
        interface->max_grid[axis] = axis == 0 ? INT32_MAX : UINT16_MAX;
    }
    const anyblasStatus_t status = load(dev, source, interface, created);
    if (status == ANYBLAS_STATUS_SUCCESS)
        *kernel = created;
    else
        cuda_unload_source(dev, created);
    return status;
}

void cuda_unload_source(device *dev, source_kernel *kernel)
{
    (void)dev;
    cuda_unload_function(&kernel->loaded);
    free(kernel);
}

anyblasStatus_t cuda_launch_source(device *dev, anyblasStream_t stream, source_kernel *kernel,
                                   const uint32_t grid[3], const uint64_t *values)
{
    const CUlaunchConfig config = {grid[0],
                                   grid[1],
                                   grid[2],
                                   kernel->block[0],
                                   kernel->block[1],
                                   kernel->block[2],
                                   kernel->shared_bytes,
                                   .hStream = stream};
    uint64_t copies[ANYBLAS_MAX_PARAMETERS];
    void *arguments[ANYBLAS_MAX_PARAMETERS];
    for (int i = 0; i < kernel->parameter_count; i++) {
        copies[i] = values[i];
        arguments[i] = &copies[i];
    }
    cuda_scope scope = cuda_enter(dev);
    CUfunction function = cuda_bind_function(&scope, &kernel->loaded);
    CUDA_STEP(scope, cu.cuLaunchKernelEx(&config, function,
                                         kernel->parameter_count ? arguments : NULL, NULL));
    return cuda_leave(scope, "launching a kernel");
}

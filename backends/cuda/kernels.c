/* Loads and launches CUDA kernels. */
#include "backends/cuda/functions.h"
#include "base/error.h"

#include <stdlib.h>
#include <string.h>

struct device_kernel {
    cuda_function loaded;
    ir_signature signature;
};

anyblasStatus_t cuda_load(device *dev, const ir_kernel *program, buffer *binary,
                          device_kernel **kernel)
{
    TRY(cuda_link(dev, binary));
    const ir_signature *signature = &program->signature;
    device_kernel *created = calloc(1, sizeof *created);
    if (!created)
        return FAIL_OUT_OF_MEMORY();
    created->signature = *signature;
    CUresult result = CUDA_SUCCESS;
    const anyblasStatus_t status = cuda_load_function(
        dev, binary, signature->name, signature->shared_bytes, &created->loaded, &result);
    if (status == ANYBLAS_STATUS_SUCCESS)
        *kernel = created;
    else
        cuda_unload(dev, created);
    return status;
}

anyblasStatus_t cuda_prepare(device *dev, device_kernel *kernel)
{
    cuda_scope scope = cuda_enter(dev);
    (void)cuda_bind_function(&scope, &kernel->loaded);
    return cuda_leave(scope, "loading a kernel");
}

void cuda_unload(device *dev, device_kernel *kernel)
{
    (void)dev;
    cuda_unload_function(&kernel->loaded);
    free(kernel);
}

/* The numbers are cuda.h's from version 12 on, written out so that 11.8's builds too. */
anyblasStatus_t cuda_encode_tma_map(device *dev, const tma_layout *layout, void *map)
{
    enum {
        UINT8 = 0,
        UINT16 = 1,
        UINT32 = 2,
        UINT64 = 4,
        TFLOAT32 = 11,
        SWIZZLE_64B = 2,
        SWIZZLE_128B = 3,
        PROMOTE_128B = 2
    };
    const int bytes = ir_type_bytes(layout->type);
    const int type = layout->type == IR_TF32 ? TFLOAT32
                     : bytes == 8            ? UINT64
                     : bytes == 4            ? UINT32
                     : bytes == 2            ? UINT16
                                             : UINT8;
    /* TMA touches the address of a map whose box is clipped, so it cannot lie before the matrix.
     * Instead, TMA_WINDOW steps of a fourth dimension wrap around to there. */
    const uint64_t wrap = UINT64_MAX / TMA_WINDOW + 1, run = (uint64_t)layout->stride[0];
    const uint64_t size[] = {(uint64_t)layout->size[0], (uint64_t)layout->size[1],
                             (uint64_t)layout->size[2], TMA_WINDOW + 1};
    const uint64_t stride[] = {run, (uint64_t)layout->stride[1], wrap - run % wrap};
    const uint32_t box[] = {(uint32_t)(layout->run_bytes / bytes), (uint32_t)layout->box_runs, 1,
                            1};
    const uint32_t step[] = {1, 1, 1, 1}, rank = layout->is_ragged ? 4 : 3;
    cuda_scope scope = cuda_enter(dev);
    CUDA_STEP(scope, cu.encode_tensor(map, type, rank, layout->address, size, stride, box, step, 0,
                                      layout->run_bytes == 64 ? SWIZZLE_64B : SWIZZLE_128B,
                                      PROMOTE_128B, 0));
    return cuda_leave(scope, "describing a tensor");
}

static anyblasStatus_t queue(device *dev, anyblasStream_t stream, const kernel_launch *launch,
                             bool may_overlap)
{
    const ir_signature *signature = &launch->kernel->signature;
    CUlaunchAttribute overlap = {.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
                                 .value.programmaticStreamSerializationAllowed = 1};
    const CUlaunchConfig config = {
        .gridDimX = launch->blocks,
        .gridDimY = 1,
        .gridDimZ = 1,
        .blockDimX = (unsigned)signature->threads,
        .blockDimY = 1,
        .blockDimZ = 1,
        .sharedMemBytes = (unsigned)signature->shared_bytes,
        .hStream = stream,
        .attrs = &overlap,
        .numAttrs = may_overlap && signature->features & IR_LAUNCH_OVERLAP,
    };
    /* The driver only reads the arguments, though its prototype does not say so. */
    void *arguments = NULL;
    memcpy(&arguments, &launch->arguments, sizeof arguments);

    cuda_scope scope = cuda_enter(dev);
    CUfunction function = cuda_bind_function(&scope, &launch->kernel->loaded);
    CUDA_STEP(scope, cu.cuLaunchKernelEx(&config, function,
                                         signature->argument_bytes ? &arguments : NULL, NULL));
    return cuda_leave(scope, "launching a kernel");
}

anyblasStatus_t cuda_launch(device *dev, anyblasStream_t stream, const kernel_launch *launch)
{
    return queue(dev, stream, launch, true);
}

anyblasStatus_t cuda_launch_plainly(device *dev, anyblasStream_t stream,
                                    const kernel_launch *launch)
{
    return queue(dev, stream, launch, false);
}

/* The parts of the CUDA back end. A device here is one GPU, in all of its contexts. */
#ifndef BACKENDS_CUDA_DEVICE_H
#define BACKENDS_CUDA_DEVICE_H

#include "backends/cuda/contexts.h"

typedef struct cuda_device {
    device base;
    CUdevice gpu;
    int sm;                   /* its own version, which that of its target may be below */
    CUmemoryPool pool;        /* NULL where the driver has no stream-ordered allocator */
    size_t max_pitch;         /* of a two-dimensional copy */
    _Atomic int large_copies; /* that are under way */
    struct cuda_device *next;
} cuda_device;

static inline cuda_device *cuda_device_of(device *dev)
{
    return (cuda_device *)dev;
}

/* visits.c */
cuda_scope cuda_enter(device *dev);
/* For calls that would otherwise spoil a graph capture under way, though they touch no stream. */
cuda_scope cuda_enter_beside_capture(device *dev);
/* The same, for making what must outlive a green context: its primary one becomes current. */
cuda_scope cuda_enter_owner(device *dev);
anyblasStatus_t cuda_begin_visit(device_visit *visit);
void cuda_end_visit(const device_visit *visit);

/* backend.c */
bool cuda_is_capturing(device *dev, anyblasStream_t stream);

/* devices.c */
anyblasStatus_t cuda_count_devices(int *count);
anyblasStatus_t cuda_describe(int index, anyblasDeviceInfo_t *info);
anyblasStatus_t cuda_open(int index, const anyblasDeviceInfo_t *info, device **opened);
anyblasStatus_t cuda_narrow(device *dev, int units, device **narrowed);

/* memory.c */
anyblasStatus_t cuda_allocate(device *dev, size_t bytes, device_address *address);
anyblasStatus_t cuda_free(device *dev, device_address address);
anyblasStatus_t cuda_create_pool(cuda_device *dev);
anyblasStatus_t cuda_acquire_scratch(device *dev, anyblasStream_t stream, size_t bytes,
                                     device_address *address);
void cuda_release_scratch(device *dev, anyblasStream_t stream, device_address address);
void cuda_finish(device *dev, uint64_t context);

/* transfers.c */
anyblasStatus_t cuda_upload(device *dev, anyblasStream_t stream, device_address to,
                            const void *from, size_t bytes);
anyblasStatus_t cuda_download(device *dev, anyblasStream_t stream, void *to, device_address from,
                              size_t bytes);
anyblasStatus_t cuda_upload_runs(device *dev, anyblasStream_t stream, device_address to,
                                 const void *from, const copy_layout *layout);
anyblasStatus_t cuda_download_runs(device *dev, anyblasStream_t stream, void *to,
                                   device_address from, const copy_layout *layout);

/* compiler.c */
bool cuda_precompile(device *dev, const buffer *source, buffer *binary);
anyblasStatus_t cuda_compile(device *dev, const buffer *source, buffer *binary);
bool is_machine_code(const buffer *image);
/* Replaces what either of those made with an image that the driver can load. */
anyblasStatus_t cuda_link(device *dev, buffer *image);

/* kernels.c */
anyblasStatus_t cuda_load(device *dev, const ir_kernel *program, buffer *binary,
                          device_kernel **kernel);
anyblasStatus_t cuda_prepare(device *dev, device_kernel *kernel);
void cuda_unload(device *dev, device_kernel *kernel);
anyblasStatus_t cuda_encode_tma_map(device *dev, const tma_layout *layout, void *map);
anyblasStatus_t cuda_launch(device *dev, anyblasStream_t stream, const kernel_launch *launch);
anyblasStatus_t cuda_launch_plainly(device *dev, anyblasStream_t stream,
                                    const kernel_launch *launch);

/* source_kernels.c */
anyblasStatus_t cuda_load_source(device *dev, const kernel_source *source,
                                 kernel_interface *interface, source_kernel **kernel);
void cuda_unload_source(device *dev, source_kernel *kernel);
anyblasStatus_t cuda_launch_source(device *dev, anyblasStream_t stream, source_kernel *kernel,
                                   const uint32_t grid[3], const uint64_t *values);

#endif

/* Copies between host and device. The driver copies pageable memory for one thread at a time, so
 * a large copy that finds another under way passes through pinned memory of our own. Alone, the
 * driver's is faster. */
#include "backends/cuda/device.h"
#include "base/numeric.h"

#include <string.h>

enum { LARGE_COPY_BYTES = 1 << 20 };

typedef struct {
    cuda_device *dev;
    CUstream stream;
    bool is_upload;
    char *host; /* which an upload only reads */
    CUdeviceptr address;
    copy_layout layout;
} transfer;

/* By the driver alone */

static CUresult queue_flat(const transfer *t, size_t run, size_t bytes)
{
    char *host = t->host + run * t->layout.host_pitch;
    const CUdeviceptr address = t->address + run * t->layout.device_pitch;
    return t->is_upload ? cu.cuMemcpyHtoDAsync(address, host, bytes, t->stream)
                        : cu.cuMemcpyDtoHAsync(host, address, bytes, t->stream);
}

static CUresult queue_pitched(const transfer *t)
{
    CUDA_MEMCPY2D copy = {.WidthInBytes = t->layout.run_bytes, .Height = t->layout.runs};
    if (t->is_upload) {
        copy.srcMemoryType = CU_MEMORYTYPE_HOST;
        copy.srcHost = t->host;
        copy.srcPitch = t->layout.host_pitch;
        copy.dstMemoryType = CU_MEMORYTYPE_DEVICE;
        copy.dstDevice = t->address;
        copy.dstPitch = t->layout.device_pitch;
    } else {
        copy.srcMemoryType = CU_MEMORYTYPE_DEVICE;
        copy.srcDevice = t->address;
        copy.srcPitch = t->layout.device_pitch;
        copy.dstMemoryType = CU_MEMORYTYPE_HOST;
        copy.dstHost = t->host;
        copy.dstPitch = t->layout.host_pitch;
    }
    return cu.cuMemcpy2DAsync(&copy, t->stream);
}

/* The flat copy has no limits. It also takes each run of a layout whose pitch is too long for the
 * driver: at 2 GiB apart, they are few. */
static CUresult queue_copy(const transfer *t)
{
    const copy_layout *layout = &t->layout;
    const size_t pitch = MAX(layout->host_pitch, layout->device_pitch);
    if (layout->runs == 1 || pitch == layout->run_bytes)
        return queue_flat(t, 0, layout->runs * layout->run_bytes);
    if (pitch <= t->dev->max_pitch)
        return queue_pitched(t);
    CUresult result = CUDA_SUCCESS;
    for (size_t run = 0; run < layout->runs && result == CUDA_SUCCESS; run++)
        result = queue_flat(t, run, layout->run_bytes);
    return result;
}

/* Through a stage, a slot at a time: whole runs, or part of one */

static size_t runs_per_slot(const transfer *t)
{
    return MAX(1, STAGE_SLOT_BYTES / t->layout.run_bytes);
}

static size_t slots_per_run(const transfer *t)
{
    return CEIL_DIV(t->layout.run_bytes, STAGE_SLOT_BYTES);
}

static size_t count_slots(const transfer *t)
{
    return CEIL_DIV(t->layout.runs, runs_per_slot(t)) * slots_per_run(t);
}

static transfer slot_copy_of(const transfer *t, size_t index)
{
    const size_t run = index / slots_per_run(t) * runs_per_slot(t);
    const size_t within = index % slots_per_run(t) * STAGE_SLOT_BYTES;
    transfer slot_copy = *t;
    slot_copy.host += run * t->layout.host_pitch + within;
    slot_copy.address += run * t->layout.device_pitch + within;
    slot_copy.layout.run_bytes = MIN(STAGE_SLOT_BYTES, t->layout.run_bytes - within);
    slot_copy.layout.runs = MIN(runs_per_slot(t), t->layout.runs - run);
    return slot_copy;
}

static char *slot_for(const cuda_stage *stage, size_t index)
{
    return stage->memory + index % STAGE_SLOTS * STAGE_SLOT_BYTES;
}

/* Between the program's memory and a slot. */
static void copy_on_host(const transfer *t, const cuda_stage *stage, size_t index)
{
    const transfer slot_copy = slot_copy_of(t, index);
    for (size_t run = 0; run < slot_copy.layout.runs; run++) {
        char *own = slot_copy.host + run * slot_copy.layout.host_pitch;
        char *staged = slot_for(stage, index) + run * slot_copy.layout.run_bytes;
        memcpy(t->is_upload ? staged : own, t->is_upload ? own : staged,
               slot_copy.layout.run_bytes);
    }
}

/* Between a slot and the device. */
static CUresult queue_slot(const transfer *t, const cuda_stage *stage, size_t index)
{
    transfer slot_copy = slot_copy_of(t, index);
    slot_copy.host = slot_for(stage, index);
    slot_copy.layout.host_pitch = slot_copy.layout.run_bytes;
    const CUresult result = queue_copy(&slot_copy);
    return result == CUDA_SUCCESS ? cu.cuEventRecord(stage->copied[index % STAGE_SLOTS], t->stream)
                                  : result;
}

static CUresult await_slot(const cuda_stage *stage, size_t index)
{
    return cu.cuEventSynchronize(stage->copied[index % STAGE_SLOTS]);
}

static void upload_by_slots(cuda_scope *scope, const transfer *t, const cuda_stage *stage)
{
    /* Earlier work on the stream may yet write the program's memory. */
    CUDA_STEP(*scope, cu.cuStreamSynchronize(t->stream));
    for (size_t i = 0; i < count_slots(t) && scope->result == CUDA_SUCCESS; i++) {
        if (i >= STAGE_SLOTS)
            CUDA_STEP(*scope, await_slot(stage, i));
        if (scope->result == CUDA_SUCCESS)
            copy_on_host(t, stage, i);
        CUDA_STEP(*scope, queue_slot(t, stage, i));
    }
}

static void download_by_slots(cuda_scope *scope, const transfer *t, const cuda_stage *stage)
{
    CUDA_STEP(*scope, queue_slot(t, stage, 0));
    for (size_t i = 0; i < count_slots(t) && scope->result == CUDA_SUCCESS; i++) {
        if (i + 1 < count_slots(t))
            CUDA_STEP(*scope, queue_slot(t, stage, i + 1));
        if (CUDA_STEP(*scope, await_slot(stage, i)) == CUDA_SUCCESS)
            copy_on_host(t, stage, i);
    }
}

/* Choosing */

/* 0 is pageable memory, which the driver does not know. */
static bool has_memory_type(CUdeviceptr address, unsigned wanted)
{
    CUpointer_attribute asked = CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
    unsigned type = 0;
    void *answer = &type;
    return cu.cuPointerGetAttributes(1, &asked, &answer, address) == CUDA_SUCCESS && type == wanted;
}

/* A copy that overruns the mapped memory is left to the driver, which refuses all of it. */
static bool can_be_staged(const transfer *t)
{
    const copy_layout *layout = &t->layout;
    const size_t extent = (layout->runs - 1) * layout->device_pitch + layout->run_bytes;
    CUdeviceptr start = 0;
    size_t bytes = 0;
    return has_memory_type((uintptr_t)t->host, 0) &&
           has_memory_type(t->address, CU_MEMORYTYPE_DEVICE) &&
           cu.cuMemGetAddressRange(&start, &bytes, t->address) == CUDA_SUCCESS &&
           extent <= start + bytes - t->address;
}

static anyblasStatus_t copy_by_best_route(const transfer *t, bool has_company)
{
    cuda_scope scope = cuda_enter(&t->dev->base);
    const bool wants_stage = has_company && scope.result == CUDA_SUCCESS && can_be_staged(t);
    cuda_stage *stage = wants_stage ? cuda_borrow_stage(&scope.place.context->stages) : NULL;
    if (stage) {
        (t->is_upload ? upload_by_slots : download_by_slots)(&scope, t, stage);
        /* Even after a failure, no copy may outlast the loan. */
        const CUresult waited = cu.cuStreamSynchronize(t->stream);
        CUDA_STEP(scope, waited);
        cuda_return_stage(&scope.place.context->stages, stage);
    } else {
        CUDA_STEP(scope, queue_copy(t));
        if (!t->layout.may_return_early)
            CUDA_STEP(scope, cu.cuStreamSynchronize(t->stream));
    }
    return cuda_leave(scope, t->is_upload ? "copying to the device" : "copying from the device");
}

static anyblasStatus_t perform(const transfer *t)
{
    if (t->layout.may_return_early || t->layout.runs * t->layout.run_bytes < LARGE_COPY_BYTES)
        return copy_by_best_route(t, false);
    const anyblasStatus_t status = copy_by_best_route(t, t->dev->large_copies++ > 0);
    t->dev->large_copies--;
    return status;
}

anyblasStatus_t cuda_upload_runs(device *dev, anyblasStream_t stream, device_address to,
                                 const void *from, const copy_layout *layout)
{
    char *host = (char *)(uintptr_t)from;
    return perform(&(transfer){cuda_device_of(dev), stream, true, host, to, *layout});
}

anyblasStatus_t cuda_download_runs(device *dev, anyblasStream_t stream, void *to,
                                   device_address from, const copy_layout *layout)
{
    return perform(&(transfer){cuda_device_of(dev), stream, false, to, from, *layout});
}

anyblasStatus_t cuda_upload(device *dev, anyblasStream_t stream, device_address to,
                            const void *from, size_t bytes)
{
    const copy_layout layout = one_run(bytes);
    return cuda_upload_runs(dev, stream, to, from, &layout);
}

anyblasStatus_t cuda_download(device *dev, anyblasStream_t stream, void *to, device_address from,
                              size_t bytes)
{
    const copy_layout layout = one_run(bytes);
    return cuda_download_runs(dev, stream, to, from, &layout);
}

/* The copies of NVIDIA's driver, mocked over host memory and with a short limit on pitches. */
#ifndef TESTS_MOCK_CUDA_COPIES_H
#define TESTS_MOCK_CUDA_COPIES_H

#include "cuda_device.h"
#include "handle.h"
#undef REQUIRE /* the tests have their own */
#include "fixture.h"
#include "memory.h"

#include <stdlib.h>

enum { MAX_PITCH = 1 << 20, MAX_QUEUED = 1024 };

typedef struct {
    char *start;
    size_t bytes;
} region;

typedef struct {
    char *to;
    const char *from;
    size_t to_pitch, from_pitch, run_bytes, runs;
} queued_copy;

struct CUevent_st {
    int copies; /* that were queued before it */
};

static cuda_device gpu;
static region device_memory, pinned[MAX_STAGES + 1];
static queued_copy queue[MAX_QUEUED];
static int queued, finished, pinned_count, event_count;
static int flat_copies, pitched_copies, staged_copies, waits;

/* What a test may change. Copies of pinned memory are made when waited for, unless hasty. */
static bool is_hasty, refuses_to_pin;
static int failing_copy = -1;
static unsigned long long current_context_id;

static char *on_host(CUdeviceptr address)
{
    return (char *)(uintptr_t)address;
}

static bool holds(region r, const char *byte)
{
    return (uintptr_t)byte - (uintptr_t)r.start < r.bytes;
}

static bool is_pinned(const char *byte)
{
    bool found = false;
    for (int i = 0; i < pinned_count; i++)
        found |= holds(pinned[i], byte);
    return found;
}

static void finish_until(int count)
{
    for (; finished < count; finished++) {
        const queued_copy *c = &queue[finished % MAX_QUEUED];
        for (size_t run = 0; run < c->runs; run++)
            memcpy(c->to + run * c->to_pitch, c->from + run * c->from_pitch, c->run_bytes);
    }
}

static CUresult enqueue(queued_copy c)
{
    const size_t extent = (c.runs - 1) * c.to_pitch + c.run_bytes;
    if (queued == failing_copy ||
        (holds(device_memory, c.to) && !holds(device_memory, c.to + extent - 1)))
        return CUDA_ERROR_INVALID_VALUE;
    cr_assert_lt(queued - finished, MAX_QUEUED);
    queue[queued++ % MAX_QUEUED] = c;
    const bool is_staged = is_pinned(c.to) || is_pinned(c.from);
    staged_copies += is_staged;
    if (is_hasty || !is_staged)
        finish_until(queued);
    return CUDA_SUCCESS;
}

static CUresult copy_in(CUdeviceptr to, const void *from, size_t bytes, CUstream stream)
{
    (void)stream;
    flat_copies++;
    return enqueue((queued_copy){on_host(to), from, .run_bytes = bytes, .runs = 1});
}

static CUresult copy_out(void *to, CUdeviceptr from, size_t bytes, CUstream stream)
{
    return copy_in((uintptr_t)to, on_host(from), bytes, stream);
}

static CUresult copy_pitched(const CUDA_MEMCPY2D *c, CUstream stream)
{
    (void)stream;
    cr_assert_leq(MAX(c->srcPitch, c->dstPitch), MAX_PITCH);
    cr_assert_neq(c->srcMemoryType, c->dstMemoryType);
    const char *from = c->srcMemoryType == CU_MEMORYTYPE_HOST ? c->srcHost : on_host(c->srcDevice);
    char *to = c->dstMemoryType == CU_MEMORYTYPE_HOST ? c->dstHost : on_host(c->dstDevice);
    pitched_copies++;
    return enqueue((queued_copy){to, from, c->dstPitch, c->srcPitch, c->WidthInBytes, c->Height});
}

static CUresult wait_for(CUstream stream)
{
    (void)stream;
    waits++;
    finish_until(queued);
    return CUDA_SUCCESS;
}

static CUresult create_event(CUevent *event, unsigned flags)
{
    static struct CUevent_st events[MAX_STAGES * STAGE_SLOTS];
    (void)flags;
    cr_assert_lt(event_count, COUNT_OF(events));
    *event = &events[event_count++];
    return CUDA_SUCCESS;
}

/* Only the newest are ever destroyed. */
static CUresult destroy_event(CUevent event)
{
    (void)event;
    event_count--;
    return CUDA_SUCCESS;
}

static CUresult record_event(CUevent event, CUstream stream)
{
    (void)stream;
    event->copies = queued;
    return CUDA_SUCCESS;
}

static CUresult wait_for_event(CUevent event)
{
    finish_until(event->copies);
    return CUDA_SUCCESS;
}

static CUresult allocate_pinned(void **memory, size_t bytes, unsigned flags)
{
    (void)flags;
    if (refuses_to_pin)
        return CUDA_ERROR_OUT_OF_MEMORY;
    *memory = host_array(1, bytes);
    pinned[pinned_count++] = (region){*memory, bytes};
    return CUDA_SUCCESS;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the driver's signature
static CUresult describe_pointer(unsigned count, CUpointer_attribute *asked, void **answers,
                                 CUdeviceptr address)
{
    cr_assert(count == 1 && *asked == CU_POINTER_ATTRIBUTE_MEMORY_TYPE);
    unsigned *type = *answers;
    *type = holds(device_memory, on_host(address)) ? CU_MEMORYTYPE_DEVICE : 0;
    if (is_pinned(on_host(address)))
        *type = CU_MEMORYTYPE_HOST;
    return CUDA_SUCCESS;
}

static CUresult find_range(CUdeviceptr *start, size_t *bytes, CUdeviceptr address)
{
    cr_assert(holds(device_memory, on_host(address)));
    *start = address_of(device_memory.start);
    *bytes = device_memory.bytes;
    return CUDA_SUCCESS;
}

static CUresult no_context(CUcontext *context)
{
    *context = NULL;
    return CUDA_SUCCESS;
}

static CUresult identify_context(CUcontext context, unsigned long long *id)
{
    (void)context;
    *id = current_context_id;
    return CUDA_SUCCESS;
}

static CUresult relax_capture(CUstreamCaptureMode *mode)
{
    *mode = CU_STREAM_CAPTURE_MODE_GLOBAL;
    return CUDA_SUCCESS;
}

static CUresult name_error(CUresult error, const char **text)
{
    (void)error;
    *text = "refused";
    return CUDA_SUCCESS;
}

static anyblasStatus_t take_memory(device *dev, size_t bytes, device_address *address)
{
    (void)dev;
    device_memory = (region){host_array(1, bytes), bytes};
    *address = address_of(device_memory.start);
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t give_back(device *dev, device_address address)
{
    (void)dev;
    free(on_host(address));
    device_memory = (region){0};
    return ANYBLAS_STATUS_SUCCESS;
}

static void mock_driver(void)
{
    static backend mocked;
    static struct anyblasContext bare = {.dev = &gpu.base, .lock = PTHREAD_MUTEX_INITIALIZER};
    gpu = (cuda_device){.base.backend = &mocked, .max_pitch = MAX_PITCH};
    mocked = cuda_backend;
    mocked.allocate = take_memory;
    mocked.free = give_back;
    cu = (cuda_driver){.cuCtxGetCurrent = no_context,
                       .cuGetErrorString = name_error,
                       .cuMemHostAlloc = allocate_pinned,
                       .cuMemGetAddressRange = find_range,
                       .cuPointerGetAttributes = describe_pointer,
                       .cuMemcpyHtoDAsync = copy_in,
                       .cuMemcpyDtoHAsync = copy_out,
                       .cuMemcpy2DAsync = copy_pitched,
                       .cuStreamSynchronize = wait_for,
                       .cuThreadExchangeStreamCaptureMode = relax_capture,
                       .cuEventCreate = create_event,
                       .cuEventDestroy = destroy_event,
                       .cuEventRecord = record_event,
                       .cuEventSynchronize = wait_for_event,
                       .context_id = identify_context};
    handle = &bare;
}

#endif

/* Copies, in one queue. Those of pinned memory are made as late as the rules allow. */
#include "tests/cuda/driver/objects.h"

#include <string.h>

enum { MAX_QUEUED = 1024 };

typedef struct {
    char *to;
    const char *from;
    size_t to_pitch, from_pitch, run_bytes, runs;
} queued_copy;

static queued_copy queue[MAX_QUEUED];

void finish_copies(int count)
{
    for (; state.finished_copies < count; state.finished_copies++) {
        const queued_copy *c = &queue[state.finished_copies % MAX_QUEUED];
        for (size_t run = 0; run < c->runs; run++)
            memcpy(c->to + run * c->to_pitch, c->from + run * c->from_pitch, c->run_bytes);
    }
}

static bool is_pinned(const char *byte)
{
    const object *memory = find_memory(byte);
    return memory && memory->kind == PRETEND_PINNED;
}

static bool overruns(const char *start, size_t pitch, const queued_copy *c)
{
    const object *memory = find_memory(start);
    return memory && memory != find_memory(start + (c->runs - 1) * pitch + c->run_bytes - 1);
}

static CUresult enqueue(queued_copy c, CUstream stream, int *count)
{
    ENTER;
    object *context = NULL;
    CHECK(context_of_stream(stream, &context));
    ++*count;
    if (state.queued_copies == state.failing_copy || overruns(c.to, c.to_pitch, &c) ||
        overruns(c.from, c.from_pitch, &c))
        return CUDA_ERROR_INVALID_VALUE;
    finish_copies(state.queued_copies + 1 - MAX_QUEUED);
    queue[state.queued_copies++ % MAX_QUEUED] = c;
    const bool can_wait = is_pinned(c.to) || is_pinned(c.from);
    state.pinned_copies += can_wait;
    if (state.is_hasty || !can_wait)
        finish_copies(state.queued_copies);
    return CUDA_SUCCESS;
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t bytes, CUstream stream)
{
    const queued_copy copy = {(char *)to, from, .run_bytes = bytes, .runs = 1};
    return enqueue(copy, stream, &state.flat_copies);
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t bytes, CUstream stream)
{
    return cuMemcpyHtoDAsync((CUdeviceptr)to, (const void *)from, bytes, stream);
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D *c, CUstream stream)
{
    if (c->srcPitch > PRETEND_MAX_PITCH || c->dstPitch > PRETEND_MAX_PITCH)
        return CUDA_ERROR_INVALID_VALUE;
    const char *from = c->srcMemoryType == CU_MEMORYTYPE_HOST ? c->srcHost : (void *)c->srcDevice;
    char *to = c->dstMemoryType == CU_MEMORYTYPE_HOST ? c->dstHost : (void *)c->dstDevice;
    const queued_copy copy = {to, from, c->dstPitch, c->srcPitch, c->WidthInBytes, c->Height};
    return enqueue(copy, stream, &state.pitched_copies);
}

/* Device memory, pinned memory and pools. */
#include "tests/cuda/driver/objects.h"

#include <stdint.h>
#include <stdlib.h>

enum { ALIGNMENT = 512, POOL_CHUNK_BYTES = 32 << 20 };

static CUdeviceptr give_data(object *memory, size_t bytes)
{
    memory->bytes = bytes;
    if (posix_memalign((void **)&memory->data, ALIGNMENT, bytes) != 0)
        abort();
    return (uintptr_t)memory->data;
}

object *find_memory(const void *byte)
{
    for (pretend_kind kind = PRETEND_MEMORY; kind <= PRETEND_PINNED; kind++)
        for (object *o = NULL; (o = next_object(o, kind));)
            if ((uintptr_t)byte - (uintptr_t)o->data < o->bytes)
                return o;
    return NULL;
}

static CUresult find_start(CUdeviceptr address, pretend_kind kind, object **memory)
{
    *memory = find_memory((void *)address);
    const bool is_start = *memory && (*memory)->kind == kind && (*memory)->data == (char *)address;
    return is_start ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes)
{
    ENTER;
    object *memory = NULL;
    CHECK(check_no_capture());
    CHECK(make_in_context(PRETEND_MEMORY, bytes, &memory));
    *address = give_data(memory, bytes);
    return CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr address)
{
    ENTER;
    object *memory = NULL;
    CHECK(check_no_capture());
    CHECK(find_start(address, PRETEND_MEMORY, &memory));
    finish_context(memory->context);
    destroy_object(memory);
    return CUDA_SUCCESS;
}

CUresult cuMemHostAlloc(void **address, size_t bytes, unsigned flags)
{
    ENTER;
    (void)flags;
    object *memory = NULL;
    CHECK(check_no_capture());
    CHECK(state.refuses_to_pin ? CUDA_ERROR_OUT_OF_MEMORY
                               : make_in_context(PRETEND_PINNED, 0, &memory));
    *address = (void *)give_data(memory, bytes);
    return CUDA_SUCCESS;
}

CUresult cuMemGetAddressRange(CUdeviceptr *start, size_t *bytes, CUdeviceptr address)
{
    ENTER;
    const object *memory = find_memory((void *)address);
    if (!memory)
        return CUDA_ERROR_NOT_FOUND;
    *start = (uintptr_t)memory->data;
    *bytes = memory->bytes;
    return CUDA_SUCCESS;
}

/* Memory that the driver does not know gets zeros. */
// NOLINTNEXTLINE(readability-non-const-parameter): the driver's signature
CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *asked, void **answers,
                                CUdeviceptr address)
{
    ENTER;
    const object *found = find_memory((void *)address);
    const object memory = found ? *found : (object){0};
    const unsigned type = memory.kind == PRETEND_PINNED ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
    for (unsigned i = 0; i < count; i++) {
        if (asked[i] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE)
            *(unsigned *)answers[i] = found ? type : 0;
        else if (asked[i] == CU_POINTER_ATTRIBUTE_CONTEXT)
            *(CUcontext *)answers[i] = (CUcontext)memory.context;
        else if (asked[i] == CU_POINTER_ATTRIBUTE_BUFFER_ID)
            *(unsigned long long *)answers[i] = memory.id;
        else
            return CUDA_ERROR_NOT_SUPPORTED;
    }
    return CUDA_SUCCESS;
}

/* A pool's `bytes` are those lent out. It keeps all that it has taken until it is trimmed. */

CUresult cuMemPoolCreate(CUmemoryPool *pool, const CUmemPoolProps *properties)
{
    ENTER;
    CHECK(state.lacks_pools ? CUDA_ERROR_NOT_SUPPORTED : check_no_capture());
    *pool = (CUmemoryPool)make_object(PRETEND_POOL, NULL, properties->location.id);
    return CUDA_SUCCESS;
}

CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute which, void *value)
{
    ENTER;
    (void)which, (void)value;
    return check_object(pool, PRETEND_POOL);
}

/* Memory is free only once the work that used it has been waited for. */
CUresult cuMemPoolTrimTo(CUmemoryPool pool, size_t kept)
{
    ENTER;
    object *o = (object *)pool;
    CHECK(check_object(pool, PRETEND_POOL));
    CHECK(check_no_capture());
    if (kept == 0 && o->bytes == 0 && state.unfinished_launches == 0) {
        state.gpus[o->gpu].free_bytes += o->device_bytes;
        o->device_bytes = 0;
    }
    return CUDA_SUCCESS;
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr *address, size_t bytes, CUmemoryPool pool,
                                 CUstream stream)
{
    ENTER;
    object *from = (object *)pool;
    object *context = NULL;
    CHECK(check_object(pool, PRETEND_POOL));
    CHECK(context_of_stream(stream, &context));
    if (state.refuses_scratch)
        return CUDA_ERROR_OUT_OF_MEMORY;
    while (from->bytes + bytes > from->device_bytes)
        CHECK(take_device_bytes(from, POOL_CHUNK_BYTES));
    from->bytes += bytes;
    object *scratch = make_object(PRETEND_SCRATCH, NULL, from->gpu);
    scratch->pool = from;
    *address = give_data(scratch, bytes);
    return CUDA_SUCCESS;
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream)
{
    ENTER;
    object *context = NULL;
    object *scratch = NULL;
    CHECK(context_of_stream(stream, &context));
    CHECK(find_start(address, PRETEND_SCRATCH, &scratch));
    scratch->pool->bytes -= scratch->bytes;
    destroy_object(scratch);
    return CUDA_SUCCESS;
}

#include "tests/support/memory.h"

#include "base/error.h"
#include "base/numeric.h"
#include "blas/runtime/handle.h"
#include "tests/support/value.h"
#ifdef ANYBLAS_HAVE_VULKAN
#include "backends/vulkan/device/device.h"
#endif

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { FENCE_BYTES = 1 << 20 };

void *host_array(int64_t count, size_t element_bytes)
{
    void *array = calloc((size_t)MAX(count, 1), element_bytes);
    if (!array) {
        perror("host_array");
        abort();
    }
    return array;
}

const device_caps *caps_of(anyblasHandle_t handle)
{
    return &handle->dev->caps;
}

bool runs_on_cpu(anyblasHandle_t handle)
{
    anyblasDeviceInfo_t info;
    return anyblasGetDevice(handle, &info) == ANYBLAS_STATUS_SUCCESS &&
           info.kind == ANYBLAS_DEVICE_CPU;
}

#ifdef ANYBLAS_HAVE_VULKAN
/* Vulkan refuses operands outside its allocations, so a fenced block poses as one. */
typedef struct {
    heap_span span;
    vulkan_block memory;
} posing_block;

static anyblasStatus_t register_mapping(const device_block *block, size_t bytes)
{
    if (block->handle->dev->backend != &vulkan_backend || bytes == 0)
        return ANYBLAS_STATUS_SUCCESS;
    posing_block *posing = host_array(1, sizeof *posing);
    posing->span.block = &posing->memory;
    posing->memory = (vulkan_block){
        .address = address_of(block->address), .mapped = block->address, .is_cached = true};
    return registry_add(&as_vulkan(block->handle->dev)->allocations, posing->memory.address, bytes,
                        posing);
}

static void forget_mapping(const device_block *block)
{
    if (block->handle->dev->backend == &vulkan_backend)
        free(registry_remove(&as_vulkan(block->handle->dev)->allocations,
                             address_of(block->address)));
}
#else
#define register_mapping(block, bytes) ANYBLAS_STATUS_SUCCESS
#define forget_mapping(block) (void)0
#endif

static anyblasStatus_t map_between_fences(size_t bytes, device_block *block)
{
    const size_t usable = ROUND_UP(bytes, (size_t)sysconf(_SC_PAGESIZE));
    const size_t total = FENCE_BYTES + usable + FENCE_BYTES;
    char *mapping =
        mmap(NULL, total, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED)
        return FAIL_OUT_OF_MEMORY();
    block->mapping = mapping;
    block->mapped_bytes = total;
    block->address = mapping + FENCE_BYTES + usable - ROUND_UP(bytes, ALIGNED_BYTES);
    if (mprotect(mapping + FENCE_BYTES, usable, PROT_READ | PROT_WRITE) != 0)
        return FAIL_OUT_OF_MEMORY();
    return register_mapping(block, bytes);
}

anyblasStatus_t block_allocate(anyblasHandle_t handle, size_t bytes, bool fenced,
                               device_block *block)
{
    *block = (device_block){.handle = handle};
    if (fenced && runs_on_cpu(handle))
        return map_between_fences(bytes, block);
    return anyblasMalloc(handle, &block->address, bytes);
}

anyblasStatus_t block_write(const device_block *block, size_t offset, const void *from,
                            size_t bytes)
{
    if (bytes == 0)
        return ANYBLAS_STATUS_SUCCESS;
    char *to = (char *)block->address + offset;
    if (!block->mapping)
        return anyblasUpload(block->handle, to, from, bytes);
    TRY(anyblasSynchronize(block->handle));
    memcpy(to, from, bytes);
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t block_read(const device_block *block, size_t offset, void *to, size_t bytes)
{
    if (bytes == 0)
        return ANYBLAS_STATUS_SUCCESS;
    const char *from = (const char *)block->address + offset;
    if (!block->mapping)
        return anyblasDownload(block->handle, to, from, bytes);
    TRY(anyblasSynchronize(block->handle));
    memcpy(to, from, bytes);
    return ANYBLAS_STATUS_SUCCESS;
}

void block_free(device_block *block)
{
    if (block->mapping) {
        anyblasSynchronize(block->handle);
        forget_mapping(block);
        munmap(block->mapping, block->mapped_bytes);
    } else if (block->address) {
        anyblasFree(block->handle, block->address);
    }
    *block = (device_block){0};
}

/* Host and device memory for tests. */
#ifndef TESTS_SUPPORT_MEMORY_H
#define TESTS_SUPPORT_MEMORY_H

#include "backends/caps.h"

#include <anyblas/anyblas.h>
#include <stdbool.h>

/* Zeroed. Ends the process if there is no memory. */
__attribute__((returns_nonnull)) void *host_array(int64_t count, size_t element_bytes);

typedef struct {
    anyblasHandle_t handle;
    void *address;
    void *mapping; /* set if the block is host memory */
    size_t mapped_bytes;
} device_block;

const device_caps *caps_of(anyblasHandle_t handle);
bool runs_on_cpu(anyblasHandle_t handle);

/* A `fenced` block is for catching accesses past its end. On a GPU that is compute-sanitizer's
 * job. A CPU device's addresses are the host's own, so there the block ends, to within 16 bytes,
 * at a page that faults; its pages cost nothing until touched, so it may be huge. */
anyblasStatus_t block_allocate(anyblasHandle_t handle, size_t bytes, bool fenced,
                               device_block *block);
anyblasStatus_t block_write(const device_block *block, size_t offset, const void *from,
                            size_t bytes);
anyblasStatus_t block_read(const device_block *block, size_t offset, void *to, size_t bytes);
void block_free(device_block *block);

#endif

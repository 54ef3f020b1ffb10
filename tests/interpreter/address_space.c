#include "tests/interpreter/address_space.h"

#include "base/error.h"
#include "base/numeric.h"
#include "tests/support/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { REGION_BITS = 40, PAGE_BYTES = 1 << 16, ALIGNMENT = 256 };

/* Allocation i has region i + 1 to itself, and starts just short of the middle. So it has no more
 * alignment than is promised, and its addresses need a carry into their upper 32 bits. */
static device_address start_of(uint64_t index)
{
    return ((index + 1) << REGION_BITS) + (UINT64_C(1) << (REGION_BITS - 1)) - ALIGNMENT;
}

static uint64_t count_allocations(const address_space *space)
{
    return space->allocations.size / sizeof(allocation);
}

static allocation *nearest_allocation(const address_space *space, device_address address)
{
    const uint64_t index = (address >> REGION_BITS) - 1;
    allocation *all = (void *)space->allocations.data;
    return index < count_allocations(space) ? &all[index] : NULL;
}

anyblasStatus_t space_allocate(address_space *space, size_t bytes, device_address *address)
{
    const uint64_t index = count_allocations(space);
    if (bytes > MAX_ALLOCATION_BYTES || start_of(index) > INT64_MAX)
        return FAIL(ANYBLAS_STATUS_ALLOC_FAILED, "the device has no room for %zu bytes", bytes);
    allocation made = {start_of(index), bytes, NULL};
    made.pages = host_array(CEIL_DIV((int64_t)bytes, PAGE_BYTES), sizeof *made.pages);
    buffer_append(&space->allocations, &made, sizeof made);
    if (space->allocations.failed) {
        free(made.pages);
        return FAIL_OUT_OF_MEMORY();
    }
    *address = made.start;
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t space_free(address_space *space, device_address address)
{
    allocation *found = nearest_allocation(space, address);
    if (!found || found->start != address || found->bytes == 0)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "no allocation starts at 0x%" PRIx64, address);
    for (uint64_t page = 0; page < CEIL_DIV(found->bytes, PAGE_BYTES); page++)
        free(found->pages[page]);
    free(found->pages);
    *found = (allocation){.start = address};
    return ANYBLAS_STATUS_SUCCESS;
}

static void explain_miss(const allocation *nearest, device_address address, size_t bytes)
{
    if (!nearest)
        error_set("address 0x%" PRIx64 " is in no allocation", address);
    else if (nearest->bytes == 0)
        error_set("address 0x%" PRIx64 " is in an allocation that was freed", address);
    else
        error_set("%zu bytes at offset %" PRId64 " of an allocation of %" PRIu64, bytes,
                  (int64_t)(address - nearest->start), nearest->bytes);
}

static unsigned char *poisoned_page(const allocation *owner, uint64_t page)
{
    const size_t bytes = MIN(PAGE_BYTES, owner->bytes - page * PAGE_BYTES);
    return memset(host_array(1, bytes), POISON, bytes);
}

unsigned char *space_find(address_space *space, device_address address, size_t bytes)
{
    const allocation *found = nearest_allocation(space, address);
    const uint64_t offset = found ? address - found->start : 0;
    if (!found || offset >= found->bytes || bytes > found->bytes - offset) {
        explain_miss(found, address, bytes);
        return NULL;
    }
    const uint64_t page = offset / PAGE_BYTES;
    if (!found->pages[page])
        found->pages[page] = poisoned_page(found, page);
    return found->pages[page] + offset % PAGE_BYTES;
}

static size_t left_in_page(device_address address)
{
    return PAGE_BYTES - (address - start_of(0)) % PAGE_BYTES;
}

anyblasStatus_t space_write(address_space *space, device_address to, const void *from, size_t bytes)
{
    for (size_t done = 0; done < bytes; done += left_in_page(to + done)) {
        unsigned char *page = space_find(space, to + done, bytes - done);
        if (!page)
            return ANYBLAS_STATUS_INVALID_VALUE;
        memcpy(page, (const char *)from + done, MIN(bytes - done, left_in_page(to + done)));
    }
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t space_read(address_space *space, void *to, device_address from, size_t bytes)
{
    for (size_t done = 0; done < bytes; done += left_in_page(from + done)) {
        const unsigned char *page = space_find(space, from + done, bytes - done);
        if (!page)
            return ANYBLAS_STATUS_INVALID_VALUE;
        memcpy((char *)to + done, page, MIN(bytes - done, left_in_page(from + done)));
    }
    return ANYBLAS_STATUS_SUCCESS;
}

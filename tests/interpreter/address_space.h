/* Device memory. Allocations lie far apart, and a page takes no room until it is touched. */
#ifndef TESTS_INTERPRETER_ADDRESS_SPACE_H
#define TESTS_INTERPRETER_ADDRESS_SPACE_H

#include "backends/backend.h"

#define MAX_ALLOCATION_BYTES (UINT64_C(1) << 38)

/* Repeated, this byte is a NaN in every float type, and no valid address or index. */
enum { POISON = 0xff };

typedef struct {
    device_address start;
    uint64_t bytes; /* 0 once freed */
    unsigned char **pages;
} allocation;

/* Start from {0}. */
typedef struct {
    buffer allocations; /* every one ever made, since addresses are not reused */
} address_space;

anyblasStatus_t space_allocate(address_space *space, size_t bytes, device_address *address);
anyblasStatus_t space_free(address_space *space, device_address address);
anyblasStatus_t space_write(address_space *space, device_address to, const void *from,
                            size_t bytes);
anyblasStatus_t space_read(address_space *space, void *to, device_address from, size_t bytes);

/* The host's copy of `bytes` bytes, as far as the next multiple of 256 in the address at least.
 * Unless they all lie in one allocation, gives NULL and sets the error message. */
unsigned char *space_find(address_space *space, device_address address, size_t bytes);

#endif

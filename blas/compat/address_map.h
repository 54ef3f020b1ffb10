/* A map from addresses, which is read with no lock. A zeroed one is empty. */
#ifndef BLAS_COMPAT_ADDRESS_MAP_H
#define BLAS_COMPAT_ADDRESS_MAP_H

#include <stdbool.h>

enum { BUCKET_BITS = 8 };

typedef struct {
    struct slot *_Atomic buckets[1 << BUCKET_BITS];
} address_map;

/* NULL if the address is not there. */
void *map_find(const address_map *map, const void *address);

/* False for want of memory. */
bool map_add(address_map *map, const void *address, void *value);

/* Whether it was there. */
bool map_remove(address_map *map, const void *address);

#endif

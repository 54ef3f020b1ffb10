#include "blas/compat/address_map.h"

#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>

/* Slots are reused and never freed, so that readers need no lock. */
typedef struct slot {
    const void *_Atomic address; /* NULL while it is free */
    void *value;
    struct slot *next;
} slot;

static pthread_mutex_t adding = PTHREAD_MUTEX_INITIALIZER;

static size_t bucket_of(const void *address)
{
    return (uintptr_t)address * UINT64_C(0x9E3779B97F4A7C15) >> (64 - BUCKET_BITS);
}

static slot *find_slot(slot *first, const void *address)
{
    while (first && first->address != address)
        first = first->next;
    return first;
}

static slot *slot_of(const address_map *map, const void *address)
{
    return address ? find_slot(map->buckets[bucket_of(address)], address) : NULL;
}

void *map_find(const address_map *map, const void *address)
{
    const slot *found = slot_of(map, address);
    return found ? found->value : NULL;
}

bool map_add(address_map *map, const void *address, void *value)
{
    slot *_Atomic *bucket = &map->buckets[bucket_of(address)];
    pthread_mutex_lock(&adding);
    slot *place = find_slot(*bucket, NULL);
    if (!place) {
        place = calloc(1, sizeof *place);
        if (place) {
            place->next = *bucket;
            *bucket = place;
        }
    }
    if (place) {
        place->value = value;
        place->address = address;
    }
    pthread_mutex_unlock(&adding);
    return place != NULL;
}

bool map_remove(address_map *map, const void *address)
{
    slot *place = slot_of(map, address);
    if (place)
        place->address = NULL;
    return place != NULL;
}

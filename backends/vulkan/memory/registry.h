/* Live objects by address range, so that a pointer from the caller is looked up, never trusted.
 * Threads may share one. */
#ifndef BACKENDS_VULKAN_MEMORY_REGISTRY_H
#define BACKENDS_VULKAN_MEMORY_REGISTRY_H

#include <anyblas/types.h>
#include <pthread.h>

typedef struct {
    pthread_mutex_t lock;
    void *tree; /* tsearch's */
} registry;

/* A range that overlaps another is refused. */
anyblasStatus_t registry_add(registry *objects, uint64_t start, uint64_t bytes, void *object);

/* The object whose range holds all of these bytes, or NULL. */
void *registry_find(registry *objects, uint64_t start, uint64_t bytes);

/* The object that holds an address, or NULL. `bytes` gets those from there to its end. */
void *registry_find_rest(registry *objects, uint64_t start, uint64_t *bytes);

/* Forgets and returns the object whose range starts here, or NULL. */
void *registry_remove(registry *objects, uint64_t start);

/* The same for any one, or NULL if there is none. */
void *registry_remove_any(registry *objects);

#endif

#define _XOPEN_SOURCE 700 /* for tsearch */
#include "backends/vulkan/memory/registry.h"

#include "base/error.h"

#include <search.h>
#include <stdbool.h>
#include <stdlib.h>

typedef struct {
    uint64_t start, last;
    void *object;
} entry;

/* Ranges that overlap are equal, so a range of one byte finds the entry that holds it. */
static int compare(const void *left, const void *right)
{
    const entry *x = left, *y = right;
    return (x->start > y->last) - (x->last < y->start);
}

static entry *find(registry *objects, uint64_t address)
{
    entry *const *node =
        (entry *const *)tfind(&(entry){address, address, NULL}, &objects->tree, compare);
    return node ? *node : NULL;
}

anyblasStatus_t registry_add(registry *objects, uint64_t start, uint64_t bytes, void *object)
{
    entry *added = malloc(sizeof *added);
    if (!added)
        return FAIL_OUT_OF_MEMORY();
    *added = (entry){start, start + bytes - 1, object};
    pthread_mutex_lock(&objects->lock);
    const bool has_room = tsearch(added, &objects->tree, compare) != NULL;
    pthread_mutex_unlock(&objects->lock);
    if (has_room)
        return ANYBLAS_STATUS_SUCCESS;
    free(added);
    return FAIL_OUT_OF_MEMORY();
}

void *registry_find_rest(registry *objects, uint64_t start, uint64_t *bytes)
{
    void *object = NULL;
    pthread_mutex_lock(&objects->lock);
    const entry *range = find(objects, start);
    if (range) {
        object = range->object;
        *bytes = range->last - start + 1;
    }
    pthread_mutex_unlock(&objects->lock);
    return object;
}

void *registry_find(registry *objects, uint64_t start, uint64_t bytes)
{
    uint64_t rest = 0;
    void *object = registry_find_rest(objects, start, &rest);
    return bytes <= rest ? object : NULL;
}

void *registry_remove(registry *objects, uint64_t start)
{
    void *object = NULL;
    pthread_mutex_lock(&objects->lock);
    entry *range = find(objects, start);
    if (range && range->start == start) {
        object = range->object;
        tdelete(range, &objects->tree, compare);
        free(range);
    }
    pthread_mutex_unlock(&objects->lock);
    return object;
}

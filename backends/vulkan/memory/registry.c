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

static entry *find(registry *objects, uint64_t start, uint64_t last)
{
    entry *const *node =
        (entry *const *)tfind(&(entry){start, last, NULL}, &objects->tree, compare);
    return node ? *node : NULL;
}

anyblasStatus_t registry_add(registry *objects, uint64_t start, uint64_t bytes, void *object)
{
    entry *added = malloc(sizeof *added);
    if (!added)
        return FAIL_OUT_OF_MEMORY();
    *added = (entry){start, start + bytes - 1, object};
    pthread_mutex_lock(&objects->lock);
    entry *const *node = (entry *const *)tsearch(added, &objects->tree, compare);
    const bool is_added = node && *node == added;
    pthread_mutex_unlock(&objects->lock);
    if (is_added)
        return ANYBLAS_STATUS_SUCCESS;
    free(added);
    return node ? FAIL(ANYBLAS_STATUS_INVALID_VALUE,
                       "its addresses overlap a registered buffer or an allocation")
                : FAIL_OUT_OF_MEMORY();
}

void *registry_find_rest(registry *objects, uint64_t start, uint64_t *bytes)
{
    void *object = NULL;
    pthread_mutex_lock(&objects->lock);
    const entry *range = find(objects, start, start);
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

/* With the lock held. */
static void *remove_entry(registry *objects, entry *range)
{
    void *object = range->object;
    tdelete(range, &objects->tree, compare);
    free(range);
    return object;
}

void *registry_remove(registry *objects, uint64_t start)
{
    pthread_mutex_lock(&objects->lock);
    entry *range = find(objects, start, start);
    void *object = range && range->start == start ? remove_entry(objects, range) : NULL;
    pthread_mutex_unlock(&objects->lock);
    return object;
}

void *registry_remove_any(registry *objects)
{
    pthread_mutex_lock(&objects->lock);
    entry *range = find(objects, 0, UINT64_MAX);
    void *object = range ? remove_entry(objects, range) : NULL;
    pthread_mutex_unlock(&objects->lock);
    return object;
}

#include "dispatch/dispatcher.h"

#include "base/error.h"

#include <stdlib.h>

static pthread_mutex_t dispatchers_lock = PTHREAD_MUTEX_INITIALIZER;
static dispatcher *dispatchers;

static dispatcher *find_or_add(device *dev)
{
    for (dispatcher *d = dispatchers; d; d = d->next)
        if (d->dev == dev)
            return d;
    dispatcher *added = calloc(1, sizeof *added);
    if (!added)
        return NULL;
    added->dev = dev;
    plan_cache_init(&added->plans);
    kernel_cache_init(&added->kernels, dev, KERNEL_CACHE_CAPACITY);
    added->next = dispatchers;
    dispatchers = added;
    return added;
}

anyblasStatus_t dispatcher_attach(device *dev, dispatcher **attached)
{
    pthread_mutex_lock(&dispatchers_lock);
    *attached = find_or_add(dev);
    if (*attached)
        (*attached)->handles++;
    pthread_mutex_unlock(&dispatchers_lock);
    return *attached ? ANYBLAS_STATUS_SUCCESS : FAIL_OUT_OF_MEMORY();
}

static void unlist(const dispatcher *d)
{
    dispatcher **link = &dispatchers;
    while (*link != d)
        link = &(*link)->next;
    *link = d->next;
}

void dispatcher_detach(dispatcher *d)
{
    device *dev = d->dev;
    pthread_mutex_lock(&dispatchers_lock);
    const bool was_last = --d->handles == 0;
    if (was_last && dev->is_borrowed)
        unlist(d);
    pthread_mutex_unlock(&dispatchers_lock);
    if (was_last && dev->is_borrowed) {
        kernel_cache_free(&d->kernels);
        plan_cache_free(&d->plans);
        free(d);
    } else if (was_last) {
        dev->backend->trim(dev);
    }
}

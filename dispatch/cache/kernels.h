/* A device's loaded kernels. Beyond its capacity, the least recently used one is unloaded. */
#ifndef DISPATCH_CACHE_KERNELS_H
#define DISPATCH_CACHE_KERNELS_H

#include "backends/backend.h"
#include "ptx/spec.h"

#include <pthread.h>

enum { KERNEL_CACHE_CAPACITY = 256, KERNEL_CACHE_BUCKETS = 256 };

typedef struct cached_kernel {
    kernel_spec spec;
    device_kernel *kernel;
    ir_argument_layout arguments;
    int users;
    bool is_captured; /* a graph may replay it at any time, so it stays */
    uint64_t last_use;
    struct cached_kernel *next;
} cached_kernel;

typedef struct {
    device *dev;
    pthread_mutex_t lock;
    cached_kernel *buckets[KERNEL_CACHE_BUCKETS];
    int capacity;
    int count; /* of those that no graph holds */
    uint64_t clock;
} kernel_cache;

/* Loads a kernel that the caller will keep, through the cache on disk. Frees the program. */
anyblasStatus_t load_program(device *dev, ir_kernel *program, device_kernel **kernel);

/* How often this thread has had to wait for the compiler. */
unsigned count_own_compiles(void);

void kernel_cache_init(kernel_cache *cache, device *dev, int capacity);

/* Unloads them all. None may be in use. */
void kernel_cache_free(kernel_cache *cache);

/* Finds the kernel, or builds it without holding up other threads. It stays until released. */
anyblasStatus_t kernel_cache_acquire(kernel_cache *cache, const kernel_spec *spec,
                                     bool is_capturing, cached_kernel **acquired);
void kernel_cache_release(kernel_cache *cache, cached_kernel *acquired);

#endif

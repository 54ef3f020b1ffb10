#include "dispatch/cache/kernels.h"

#include "base/hash.h"
#include "base/process.h"
#include "dispatch/cache/disk.h"
#include "ptx/gemm/epilogue/formula.h"
#include "ptx/kinds.h"

#include <stdlib.h>

static _Thread_local unsigned own_compiles;

unsigned count_own_compiles(void)
{
    return own_compiles;
}

/* An entry is written again if loading renewed it: it was compiled ahead, or by an older driver. */
static bool load_from_disk(const cache_folder *folder, device *dev, const ir_kernel *program,
                           const buffer *source, buffer *binary, device_kernel **kernel)
{
    if (!disk_cache_read(folder, &dev->info, source, binary))
        return false;
    const uint64_t as_read = hash_bytes(binary->data, binary->size);
    if (dev->backend->load(dev, program, binary, kernel) != ANYBLAS_STATUS_SUCCESS)
        return false;
    if (hash_bytes(binary->data, binary->size) != as_read)
        disk_cache_write(folder, &dev->info, source, binary);
    return true;
}

static anyblasStatus_t print_and_load(device *dev, const ir_kernel *program, buffer *source,
                                      buffer *binary, device_kernel **kernel)
{
    TRY(caps_print_kernel(&dev->caps, program, source));
    const cache_folder folder = find_cache_folder();
    if (load_from_disk(&folder, dev, program, source, binary, kernel))
        return ANYBLAS_STATUS_SUCCESS;
    buffer_free(binary);
    TRY(dev->backend->compile(dev, source, binary));
    TRY(dev->backend->load(dev, program, binary, kernel));
    disk_cache_write(&folder, &dev->info, source, binary);
    own_compiles++;
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t load_program(device *dev, ir_kernel *program, device_kernel **kernel)
{
    buffer source = {0};
    buffer binary = {0};
    anyblasStatus_t status = compiler_enter(COMPILER_ROOM);
    if (status == ANYBLAS_STATUS_SUCCESS) {
        status = print_and_load(dev, program, &source, &binary, kernel);
        compiler_leave();
    }
    ir_kernel_free(program);
    buffer_free(&source);
    buffer_free(&binary);
    return status;
}

static anyblasStatus_t build_kernel(device *dev, cached_kernel *entry)
{
    ir_kernel program;
    TRY(kernel_generate(&entry->spec, &dev->caps.limits, &program));
    entry->arguments = program.arguments;
    return load_program(dev, &program, &entry->kernel);
}

void kernel_cache_init(kernel_cache *cache, device *dev, int capacity)
{
    *cache = (kernel_cache){.dev = dev, .capacity = capacity};
    pthread_mutex_init(&cache->lock, NULL);
}

/* Takes the spec's kernel. If there is none, takes and adds `built`, which may be NULL. */
static cached_kernel *take(kernel_cache *cache, const kernel_spec *spec, bool is_capturing,
                           cached_kernel *built)
{
    pthread_mutex_lock(&cache->lock);
    cached_kernel **link = &cache->buckets[hash_bytes(spec, sizeof *spec) % KERNEL_CACHE_BUCKETS];
    while (*link && memcmp(&(*link)->spec, spec, sizeof *spec) != 0)
        link = &(*link)->next;
    if (!*link && built) {
        *link = built;
        cache->count++;
    }
    cached_kernel *found = *link;
    if (found) {
        found->users++;
        found->last_use = ++cache->clock;
        cache->count -= is_capturing && !found->is_captured;
        found->is_captured |= is_capturing;
    }
    pthread_mutex_unlock(&cache->lock);
    return found;
}

static cached_kernel *remove_surplus(kernel_cache *cache)
{
    pthread_mutex_lock(&cache->lock);
    cached_kernel **oldest = NULL;
    for (int i = 0; i < KERNEL_CACHE_BUCKETS && cache->count > cache->capacity; i++)
        for (cached_kernel **link = &cache->buckets[i]; *link; link = &(*link)->next)
            if ((*link)->users == 0 && !(*link)->is_captured &&
                (!oldest || (*link)->last_use < (*oldest)->last_use))
                oldest = link;
    cached_kernel *removed = oldest ? *oldest : NULL;
    if (removed) {
        *oldest = removed->next;
        cache->count--;
    }
    pthread_mutex_unlock(&cache->lock);
    return removed;
}

static void discard(kernel_cache *cache, cached_kernel *entry)
{
    cache->dev->backend->unload(cache->dev, entry->kernel);
    release_formula(entry->spec.formula);
    free(entry);
}

void kernel_cache_free(kernel_cache *cache)
{
    for (int i = 0; i < KERNEL_CACHE_BUCKETS; i++) {
        for (cached_kernel *each = cache->buckets[i], *next = NULL; each; each = next) {
            next = each->next;
            discard(cache, each);
        }
    }
    pthread_mutex_destroy(&cache->lock);
}

static anyblasStatus_t prepare(kernel_cache *cache, cached_kernel **acquired)
{
    device *dev = cache->dev;
    const anyblasStatus_t status = dev->backend->prepare
                                       ? dev->backend->prepare(dev, (*acquired)->kernel)
                                       : ANYBLAS_STATUS_SUCCESS;
    if (status != ANYBLAS_STATUS_SUCCESS) {
        kernel_cache_release(cache, *acquired);
        *acquired = NULL;
    }
    return status;
}

anyblasStatus_t kernel_cache_acquire(kernel_cache *cache, const kernel_spec *spec,
                                     bool is_capturing, cached_kernel **acquired)
{
    *acquired = take(cache, spec, is_capturing, NULL);
    if (*acquired)
        return prepare(cache, acquired);

    cached_kernel *built = calloc(1, sizeof *built);
    if (!built)
        return FAIL_OUT_OF_MEMORY();
    built->spec = *spec;
    const anyblasStatus_t status = build_kernel(cache->dev, built);
    if (status != ANYBLAS_STATUS_SUCCESS) {
        free(built);
        return status;
    }
    hold_formula(spec->formula);
    *acquired = take(cache, spec, is_capturing, built);
    if (*acquired != built)
        discard(cache, built); /* another thread was quicker */
    for (cached_kernel *old = NULL; !is_capturing && (old = remove_surplus(cache));)
        discard(cache, old);
    return prepare(cache, acquired);
}

void kernel_cache_release(kernel_cache *cache, cached_kernel *acquired)
{
    pthread_mutex_lock(&cache->lock);
    acquired->users--;
    pthread_mutex_unlock(&cache->lock);
}

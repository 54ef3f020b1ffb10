/* Compiled kernels, kept between processes. Nothing here can fail: without a usable entry the
 * caller compiles again. */
#ifndef DISPATCH_CACHE_DISK_H
#define DISPATCH_CACHE_DISK_H

#include "backends/backend.h"

typedef struct {
    char path[4096]; /* empty if there is none */
    bool is_named;   /* by ANYBLAS_CACHE_DIR */
} cache_folder;

/* It reads the environment, which only a caller's thread may: the program might be changing it. */
cache_folder find_cache_folder(void);

/* Whether a binary was found for this source, library version, driver and device. */
bool disk_cache_read(const cache_folder *folder, const anyblasDeviceInfo_t *device_info,
                     const buffer *source, buffer *binary);

/* Whether it was written. Also bounds the cache: only a compile pays for that, never a warm start.
 */
bool disk_cache_write(const cache_folder *folder, const anyblasDeviceInfo_t *device_info,
                      const buffer *source, const buffer *binary);

#endif

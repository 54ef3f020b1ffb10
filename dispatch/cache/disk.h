/* Compiled kernels, kept between processes. Nothing here can fail: without a usable entry the
 * caller compiles again. */
#ifndef DISPATCH_CACHE_DISK_H
#define DISPATCH_CACHE_DISK_H

#include "backends/backend.h"

/* Whether a binary was found for this source, library version, driver and device. */
bool disk_cache_read(const anyblasDeviceInfo_t *device_info, const buffer *source, buffer *binary);

/* Also bounds the cache. Only a compile pays for that, never a warm start. */
void disk_cache_write(const anyblasDeviceInfo_t *device_info, const buffer *source,
                      const buffer *binary);

#endif

/* The device that a table of tuned choices is for. */
#ifndef BLAS_SELECTOR_TUNING_SCOPE_H
#define BLAS_SELECTOR_TUNING_SCOPE_H

#include "backends/backend.h"

typedef struct {
    const device_caps *caps;
    const char *device_name; /* NULL: any device of the target */
    int64_t pool_bytes;
} tuning_scope;

static inline tuning_scope scope_of_device(const device *dev)
{
    return (tuning_scope){&dev->caps, dev->info.name, scratch_pool_bytes(dev)};
}

#endif

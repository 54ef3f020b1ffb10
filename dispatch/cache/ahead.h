/* Threads of low priority that compile kernels into the disk cache before they are needed. No call
 * waits for them or chooses by what they have done, and they touch no device. */
#ifndef DISPATCH_CACHE_AHEAD_H
#define DISPATCH_CACHE_AHEAD_H

#include "backends/backend.h"
#include "ptx/spec.h"

/* Reads ANYBLAS_COMPILE_THREADS. */
anyblasStatus_t settle_compile_threads(void);

bool can_compile_ahead(const device *dev);

/* The kernel with the least `delay` goes first. */
void queue_ahead(device *dev, const kernel_spec *spec, double delay);

/* Starts threads for what is queued. They end when it is done. */
void start_compiling_ahead(void);

#endif

/* Finds devices, ranks them and opens one. */
#ifndef BACKENDS_DISCOVERY_H
#define BACKENDS_DISCOVERY_H

#include "backends/backend.h"

enum { MAX_DEVICES = 64 };

/* The back ends of this build, preferred first, ending in NULL. */
extern const backend *const built_backends[];

/* Writes the usable devices, best first, and how many there are. Fails if it finds none, and a
 * back end lacked the memory to look. */
anyblasStatus_t discover_devices(const backend *const *backends,
                                 anyblasDeviceInfo_t devices[MAX_DEVICES], int *found);

/* `choice` is "cuda", "vulkan:1", "cuda:current" or the like, or NULL for the best device. A back
 * end is not started if an earlier one has a device. The caller's memory is on the device that it
 * already works with, so no other of that back end's takes its place, even if it is unusable. */
anyblasStatus_t open_device(const backend *const *backends, const char *choice, device **opened);

/* The same with ANYBLAS_DEVICE as the choice. */
anyblasStatus_t open_usual_device(const backend *const *backends, device **opened);

/* The same, for calls that have no handle to keep the answer in. A thread's last answer stands
 * until its choice or its current context changes. */
anyblasStatus_t recall_usual_device(const backend *const *backends, device **opened);

#endif

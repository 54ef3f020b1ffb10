/* A Vulkan device with a small kernel. Its driver is watched, and made to fail, by replacing
 * entries in the device's table of functions. */
#ifndef TESTS_WATCHED_DEVICE_H
#define TESTS_WATCHED_DEVICE_H

#include "fixture.h"
#include "vulkan_device.h"

enum { THREADS = 32, COUNTER_BYTES = THREADS * sizeof(uint32_t) };

static const backend *const api = &vulkan_backend;
extern device *dev;
extern vulkan_device *vulkan;
extern vulkan_device_api driver; /* the real functions */
extern atomic_int submissions, allocations, live_allocations, live_buffers;

/* The kernel: to[thread] = from[thread] + 1 */

typedef struct {
    device_address to, from;
} increment_arguments;

extern ir_signature signature;
extern buffer spirv;
extern device_kernel *increment;

void open_watched_device(void);
void close_watched_device(void);

/* Later allocations are not mapped, as on a discrete GPU. */
void use_staging(void);

/* Later launches have more arguments than push constants hold. */
void use_long_arguments(void);

/* Of the watched calls that can fail, the `number`th from now gives `result`. */
void fail_call(int number, VkResult result);

anyblasStatus_t launch_increment(anyblasStream_t stream, device_address to, device_address from);

/* Adds 2 to the counters, by way of scratch memory. */
anyblasStatus_t launch_through_scratch(anyblasStream_t stream, device_address counters,
                                       size_t scratch_bytes);

device_address new_counters(void);
void expect_counters(anyblasStream_t stream, device_address counters, uint32_t want);

#endif

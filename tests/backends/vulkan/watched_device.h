/* A Vulkan device with a watched driver and a small kernel. */
#ifndef TESTS_BACKENDS_VULKAN_WATCHED_DEVICE_H
#define TESTS_BACKENDS_VULKAN_WATCHED_DEVICE_H

#include "backends/vulkan/device/device.h"
#include "tests/backends/vulkan/watched_driver.h"
#include "tests/support/fixture.h"

enum { THREADS = 32, COUNTER_BYTES = THREADS * sizeof(uint32_t) };

static const backend *const api = &vulkan_backend;
extern device *dev;
extern vulkan_device *vulkan;

/* The kernel: to[thread] = from[thread] + 1 */

typedef struct {
    device_address to, from;
} increment_arguments;

extern ir_signature signature;
extern buffer spirv;
extern device_kernel *increment;

/* The device that ANYBLAS_DEVICE names, if that is a Vulkan one, else the best of those. */
const char *vulkan_device_name(void);

/* `opening` is the status of opening that device. */
void skip_without_vulkan(anyblasStatus_t opening);

void open_watched_device(void);
void close_watched_device(void);

/* Later allocations are not mapped, as on a discrete GPU. There must be no earlier ones left. */
void use_staging(void);

/* Later launches have more arguments than push constants hold. */
void use_long_arguments(void);

anyblasStatus_t launch_increment(anyblasStream_t stream, device_address to, device_address from);

/* Adds 1 to the counters, with a launch that is said to take so long. */
anyblasStatus_t launch_lasting(double microseconds, device_address counters);

/* Adds 2 to the counters, by way of scratch memory. */
anyblasStatus_t launch_through_scratch(anyblasStream_t stream, device_address counters,
                                       size_t scratch_bytes);

device_address new_counters(void);
void expect_counters(anyblasStream_t stream, device_address counters, uint32_t want);

#endif

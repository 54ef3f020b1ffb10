/* Stands between the back end and its driver, to count calls and objects and to make calls fail. */
#ifndef TESTS_BACKENDS_VULKAN_WATCHED_DRIVER_H
#define TESTS_BACKENDS_VULKAN_WATCHED_DRIVER_H

#include "backends/vulkan/device/loader.h"

#include <stdatomic.h>

extern vulkan_device_api driver; /* the real functions */
extern atomic_int submissions, allocations;
extern atomic_int live_allocations, live_buffers, live_pipelines;
extern atomic_int live_others; /* pipeline caches, shader modules and query pools */

/* For the device that is opened next. */
anyblasStatus_t watch_driver(void);

/* Of the calls that can fail, the `number`th from now gives `result`. */
void fail_call(int number, VkResult result);

/* That call and all later ones do, until `stop_failing`. */
void fail_calls_from(int number, VkResult result);
void stop_failing(void);

/* The first function that was made to fail, without its "vk", or NULL. */
extern const char *failed_function;

#endif

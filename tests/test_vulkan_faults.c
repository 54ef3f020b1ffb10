/* The Vulkan run time, when its driver fails. */
#include "vulkan/watched_device.h"

TestSuite(vulkan_faults, .init = open_watched_device, .fini = close_watched_device);

Test(vulkan_faults, running_out_of_memory_at_any_step_leaks_nothing)
{
    enum { STEPS = 3 }; /* the buffer, its memory, and binding them */
    device_address address = 0;
    for (int step = 1; step <= STEPS; step++) {
        fail_call(step, VK_ERROR_OUT_OF_DEVICE_MEMORY);
        EXPECT_REFUSAL(api->allocate(dev, 1, &address), ANYBLAS_STATUS_ALLOC_FAILED, "memory");
        fail_call(step, VK_ERROR_OUT_OF_HOST_MEMORY);
        EXPECT_REFUSAL(api->acquire_scratch(dev, NULL, 1, &address), ANYBLAS_STATUS_ALLOC_FAILED,
                       "memory");
    }
    cr_expect_eq(live_allocations + live_buffers, 0);
    cr_expect_eq(vulkan->allocator.block_count, 0);
}

Test(vulkan_faults, a_call_that_could_not_be_queued_may_be_tried_again)
{
    use_staging();
    const device_address counters = new_counters();
    api->trim(dev);
    uint32_t value = 0;
    fail_call(1, VK_ERROR_OUT_OF_HOST_MEMORY);
    EXPECT_REFUSAL(api->download(dev, NULL, &value, counters, sizeof value),
                   ANYBLAS_STATUS_ALLOC_FAILED, "memory");
    fail_call(1, VK_ERROR_OUT_OF_HOST_MEMORY);
    EXPECT_REFUSAL(launch_increment(NULL, counters, counters), ANYBLAS_STATUS_ALLOC_FAILED,
                   "memory");
    REQUIRE(launch_increment(NULL, counters, counters));
    expect_counters(NULL, counters, 1);
}

/* Nothing may wait for the work that was lost, or report success after it. */
static void expect_dead_device(device_address counters, const char *reason)
{
    const anyblasStatus_t dead = ANYBLAS_STATUS_EXECUTION_FAILED;
    uint32_t value = 0;
    EXPECT_REFUSAL(api->synchronize(dev, NULL), dead, reason);
    EXPECT_REFUSAL(launch_increment(NULL, counters, counters), dead, reason);
    EXPECT_REFUSAL(api->download(dev, NULL, &value, counters, sizeof value), dead, reason);
    EXPECT_REFUSAL(api->free(dev, counters), dead, reason);
    api->unload(dev, increment);
    api->trim(dev);
    cr_expect_eq(live_allocations, 0);
}

Test(vulkan_faults, a_submission_that_fails_is_reported_from_then_on, .timeout = 120)
{
    const device_address counters = new_counters();
    for (int i = 0; i < BATCH_COMMANDS + 1; i++)
        REQUIRE(launch_increment(NULL, counters, counters));
    fail_call(1, VK_ERROR_OUT_OF_DEVICE_MEMORY);
    expect_dead_device(counters, "memory");
}

static VkResult wait_and_lose_device(VkDevice owner, const VkSemaphoreWaitInfo *info,
                                     uint64_t timeout)
{
    (void)driver.WaitSemaphores(owner, info, timeout);
    return VK_ERROR_DEVICE_LOST;
}

Test(vulkan_faults, a_lost_device_is_reported_from_then_on, .timeout = 120)
{
    const device_address counters = new_counters();
    REQUIRE(launch_increment(NULL, counters, counters));
    vulkan->context.api.WaitSemaphores = wait_and_lose_device;
    expect_dead_device(counters, "lost");
}

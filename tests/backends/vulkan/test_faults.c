/* The Vulkan run time, when one call of its driver fails. */
#include "tests/backends/vulkan/watched_device.h"

TestSuite(vulkan_faults, .init = open_watched_device, .fini = close_watched_device);

Test(vulkan_faults, with_no_room_for_a_slab_a_small_request_is_still_met)
{
    REQUIRE(vulkan_reserve_scratch(vulkan));
    fail_call(2, VK_ERROR_OUT_OF_DEVICE_MEMORY);
    const device_address counters = new_counters();
    cr_expect_str_eq(failed_function, "AllocateMemory");
    REQUIRE(launch_increment(NULL, counters, counters));
    expect_counters(NULL, counters, 1);
    REQUIRE(api->free(dev, counters));
    api->trim(dev);
    cr_expect_eq(live_allocations + live_buffers, 0);
}

Test(vulkan_faults, a_submission_that_runs_out_of_memory_is_made_again)
{
    const device_address counters = new_counters();
    REQUIRE(launch_increment(NULL, counters, counters));
    fail_call(2, VK_ERROR_OUT_OF_DEVICE_MEMORY);
    expect_counters(NULL, counters, 1);
    cr_expect_str_eq(failed_function, "QueueSubmit");
}

Test(vulkan_faults, a_batch_that_cannot_start_for_want_of_memory_is_started_again)
{
    const device_address counters = new_counters();
    REQUIRE(launch_lasting(BATCH_MICROSECONDS, counters));
    fail_call(1, VK_ERROR_OUT_OF_HOST_MEMORY);
    REQUIRE(launch_increment(NULL, counters, counters));
    cr_expect_str_eq(failed_function, "BeginCommandBuffer");
    expect_counters(NULL, counters, 2);
}

Test(vulkan_faults, a_wait_that_runs_out_of_memory_is_made_again)
{
    const device_address counters = new_counters();
    REQUIRE(launch_increment(NULL, counters, counters));
    fail_call(3, VK_ERROR_OUT_OF_HOST_MEMORY);
    expect_counters(NULL, counters, 1);
    cr_expect_str_eq(failed_function, "WaitSemaphores");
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
    cr_expect_eq(live_allocations + live_pipelines, 0);
}

Test(vulkan_faults, a_batch_that_was_lost_is_reported_from_then_on)
{
    const device_address counters = new_counters();
    REQUIRE(launch_lasting(BATCH_MICROSECONDS, counters));
    REQUIRE(launch_increment(NULL, counters, counters));
    fail_call(1, VK_ERROR_OUT_OF_DEVICE_MEMORY);
    expect_dead_device(counters, "memory");
    cr_expect_str_eq(failed_function, "EndCommandBuffer");
}

Test(vulkan_faults, a_lost_device_is_reported_from_then_on)
{
    const device_address counters = new_counters();
    REQUIRE(launch_increment(NULL, counters, counters));
    fail_call(3, VK_ERROR_DEVICE_LOST);
    expect_dead_device(counters, "lost");
    cr_expect_str_eq(failed_function, "WaitSemaphores");
}

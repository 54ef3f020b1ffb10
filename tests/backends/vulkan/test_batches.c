/* What goes into a submission, and when it is made. The device is said to be busy or idle, whatever
 * it is doing, so that nothing here depends on time. */
#include "tests/backends/vulkan/watched_device.h"

static device_address counters;
static bool is_idle;
static int polls, bindings, narrow_barriers;

static VkResult say_progress(VkDevice owner, VkSemaphore timeline, uint64_t *finished)
{
    (void)owner, (void)timeline;
    polls++;
    *finished = vulkan->queue.submitted - !is_idle;
    return VK_SUCCESS;
}

static void count_binding(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline)
{
    bindings++;
    driver.CmdBindPipeline(commands, point, pipeline);
}

static void count_barrier(VkCommandBuffer commands, VkPipelineStageFlags before,
                          VkPipelineStageFlags after, VkDependencyFlags flags, uint32_t count,
                          const VkMemoryBarrier *barriers, uint32_t buffer_count,
                          const VkBufferMemoryBarrier *buffers, uint32_t image_count,
                          const VkImageMemoryBarrier *images)
{
    narrow_barriers += (before | after) == VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
    driver.CmdPipelineBarrier(commands, before, after, flags, count, barriers, buffer_count,
                              buffers, image_count, images);
}

/* The counters start at 1, after one batch. */
static void open_busy_device(void)
{
    open_watched_device();
    use_staging();
    counters = new_counters();
    REQUIRE(launch_increment(NULL, counters, counters));
    expect_counters(NULL, counters, 1);
    vulkan->context.api.GetSemaphoreCounterValue = say_progress;
    vulkan->context.api.CmdBindPipeline = count_binding;
    vulkan->context.api.CmdPipelineBarrier = count_barrier;
    submissions = 0;
}

TestSuite(vulkan_batches, .init = open_busy_device, .fini = close_watched_device);

static void launch_many(int count, double microseconds)
{
    for (int i = 0; i < count; i++)
        REQUIRE(launch_lasting(microseconds, counters));
}

Test(vulkan_batches, a_busy_device_gets_full_batches_and_nothing_is_allocated)
{
    enum { LAUNCHES = 10000 };
    REQUIRE(launch_through_scratch(NULL, counters, SCRATCH_POOL_CALL_BYTES));
    const int allocations_when_warm = allocations;
    for (size_t i = 1; i < LAUNCHES / 2; i++)
        REQUIRE(launch_through_scratch(NULL, counters, i * 4096));
    cr_expect_eq(submissions, LAUNCHES / BATCH_COMMANDS);
    cr_expect_leq(polls, LAUNCHES * COMMAND_MICROSECONDS / IDLE_BATCH_MICROSECONDS);
    cr_expect_eq(allocations, allocations_when_warm);
    expect_counters(NULL, counters, 1 + LAUNCHES);
}

Test(vulkan_batches, longer_launches_fill_a_batch_by_their_time)
{
    launch_many(45, BATCH_MICROSECONDS / 10.0);
    cr_expect_eq(submissions, 4);
    expect_counters(NULL, counters, 1 + 45);
}

Test(vulkan_batches, an_idle_device_gets_a_lone_launch_at_once)
{
    is_idle = true;
    launch_many(1, IDLE_BATCH_MICROSECONDS);
    cr_expect_eq(submissions, 1);
}

Test(vulkan_batches, a_device_that_falls_idle_gets_what_has_gathered)
{
    launch_many(5, IDLE_BATCH_MICROSECONDS);
    cr_expect_eq(submissions, 0);
    is_idle = true;
    launch_many(1, IDLE_BATCH_MICROSECONDS);
    cr_expect_eq(submissions, 1);
    cr_expect_eq(vulkan->queue.open.commands, 0);
}

Test(vulkan_batches, the_drivers_own_word_that_it_is_idle_is_heeded)
{
    vulkan->context.api.GetSemaphoreCounterValue = driver.GetSemaphoreCounterValue;
    launch_many(1, IDLE_BATCH_MICROSECONDS);
    cr_expect_eq(submissions, 1);
}

Test(vulkan_batches, tiny_launches_share_a_submission_even_to_an_idle_device)
{
    is_idle = true;
    launch_many(100, IDLE_BATCH_MICROSECONDS / 10.0);
    cr_expect_eq(submissions, 10);
}

Test(vulkan_batches, only_a_launch_that_is_alone_passes_the_watchdogs_limit)
{
    static const struct {
        double microseconds;
        int batch;
    } launches[] = {{400, 0}, {600, 0}, {0, 1}, {999, 1}, {700, 2}, {5000, 3}, {0, 4}, {1000, 5}};
    dev->caps.max_launch_us = 1000;
    for (int i = 0; i < COUNT_OF(launches); i++) {
        launch_many(1, launches[i].microseconds);
        cr_expect_eq(submissions, launches[i].batch, "launch %d", i);
    }
    expect_counters(NULL, counters, 1 + COUNT_OF(launches));
}

Test(vulkan_batches, a_large_copy_counts_toward_the_limit)
{
    static char data[STAGING_CHUNK_BYTES];
    device_address large = 0;
    REQUIRE(api->allocate(dev, sizeof data, &large));
    dev->caps.max_launch_us = 1000;
    launch_many(1, 900);
    REQUIRE(api->download(dev, NULL, data, large, 1));
    cr_expect_eq(submissions, 1, "a small copy should join the launch");
    launch_many(1, 900);
    REQUIRE(api->download(dev, NULL, data, large, sizeof data));
    cr_expect_eq(submissions, 3);
}

Test(vulkan_batches, a_pipeline_is_bound_when_it_changes_and_in_each_new_batch)
{
    device_kernel *other = NULL;
    REQUIRE(api->load(dev, &(ir_kernel){.signature = signature}, &spirv, &other));
    const increment_arguments arguments = {counters, counters};
    REQUIRE(api->launch(dev, NULL, &(kernel_launch){other, 1, &arguments, 0}));
    REQUIRE(api->synchronize(dev, NULL));
    bindings = 0;
    launch_many(3, 0);
    cr_expect_eq(bindings, 1);
    REQUIRE(api->launch(dev, NULL, &(kernel_launch){other, 1, &arguments, 0}));
    launch_many(3, 0);
    cr_expect_eq(bindings, 3);
    REQUIRE(api->synchronize(dev, NULL));
    launch_many(1, 0);
    cr_expect_eq(bindings, 4);
    expect_counters(NULL, counters, 1 + 9);
    api->unload(dev, other);
}

Test(vulkan_batches, only_the_barriers_between_two_launches_are_narrow)
{
    launch_many(3, 0);
    cr_expect_eq(narrow_barriers, 2, "the first launch follows a copy");
    expect_counters(NULL, counters, 1 + 3);
    cr_expect_eq(narrow_barriers, 2);
}

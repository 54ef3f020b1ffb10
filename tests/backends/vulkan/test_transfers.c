/* Strided copies through the staging area, as on a discrete GPU. */
#include "tests/backends/vulkan/watched_device.h"
#include "tests/support/strided_copies.h"

static void open_staged_handle(void)
{
    open_watched_device();
    use_staging();
    REQUIRE(anyblasCreateOnDevice(&handle, dev->info.id));
}

TestSuite(vulkan_transfers, .init = open_staged_handle, .fini = close_handle);

Test(vulkan_transfers, only_the_matrix_is_copied)
{
    expect_round_trips();
}

Test(vulkan_transfers, tiny_runs_share_submissions)
{
    submissions = 0;
    expect_round_trip(&(copy_case){1, STAGING_CHUNK_RUNS + 1, 4, 1, 2});
    cr_expect_eq(submissions, 6, "two each way, and the two flat copies");
}

Test(vulkan_transfers, an_early_return_has_read_the_source_and_keeps_its_order)
{
    const device_address counters = new_counters();
    const copy_layout layout = {sizeof(uint32_t), THREADS, 2 * sizeof(uint32_t), sizeof(uint32_t),
                                true};
    uint32_t values[2 * THREADS] = {0};
    for (uint32_t value = 1; value <= 5; value++) {
        for (size_t i = 0; i < THREADS; i++)
            values[2 * i] = value;
        REQUIRE(api->upload_runs(dev, NULL, counters, values, &layout));
        REQUIRE(launch_increment(NULL, counters, counters));
    }
    expect_counters(NULL, counters, 6);
    REQUIRE(api->free(dev, counters));
}

Test(vulkan_transfers, the_last_run_must_be_inside_the_allocation)
{
    char host[4] = {0};
    void *memory = NULL;
    REQUIRE(anyblasMalloc(handle, &memory, 7));
    REQUIRE(anyblasUploadMatrix(handle, 2, 2, 1, host, 2, memory, 5));
    EXPECT_INVALID(anyblasUploadMatrix(handle, 2, 2, 1, host, 2, memory, 6), "allocation");
    EXPECT_INVALID(anyblasDownloadMatrix(handle, 2, 2, 1, memory, 6, host, 2), "allocation");
    REQUIRE(anyblasFree(handle, memory));
}

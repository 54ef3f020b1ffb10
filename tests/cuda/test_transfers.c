/* What the CUDA back end asks of its driver to copy. */
#include "backends/cuda/device.h"
#include "blas/runtime/handle.h"
#undef REQUIRE /* the tests have their own */
#include "tests/cuda/cuda_fixture.h"
#include "tests/support/strided_copies.h"

enum { LARGE = 5 * STAGE_SLOT_BYTES + 3 };

static cuda_device *gpu;

static void start_beside_another_copy(void)
{
    start_driver();
    CUDA(cuCtxSetCurrent(primary_context(0)));
    open_handle();
    gpu = cuda_device_of(handle->dev);
    gpu->large_copies = 1;
}

TestSuite(cuda_transfers, .init = start_beside_another_copy, .fini = stop_driver);

static const copy_case large_vector = {LARGE, 1, 1, LARGE, LARGE};

Test(cuda_transfers, only_the_matrix_is_copied_whether_the_device_is_late_or_early)
{
    expect_round_trips();
    driver->is_hasty = true;
    expect_round_trips();
    cr_expect(driver->pinned_copies > 0 && pretend_count(PRETEND_PINNED) == 1);
}

Test(cuda_transfers, a_small_matrix_takes_one_copy_which_is_flat_if_it_is_dense)
{
    expect_round_trip(&(copy_case){6, 7, 8, 6, 6});
    cr_expect(driver->flat_copies == 4 && driver->pitched_copies == 0 && driver->stream_waits == 4);
    expect_round_trip(&(copy_case){6, 7, 8, 6, 7});
    cr_expect(driver->flat_copies == 6 && driver->pitched_copies == 2 &&
              driver->stream_waits == 8 && pretend_count(PRETEND_PINNED) == 0);
}

Test(cuda_transfers, a_copy_with_no_other_under_way_is_left_to_the_driver)
{
    gpu->large_copies = 0;
    expect_round_trips();
    cr_expect(pretend_count(PRETEND_PINNED) == 0 && gpu->large_copies == 0);
}

Test(cuda_transfers, a_copy_that_may_return_early_does_not_wait)
{
    char *host = noise(LARGE, 1);
    void *memory = NULL;
    REQUIRE(anyblasMalloc(handle, &memory, LARGE));
    const copy_layout layout = {100, LARGE / 102, 101, 102, .may_return_early = true};
    REQUIRE(cuda_upload_runs(handle->dev, NULL, address_of(memory), host, &layout));
    REQUIRE(cuda_download_runs(handle->dev, NULL, host, address_of(memory), &layout));
    cr_expect(driver->pitched_copies == 2 && driver->stream_waits == 0);
    free(host);
}

Test(cuda_transfers, pinned_memory_is_copied_directly)
{
    void *host = NULL;
    void *memory = NULL;
    CUDA(cuMemHostAlloc(&host, LARGE, 0));
    REQUIRE(anyblasMalloc(handle, &memory, LARGE));
    REQUIRE(anyblasUpload(handle, memory, host, LARGE));
    REQUIRE(anyblasDownload(handle, host, memory, LARGE));
    cr_expect(driver->flat_copies == 2 && pretend_count(PRETEND_PINNED) == 1);
}

Test(cuda_transfers, an_upload_sees_what_its_stream_wrote_before)
{
    void *written = NULL;
    char *host = noise(LARGE, 2);
    void *memory = NULL;
    CUDA(cuMemHostAlloc(&written, LARGE, 0));
    memset(written, 1, LARGE);
    REQUIRE(anyblasMalloc(handle, &memory, LARGE));
    CUDA(cuMemcpyDtoHAsync(host, address_of(written), LARGE, NULL));
    REQUIRE(anyblasUpload(handle, memory, host, LARGE));
    cr_expect(driver->pinned_copies > 1 && memcmp(memory, written, LARGE) == 0);
    free(host);
}

Test(cuda_transfers, an_upload_past_the_allocation_changes_nothing)
{
    char *host = noise(LARGE, 1);
    void *memory = NULL;
    REQUIRE(anyblasMalloc(handle, &memory, LARGE));
    EXPECT_INVALID(anyblasUpload(handle, (char *)memory + 1, host, LARGE), "copying to the device");
    cr_expect_eq(driver->queued_copies, 0);
    free(host);
}

Test(cuda_transfers, a_failure_midway_leaves_no_copy_running_and_the_stage_usable)
{
    char *host = noise(LARGE, 1);
    void *memory = NULL;
    REQUIRE(anyblasMalloc(handle, &memory, LARGE));
    driver->failing_copy = 3;
    EXPECT_INVALID(anyblasUpload(handle, memory, host, LARGE), "copying to the device");
    cr_expect(driver->queued_copies == 3 && driver->finished_copies == 3);
    driver->failing_copy = 6;
    EXPECT_INVALID(anyblasDownload(handle, host, memory, LARGE), "copying from the device");
    cr_expect(driver->queued_copies == 6 && driver->finished_copies == 6 && gpu->large_copies == 1);
    REQUIRE(anyblasFree(handle, memory));
    free(host);

    driver->failing_copy = -1;
    expect_round_trip(&large_vector);
    cr_expect(driver->pinned_copies > 6 && pretend_count(PRETEND_PINNED) == 1);
}

Test(cuda_transfers, the_driver_copies_while_every_stage_is_in_use)
{
    cuda_place place;
    CUDA(cuda_find_place(0, &place));
    cuda_stage *stages[MAX_STAGES];
    for (int i = 0; i < MAX_STAGES; i++) {
        stages[i] = cuda_borrow_stage(&place.context->stages);
        cr_assert_not_null(stages[i]);
    }
    expect_round_trip(&large_vector);
    cr_expect_eq(driver->pinned_copies, 0);
    for (int i = 0; i < MAX_STAGES; i++)
        cuda_return_stage(&place.context->stages, stages[i]);
    expect_round_trip(&large_vector);
    cr_expect(driver->pinned_copies > 0 && pretend_count(PRETEND_PINNED) == MAX_STAGES);
}

Test(cuda_transfers, the_driver_copies_while_nothing_can_be_pinned)
{
    driver->refuses_to_pin = true;
    for (int i = 0; i < MAX_STAGES; i++)
        expect_round_trip(&large_vector);
    cr_expect(driver->flat_copies == 4 * MAX_STAGES && pretend_count(PRETEND_EVENT) == 0);
    driver->refuses_to_pin = false;
    expect_round_trip(&large_vector);
    cr_expect_gt(driver->pinned_copies, 0);
}

Test(cuda_transfers, stages_are_made_anew_after_a_reset_of_the_context)
{
    expect_round_trip(&large_vector);
    cr_expect_gt(driver->pinned_copies, 0);
    driver->pinned_copies = 0;
    CUDA(cuDevicePrimaryCtxReset(0));
    expect_round_trip(&large_vector);
    cr_expect(driver->pinned_copies > 0 && pretend_count(PRETEND_PINNED) == 1);
}

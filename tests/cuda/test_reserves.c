/* What each context keeps back for calls that find the device's memory full. */
#include "backends/cuda/device.h"
#include "blas/runtime/handle.h"
#undef REQUIRE /* the tests have their own */
#include "tests/cuda/cuda_fixture.h"

static void fill_memory(void)
{
    start_driver();
    CUDA(cuCtxSetCurrent(primary_context(0)));
    open_handle();
    driver->gpus[0].free_bytes = 0;
}

TestSuite(cuda_reserves, .init = fill_memory, .fini = stop_driver);

Test(cuda_reserves, a_first_kernel_loads_and_one_too_many_is_refused)
{
    REQUIRE(anyblasSetWorkspace(handle, NULL, 0));
    REQUIRE(multiply(CASE_F32, 1024, 1024, 1024));
    const int launches = driver->launches;
    const int modules = pretend_count(PRETEND_MODULE);
    driver->gpus[0].free_bytes = 0;
    EXPECT_REFUSAL(multiply(CASE_F64, 1024, 1024, 1024), ANYBLAS_STATUS_ALLOC_FAILED, "memory");
    cr_expect(driver->launches == launches && pretend_count(PRETEND_MODULE) == modules);
    driver->gpus[0].free_bytes = 1 << 20;
    REQUIRE(multiply(CASE_F64, 1024, 1024, 1024));
}

Test(cuda_reserves, a_call_that_cannot_load_all_its_kernels_in_a_new_context_launches_none)
{
    driver->gpus[0].free_bytes = 1 << 30;
    REQUIRE(multiply(CASE_F32, 64, 64, 65536));
    const int launches = driver->launches;
    cr_assert_gt(launches, 1);
    driver->gpus[0].free_bytes = SCRATCH_RESERVE_BYTES + PRETEND_MODULE_BYTES;
    CUDA(cuCtxSetCurrent(pretend_user_context(0)));
    REQUIRE(anyblasSetWorkspace(handle, absent_operand(4), SCRATCH_POOL_CALL_BYTES));
    EXPECT_REFUSAL(multiply(CASE_F32, 64, 64, 65536), ANYBLAS_STATUS_ALLOC_FAILED, "kernel");
    cr_expect(driver->launches == launches && driver->gpus[0].free_bytes == 0);
}

Test(cuda_reserves, one_small_block_of_scratch_is_lent_at_a_time)
{
    device_address first = 0;
    device_address second = 0;
    EXPECT_REFUSAL(cuda_acquire_scratch(handle->dev, NULL, SCRATCH_RESERVE_BYTES + 1, &first),
                   ANYBLAS_STATUS_ALLOC_FAILED, "scratch");
    for (int loan = 1; loan <= 2; loan++) {
        REQUIRE(cuda_acquire_scratch(handle->dev, NULL, SCRATCH_RESERVE_BYTES, &first));
        EXPECT_REFUSAL(cuda_acquire_scratch(handle->dev, NULL, 1, &second),
                       ANYBLAS_STATUS_ALLOC_FAILED, "scratch");
        cuda_release_scratch(handle->dev, NULL, first);
        cr_expect_eq(driver->stream_waits, loan);
    }
}

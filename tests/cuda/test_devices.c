/* Which GPU is opened, and which PTX its driver is given. */
#include "tests/cuda/cuda_fixture.h"

#include <stdlib.h>

PRETEND_SUITE(cuda_devices);

static void install_gpus(int first_sm, int second_sm)
{
    driver->gpu_count = 2;
    driver->gpus[0].sm = first_sm;
    driver->gpus[1].sm = second_sm;
}

static int gpu_that_runs(const char *name)
{
    REQUIRE(anyblasCreateOnDevice(&handle, name));
    REQUIRE(multiply(CASE_F32, 64, 64, 64));
    close_handle();
    return pretend_launched(-1).gpu;
}

static void expect_mismatch(const char *name)
{
    EXPECT_REFUSAL(anyblasCreateOnDevice(&handle, name), ANYBLAS_STATUS_ARCH_MISMATCH, "sm_61");
}

static const char *opened_target(void)
{
    static anyblasDeviceInfo_t info;
    open_handle();
    REQUIRE(anyblasGetDevice(handle, &info));
    return info.target;
}

Test(cuda_devices, the_current_one_is_opened)
{
    install_gpus(90, 86);
    cr_expect_eq(gpu_that_runs("cuda:current"), 0);
    CUDA(cuCtxSetCurrent(primary_context(1)));
    cr_expect_eq(gpu_that_runs("cuda"), 1);
    cr_expect_eq(gpu_that_runs("cuda:current"), 1);
    cr_expect_eq(gpu_that_runs("cuda:0"), 0);
}

Test(cuda_devices, no_other_takes_the_place_of_an_unusable_current_one)
{
    install_gpus(61, 86);
    CUDA(cuCtxSetCurrent(primary_context(0)));
    expect_mismatch("cuda");
    expect_mismatch("cuda:current");
    unsetenv("ANYBLAS_DEVICE");
    expect_mismatch(NULL);
    float x = 0;
    EXPECT_REFUSAL(anyblasSetVector(1, sizeof x, &x, 1, &x, 1), ANYBLAS_STATUS_ARCH_MISMATCH,
                   "sm_61");
    cr_expect_eq(gpu_that_runs("cuda:1"), 1);
}

Test(cuda_devices, with_no_context_the_runtimes_is_the_first_and_the_best_may_be_another)
{
    install_gpus(61, 86);
    expect_mismatch("cuda:current");
    cr_expect_eq(gpu_that_runs("cuda"), 1);
}

Test(cuda_devices, an_older_target_can_be_asked_for_but_not_one_that_cannot_run)
{
    setenv("ANYBLAS_TARGET", "amd-gcn", 1);
    EXPECT_REFUSAL(anyblasCreate(&handle), ANYBLAS_STATUS_ARCH_MISMATCH, "ANYBLAS_TARGET");
    setenv("ANYBLAS_TARGET", "sm_75", 1);
    cr_expect_str_eq(opened_target(), "sm_75");
}

Test(cuda_devices, a_gpu_that_is_newer_than_the_drivers_ptx_takes_an_older_target)
{
    driver->version = 12060;
    driver->gpus[0].sm = 100;
    cr_expect_str_eq(opened_target(), "sm_90");
    REQUIRE(multiply(CASE_E4M3, 512, 512, 512));
}

SHARDED_TEST(cuda_devices, every_type_runs_on_every_driver, 4)
{
    static const int versions[] = {12000, 12020, 12030, 12040};
    static const int sms[] = {75, 80, 86, 89, 90};
    driver->version = versions[part->index];
    driver->gpu_count = COUNT_OF(sms);
    for (int gpu = 0; gpu < COUNT_OF(sms); gpu++)
        driver->gpus[gpu].sm = sms[gpu];
    for (int gpu = 0; gpu < COUNT_OF(sms); gpu++) {
        CUDA(cuCtxSetCurrent(primary_context(gpu)));
        open_handle();
        for (case_type type = 0; type < CASE_TYPES; type++) {
            REQUIRE(multiply(type, 2048, 2048, 2048));
            REQUIRE(multiply(type, 64, 16, 4096));
        }
        close_handle();
    }
}

Test(cuda_devices, fp8_tensor_cores_are_used_from_the_first_driver_that_has_them)
{
    driver->version = 12040;
    driver->gpus[0].sm = 89;
    open_handle();
    REQUIRE(multiply(CASE_E4M3, 2048, 2048, 2048));
    cr_expect_eq(pretend_launched(-1).ptx_version, 84);
}

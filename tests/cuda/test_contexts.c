/* Where calls run as a program's contexts come and go, and what is left behind. */
#include "tests/cuda/cuda_fixture.h"

#include <anyblas/kernels.h>
#include <malloc.h>
#include <pthread.h>

enum { ALL_UNITS = 132, FEW_UNITS = 16 };

PRETEND_SUITE(cuda_contexts);

static CUcontext make_current(CUcontext context)
{
    CUDA(cuCtxSetCurrent(context));
    return context;
}

static CUstream new_stream(void)
{
    CUstream stream = NULL;
    CUDA(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    return stream;
}

/* It takes scratch memory and more than one launch. */
static void multiply_deeply(void)
{
    REQUIRE(multiply(CASE_F32, 64, 64, 65536));
}

static void expect_calls_in(CUcontext context)
{
    CUcontext before = current_context();
    const int first = driver->launches;
    float *x = absent_operand(1);
    multiply_deeply();
    REQUIRE(anyblasSscal(handle, 100, &(float){2}, x, 1));
    for (int i = first; i < driver->launches; i++)
        cr_expect_eq(pretend_launched(i).context, context, "%s", pretend_launched(i).name);
    REQUIRE(anyblasSynchronize(handle));
    cr_expect(pretend_launched(-1).is_finished);
    cr_expect_eq(current_context(), before);
}

/* Its kernel has one block for each SM. */
static unsigned persistent_blocks(void)
{
    const int first = driver->launches;
    REQUIRE(multiply(CASE_BF16, 8192, 8192, 4096));
    return pretend_launched(first).blocks;
}

/* Placing */

Test(cuda_contexts, with_none_current_the_primary_one_is_used)
{
    open_handle();
    expect_calls_in(primary_context(0));
}

Test(cuda_contexts, default_streams_are_those_of_the_current_context)
{
    open_handle();
    const CUcontext contexts[] = {pretend_user_context(0), primary_context(0),
                                  pretend_green_context(0, FEW_UNITS)};
    const CUstream streams[] = {NULL, CU_STREAM_LEGACY, CU_STREAM_PER_THREAD};
    for (int i = 0; i < COUNT_OF(streams); i++) {
        REQUIRE(anyblasSetStream(handle, streams[i]));
        /* A green context has no per-thread stream. */
        for (int j = 0; j < COUNT_OF(contexts) - (streams[i] == CU_STREAM_PER_THREAD); j++)
            expect_calls_in(make_current(contexts[j]));
    }
}

Test(cuda_contexts, another_stream_brings_its_own_context)
{
    open_handle();
    const CUcontext contexts[] = {pretend_green_context(0, FEW_UNITS), pretend_user_context(0)};
    for (int i = 0; i < COUNT_OF(contexts); i++) {
        make_current(contexts[i]);
        REQUIRE(anyblasSetStream(handle, new_stream()));
        make_current(primary_context(0));
        expect_calls_in(contexts[i]);
        cr_expect_eq(persistent_blocks(), i == 0 ? FEW_UNITS : ALL_UNITS);
    }
}

Test(cuda_contexts, with_none_current_on_its_gpu_a_handle_runs_where_it_was_made)
{
    driver->gpu_count = 2;
    CUcontext home = make_current(pretend_user_context(0));
    open_handle();
    make_current(NULL);
    expect_calls_in(home);
    make_current(primary_context(1));
    expect_calls_in(home);
    cr_expect_eq(pretend_count(PRETEND_CONTEXT), 2, "the primary context was started");
}

Test(cuda_contexts, a_driver_from_before_green_contexts_serves)
{
    driver->version = 12000;
    open_handle();
    expect_calls_in(make_current(pretend_user_context(0)));
    cr_expect_eq(persistent_blocks(), ALL_UNITS);
}

Test(cuda_contexts, grids_fit_the_green_context_and_the_sm_count_target)
{
    int target = -1;
    open_handle();
    REQUIRE(anyblasGetSmCountTarget(handle, &target));
    cr_expect_eq(target, 0);
    static const int cases[][3] = {{0, 0, ALL_UNITS}, {0, 100, 100}, {0, ALL_UNITS, ALL_UNITS},
                                   {16, 0, 16},       {16, 100, 16}, {16, 8, 8},
                                   {0, 0, ALL_UNITS}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        make_current(cases[i][0] ? pretend_green_context(0, cases[i][0]) : NULL);
        REQUIRE(anyblasSetSmCountTarget(handle, cases[i][1]));
        EXPECT_INVALID(anyblasSetSmCountTarget(handle, -1), "smCountTarget");
        EXPECT_INVALID(anyblasSetSmCountTarget(handle, ALL_UNITS + 1), "smCountTarget");
        REQUIRE(anyblasGetSmCountTarget(handle, &target));
        cr_expect_eq(target, cases[i][1]);
        cr_expect_eq(persistent_blocks(), (unsigned)cases[i][2], "case %d", i);
    }
}

Test(cuda_contexts, every_type_has_a_plan_for_very_few_sms)
{
    open_handle();
    for (int units = 1; units <= 3; units++) {
        REQUIRE(anyblasSetSmCountTarget(handle, units));
        for (case_type type = 0; type < CASE_TYPES; type++)
            REQUIRE(multiply(type, 2048, 2048, 2048));
        cr_expect_leq(persistent_blocks(), (unsigned)MAX(units, 2), "a cluster has two");
    }
}

Test(cuda_contexts, a_part_of_the_gpu_takes_no_large_clusters)
{
    open_handle();
    anyblasAlgorithm_t algorithm;
    REQUIRE(anyblasParseAlgorithmName("warpgroup-512x128x64-w16x128-s6-c4", &algorithm));
    REQUIRE(anyblasSetGemmAlgorithm(handle, &algorithm));
    REQUIRE(multiply(CASE_BF16, 4096, 4096, 4096));
    cr_expect_eq(persistent_blocks(), 120U);
    REQUIRE(anyblasSetSmCountTarget(handle, 100));
    cr_expect_eq(multiply(CASE_BF16, 4096, 4096, 4096), ANYBLAS_STATUS_NOT_SUPPORTED);
}

Test(cuda_contexts, a_mig_instance_takes_no_large_clusters)
{
    driver->gpus[0].units = FEW_UNITS;
    open_handle();
    anyblasAlgorithm_t algorithm;
    REQUIRE(anyblasParseAlgorithmName("warpgroup-512x128x64-w16x128-s6-c4", &algorithm));
    REQUIRE(multiply(CASE_BF16, 4096, 4096, 4096));
    REQUIRE(anyblasSetGemmAlgorithm(handle, &algorithm));
    cr_expect_eq(multiply(CASE_BF16, 4096, 4096, 4096), ANYBLAS_STATUS_NOT_SUPPORTED);
}

Test(cuda_contexts, copies_and_events_follow_the_current_context)
{
    open_handle();
    make_current(pretend_user_context(0));
    void *memory = NULL;
    anyblasEvent_t event = NULL;
    float x = 1;
    REQUIRE(anyblasMalloc(handle, &memory, sizeof x));
    REQUIRE(anyblasEventCreate(handle, &event));
    REQUIRE(anyblasEventRecord(handle, event));
    multiply_deeply();
    REQUIRE(anyblasUpload(handle, memory, &x, sizeof x));
    cr_expect_eq(driver->unfinished_launches, 0);
    multiply_deeply();
    REQUIRE(anyblasGetVector(1, sizeof x, memory, 1, &x, 1));
    cr_expect_eq(driver->unfinished_launches, 0);

    CUDA(cuCtxDestroy(current_context()));
    REQUIRE(anyblasFree(handle, memory));
}

Test(cuda_contexts, a_warm_call_finds_its_context_once)
{
    make_current(primary_context(0));
    open_handle();
    multiply_deeply();
    driver->context_queries = 0;
    multiply_deeply();
    cr_expect_eq(driver->context_queries, 2);
}

/* No kernel runs here, so each candidate is launched and then rejected. */
SHARDED_TEST(cuda_contexts, tuning_keeps_to_the_calls_context_and_sms, 2)
{
    const anyblasGemmProblem_t problem = {2048, 2048, 1024, .type = ANYBLAS_R_16BF};
    CUcontext context =
        make_current(part->index ? pretend_green_context(0, FEW_UNITS) : pretend_user_context(0));
    open_handle();
    REQUIRE(anyblasSetSmCountTarget(handle, part->index ? 0 : FEW_UNITS));
    EXPECT_REFUSAL(anyblasTuneGemm(handle, &problem, NULL, NULL), ANYBLAS_STATUS_EXECUTION_FAILED,
                   "rejected");
    cr_expect_eq(pretend_launched(0).context, context);
    cr_expect_leq(pretend_launched(0).blocks, FEW_UNITS);
    cr_expect_eq(pretend_count(PRETEND_CONTEXT), 1 + part->index);
}

/* Outliving */

SHARDED_TEST(cuda_contexts, a_handle_outlives_the_context_that_it_was_made_in, 2)
{
    CUcontext first = part->index ? pretend_green_context(0, FEW_UNITS) : pretend_user_context(0);
    make_current(first);
    open_handle();
    expect_calls_in(first);
    CUDA(cuCtxDestroy(first));
    expect_calls_in(primary_context(0));
    expect_calls_in(make_current(pretend_user_context(0)));
}

Test(cuda_contexts, a_handle_outlives_a_reset_and_compiles_nothing_again)
{
    open_handle();
    expect_calls_in(primary_context(0));
    const int compiles = driver->compiles;
    CUDA(cuDevicePrimaryCtxReset(0));
    expect_calls_in(primary_context(0));
    CUDA(cuDevicePrimaryCtxReset(0));
    expect_calls_in(make_current(primary_context(0)));
    cr_expect_eq(driver->compiles, compiles);
}

static anyblasKernel_t idle_kernel(void)
{
    const anyblasKernelSource_t source = {
        .language = ANYBLAS_LANGUAGE_PTX,
        .source = ".version 7.0\n.target sm_75\n.address_size 64\n.visible .entry main() { ret; }"};
    anyblasKernel_t kernel = NULL;
    REQUIRE(anyblasKernelCreate(handle, &source, &kernel));
    return kernel;
}

Test(cuda_contexts, a_users_kernel_follows_too)
{
    open_handle();
    anyblasKernel_t kernel = idle_kernel();
    for (int i = 0; i < 3; i++) {
        CUcontext context = make_current(pretend_user_context(0));
        REQUIRE(anyblasKernelLaunch(handle, kernel, 1, 1, 1, 0, NULL));
        cr_expect_eq(pretend_launched(-1).context, context);
        if (i != 1)
            CUDA(cuCtxDestroy(context));
    }
    REQUIRE(anyblasKernelDestroy(kernel));
    cr_expect_eq(pretend_count(PRETEND_MODULE), 0);
}

Test(cuda_contexts, a_users_kernel_starts_no_other_context)
{
    make_current(pretend_user_context(0));
    open_handle();
    REQUIRE(anyblasSetStream(handle, new_stream()));
    make_current(NULL);
    anyblasKernel_t kernel = idle_kernel();
    REQUIRE(anyblasKernelLaunch(handle, kernel, 1, 1, 1, 0, NULL));
    REQUIRE(anyblasKernelDestroy(kernel));
    cr_expect_eq(pretend_count(PRETEND_CONTEXT), 1);
}

static void live_briefly(bool is_green)
{
    CUcontext context = is_green ? pretend_green_context(0, FEW_UNITS) : pretend_user_context(0);
    make_current(context);
    open_handle();
    multiply_deeply();
    close_handle();
    CUDA(cuCtxDestroy(context));
}

SHARDED_TEST(cuda_contexts, nothing_is_lost_as_contexts_come_and_go, 2)
{
    enum { LIVES = 1000 };
    for (int i = 0; i < LIVES; i++)
        live_briefly(part->index); /* until the C library's caches are full */
    const size_t device_bytes = driver->gpus[0].free_bytes;
    const size_t host_bytes = mallinfo2().uordblks;
    for (int i = 0; i < LIVES; i++)
        live_briefly(part->index);
    cr_expect_eq(driver->gpus[0].free_bytes, device_bytes);
    const size_t now = mallinfo2().uordblks;
    cr_expect_lt(now, host_bytes + 16 * LIVES, "%zu bytes are lost", now - host_bytes);
    cr_expect_eq(pretend_count(PRETEND_POOL), 1);
    cr_expect_eq(pretend_count(PRETEND_CONTEXT), part->index);
}

static void *multiply_in_a_context_of_its_own(void *failures)
{
    for (int i = 0; i < 50; i++) {
        CUcontext context = i % 2 ? pretend_green_context(0, FEW_UNITS) : pretend_user_context(0);
        *(int *)failures +=
            cuCtxSetCurrent(context) || multiply(CASE_F32, 64, 64, 65536) || cuCtxDestroy(context);
    }
    return NULL;
}

Test(cuda_contexts, threads_with_contexts_of_their_own_share_a_handle)
{
    pthread_t threads[4];
    int failures[COUNT_OF(threads)] = {0};
    open_handle();
    for (int i = 0; i < COUNT_OF(threads); i++)
        cr_assert_eq(
            pthread_create(&threads[i], NULL, multiply_in_a_context_of_its_own, &failures[i]), 0);
    for (int i = 0; i < COUNT_OF(threads); i++)
        cr_expect(pthread_join(threads[i], NULL) == 0 && failures[i] == 0);
}

/* Destroying */

Test(cuda_contexts, destroying_a_handle_waits_and_gives_the_scratch_back)
{
    make_current(primary_context(0));
    open_handle();
    const size_t before = driver->gpus[0].free_bytes;
    CUstream stream = new_stream();
    REQUIRE(anyblasSetStream(handle, stream));
    multiply_deeply();
    CUDA(cuStreamDestroy(stream));
    close_handle();
    cr_expect_eq(driver->unfinished_launches, 0);
    cr_expect_lt(before - driver->gpus[0].free_bytes, 1 << 20);
}

Test(cuda_contexts, destroying_a_handle_after_its_context_starts_no_other)
{
    const size_t before = driver->gpus[0].free_bytes;
    make_current(pretend_user_context(0));
    open_handle();
    multiply_deeply();
    CUDA(cuCtxDestroy(current_context()));
    close_handle();
    cr_expect_eq(pretend_count(PRETEND_CONTEXT), 0);
    cr_expect_eq(driver->gpus[0].free_bytes, before);
}

SHARDED_TEST(cuda_contexts, a_handle_can_come_and_go_during_a_capture, 2)
{
    CUgraph graph = NULL;
    make_current(part->index ? pretend_green_context(0, FEW_UNITS) : primary_context(0));
    CUstream stream = NULL;
    CUDA(cuStreamCreate(&stream, CU_STREAM_DEFAULT));
    CUDA(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    open_handle();
    REQUIRE(anyblasSetStream(handle, stream));
    multiply_deeply();
    close_handle();
    CUDA(cuStreamEndCapture(stream, &graph));
    cr_expect(pretend_launched(-1).is_captured);
}

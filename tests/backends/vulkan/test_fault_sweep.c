/* A program that uses the public API, run once for each call that it makes of the driver, with the
 * driver failing from that call on. Each run is a process, since a lost device stays lost. */
#include "backends/discovery.h"
#include "dispatch/dispatcher.h"
#include "tests/backends/vulkan/watched_device.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

/* So deep that it is split, and takes scratch. */
enum { N = 2, K = 200000, C_START = 5 };

static VkResult injected;
static void *ones, *c, *large;
static anyblasStream_t stream;
static anyblasEvent_t event;
static float host_ones[N * K], host_c[N * N];

/* In the child process, where Criterion's assertions do not work */

enum { SURVIVED, NO_CALL_LEFT, WRONG };

static void insist(bool holds, const char *rule)
{
    if (holds)
        return;
    fprintf(stderr, "after a failure of vk%s, not true: %s (last error: %s)\n",
            failed_function ? failed_function : "Nothing", rule, anyblasGetLastError());
    _exit(WRONG);
}

static bool may_lose_work(void)
{
    return injected == VK_ERROR_DEVICE_LOST ||
           strstr("BeginCommandBuffer EndCommandBuffer QueueSubmit WaitSemaphores "
                  "GetSemaphoreCounterValue",
                  failed_function);
}

static bool should_retry(anyblasStatus_t status)
{
    if (status == ANYBLAS_STATUS_SUCCESS)
        return false;
    insist(failed_function, "only an injected fault fails a call");
    insist(strstr(anyblasGetLastError(), injected == VK_ERROR_DEVICE_LOST ? "lost" : "memory"),
           "the message gives the reason");
    if (status == ANYBLAS_STATUS_EXECUTION_FAILED) {
        insist(may_lose_work(), "a failed allocation loses no work");
        return false;
    }
    insist(status == ANYBLAS_STATUS_ALLOC_FAILED && injected != VK_ERROR_DEVICE_LOST,
           "the status gives the reason");
    stop_failing();
    return true;
}

/* Tries again after an allocation failure, and returns false after lost work. */
#define STEP(call)                                                                  \
    do {                                                                            \
        const anyblasStatus_t first_try = (call);                                   \
        if (should_retry(first_try))                                                \
            insist((call) == ANYBLAS_STATUS_SUCCESS, "a retry of " #call " works"); \
        else if (first_try != ANYBLAS_STATUS_SUCCESS)                               \
            return false;                                                           \
    } while (0)

static anyblasStatus_t multiply(void)
{
    const float one = 1;
    return anyblasSgemm(handle, ANYBLAS_OP_N, ANYBLAS_OP_N, N, N, K, &one, ones, N, ones, K, &one,
                        c, N);
}

static bool prepare(void)
{
    for (int i = 0; i < N * K; i++)
        host_ones[i] = 1;
    for (int i = 0; i < N * N; i++)
        host_c[i] = C_START;
    STEP(anyblasCreateOnDevice(&handle, vulkan_device_name()));
    STEP(open_device(built_backends, vulkan_device_name(), &dev));
    STEP(anyblasMalloc(handle, &large, LARGEST_SHARED_BYTES + 1));
    as_vulkan(dev)->allocator.is_unified = false;
    STEP(anyblasMalloc(handle, &ones, sizeof host_ones));
    STEP(anyblasMalloc(handle, &c, sizeof host_c));
    STEP(anyblasStreamCreate(handle, &stream));
    STEP(anyblasSetStream(handle, stream));
    STEP(anyblasEventCreate(handle, &event));
    STEP(anyblasUpload(handle, ones, host_ones, sizeof host_ones));
    STEP(anyblasUpload(handle, c, host_c, sizeof host_c));
    return true;
}

static bool compute(void)
{
    float milliseconds = 0;
    STEP(multiply());
    /* Enough commands that the queue asks whether the device is idle. */
    for (int i = 0; i < IDLE_BATCH_MICROSECONDS / COMMAND_MICROSECONDS; i++)
        STEP(anyblasEventRecord(handle, event));
    STEP(anyblasDownload(handle, host_c, c, sizeof host_c));
    for (int i = 0; i < N * N; i++)
        insist(host_c[i] == C_START + K, "the product is added exactly once");
    STEP(anyblasEventElapsedTime(handle, &milliseconds, event, event));
    STEP(anyblasSynchronize(handle));
    return true;
}

static void insist_on_lasting_failure(void)
{
    const anyblasStatus_t dead = ANYBLAS_STATUS_EXECUTION_FAILED;
    insist(anyblasSynchronize(handle) == dead, "a wait reports lost work");
    insist(multiply() != ANYBLAS_STATUS_SUCCESS, "nothing is queued after lost work");
    insist(anyblasDownload(handle, host_c, c, sizeof host_c) != ANYBLAS_STATUS_SUCCESS,
           "no result is given after lost work");
}

static int count_cached_kernels(void)
{
    dispatcher *attached = NULL;
    insist(dispatcher_attach(dev, &attached) == ANYBLAS_STATUS_SUCCESS, "there is a dispatcher");
    const int count = attached->kernels.count;
    dispatcher_detach(attached);
    return count;
}

/* These release their objects even when they report lost work. */
static void clean_up(void)
{
    const int cached_kernels = count_cached_kernels();
    (void)anyblasFree(handle, large);
    (void)anyblasFree(handle, ones);
    (void)anyblasFree(handle, c);
    (void)anyblasEventDestroy(handle, event);
    (void)anyblasStreamDestroy(handle, stream);
    insist(anyblasDestroy(handle) == ANYBLAS_STATUS_SUCCESS, "the handle can be destroyed");
    insist(live_allocations == 0 && live_buffers == 0 && live_others == 0 &&
               live_pipelines == cached_kernels,
           "no object of the driver leaks");
#ifdef __SANITIZE_ADDRESS__
    insist(__lsan_do_recoverable_leak_check() == 0, "no host memory leaks");
#endif
}

static int run_program(int failing_call)
{
    insist(watch_driver() == ANYBLAS_STATUS_SUCCESS, "there is a driver");
    fail_calls_from(failing_call, injected);
    const bool is_prepared = prepare();
    const bool is_done = is_prepared && compute();
    const bool was_reached = failed_function != NULL;
    if (is_done)
        insist(!was_reached || injected != VK_ERROR_DEVICE_LOST, "a lost device is reported");
    else if (is_prepared)
        insist_on_lasting_failure();
    if (handle)
        clean_up();
    return was_reached ? SURVIVED : NO_CALL_LEFT;
}

static int look_for_device(int unused)
{
    (void)unused;
    return (int)anyblasCreateOnDevice(&handle, vulkan_device_name());
}

/* In the test's process, which never starts Vulkan */

static int in_child(int (*body)(int), int argument)
{
    const pid_t child = fork();
    cr_assert_geq(child, 0);
    if (child == 0)
        _exit(body(argument));
    int status = 0;
    cr_assert_eq(waitpid(child, &status, 0), child);
    cr_assert(WIFEXITED(status), "call %d: wait status %#x", argument, status);
    return WEXITSTATUS(status);
}

static void fail_each_call(VkResult result, const shard *part)
{
    enum { FEWEST_CALLS = 40 };
    skip_without_vulkan((anyblasStatus_t)in_child(look_for_device, 0));
    injected = result;
    cr_assert_eq(in_child(run_program, 0), NO_CALL_LEFT, "the program fails with no fault");
    int call = 1 + part->index;
    for (int outcome; (outcome = in_child(run_program, call)) != NO_CALL_LEFT; call += part->count)
        cr_assert_eq(outcome, SURVIVED, "call %d: see standard error", call);
    cr_expect_geq(call, FEWEST_CALLS);
}

TestSuite(vulkan_fault_sweep);

SHARDED_TEST(vulkan_fault_sweep, memory_may_run_out_at_any_call, 2)
{
    fail_each_call(part->index ? VK_ERROR_OUT_OF_HOST_MEMORY : VK_ERROR_OUT_OF_DEVICE_MEMORY, part);
}

SHARDED_TEST(vulkan_fault_sweep, the_device_may_be_lost_at_any_call, 2)
{
    fail_each_call(VK_ERROR_DEVICE_LOST, part);
}

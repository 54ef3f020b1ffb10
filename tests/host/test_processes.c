/* The library among a program's threads, children and floating-point state. */
#include "tests/host/blas_case.h"
#include "tests/host/spy.h"

#include <anyblas/runtime.h>
#include <criterion/criterion.h>
#include <fenv.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 6, CALLS = 4 };

static const blas_case gemm = {"sgemm_", .trans = 'N', .trans_b = 'N', .alpha = 2, .beta = 3};
static atomic_int wrong;
static atomic_bool stopping;

static void be_strict(void)
{
    setenv("ANYBLAS_STRICT", "1", 1);
    setenv("ANYBLAS_HOST_MEMORY", "24K", 1);
}

TestSuite(processes, .init = be_strict);

static void *make_calls(void *size)
{
    blas_case call = gemm;
    call.m = call.n = call.k = *(const int *)size;
    for (int i = 0; i < CALLS; i++)
        wrong += run_case(&call).wrong;
    return NULL;
}

Test(processes, threads_race_to_the_first_call)
{
    pthread_t threads[THREADS];
    int sizes[THREADS];
    for (int i = 0; i < THREADS; i++) {
        sizes[i] = 12 + 4 * i;
        cr_assert(pthread_create(&threads[i], NULL, make_calls, &sizes[i]) == 0);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    cr_expect(wrong == 0 && spy.errors == 0);
    cr_expect(spy.listings == 1 && spy.downloads >= THREADS * CALLS);
}

Test(processes, a_device_that_memory_was_too_short_to_find_is_found_later)
{
    spy.lacks_memory_to_list = true;
    run_case(&gemm);
    cr_expect(spy.errors == 1 && spy.downloads == 0);
    spy.lacks_memory_to_list = false;
    cr_expect(run_case(&gemm).wrong == 0 && spy.downloads > 0);
}

enum { CHILD_USED_DEVICE = 1, CHILD_WAS_WRONG = 2, CHILD_DIED = -1 };

static int call_in_child(void)
{
    const pid_t child = fork();
    if (child == 0) {
        const long before = spy.listings + spy.opens + spy.steps;
        const bool right = run_case(&gemm).wrong == 0;
        const bool used_device = spy.listings + spy.opens + spy.steps > before;
        _exit((right ? 0 : CHILD_WAS_WRONG) | (used_device ? CHILD_USED_DEVICE : 0));
    }
    int status = 0;
    cr_assert(child > 0 && waitpid(child, &status, 0) == child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : CHILD_DIED;
}

Test(processes, the_child_of_a_fresh_process_uses_the_device)
{
    cr_expect(call_in_child() == CHILD_USED_DEVICE);
}

Test(processes, the_child_of_a_user_of_the_api_forwards)
{
    anyblasHandle_t handle = NULL;
    cr_assert(anyblasCreate(&handle) == ANYBLAS_STATUS_SUCCESS);
    cr_expect(call_in_child() == CHILD_USED_DEVICE); /* only to ask for the list, and be refused */
    anyblasDestroy(handle);
}

static void *call_until_stopped(void *unused)
{
    while (!stopping)
        wrong += run_case(&gemm).wrong;
    return unused;
}

Test(processes, a_child_forked_during_a_call_leaves_the_device_alone)
{
    expect_case(&gemm);
    pthread_t busy;
    cr_assert(pthread_create(&busy, NULL, call_until_stopped, NULL) == 0);
    for (int i = 0; i < 10; i++)
        cr_expect(call_in_child() == 0);
    stopping = true;
    pthread_join(busy, NULL);

    const long before = spy.downloads;
    expect_case(&gemm);
    cr_expect(wrong == 0 && spy.downloads > before);
}

float cblas_sasum(int n, const float *x, int incx);

Test(processes, floating_point_state_is_left_alone)
{
    const float x[] = {1, -2, 3};
    feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    fesetround(FE_UPWARD);
    const float sum = cblas_sasum(3, x, 1);
    const int raised = fetestexcept(FE_ALL_EXCEPT);
    cr_expect(sum == 6 && raised == 0 && fegetround() == FE_UPWARD);
}

#define _GNU_SOURCE /* for MAP_ANONYMOUS and syscall */
#include "base/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <sys/syscall.h>
#endif

static atomic_bool has_started_driver, is_forked_child;

/* No lock guards these, since a signal handler may call exit. */
static atomic_int compiling_threads, driver_calls;
static atomic_bool is_exiting, are_compilers_gone, is_driver_gone;
static _Thread_local int own_depth, own_cancellation, own_driver_calls;
static _Thread_local bool is_exiting_thread;

/* Fork */

static void note_fork(void)
{
    is_forked_child = has_started_driver;
    compiling_threads = own_depth > 0;
    driver_calls = own_driver_calls;
}

anyblasStatus_t refuse_forked_child(const char *routine)
{
    if (!is_forked_child)
        return ANYBLAS_STATUS_SUCCESS;
    return FAIL(ANYBLAS_STATUS_NOT_INITIALIZED,
                "%s: this process was forked from one that had used a device, and drivers do not "
                "survive a fork; fork before the first call, or exec",
                routine);
}

/* Exit */

/* The wait has an end, since a thread may be stuck behind a kernel that has none. */
static void await_others(const atomic_int *count, int own)
{
    enum { MOST_MILLISECONDS = 60000 };
    for (int waited = 0; *count > own && waited < MOST_MILLISECONDS; waited++)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

/* Other threads finish their compiles, and start no more. */
static void begin_exit(void *unused)
{
    (void)unused;
    is_exiting_thread = true;
    is_exiting = true;
    await_others(&compiling_threads, own_depth > 0);
}

static void close_compilers(void)
{
    if (!atomic_exchange(&are_compilers_gone, true))
        begin_exit(NULL);
}

#ifdef __GLIBC__
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
 */
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *in_library);
#endif

__attribute__((constructor)) static void watch_process(void)
{
    (void)pthread_atfork(NULL, NULL, note_fork);
#ifdef __GLIBC__
    /* A compile that is under way registers destructors that would run before any handler of ours.
     * Only those of the main thread's own objects run earlier still. */
    static char in_this_library;
    if (syscall(SYS_gettid) == getpid())
        (void)__cxa_thread_atexit_impl(begin_exit, NULL, &in_this_library);
#endif
}

/* Drivers */

static void close_driver(void)
{
    if (!atomic_exchange(&is_driver_gone, true))
        await_others(&driver_calls, own_driver_calls);
}

void close_driver_at_exit(void)
{
    (void)atexit(close_driver);
}

anyblasStatus_t driver_enter(void)
{
    own_driver_calls++;
    driver_calls++;
    if (!is_driver_gone)
        return ANYBLAS_STATUS_SUCCESS;
    driver_leave();
    return FAIL(ANYBLAS_STATUS_NOT_INITIALIZED,
                "the process is exiting, and the driver has shut down");
}

void driver_leave(void)
{
    driver_calls--;
    own_driver_calls--;
}

/* Compilers */

static bool could_map(size_t bytes)
{
    void *probe = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return probe != MAP_FAILED && munmap(probe, bytes) == 0;
}

/* Counting comes first, so that an exit either waits for this thread or is seen by it. */
static anyblasStatus_t join_compiling_threads(void)
{
    if (is_exiting_thread)
        is_exiting = false; /* a handler that calls the library may have threads to help it */
    compiling_threads++;
    if (are_compilers_gone || is_exiting) {
        compiling_threads--;
        return FAIL(ANYBLAS_STATUS_NOT_INITIALIZED,
                    "the process is exiting, so no driver can start and no kernel can be compiled");
    }
    has_started_driver = true;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &own_cancellation);
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t compiler_enter(size_t room)
{
    if (room > 0 && !could_map(room))
        return FAIL(ANYBLAS_STATUS_ALLOC_FAILED,
                    "out of host memory: the driver and its compiler need %zu MiB to be free",
                    room >> 20);
    own_depth++;
    const anyblasStatus_t status =
        own_depth > 1 ? ANYBLAS_STATUS_SUCCESS : join_compiling_threads();
    own_depth -= status != ANYBLAS_STATUS_SUCCESS;
    return status;
}

void compiler_leave(void)
{
    if (own_depth == 1) {
        /* Handlers run newest first, so this one precedes the destructors of all that was made. */
        (void)atexit(close_compilers);
        compiling_threads--;
        pthread_setcancelstate(own_cancellation, NULL);
    }
    own_depth--;
}

/* Returns false if it lacked memory. */
static bool settle(start_record *record, anyblasStatus_t (*start)(void))
{
    pthread_mutex_lock(&record->lock);
    if (!record->is_settled) {
        record->status = start();
        (void)snprintf(record->message, sizeof record->message, "%s", error_message());
        record->is_settled = record->status != ANYBLAS_STATUS_ALLOC_FAILED;
    }
    const bool is_settled = record->is_settled;
    pthread_mutex_unlock(&record->lock);
    return is_settled;
}

anyblasStatus_t start_once(start_record *record, size_t room, anyblasStatus_t (*start)(void))
{
    if (!record->is_settled) {
        TRY(compiler_enter(room));
        const bool is_settled = settle(record, start);
        compiler_leave();
        if (!is_settled)
            return ANYBLAS_STATUS_ALLOC_FAILED;
    }
    return record->status == ANYBLAS_STATUS_SUCCESS ? record->status
                                                    : FAIL(record->status, "%s", record->message);
}

#define _GNU_SOURCE /* for MAP_ANONYMOUS and syscall */
#include "process.h"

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
static atomic_int compiles;
static atomic_bool is_exiting, are_compilers_gone;
static _Thread_local int own_compiles;
static _Thread_local bool is_exiting_thread;

/* Fork */

static void note_fork(void)
{
    is_forked_child = has_started_driver;
    compiles = own_compiles;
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

/* From here on only this thread may compile. The wait has an end, since a compile may be stuck
 * behind a kernel that has none. */
static void begin_exit(void *unused)
{
    enum { MOST_MILLISECONDS = 60000 };
    (void)unused;
    is_exiting_thread = true;
    is_exiting = true;
    for (int waited = 0; compiles > own_compiles && waited < MOST_MILLISECONDS; waited++)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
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

/* Compilers */

static bool could_map(size_t bytes)
{
    void *probe = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return probe != MAP_FAILED && munmap(probe, bytes) == 0;
}

static anyblasStatus_t check_and_work(size_t room, anyblasStatus_t (*work)(void *), void *context)
{
    if (are_compilers_gone || (is_exiting && !is_exiting_thread))
        return FAIL(ANYBLAS_STATUS_NOT_INITIALIZED,
                    "the process is exiting, so no driver can start and no kernel can be compiled");
    if (room > 0 && !could_map(room))
        return FAIL(ANYBLAS_STATUS_ALLOC_FAILED,
                    "out of host memory: the driver and its compiler need %zu MiB to be free",
                    room >> 20);
    has_started_driver = true;
    const anyblasStatus_t status = work(context);
    /* Handlers run newest first, so this one precedes the destructors of all that the work made. */
    (void)atexit(close_compilers);
    return status;
}

anyblasStatus_t with_compiler(size_t room, anyblasStatus_t (*work)(void *context), void *context)
{
    int cancellation = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    own_compiles++;
    compiles++;
    const anyblasStatus_t status = check_and_work(room, work, context);
    compiles--;
    own_compiles--;
    pthread_setcancelstate(cancellation, NULL);
    return status;
}

typedef struct {
    start_record *record;
    anyblasStatus_t (*start)(void);
} start_attempt;

static anyblasStatus_t attempt_start(void *context)
{
    const start_attempt *attempt = context;
    start_record *record = attempt->record;
    pthread_mutex_lock(&record->lock);
    if (!record->is_settled) {
        record->status = attempt->start();
        (void)snprintf(record->message, sizeof record->message, "%s", error_message());
        record->is_settled = record->status != ANYBLAS_STATUS_ALLOC_FAILED;
    }
    const bool is_settled = record->is_settled;
    pthread_mutex_unlock(&record->lock);
    return is_settled ? ANYBLAS_STATUS_SUCCESS : ANYBLAS_STATUS_ALLOC_FAILED;
}

anyblasStatus_t start_once(start_record *record, size_t room, anyblasStatus_t (*start)(void))
{
    if (!record->is_settled)
        TRY(with_compiler(room, attempt_start, &(start_attempt){record, start}));
    return record->status == ANYBLAS_STATUS_SUCCESS ? record->status
                                                    : FAIL(record->status, "%s", record->message);
}

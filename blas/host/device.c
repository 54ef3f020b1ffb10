#include "blas/host/device.h"

#include "base/notice.h"
#include "blas/host/blocks.h"
#include "blas/host/device_choice.h"
#include "blas/host/settings.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/param.h>

enum {
    SCRATCH_SHARE = 4,              /* of the budget, for products from residues */
    MOST_SCRATCH_BYTES = 512 << 20, /* the residues of the largest tiles fit */
};

static atomic_bool is_settled; /* whether `exists` and `device` are known */
static anyblasDeviceInfo_t device;
static bool exists;
static atomic_bool inherited;
static atomic_bool lost;

static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
static worker workers[MAX_WORKERS];

void shield(thread_state *saved)
{
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &saved->cancellation);
    fegetenv(&saved->arithmetic);
    fesetenv(FE_DFL_ENV);
}

void restore(const thread_state *saved)
{
    fesetenv(&saved->arithmetic);
    pthread_setcancelstate(saved->cancellation, NULL);
}

static void mark_inherited(void)
{
    inherited = true;
}

/* Even listing the devices starts drivers, whose threads and locks do not survive a fork. */
static void watch_forks(void)
{
    is_settled = pthread_atfork(NULL, NULL, mark_inherited) != 0;
}

/* Memory may be free by the next call. */
static void choose(void)
{
    const anyblasStatus_t status = choose_device(&device);
    exists = status == ANYBLAS_STATUS_SUCCESS;
    if (status == ANYBLAS_STATUS_NOT_INITIALIZED)
        mark_inherited();
    is_settled = status != ANYBLAS_STATUS_ALLOC_FAILED;
}

static bool has_device(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!inherited && !is_settled) {
        thread_state saved;
        shield(&saved);
        pthread_once(&once, watch_forks);
        pthread_mutex_lock(&turn);
        if (!is_settled)
            choose();
        pthread_mutex_unlock(&turn);
        restore(&saved);
    }
    return !inherited && is_settled && exists;
}

bool device_is_inherited(void)
{
    return !has_device() && inherited;
}

bool has_working_gpu(void)
{
    return has_device() && device.kind != ANYBLAS_DEVICE_CPU && !lost;
}

static size_t whole_budget(void)
{
    const int64_t chosen = settings()->memory_bytes;
    return chosen > 0 ? (size_t)chosen : device.memoryBytes / 2;
}

/* Of each worker. The bits depend on it, so it goes by no memory that is free, nor by the cores. */
static size_t scratch_limit(void)
{
    const size_t share = whole_budget() / SCRATCH_SHARE / MAX_WORKERS;
    return MAX(ANYBLAS_USUAL_SCRATCH_BYTES, MIN(share, MOST_SCRATCH_BYTES));
}

static anyblasStatus_t open_worker(worker *self)
{
    if (self->handle)
        return ANYBLAS_STATUS_SUCCESS;
    anyblasHandle_t handle = NULL;
    anyblasStream_t stream = NULL;
    TRY(anyblasCreateOnDevice(&handle, device.id));
    anyblasStatus_t status = anyblasStreamCreate(handle, &stream);
    if (status == ANYBLAS_STATUS_SUCCESS)
        status = anyblasSetStream(handle, stream);
    if (status == ANYBLAS_STATUS_SUCCESS)
        status = anyblasSetScratchLimit(handle, scratch_limit());
    if (status == ANYBLAS_STATUS_SUCCESS)
        self->handle = handle;
    else
        anyblasDestroy(handle);
    return status;
}

worker *device_worker(int index)
{
    return open_worker(&workers[index]) == ANYBLAS_STATUS_SUCCESS ? &workers[index] : NULL;
}

/* Any handle may borrow the usual scratch beside it. */
size_t device_budget(void)
{
    return whole_budget() - MAX_WORKERS * (scratch_limit() - ANYBLAS_USUAL_SCRATCH_BYTES);
}

static anyblasStatus_t take_turn(anyblasStatus_t (*work)(void *context), void *context)
{
    TRY(open_worker(&workers[0]));
    blocks_begin_call(device_budget());
    const anyblasStatus_t status = work(context);
    blocks_end_call(&workers[0]);
    return status;
}

/* Memory may be free by the next call, and that may have a type that the device supports. */
static bool is_lasting_failure(anyblasStatus_t status)
{
    return status != ANYBLAS_STATUS_SUCCESS && status != ANYBLAS_STATUS_ALLOC_FAILED &&
           status != ANYBLAS_STATUS_NOT_SUPPORTED;
}

void notice_failure(anyblasStatus_t status)
{
    static atomic_uint noticed;
    const unsigned bit = 1U << (unsigned)status % 32;
    if (status != ANYBLAS_STATUS_SUCCESS && !(atomic_fetch_or(&noticed, bit) & bit))
        print_notice("%s could not run a call (%s): %s", device.id, anyblasGetStatusName(status),
                     anyblasGetLastError());
}

static void notice_absence(void)
{
    static atomic_flag noticed = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&noticed))
        print_notice(
            "a call needs a device, but %s",
            inherited
                ? "this process was forked from one that had looked for one; fork first, or exec"
                : "none was found");
}

bool with_device(anyblasStatus_t (*work)(void *context), void *context)
{
    if (!has_device()) {
        notice_absence();
        return false;
    }
    thread_state saved;
    shield(&saved);
    pthread_mutex_lock(&turn);
    const anyblasStatus_t status = take_turn(work, context);
    notice_failure(status);
    if (is_lasting_failure(status))
        lost = true;
    pthread_mutex_unlock(&turn);
    restore(&saved);
    return status == ANYBLAS_STATUS_SUCCESS;
}

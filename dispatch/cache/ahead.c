#define _GNU_SOURCE /* for sched_getaffinity */
#include "dispatch/cache/ahead.h"

#include "base/numeric.h"
#include "base/process.h"
#include "base/tables/cells.h"
#include "dispatch/cache/disk.h"
#include "ptx/gemm/epilogue/formula.h"
#include "ptx/kinds.h"

#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

/* Exit waits for the compiles under way, so their threads must not starve. */
enum { USUAL_THREADS = 8, MOST_THREADS = 64, NICENESS = 10 };

typedef struct {
    device *dev;
    kernel_spec spec;
    double delay;
    bool is_taken;
} job;

static atomic_int most_threads;
static atomic_bool has_failed; /* what stops one compile would stop the others */

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static buffer jobs; /* those that were taken stay, so that none is queued twice */
static int waiting, threads;
static cache_folder latest_folder;

/* Those that the caller may use. Only Linux has a back end that compiles ahead. */
static int count_cores(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    return 1;
}

anyblasStatus_t settle_compile_threads(void)
{
    static const char variable[] = "ANYBLAS_COMPILE_THREADS";
    const char *text = getenv(variable);
    int64_t count = MIN(USUAL_THREADS, count_cores() - 1);
    if (text && text[0])
        TRY(parse_integer(variable, text, 0, MOST_THREADS, &count));
    most_threads = (int)count;
    return ANYBLAS_STATUS_SUCCESS;
}

/* Threads' stacks and heaps outlast them, and would take what the program's own calls need. */
static bool is_memory_limited(void)
{
    struct rlimit space, data;
    return getrlimit(RLIMIT_AS, &space) != 0 || getrlimit(RLIMIT_DATA, &data) != 0 ||
           space.rlim_cur != RLIM_INFINITY || data.rlim_cur != RLIM_INFINITY;
}

bool can_compile_ahead(const device *dev)
{
    return dev->backend->precompile && most_threads > 0 && !has_failed && !is_memory_limited() &&
           find_cache_folder().path[0];
}

static job *job_at(size_t index)
{
    job *all = (void *)jobs.data;
    return index < jobs.size / sizeof *all ? &all[index] : NULL;
}

void queue_ahead(device *dev, const kernel_spec *spec, double delay)
{
    pthread_mutex_lock(&lock);
    job *known = NULL;
    for (size_t i = 0; (known = job_at(i)); i++)
        if (known->dev == dev && memcmp(&known->spec, spec, sizeof *spec) == 0)
            break;
    if (known) {
        known->delay = MIN(known->delay, delay);
    } else {
        buffer_append(&jobs, &(job){dev, *spec, delay, false}, sizeof(job));
        waiting += !jobs.failed;
        hold_formula(jobs.failed ? NULL : spec->formula);
    }
    pthread_mutex_unlock(&lock);
}

/* If there is none, the thread is counted as gone. */
static bool take_job(job *taken, cache_folder *folder)
{
    pthread_mutex_lock(&lock);
    job *first = NULL, *next = NULL;
    for (size_t i = 0; !has_failed && (next = job_at(i)); i++)
        if (!next->is_taken && (!first || next->delay < first->delay))
            first = next;
    if (first) {
        first->is_taken = true;
        *taken = *first;
        *folder = latest_folder;
    }
    /* Formulas are without number, so their jobs are forgotten. The taker has the hold. */
    if (first && first->spec.formula) {
        *first = *job_at(jobs.size / sizeof *first - 1);
        jobs.size -= sizeof *first;
    }
    waiting -= first != NULL;
    threads -= first == NULL;
    pthread_mutex_unlock(&lock);
    return first;
}

static bool put_on_disk(const cache_folder *folder, const job *j)
{
    device *dev = j->dev;
    ir_kernel program;
    if (kernel_generate(&j->spec, &dev->caps.limits, &program) != ANYBLAS_STATUS_SUCCESS)
        return false;
    buffer source = {0};
    buffer binary = {0};
    const bool is_there =
        caps_print_kernel(&dev->caps, &program, &source) == ANYBLAS_STATUS_SUCCESS &&
        (disk_cache_read(folder, &dev->info, &source, &binary) ||
         (dev->backend->precompile(dev, &source, &binary) &&
          disk_cache_write(folder, &dev->info, &source, &binary)));
    ir_kernel_free(&program);
    buffer_free(&source);
    buffer_free(&binary);
    return is_there;
}

static void *work(void *unused)
{
    (void)unused;
    (void)setpriority(PRIO_PROCESS, 0,
                      MAX(NICENESS, getpriority(PRIO_PROCESS, 0))); /* a thread's */
    job j;
    cache_folder folder;
    while (take_job(&j, &folder)) {
        /* With room for every thread's compile and the caller's, none takes another's. */
        const bool has_entered =
            compiler_enter((size_t)(most_threads + 1) * COMPILER_ROOM) == ANYBLAS_STATUS_SUCCESS;
        if (!has_entered || !put_on_disk(&folder, &j))
            has_failed = true;
        if (has_entered)
            compiler_leave();
        release_formula(j.spec.formula);
    }
    return NULL;
}

void start_compiling_ahead(void)
{
    sigset_t all, callers; /* the program's signals stay with its own threads */
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &callers);
    pthread_mutex_lock(&lock);
    latest_folder = find_cache_folder();
    pthread_t thread;
    for (; threads < MIN(waiting, most_threads) && !pthread_create(&thread, NULL, work, NULL);
         threads++)
        pthread_detach(thread);
    pthread_mutex_unlock(&lock);
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
}

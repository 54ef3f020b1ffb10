#include "bench/measure/parallel.h"

#include "base/numeric.h"

#include <pthread.h>
#include <stdbool.h>
#include <unistd.h>

enum { MAX_THREADS = 64, COST_WORTH_A_THREAD = 1 << 18 };

typedef struct {
    range_task *task;
    void *context;
    int64_t begin, end;
    pthread_t thread;
    bool has_thread;
} share;

int core_count(void)
{
    const long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return (int)CLAMP(cores, 1, MAX_THREADS);
}

static void *run_share(void *argument)
{
    const share *s = argument;
    s->task(s->context, s->begin, s->end);
    return NULL;
}

static void divide_among(int64_t threads, int64_t count, range_task *task, void *context)
{
    share shares[MAX_THREADS];
    for (int64_t i = 0; i < threads; i++) {
        share *s = &shares[i];
        *s = (share){.task = task,
                     .context = context,
                     .begin = count * i / threads,
                     .end = count * (i + 1) / threads};
        s->has_thread = i + 1 < threads && pthread_create(&s->thread, NULL, run_share, s) == 0;
        if (!s->has_thread)
            run_share(s);
    }
    for (int64_t i = 0; i < threads; i++)
        if (shares[i].has_thread)
            pthread_join(shares[i].thread, NULL);
}

void parallel_for(int64_t count, int64_t item_cost, range_task *task, void *context)
{
    const int64_t worthwhile = count * item_cost / COST_WORTH_A_THREAD;
    const int64_t cores = worthwhile > 1 ? core_count() : 1;
    divide_among(MIN(CLAMP(worthwhile, 1, cores), count), count, task, context);
}

void run_on_threads(int threads, range_task *task, void *context)
{
    divide_among(MIN(threads, MAX_THREADS), threads, task, context);
}

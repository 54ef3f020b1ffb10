#include "dispatch/tune/compile.h"

#include "backends/visit.h"
#include "dispatch/launch/steps.h"
#include "dispatch/plan/kernel.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_THREADS = 64 };

typedef struct {
    kernel_cache *cache;
    uint64_t home; /* the caller's context */
    kernel_spec *specs;
    int count;
    atomic_int next;
} job_list;

static void add_job(job_list *jobs, const kernel_spec *spec)
{
    for (int i = 0; i < jobs->count; i++)
        if (memcmp(&jobs->specs[i], spec, sizeof *spec) == 0)
            return;
    jobs->specs[jobs->count++] = *spec;
}

static anyblasStatus_t work_through(job_list *jobs)
{
    VISIT(jobs->cache->dev, .home = jobs->home);
    for (int job = jobs->next++; job < jobs->count; job = jobs->next++) {
        cached_kernel *built = NULL;
        if (kernel_cache_acquire(jobs->cache, &jobs->specs[job], false, &built) ==
            ANYBLAS_STATUS_SUCCESS)
            kernel_cache_release(jobs->cache, built);
    }
    return ANYBLAS_STATUS_SUCCESS;
}

static void *help(void *jobs)
{
    (void)work_through(jobs);
    return NULL;
}

anyblasStatus_t compile_plans(kernel_cache *cache, const gemm_shape *shape, const gemm_plan *plans,
                              int count)
{
    VISIT(cache->dev, .home = NO_CONTEXT);
    job_list jobs = {.cache = cache,
                     .home = visit_.context,
                     .specs = calloc((size_t)count * MAX_PLAN_STEPS, sizeof(kernel_spec))};
    for (int i = 0; jobs.specs && i < count; i++) {
        plan_step steps[MAX_PLAN_STEPS];
        const int step_count = list_steps(&(gemm_problem){.shape = *shape}, &plans[i], steps);
        for (int step = 0; step < step_count; step++)
            add_job(&jobs, &steps[step].spec);
    }
    const long cores = sysconf(_SC_NPROCESSORS_ONLN);
    const long wanted = MIN(MIN(cores, MAX_THREADS), jobs.count);
    pthread_t helpers[MAX_THREADS];
    int started = 0;
    while (started + 1 < wanted && !pthread_create(&helpers[started], NULL, help, &jobs))
        started++;
    help(&jobs);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
    free(jobs.specs);
    return ANYBLAS_STATUS_SUCCESS;
}

#include "dispatch/dispatcher.h"

#include "base/error.h"
#include "dispatch/plan/gram.h"
#include "dispatch/plan/long_sums.h"
#include "dispatch/plan/planner.h"

#include <stdlib.h>

static pthread_mutex_t dispatchers_lock = PTHREAD_MUTEX_INITIALIZER;
static dispatcher *dispatchers;

static dispatcher *find_or_add(device *dev)
{
    for (dispatcher *d = dispatchers; d; d = d->next)
        if (d->dev == dev)
            return d;
    dispatcher *added = calloc(1, sizeof *added);
    if (!added)
        return NULL;
    added->dev = dev;
    plan_cache_init(&added->plans);
    kernel_cache_init(&added->kernels, dev, KERNEL_CACHE_CAPACITY);
    added->next = dispatchers;
    dispatchers = added;
    return added;
}

anyblasStatus_t dispatcher_attach(device *dev, dispatcher **attached)
{
    pthread_mutex_lock(&dispatchers_lock);
    *attached = find_or_add(dev);
    if (*attached)
        (*attached)->handles++;
    pthread_mutex_unlock(&dispatchers_lock);
    return *attached ? ANYBLAS_STATUS_SUCCESS : FAIL_OUT_OF_MEMORY();
}

void dispatcher_detach(dispatcher *d)
{
    pthread_mutex_lock(&dispatchers_lock);
    const bool was_last = --d->handles == 0;
    pthread_mutex_unlock(&dispatchers_lock);
    if (was_last)
        d->dev->backend->trim(d->dev);
}

anyblasStatus_t choose_plan(dispatcher *d, const gemm_problem *problem,
                            const dispatch_options *options, anyblasAlgorithm_t *algorithm,
                            gemm_plan *plan)
{
    const device *dev = d->dev;
    /* Tuned plans were timed on the whole GPU. */
    const bool is_tuned = options->tuning && dev->caps.units >= dev->info.computeUnits;
    if (options->algorithm) {
        *algorithm = *options->algorithm;
        algorithm->borrowed = algorithm->tuned = 0;
        TRY(plan_gemm(&problem->shape, &dev->caps, algorithm, plan));
    } else if (!is_tuned || !tuning_table_find(options->tuning, &problem->shape, &d->plans,
                                               &dev->caps, algorithm, plan)) {
        TRY(plan_cache_get(&d->plans, &problem->shape, &dev->caps, algorithm, plan));
    }
    plan->kernel.has_source = problem->source.address != 0;
    plan_gram(problem->gram, algorithm, plan);
    keep_pieces_out_of_c(problem, &dev->caps, plan);
    return ANYBLAS_STATUS_SUCCESS;
}

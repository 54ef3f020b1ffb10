#include "dispatch/dispatcher.h"

#include "base/error.h"
#include "dispatch/plan/gram.h"
#include "dispatch/plan/long_sums.h"
#include "dispatch/plan/planner.h"
#include "dispatch/select/selector.h"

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

static anyblasStatus_t find_plan(dispatcher *d, const gemm_shape *shape,
                                 const dispatch_options *options, anyblasAlgorithm_t *algorithm,
                                 gemm_plan *plan)
{
    const device *dev = d->dev;
    if (options->algorithm) {
        *algorithm = *options->algorithm;
        algorithm->borrowed = algorithm->tuned = 0;
        return plan_gemm(shape, &dev->caps, algorithm, plan);
    }
    /* Tuned plans were timed on the whole GPU. */
    if (options->tuning && dev->caps.units >= dev->info.computeUnits &&
        tuning_table_find(options->tuning, shape, &d->plans, &dev->caps, algorithm, plan))
        return ANYBLAS_STATUS_SUCCESS;
    return plan_cache_get(&d->plans, shape, &dev->caps, algorithm, plan);
}

static double predicted_time(const dispatcher *d, const gemm_shape *shape, const gemm_plan *plan)
{
    anyblasAlgorithm_t described;
    describe_algorithm(shape, &d->dev->caps, plan, &described);
    return described.predictedMicroseconds;
}

/* Mirroring halves the multiplies. But it takes a kernel of its own, and slow stores whose time is
 * only estimated, so a small gain is not worth it. */
static bool gains_by_mirroring(const dispatcher *d, const gemm_shape *whole, const gemm_plan *plan,
                               const gemm_shape *half, const gemm_plan *mirrored)
{
    const double most_share = 0.8;
    return must_mirror(&plan->kernel) ||
           predicted_time(d, half, mirrored) < most_share * predicted_time(d, whole, plan);
}

/* A tuned tile is kept, but its splits were timed with twice the tiles. */
static bool find_mirrored_plan(dispatcher *d, const gemm_shape *half,
                               const dispatch_options *options, anyblasAlgorithm_t *algorithm,
                               gemm_plan *plan)
{
    if (half->pointer_arrays)
        return false;
    return algorithm->tuned
               ? choose_splits(half, &d->dev->caps, algorithm, plan)
               : find_plan(d, half, options, algorithm, plan) == ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t find_gram_plan(dispatcher *d, const gemm_problem *problem,
                                      const dispatch_options *options,
                                      anyblasAlgorithm_t *algorithm, gemm_plan *plan)
{
    const gemm_shape *whole = &problem->shape, half = mirrored_shape(whole);
    const anyblasStatus_t status = find_plan(d, whole, options, algorithm, plan);
    const bool has_whole = status == ANYBLAS_STATUS_SUCCESS;
    anyblasAlgorithm_t for_half = has_whole ? *algorithm : (anyblasAlgorithm_t){0};
    gemm_plan mirrored;
    const bool has_half = find_mirrored_plan(d, &half, options, &for_half, &mirrored);
    if (has_half && (!has_whole || gains_by_mirroring(d, whole, plan, &half, &mirrored))) {
        *algorithm = for_half;
        *plan = mirrored;
        specify_triangle(MIRRORED_TRIANGLE, problem->symmetry == HERMITIAN_SYMMETRY, &plan->kernel);
        return ANYBLAS_STATUS_SUCCESS;
    }
    if (has_whole)
        plan_whole_gram(problem->symmetry, algorithm, plan);
    return status;
}

anyblasStatus_t choose_plan(dispatcher *d, const gemm_problem *problem,
                            const dispatch_options *options, anyblasAlgorithm_t *algorithm,
                            gemm_plan *plan)
{
    const c_part part = problem->shape.part;
    if (part == WHOLE_C && problem->symmetry != NO_SYMMETRY)
        TRY(find_gram_plan(d, problem, options, algorithm, plan));
    else
        TRY(find_plan(d, &problem->shape, options, algorithm, plan));
    if (part != WHOLE_C)
        specify_triangle(part, problem->symmetry == HERMITIAN_SYMMETRY, &plan->kernel);
    plan->kernel.has_source = problem->source.address != 0;
    keep_pieces_out_of_c(problem, &d->dev->caps, plan);
    return ANYBLAS_STATUS_SUCCESS;
}

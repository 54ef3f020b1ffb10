#include "dispatch/dispatcher.h"

#include "base/error.h"
#include "dispatch/plan/gram.h"
#include "dispatch/plan/long_sums.h"
#include "dispatch/plan/planner.h"
#include "dispatch/routines/updates.h"
#include "dispatch/steps.h"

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

anyblasStatus_t dispatch_plan(dispatcher *d, const gemm_problem *problem,
                              const dispatch_options *options, const gemm_plan *plan)
{
    step_list list = {d, .stream = options->stream};
    const gemm_step step = {*problem, *plan, .is_pinned = true, .workspace = options->workspace};
    return run_steps(&list, add_gemm_step(&list, &step), NULL);
}

static view output_view(const gemm_shape *shape, const gemm_matrix *matrix)
{
    view v = dense_view(shape->output, matrix->address, shape->extent[SIDE_A],
                        shape->extent[SIDE_B], matrix->ld);
    v.batch = shape->batch;
    v.stride = (uint64_t)matrix->stride * (uint64_t)formats[shape->output].bytes;
    return v;
}

/* GEMM's kernels have no room in their arguments for a fourth matrix. */
static anyblasStatus_t copy_source(step_list *list, const gemm_problem *problem,
                                   const dispatch_options *options)
{
    const routine_job job = {list, *options, problem->shape, 0};
    const view from = output_view(&problem->shape, &problem->source);
    const view to = output_view(&problem->shape, &problem->matrix[MATRIX_C]);
    const gemm_scalar is_wanted =
        problem->has_half_scalars ? whole_scalar(job_format(&job), 1) : problem->scalar[BETA];
    return copy_matrix(&job, is_wanted, &from, &to);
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
        algorithm->tuned = 0;
        TRY(plan_gemm(&problem->shape, &dev->caps, algorithm, plan));
    } else if (!is_tuned || !tuning_table_find(options->tuning, &problem->shape, algorithm, plan)) {
        TRY(plan_cache_get(&d->plans, &problem->shape, &dev->caps, algorithm, plan));
    }
    plan_gram(problem->gram, algorithm, plan);
    keep_pieces_out_of_c(problem, &dev->caps, plan);
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t add_gemm(step_list *list, const gemm_problem *problem,
                         const dispatch_options *options, anyblasAlgorithm_t *ran)
{
    gemm_step step = {*problem, .is_pinned = options->algorithm, .workspace = options->workspace};
    TRY(choose_plan(list->dispatcher, problem, options, &step.algorithm, &step.plan));
    *ran = step.algorithm;
    if (problem->source.address)
        TRY(copy_source(list, problem, options));
    return add_gemm_step(list, &step);
}

anyblasStatus_t dispatch_gemm(dispatcher *d, const gemm_problem *problem,
                              const dispatch_options *options, anyblasAlgorithm_t *ran)
{
    step_list list = {d, .stream = options->stream};
    return run_steps(&list, add_gemm(&list, problem, options, ran), ran);
}

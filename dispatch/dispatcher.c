#include "dispatcher.h"

#include "error.h"
#include "gram_plan.h"
#include "launch.h"
#include "updates.h"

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

static anyblasStatus_t launch_with_scratch(const gemm_problem *problem, const gemm_plan *plan,
                                           launch_resources *resources)
{
    if (plan->workspace_bytes == 0 || resources->workspace)
        return launch_gemm(problem, plan, resources);
    device *dev = resources->dev;
    TRY(dev->backend->acquire_scratch(dev, resources->stream, (size_t)plan->workspace_bytes,
                                      &resources->workspace));
    const anyblasStatus_t status = launch_gemm(problem, plan, resources);
    dev->backend->release_scratch(dev, resources->stream, resources->workspace);
    return status;
}

/* Everything that can fail for want of resources comes before the first launch. */
anyblasStatus_t dispatch_plan(dispatcher *d, const gemm_problem *problem,
                              const dispatch_options *options, const gemm_plan *plan)
{
    device *dev = d->dev;
    const bool is_captured = is_capturing(dev, options->stream);
    launch_resources resources = {
        .dev = dev, .stream = options->stream, .workspace = options->workspace};
    cached_kernel *held[PLAN_KERNELS] = {NULL};
    anyblasStatus_t status = ANYBLAS_STATUS_SUCCESS;
    for (int i = 0; i < PLAN_KERNELS && status == ANYBLAS_STATUS_SUCCESS; i++) {
        kernel_spec spec;
        if (specify_plan_kernel(&problem->shape, plan, i, &spec))
            status = kernel_cache_acquire(&d->kernels, &spec, is_captured, &held[i]);
        resources.kernels[i] = held[i] ? held[i]->kernel : NULL;
    }
    if (status == ANYBLAS_STATUS_SUCCESS)
        status = launch_with_scratch(problem, plan, &resources);
    for (int i = 0; i < PLAN_KERNELS; i++)
        if (held[i])
            kernel_cache_release(&d->kernels, held[i]);
    return status;
}

static view output_view(const gemm_shape *shape, const gemm_matrix *matrix)
{
    view v = dense_view(shape->output, matrix->address, shape->extent[SIDE_A],
                        shape->extent[SIDE_B], matrix->ld);
    v.products = shape->products;
    v.stride = (uint64_t)matrix->stride * (uint64_t)formats[shape->output].bytes;
    return v;
}

/* GEMM's kernels have no room in their arguments for a fourth matrix. */
static anyblasStatus_t copy_source(dispatcher *d, const gemm_problem *problem,
                                   const dispatch_options *options)
{
    const routine_job job = {d, *options, problem->shape, 0};
    const view from = output_view(&problem->shape, &problem->source);
    const view to = output_view(&problem->shape, &problem->matrix[MATRIX_C]);
    const gemm_scalar is_wanted =
        problem->has_half_scalars ? whole_scalar(job_format(&job), 1) : problem->scalar[BETA];
    return copy_matrix(&job, is_wanted, &from, &to);
}

anyblasStatus_t dispatch_gemm(dispatcher *d, const gemm_problem *problem,
                              const dispatch_options *options, anyblasAlgorithm_t *ran)
{
    gemm_plan plan;
    if (options->algorithm) {
        *ran = *options->algorithm;
        ran->tuned = 0;
        TRY(plan_gemm(&problem->shape, &d->dev->caps, ran, &plan));
    } else if (!options->tuning ||
               !tuning_table_find(options->tuning, &problem->shape, ran, &plan)) {
        TRY(plan_cache_get(&d->plans, &problem->shape, &d->dev->caps, ran, &plan));
    }
    plan_gram(problem->gram, ran, &plan);
    if (problem->source.address)
        TRY(copy_source(d, problem, options));
    return dispatch_plan(d, problem, options, &plan);
}

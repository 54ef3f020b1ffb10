#include "dispatch/steps.h"

#include "base/error.h"
#include "dispatch/plan/kernel.h"

#include <string.h>

static call_step *step_at(step_list *list, size_t index)
{
    call_step *later = (void *)list->later.data;
    return index == 0 ? &list->first : &later[index - 1];
}

/* NULL for want of memory. */
static call_step *add_step(step_list *list, bool is_gemm)
{
    static const call_step blank;
    if (list->count > 0)
        buffer_append(&list->later, &blank, sizeof blank);
    if (list->later.failed)
        return NULL;
    call_step *step = step_at(list, list->count++);
    step->is_gemm = is_gemm;
    memset(step->held, 0, sizeof step->held);
    return step;
}

anyblasStatus_t add_gemm_step(step_list *list, const gemm_step *gemm)
{
    call_step *step = add_step(list, true);
    if (!step)
        return FAIL_OUT_OF_MEMORY();
    step->gemm = *gemm;
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t add_routine_step(step_list *list, const routine_launch *launch)
{
    call_step *step = add_step(list, false);
    if (!step)
        return FAIL_OUT_OF_MEMORY();
    step->routine = *launch;
    return ANYBLAS_STATUS_SUCCESS;
}

/* Scratch */

static int64_t pooled_bytes(const call_step *step)
{
    return step->is_gemm && !step->gemm.workspace ? step->gemm.plan.workspace_bytes : 0;
}

static bool plan_without_scratch(dispatcher *d, gemm_step *gemm)
{
    gemm->problem.shape.workspace_bytes = 0;
    return !gemm->is_pinned && choose_plan(d, &gemm->problem, &(dispatch_options){0},
                                           &gemm->algorithm, &gemm->plan) == ANYBLAS_STATUS_SUCCESS;
}

/* The steps run in turn, so one block serves them all. */
static anyblasStatus_t borrow_scratch(step_list *list, device_address *scratch)
{
    int64_t bytes = 0;
    for (size_t i = 0; i < list->count; i++)
        bytes = MAX(bytes, pooled_bytes(step_at(list, i)));
    if (bytes == 0)
        return ANYBLAS_STATUS_SUCCESS;
    device *dev = list->dispatcher->dev;
    const anyblasStatus_t status =
        dev->backend->acquire_scratch(dev, list->stream, (size_t)bytes, scratch);
    if (status == ANYBLAS_STATUS_SUCCESS)
        return status;
    *scratch = 0;
    if (status != ANYBLAS_STATUS_ALLOC_FAILED)
        return status;
    for (size_t i = 0; i < list->count; i++)
        if (pooled_bytes(step_at(list, i)) > 0 &&
            !plan_without_scratch(list->dispatcher, &step_at(list, i)->gemm))
            return status;
    return ANYBLAS_STATUS_SUCCESS;
}

/* Kernels */

static anyblasStatus_t hold_kernels(kernel_cache *cache, bool is_captured, call_step *step)
{
    if (!step->is_gemm)
        return kernel_cache_acquire(cache, &step->routine.spec, is_captured, step->held);
    for (int i = 0; i < PLAN_KERNELS; i++) {
        kernel_spec spec;
        if (specify_plan_kernel(&step->gemm.problem.shape, &step->gemm.plan, i, &spec))
            TRY(kernel_cache_acquire(cache, &spec, is_captured, &step->held[i]));
    }
    return ANYBLAS_STATUS_SUCCESS;
}

static void release_kernels(kernel_cache *cache, const call_step *step)
{
    for (int i = 0; i < PLAN_KERNELS; i++)
        if (step->held[i])
            kernel_cache_release(cache, step->held[i]);
}

/* Launches */

static anyblasStatus_t launch_step(const step_list *list, call_step *step, device_address scratch,
                                   bool is_captured)
{
    launch_resources resources = {.dev = list->dispatcher->dev,
                                  .stream = list->stream,
                                  .needs_plain_edges = is_captured && list->keeps_edges_plain};
    for (int i = 0; i < PLAN_KERNELS; i++)
        resources.kernels[i] = step->held[i] ? step->held[i]->kernel : NULL;
    if (!step->is_gemm)
        return launch_routine(&step->routine, &resources);
    resources.workspace = step->gemm.workspace ? step->gemm.workspace : scratch;
    return launch_gemm(&step->gemm.problem, &step->gemm.plan, &resources);
}

static anyblasStatus_t prepare_and_launch(step_list *list, device_address *scratch)
{
    dispatcher *d = list->dispatcher;
    TRY(borrow_scratch(list, scratch));
    const bool is_captured = is_capturing(d->dev, list->stream);
    for (size_t i = 0; i < list->count; i++)
        TRY(hold_kernels(&d->kernels, is_captured, step_at(list, i)));
    for (size_t i = 0; i < list->count; i++)
        TRY(launch_step(list, step_at(list, i), *scratch, is_captured));
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t run_steps(step_list *list, anyblasStatus_t status, anyblasAlgorithm_t *ran)
{
    dispatcher *d = list->dispatcher;
    device_address scratch = 0;
    if (status == ANYBLAS_STATUS_SUCCESS && list->count > 0)
        status = prepare_and_launch(list, &scratch);
    if (scratch)
        d->dev->backend->release_scratch(d->dev, list->stream, scratch);
    for (size_t i = 0; i < list->count; i++) {
        const call_step *step = step_at(list, i);
        release_kernels(&d->kernels, step);
        if (ran && step->is_gemm)
            *ran = step->gemm.algorithm;
    }
    list->count = 0;
    buffer_free(&list->later);
    return status;
}

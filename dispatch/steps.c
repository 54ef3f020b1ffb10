#include "steps.h"

#include "error.h"

typedef struct {
    bool is_gemm;
    union {
        gemm_step gemm;
        routine_launch routine;
    };
    cached_kernel *held[PLAN_KERNELS];
} call_step;

static call_step *first_step(const step_list *list)
{
    return (void *)list->steps.data;
}

static size_t count_steps(const step_list *list)
{
    return list->steps.size / sizeof(call_step);
}

static anyblasStatus_t add_step(step_list *list, const call_step *step)
{
    buffer_append(&list->steps, step, sizeof *step);
    return list->steps.failed ? FAIL_OUT_OF_MEMORY() : ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t add_gemm_step(step_list *list, const gemm_step *gemm)
{
    return add_step(list, &(call_step){true, .gemm = *gemm});
}

anyblasStatus_t add_routine_step(step_list *list, const routine_launch *launch)
{
    return add_step(list, &(call_step){false, .routine = *launch});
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
static anyblasStatus_t borrow_scratch(const step_list *list, device_address *scratch)
{
    call_step *steps = first_step(list);
    int64_t bytes = 0;
    for (size_t i = 0; i < count_steps(list); i++)
        bytes = MAX(bytes, pooled_bytes(&steps[i]));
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
    for (size_t i = 0; i < count_steps(list); i++)
        if (pooled_bytes(&steps[i]) > 0 && !plan_without_scratch(list->dispatcher, &steps[i].gemm))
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

static anyblasStatus_t prepare_and_launch(const step_list *list, device_address *scratch)
{
    dispatcher *d = list->dispatcher;
    call_step *steps = first_step(list);
    TRY(borrow_scratch(list, scratch));
    const bool is_captured = is_capturing(d->dev, list->stream);
    for (size_t i = 0; i < count_steps(list); i++)
        TRY(hold_kernels(&d->kernels, is_captured, &steps[i]));
    for (size_t i = 0; i < count_steps(list); i++)
        TRY(launch_step(list, &steps[i], *scratch, is_captured));
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t run_steps(step_list *list, anyblasStatus_t status, anyblasAlgorithm_t *ran)
{
    dispatcher *d = list->dispatcher;
    device_address scratch = 0;
    if (status == ANYBLAS_STATUS_SUCCESS && count_steps(list) > 0)
        status = prepare_and_launch(list, &scratch);
    if (scratch)
        d->dev->backend->release_scratch(d->dev, list->stream, scratch);
    for (size_t i = 0; i < count_steps(list); i++) {
        const call_step *step = first_step(list) + i;
        release_kernels(&d->kernels, step);
        if (ran && step->is_gemm)
            *ran = step->gemm.algorithm;
    }
    buffer_free(&list->steps);
    return status;
}

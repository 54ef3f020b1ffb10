#include "blas/host/whole_call.h"

#include "blas/host/blocks.h"
#include "blas/host/device.h"
#include "blas/host/launch.h"

typedef struct {
    operand_list operands;
    block *blocks[OPERAND_COUNT];
} held_operands;

static anyblasStatus_t compute(worker *self, const blas_call *call, held_operands *held,
                               double complex *value)
{
    void *copies[OPERAND_COUNT];
    for (int i = 0; i < OPERAND_COUNT; i++) {
        if (held->operands.at[i].use)
            TRY(block_hold(self, &held->operands.at[i], &held->blocks[i]));
        copies[i] = block_memory(held->blocks[i]);
    }
    /* Other streams may reuse the blocks, so even the start of a failed call is waited for. */
    const anyblasStatus_t status = launch(self->handle, call, copies, value);
    TRY(anyblasSynchronize(self->handle));
    return status;
}

static void release(held_operands *held)
{
    for (int i = 0; i < OPERAND_COUNT; i++)
        block_release(held->blocks[i]);
}

anyblasStatus_t run_step(worker *self, const blas_call *step)
{
    held_operands held = {.operands = operands_of(step)};
    const anyblasStatus_t status = compute(self, step, &held, NULL);
    release(&held);
    return status;
}

typedef struct {
    const blas_call *call;
    double complex value;
} whole_job;

static anyblasStatus_t compute_and_download(void *context)
{
    whole_job *job = context;
    worker *self = device_worker(0);
    held_operands held = {.operands = operands_of(job->call)};
    anyblasStatus_t status = compute(self, job->call, &held, &job->value);
    for (int i = 0; i < OPERAND_COUNT && status == ANYBLAS_STATUS_SUCCESS; i++)
        if (held.operands.at[i].use & WRITTEN)
            status = download(self, &held.operands.at[i], block_memory(held.blocks[i]));
    release(&held);
    return status;
}

bool run_whole(const blas_call *call, double complex *value)
{
    whole_job job = {.call = call};
    const bool succeeded = with_device(compute_and_download, &job);
    *value = job.value;
    return succeeded;
}

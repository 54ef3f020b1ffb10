#include "precompile.h"

#include "arithmetic.h"
#include "parallel.h"
#include "progress.h"

#include <stdatomic.h>

typedef struct {
    const rig *rig;
    const shape *shapes;                  /* one per job, or one for all the algorithms */
    const anyblasAlgorithm_t *algorithms; /* one per job, or NULL */
    int count;
    atomic_int next;
} job_list;

static void run_job(const job_list *jobs, anyblasHandle_t handle, int job)
{
    const shape *s = jobs->algorithms ? jobs->shapes : &jobs->shapes[job];
    if (!jobs->algorithms ||
        anyblasSetGemmAlgorithm(handle, &jobs->algorithms[job]) == ANYBLAS_STATUS_SUCCESS)
        call_anyblas(handle, s, rig_operands(jobs->rig, SIDE_ANYBLAS, s));
}

/* The workers all write the same C, which the default stream keeps in order. */
static void work_through(void *context, int64_t first_worker, int64_t end_worker)
{
    (void)first_worker, (void)end_worker;
    job_list *jobs = context;
    anyblasHandle_t handle = NULL;
    if (anyblasCreateOnDevice(&handle, jobs->rig->home.device.id) != ANYBLAS_STATUS_SUCCESS)
        return;
    anyblasSetMathMode(handle, jobs->rig->options.math);
    for (int job = jobs->next++; job < jobs->count; job = jobs->next++) {
        show_progress("compiling %d of %d", job + 1, jobs->count);
        run_job(jobs, handle, job);
    }
    anyblasSynchronize(handle);
    anyblasDestroy(handle);
}

static void precompile(job_list *jobs)
{
    if (jobs->count < 2)
        return;
    anyblasSynchronize(jobs->rig->home.handle);
    run_on_threads((int)smaller(core_count(), jobs->count), work_through, jobs);
    clear_progress();
}

void precompile_shapes(const rig *r, const shape *shapes, int count)
{
    precompile(&(job_list){.rig = r, .shapes = shapes, .count = count});
}

void precompile_algorithms(const rig *r, const shape *s, const anyblasAlgorithm_t *algorithms,
                           int count)
{
    precompile(&(job_list){.rig = r, .shapes = s, .algorithms = algorithms, .count = count});
}

#include "bench/measure/precompile.h"

#include "base/numeric.h"
#include "bench/measure/parallel.h"
#include "bench/measure/progress.h"

#include <stdatomic.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

enum {
    TINY = 64,         /* the shortest k that every kernel takes */
    VECTOR_BYTES = 16, /* a kernel depends on whether columns are multiples of this, or of 4 */
    LINE_BYTES = 128,  /* columns that are multiples of this may be left unrepacked */
    OPERAND_BYTES = 2 * TINY * TINY * sizeof(anyblasDoubleComplex)
};

static int64_t tiny_like(const shape *s, int64_t size, bool is_leading, bool repacks)
{
    const int64_t bytes = shape_type(s)->bytes;
    if (!is_leading || size * bytes % (repacks ? LINE_BYTES : VECTOR_BYTES) == 0)
        return TINY;
    if (size * bytes % VECTOR_BYTES == 0)
        return TINY + VECTOR_BYTES / bytes;
    return TINY + (bytes == 2 && size % 2 == 0 ? 2 : 1);
}

kernel_job stand_in_for(const shape *s, const anyblasAlgorithm_t *algorithm)
{
    kernel_job job = {.shape = *s};
    /* What follows these members depends on the sizes. */
    memcpy(&job.algorithm, algorithm, offsetof(anyblasAlgorithm_t, threads));
    job.algorithm.splits = 1;
    job.algorithm.splitsLastWave = 0;
    job.shape.batch = 1;
    if (algorithm->kernel == ANYBLAS_KERNEL_PACKED)
        return job;
    const bool plain_a = s->transa == ANYBLAS_OP_N, plain_b = s->transb == ANYBLAS_OP_N;
    const bool repacks = algorithm->repacks != 0;
    job.shape.m = tiny_like(s, s->m, plain_a, repacks);
    job.shape.n = tiny_like(s, s->n, !plain_b, repacks);
    job.shape.k = tiny_like(s, s->k, !plain_a || plain_b, repacks);
    return job;
}

static bool is_same_job(const kernel_job *a, const kernel_job *b)
{
    const shape *s = &a->shape, *t = &b->shape;
    return memcmp(&a->algorithm, &b->algorithm, offsetof(anyblasAlgorithm_t, threads)) == 0 &&
           s->m == t->m && s->n == t->n && s->k == t->k && s->transa == t->transa &&
           s->transb == t->transb && strcmp(s->type, t->type) == 0;
}

void want_kernel(kernel_jobs *jobs, const shape *s, const anyblasAlgorithm_t *algorithm)
{
    const kernel_job job = stand_in_for(s, algorithm);
    for (int i = 0; i < jobs->count; i++)
        if (is_same_job(&jobs->at[i], &job))
            return;
    if (jobs->count == jobs->capacity) {
        jobs->capacity = 2 * jobs->capacity + 1;
        kernel_job *grown = allocate((size_t)jobs->capacity, sizeof job);
        for (int i = 0; i < jobs->count; i++)
            grown[i] = jobs->at[i];
        free(jobs->at);
        jobs->at = grown;
    }
    jobs->at[jobs->count++] = job;
}

typedef struct {
    const rig *rig;
    compiling_call *call;
    const void *context;
    int count;
    atomic_int next;
} workshop;

static void work_through(void *context, int64_t first_worker, int64_t end_worker)
{
    (void)first_worker, (void)end_worker;
    workshop *shop = context;
    anyblasHandle_t handle = NULL;
    if (anyblasCreateOnDevice(&handle, shop->rig->home.device.id) != ANYBLAS_STATUS_SUCCESS)
        return;
    anyblasSetMathMode(handle, shop->rig->options.math);
    for (int i = shop->next++; i < shop->count; i = shop->next++) {
        show_progress("compiling %d of %d", i + 1, shop->count);
        shop->call(shop->context, handle, i);
    }
    anyblasSynchronize(handle);
    anyblasDestroy(handle);
}

void compile_on_all_cores(const rig *r, int count, compiling_call *call, const void *context)
{
    const int cores = core_count();
    if (count > 1)
        run_on_threads(MIN(cores, count), work_through, &(workshop){r, call, context, count, 0});
    clear_progress();
}

typedef struct {
    const kernel_job *jobs;
    operand_set operands; /* their values do not matter */
} tiny_calls;

static void run_job(const void *context, anyblasHandle_t handle, int index)
{
    const tiny_calls *calls = context;
    const kernel_job *job = &calls->jobs[index];
    extents sizes;
    if (operand_extents(&job->shape, &sizes) &&
        MAX(MAX(sizes.a, sizes.b), sizes.c) <= OPERAND_BYTES &&
        anyblasSetGemmAlgorithm(handle, &job->algorithm) == ANYBLAS_STATUS_SUCCESS)
        call_anyblas(handle, &job->shape, calls->operands);
}

void precompile(const rig *r, kernel_jobs *jobs)
{
    void *memory = NULL;
    if (anyblasMalloc(r->home.handle, &memory, 2 * OPERAND_BYTES) == ANYBLAS_STATUS_SUCCESS) {
        const tiny_calls calls = {jobs->at, {memory, memory, (char *)memory + OPERAND_BYTES}};
        compile_on_all_cores(r, jobs->count, run_job, &calls);
        anyblasFree(r->home.handle, memory);
    }
    free(jobs->at);
    *jobs = (kernel_jobs){0};
}

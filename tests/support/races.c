#include "tests/support/races.h"

#include "base/error.h"
#include "base/numeric.h"
#include "blas/runtime/handle.h"
#include "tests/support/files.h"
#include "tests/support/gemm/run.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 8 };

typedef struct {
    anyblasHandle_t handle;
    anyblasSelector_t selector;
    file_path folder;
} shared_objects;

typedef anyblasStatus_t (*race_body)(const shared_objects *shared, int thread);

typedef struct {
    pthread_t id;
    pthread_barrier_t *start;
    race_body body;
    const shared_objects *shared;
    int index;
    int failures;
} racer;

static int count_failure(anyblasStatus_t status)
{
    if (status != ANYBLAS_STATUS_SUCCESS)
        fprintf(stderr, "%s: %s\n", anyblasGetStatusName(status), anyblasGetLastError());
    return status != ANYBLAS_STATUS_SUCCESS;
}

static void *run_racer(void *argument)
{
    racer *self = argument;
    pthread_barrier_wait(self->start);
    self->failures = count_failure(self->body(self->shared, self->index));
    return NULL;
}

static int race(race_body body, const shared_objects *shared)
{
    pthread_barrier_t start;
    pthread_barrier_init(&start, NULL, THREADS);
    racer racers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        racers[i] = (racer){.start = &start, .body = body, .shared = shared, .index = i};
        if (pthread_create(&racers[i].id, NULL, run_racer, &racers[i]) != 0)
            abort();
    }
    int failures = 0;
    for (int i = 0; i < THREADS; i++) {
        pthread_join(racers[i].id, NULL);
        failures += racers[i].failures;
    }
    pthread_barrier_destroy(&start);
    return failures;
}

static anyblasStatus_t status_of(const gemm_case *c, gemm_outcome got)
{
    return gemm_is_right(&got)
               ? ANYBLAS_STATUS_SUCCESS
               : FAIL(ANYBLAS_STATUS_EXECUTION_FAILED, "%s", describe_gemm(c, &got).text);
}

/* Takes scratch memory and two launches. Each thread has its own data. */
static gemm_case split_case(int thread)
{
    return (gemm_case){
        .m = 8, .n = 8, .k = 8192 + 4 * thread, .alpha = 1, .beta = 1, .data = DATA_INTEGERS};
}

static anyblasStatus_t start_and_multiply(const shared_objects *shared, int thread)
{
    (void)shared;
    const gemm_case cases[] = {{.m = 64, .n = 64, .k = 64, .alpha = 1}, split_case(thread)};
    anyblasHandle_t handle = NULL;
    TRY(anyblasCreate(&handle));
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const gemm_case *c = &cases[(i + thread) % COUNT_OF(cases)];
        TRY(status_of(c, run_gemm_case(handle, c)));
    }
    return anyblasDestroy(handle);
}

int race_to_start(void)
{
    return race(start_and_multiply, NULL);
}

/* If another thread's launch came between a call's two, it would overwrite the partial sums. */
static anyblasStatus_t accumulate(const shared_objects *shared, int thread)
{
    enum { CALLS = 32 };
    const gemm_case c = split_case(thread);
    gemm_run run;
    anyblasStatus_t status = gemm_prepare(shared->handle, &c, &run);
    for (int i = 0; i < CALLS && status == ANYBLAS_STATUS_SUCCESS; i++)
        status = gemm_queue(shared->handle, &run);
    run.spec.alpha = CALLS;
    if (status == ANYBLAS_STATUS_SUCCESS)
        status = status_of(&run.spec, gemm_judge(&run));
    gemm_release(&run);
    return status;
}

int race_on_one_handle(void)
{
    enum { WORKSPACE_BYTES = 1 << 20 };
    shared_objects shared = {0};
    void *workspace = NULL;
    if (count_failure(anyblasCreate(&shared.handle)))
        return 1;
    int failures = count_failure(anyblasMalloc(shared.handle, &workspace, WORKSPACE_BYTES));
    failures += count_failure(anyblasSetWorkspace(shared.handle, workspace, WORKSPACE_BYTES));
    failures += race(accumulate, &shared);
    failures += count_failure(anyblasFree(shared.handle, workspace));
    return failures + count_failure(anyblasDestroy(shared.handle));
}

static anyblasStatus_t multiply_on_new_objects(const gemm_case *c)
{
    anyblasHandle_t handle = NULL;
    anyblasStream_t stream = NULL;
    anyblasEvent_t event = NULL;
    TRY(anyblasCreate(&handle));
    TRY(anyblasStreamCreate(handle, &stream));
    TRY(anyblasEventCreate(handle, &event));
    TRY(anyblasSetStream(handle, stream));
    TRY(anyblasEventRecord(handle, event));
    TRY(status_of(c, run_gemm_case(handle, c)));
    TRY(anyblasEventDestroy(handle, event));
    TRY(anyblasStreamDestroy(handle, stream));
    return anyblasDestroy(handle);
}

static anyblasStatus_t churn(const shared_objects *shared, int thread)
{
    const gemm_case c = split_case(thread);
    const anyblasGemmProblem_t problem = {.m = c.m, .n = c.n, .k = c.k};
    for (int round = 0; round < 8; round++) {
        size_t length = 0;
        TRY(anyblasSelectorEmit(shared->selector, &problem, NULL, NULL, 0, &length));
        TRY(multiply_on_new_objects(&c));
    }
    return ANYBLAS_STATUS_SUCCESS;
}

int race_on_objects(void)
{
    shared_objects shared = {0};
    if (count_failure(anyblasSelectorCreate(&shared.selector, "sm_80")))
        return 1;
    const int failures = race(churn, &shared);
    return failures + count_failure(anyblasSelectorDestroy(shared.selector));
}

static anyblasStatus_t tune_and_multiply(const shared_objects *shared, int thread)
{
    const gemm_case c = {.m = 4 + 4 * (thread % 2), .n = 4, .k = 16, .alpha = 1};
    const anyblasGemmProblem_t problem = problem_of_case(&c);
    const file_path path = path_join(shared->folder.text, "tuning.csv");
    TRY(anyblasTuneGemm(shared->handle, &problem, &(anyblasTuneOptions_t){.candidates = 2}, NULL));
    TRY(anyblasSaveTuning(shared->handle, path.text));
    TRY(anyblasSelectorLoadTuning(shared->selector, path.text, NULL));
    anyblasAlgorithm_t first;
    TRY(anyblasSelectorGetHeuristic(shared->selector, &problem, &first));
    if (!first.tuned)
        return FAIL(ANYBLAS_STATUS_INTERNAL_ERROR, "a tuned choice was lost");
    return status_of(&c, run_gemm_case(shared->handle, &c));
}

int race_on_tuning(void)
{
    shared_objects shared = {.folder = scratch_folder()};
    if (count_failure(anyblasCreate(&shared.handle)) ||
        count_failure(anyblasSelectorCreateFromHandle(&shared.selector, shared.handle)))
        return 1;
    int failures = race(tune_and_multiply, &shared);
    failures += count_failure(anyblasSelectorDestroy(shared.selector));
    return failures + count_failure(anyblasDestroy(shared.handle));
}

/* Each size of packed product is a kernel of its own. */
static anyblasStatus_t use_many_kernels(const shared_objects *shared, int thread)
{
    (void)shared;
    anyblasHandle_t handle = NULL;
    TRY(anyblasCreate(&handle));
    for (int i = thread; i < thread + 3; i++) {
        const gemm_case c = {
            .routine = GEMM_STRIDED, .m = 1 + i % 3, .n = 1, .k = 2, .batch = 5000, .alpha = 1};
        TRY(status_of(&c, run_gemm_case(handle, &c)));
    }
    return anyblasDestroy(handle);
}

int race_on_eviction(void)
{
    anyblasHandle_t handle = NULL;
    if (count_failure(anyblasCreate(&handle)))
        return 1;
    handle->dispatcher->kernels.capacity = 1;
    const int failures = race(use_many_kernels, NULL);
    handle->dispatcher->kernels.capacity = KERNEL_CACHE_CAPACITY;
    return failures + count_failure(anyblasDestroy(handle));
}

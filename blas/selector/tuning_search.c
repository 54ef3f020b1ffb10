#include "blas/selector/tuning_search.h"

#include "base/error.h"
#include "blas/runtime/log.h"
#include "blas/selector/algorithm_name.h"
#include "dispatch/plan/planner.h"
#include "dispatch/select/selector.h"
#include "dispatch/tune/check.h"
#include "dispatch/tune/compile.h"
#include "dispatch/tune/race.h"
#include "dispatch/tune/timer.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    anyblasAlgorithm_t *algorithms;
    gemm_plan *plans;
    int count;
    tuning_rig rig;
    tuning_timer timer;
    tuning_reference reference;
} search;

static anyblasStatus_t list_candidates(search *s, const gemm_shape *shape, const device_caps *caps,
                                       int64_t most)
{
    anyblasAlgorithm_t first;
    TRY(choose_algorithm(shape, caps, &first)); /* says why, if there is none */
    const int listed = rank_algorithms(shape, caps, NULL, 0);
    s->count = (int)MIN(most, listed);
    s->algorithms = calloc((size_t)s->count, sizeof *s->algorithms);
    s->plans = calloc((size_t)s->count, sizeof *s->plans);
    if (!s->algorithms || !s->plans)
        return FAIL_OUT_OF_MEMORY();
    rank_algorithms(shape, caps, s->algorithms, s->count);
    for (int i = 0; i < s->count; i++)
        TRY(plan_gemm(shape, caps, &s->algorithms[i], &s->plans[i]));
    return ANYBLAS_STATUS_SUCCESS;
}

static int64_t largest_workspace(const search *s)
{
    int64_t bytes = 0;
    for (int i = 0; i < s->count; i++)
        bytes = MAX(bytes, s->plans[i].workspace_bytes);
    return bytes;
}

static anyblasStatus_t check_candidate(search *s, int which)
{
    const anyblasStatus_t status = tuning_check(&s->rig, &s->reference, &s->plans[which]);
    if (status == ANYBLAS_STATUS_SUCCESS)
        return status;
    char name[ALGORITHM_NAME_BYTES];
    name_algorithm(&s->algorithms[which], name);
    error_set("tuning rejected %s: %s", name, error_message());
    if (log_is_on())
        log_line("%s", error_message());
    return status;
}

/* Fails only if none is right. */
static anyblasStatus_t keep_right_candidates(search *s, bool *kept_first)
{
    anyblasStatus_t status = ANYBLAS_STATUS_SUCCESS;
    int kept = 0;
    for (int i = 0; i < s->count; i++) {
        status = check_candidate(s, i);
        if (status != ANYBLAS_STATUS_SUCCESS)
            continue;
        *kept_first |= i == 0;
        s->algorithms[kept] = s->algorithms[i];
        s->plans[kept++] = s->plans[i];
    }
    s->count = kept;
    return kept > 0 ? ANYBLAS_STATUS_SUCCESS : status;
}

static anyblasStatus_t sample_candidate(void *context, int which, int calls, double *microseconds)
{
    search *s = context;
    return tuning_timer_sample(&s->timer, &s->plans[which], calls, microseconds);
}

static anyblasStatus_t run_search(search *s, dispatcher *d, const gemm_problem *imagined,
                                  int64_t most, anyblasTuneResult_t *result)
{
    TRY(list_candidates(s, &imagined->shape, &d->dev->caps, most));
    TRY(tuning_rig_open(d, imagined, largest_workspace(s), &s->rig));
    TRY(tuning_timer_open(&s->rig, &s->timer));
    TRY(compile_plans(&d->kernels, &imagined->shape, s->plans, s->count));
    tuning_reference_compute(&s->rig, &s->reference);

    const int listed = s->count;
    bool kept_first = false;
    race_result race;
    TRY(keep_right_candidates(s, &kept_first));
    TRY(run_race(s->count, sample_candidate, s, &race));
    *result = (anyblasTuneResult_t){.algorithm = s->algorithms[race.winner],
                                    .microseconds = race.microseconds,
                                    .untunedMicroseconds = kept_first ? race.first_microseconds : 0,
                                    .timed = s->count,
                                    .rejected = listed - s->count};
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t search_algorithms(dispatcher *d, const gemm_problem *imagined, int64_t most,
                                  anyblasTuneResult_t *result)
{
    search *s = calloc(1, sizeof *s);
    if (!s)
        return FAIL_OUT_OF_MEMORY();
    const anyblasStatus_t status = run_search(s, d, imagined, most, result);
    /* On a lost device, cleaning up fails too. */
    char cause[512];
    (void)snprintf(cause, sizeof cause, "%s", error_message());
    tuning_timer_close(&s->timer);
    tuning_rig_close(&s->rig);
    free(s->algorithms);
    free(s->plans);
    free(s);
    return status == ANYBLAS_STATUS_SUCCESS ? status : FAIL(status, "%s", cause);
}

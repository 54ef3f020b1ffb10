#include "dispatch/tune/race.h"

#include "base/error.h"
#include "base/timing.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

enum { ROUNDS = 7, ROUNDS_FOR_ALL = 2, SAMPLE_US = 500, MOST_CALLS = 64 };

static const double hopeless_ratio = 1.3, least_gain = 1.02;

typedef struct {
    double samples[ROUNDS];
    double quickest;
    bool is_out;
} runner;

static double median_of(runner r)
{
    return median(r.samples, ROUNDS); /* of a copy, since the rounds keep their order */
}

/* One lost round may be an accident. */
static bool is_clearly_faster(const runner *r, const runner *first)
{
    int lost = 0;
    for (int round = 0; round < ROUNDS; round++)
        lost += r->samples[round] >= first->samples[round];
    return lost <= 1 && median_of(*r) * least_gain < median_of(*first);
}

static anyblasStatus_t run_rounds(runner *runners, int count, race_sampler *sample, void *context)
{
    double probe = 0;
    TRY(sample(context, 0, 1, &probe));
    const int calls = calls_lasting(SAMPLE_US, probe, 1, MOST_CALLS);
    double quickest = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < count; i++) {
            runner *r = &runners[i];
            r->is_out |=
                i > 0 && round >= ROUNDS_FOR_ALL && r->quickest > hopeless_ratio * quickest;
            if (r->is_out)
                continue;
            TRY(sample(context, i, calls, &r->samples[round]));
            r->quickest = round > 0 ? fmin(r->quickest, r->samples[round]) : r->samples[round];
            quickest = fmin(quickest, r->quickest);
        }
    }
    return ANYBLAS_STATUS_SUCCESS;
}

static race_result judge(const runner *runners, int count)
{
    race_result result = {0, median_of(runners[0]), median_of(runners[0])};
    for (int i = 1; i < count; i++) {
        const runner *r = &runners[i];
        if (!r->is_out && is_clearly_faster(r, runners) && median_of(*r) < result.microseconds) {
            result.winner = i;
            result.microseconds = median_of(*r);
        }
    }
    return result;
}

anyblasStatus_t run_race(int count, race_sampler *sample, void *context, race_result *result)
{
    runner *runners = calloc((size_t)count, sizeof *runners);
    if (!runners)
        return FAIL_OUT_OF_MEMORY();
    const anyblasStatus_t status = run_rounds(runners, count, sample, context);
    if (status == ANYBLAS_STATUS_SUCCESS)
        *result = judge(runners, count);
    free(runners);
    return status;
}

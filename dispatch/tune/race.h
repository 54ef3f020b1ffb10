/* Decides which of several plans is fastest. They take turns, so that a drifting clock or another
 * user of the device slows them alike. */
#ifndef DISPATCH_TUNE_RACE_H
#define DISPATCH_TUNE_RACE_H

#include <anyblas/types.h>

/* The mean time of that many calls of one runner. */
typedef anyblasStatus_t race_sampler(void *context, int runner, int calls, double *microseconds);

typedef struct {
    int winner;
    double microseconds, first_microseconds; /* medians: the winner's, and runner 0's */
} race_result;

/* Runner 0 wins unless another is faster beyond noise. */
anyblasStatus_t run_race(int count, race_sampler *sample, void *context, race_result *result);

#endif

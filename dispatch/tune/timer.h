/* Times plans on the device. A launch can cost the host more than a short kernel takes, so the
 * calls wait behind a slow product, the blocker, until all of them are queued. */
#ifndef DISPATCH_TUNE_TIMER_H
#define DISPATCH_TUNE_TIMER_H

#include "dispatch/tune/rig.h"

enum { MARK_BLOCKER, MARK_START, MARK_STOP, MARKS };

typedef struct {
    tuning_rig *rig;
    anyblasEvent_t marks[MARKS];
    int blockers; /* as many as the host has been seen to need */
} tuning_timer;

/* Call tuning_timer_close even if this fails. */
anyblasStatus_t tuning_timer_open(tuning_rig *rig, tuning_timer *timer);
void tuning_timer_close(tuning_timer *timer);

/* The mean of that many calls in a row. */
anyblasStatus_t tuning_timer_sample(tuning_timer *timer, const gemm_plan *plan, int calls,
                                    double *microseconds);

#endif

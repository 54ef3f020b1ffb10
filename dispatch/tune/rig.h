/* One problem set up for tuning: a stream, a workspace, and sets of random operands that together
 * overflow the device's cache. alpha is 1, and beta is 0 or 1. */
#ifndef DISPATCH_TUNE_RIG_H
#define DISPATCH_TUNE_RIG_H

#include "dispatch/dispatcher.h"
#include "dispatch/tune/pattern.h"

enum { RIG_BIAS = MATRICES, RIG_WORKSPACE, RIG_ARRAYS, RIG_BLOCKER, RIG_BLOCKS };

typedef struct {
    dispatcher *dispatcher;
    device *dev;
    anyblasStream_t stream;
    device_address blocks[RIG_BLOCKS];
    gemm_problem problem; /* on the first set, with matrices even where calls take arrays */
    int64_t set_bytes[MATRICES];
    int sets, next_set;
    /* Each starts at the first set's first element. Only a beta gives C one. */
    pattern operand[MATRICES], bias;
} tuning_rig;

/* The addresses of `imagined` give only alignments. Call tuning_rig_close even if this fails. */
anyblasStatus_t tuning_rig_open(dispatcher *d, const gemm_problem *imagined,
                                int64_t workspace_bytes, tuning_rig *rig);
void tuning_rig_close(tuning_rig *rig); /* takes a zeroed rig too */

/* The rig frees it. */
anyblasStatus_t tuning_rig_allocate(tuning_rig *rig, int block, int64_t bytes);

/* Queues one call, on the next set. */
anyblasStatus_t tuning_rig_run(tuning_rig *rig, const gemm_plan *plan);

#endif

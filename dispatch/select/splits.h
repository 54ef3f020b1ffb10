/* The splits of k that are worth weighing for a tile. */
#ifndef DISPATCH_SELECT_SPLITS_H
#define DISPATCH_SELECT_SPLITS_H

#include "dispatch/plan/plan.h"

enum { MAX_SPLIT_OPTIONS = 8, MIN_STEPS_PER_SPLIT = 2, MAX_WAVES_TO_SPLIT = 16 };

typedef struct {
    int count;
    int splits[MAX_SPLIT_OPTIONS]; /* rising, and above 1 */
    bool last_wave_only;
} split_options;

/* If not, list_splits lists none, whatever the pieces. */
static inline bool may_split(const gemm_shape *shape, const kernel_spec *kernel)
{
    return !shape->invariant && shape->k >= (int64_t)2 * MIN_STEPS_PER_SPLIT * kernel->block_k;
}

/* Each takes an unsplit plan. */

/* The fewest that keep the sum as accurate as it must be. */
int least_splits(const gemm_shape *shape, const device_caps *caps, const gemm_plan *plan);

/* From `least` up. plan_splits may still refuse some. */
split_options list_splits(const gemm_shape *shape, const gemm_plan *plan, int least);

#endif

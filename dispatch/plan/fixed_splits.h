/* Batch-invariant math splits k by a rule that sees neither n, the batch, the tile nor the
 * workspace. So a wide C goes in pieces, and the pool stands in for a workspace that is too small.
 */
#ifndef DISPATCH_PLAN_FIXED_SPLITS_H
#define DISPATCH_PLAN_FIXED_SPLITS_H

#include "dispatch/plan/plan.h"

/* 1 where the rule splits nothing, and in any other math. */
int count_fixed_splits(const gemm_shape *shape, const device_caps *caps);

/* Completes a plan that has its kernel. Returns why it cannot, or NULL. */
const char *plan_fixed_splits(const gemm_shape *shape, const device_caps *caps, int splits,
                              gemm_plan *plan);

#endif

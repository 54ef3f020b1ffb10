/* Fits the copies of repacked operands into the workspace, by cutting the problem into panels. k is
 * never cut for this, since each cut would round C once more. */
#ifndef DISPATCH_PANELS_H
#define DISPATCH_PANELS_H

#include "plan.h"

/* Shrinks the plan's piece and places the copies. Returns why they cannot fit, or NULL. */
const char *plan_panels(const gemm_shape *shape, const device_caps *caps, gemm_plan *plan);

#endif

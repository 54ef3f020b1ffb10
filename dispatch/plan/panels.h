/* Fits the copies of repacked operands into the workspace, by cutting the problem into panels. k is
 * cut only where C holds sums unrounded, and panels of m and n would leave the device idle. */
#ifndef DISPATCH_PLAN_PANELS_H
#define DISPATCH_PLAN_PANELS_H

#include "dispatch/plan/plan.h"

/* Shrinks the plan's piece and places the copies. Returns why they cannot fit, or NULL.
 * A smaller workspace gives the same panels for as long as it holds them, so that an algorithm can
 * report what it uses. */
const char *plan_panels(const gemm_shape *shape, const device_caps *caps, gemm_plan *plan);

#endif

#ifndef DISPATCH_COST_H
#define DISPATCH_COST_H

#include "plan.h"

/* How long the plan takes on the device, as one of a run of calls, with operands in memory. */
double predict_microseconds(const gemm_shape *shape, const device_caps *caps,
                            const gemm_plan *plan);

#endif

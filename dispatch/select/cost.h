/* The cost model: how long a plan takes on the device, as one of a run of calls. */
#ifndef DISPATCH_SELECT_COST_H
#define DISPATCH_SELECT_COST_H

#include "dispatch/select/rates.h"

typedef struct {
    double microseconds;
    anyblasBound_t bound;
} prediction;

prediction predict(const gemm_shape *shape, const device_caps *caps, const gemm_plan *plan,
                   const kernel_rates *rates);

#endif

/* The cost model: how long a plan takes on the device, as one of a run of calls. */
#ifndef DISPATCH_SELECT_COST_H
#define DISPATCH_SELECT_COST_H

#include "dispatch/select/catalogue.h"
#include "dispatch/select/rates.h"

typedef struct {
    double microseconds;
    anyblasBound_t bound;
} prediction;

prediction predict(const launch_work *work, const kernel_rates *rates);

/* Microseconds that no prediction for a tile is below: with no splits, and with any. */
typedef struct {
    double unsplit, split;
} time_floors;

/* They are the model's own times for the least work, so they hold for any constants. */
time_floors find_floors(const gemm_shape *shape, const device_caps *caps,
                        const catalogue_tile *tile, const kernel_rates *rates);

/* Below both, and far quicker to find: the launch must start, and its units issue every step. */
double find_rough_floor(const gemm_shape *shape, const device_caps *caps,
                        const catalogue_tile *tile, const kernel_rates *rates);

/* By the data sheet: to multiply with the kernel's instructions, or to read A and B and write C. */
double peak_microseconds(const gemm_shape *whole, const device_caps *caps,
                         const kernel_spec *kernel);

#endif

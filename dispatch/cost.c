#include "cost.h"

#include "numeric.h"

#include <math.h>

double predict_microseconds(const gemm_shape *shape, const device_caps *caps, const gemm_plan *plan)
{
    const kernel_spec *kernel = &plan->kernel;
    const side_spec *a = &kernel->side[SIDE_A];
    const side_spec *b = &kernel->side[SIDE_B];
    const double whole = (double)(count_tiles(kernel, &plan->piece) - plan->split_tiles);
    const double split = (double)(plan->split_tiles * plan->splits);
    const double k =
        ceil(whole / caps->units) * (double)(k_per_split(kernel, shape->k, 1) + 32) +
        ceil(split / caps->units) * (double)(k_per_split(kernel, shape->k, plan->splits) + 32);
    const double cycles = k * kernel->products *
                          ((double)a->block * b->block * (1 + 1.0 / a->thread + 1.0 / b->thread) /
                               caps->unit_fma_lanes +
                           (a->block + b->block) / 16.0);
    return cycles / caps->clock_ghz / 1e3 + caps->launch_us * (plan->splits > 1 ? 2 : 1) +
           (double)plan->workspace_bytes / 1e3 / caps->memory_gb_per_s;
}

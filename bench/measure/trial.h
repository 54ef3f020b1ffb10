/* anyblas beside cuBLAS: a result is checked first, and timed only if it is right.
 *
 *     rig_open(&rig, &options);
 *     workload_open(&work, &rig, &shape);
 *     compare_sides(&work, &careful_timing, NULL, sides);
 *     workload_close(&work);
 *     rig_close(&rig);
 */
#ifndef BENCH_MEASURE_TRIAL_H
#define BENCH_MEASURE_TRIAL_H

#include "bench/measure/timing.h"

/* Checks all of C. A NULL algorithm is the selector's choice. */
outcome check_anyblas(workload *work, const anyblasAlgorithm_t *algorithm);

/* Not run if the rig has no cuBLAS. */
outcome check_peer(workload *work);

/* With a NULL plan it checks and does not time. */
void compare_sides(workload *work, const timing_plan *plan, const anyblasAlgorithm_t *algorithm,
                   outcome sides[SIDE_COUNT]);

#endif

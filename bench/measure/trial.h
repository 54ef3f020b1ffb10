/* The measurements: a result is checked first, and timed only if it is right.
 *
 *     rig_open(&rig, &options);
 *     workload_open(&work, &rig, &shape);
 *     compare_sides(&work, &careful_timing, sides);
 *     sweep_algorithms(&work, &quick_timing, algorithms, count, outcomes);
 *     workload_close(&work);
 *     rig_close(&rig);
 *
 * With a NULL plan they check and do not time. */
#ifndef BENCH_TRIAL_H
#define BENCH_TRIAL_H

#include "timing.h"

/* anyblas as its handle is set, beside cuBLAS if the rig has it. */
void compare_sides(workload *work, const timing_plan *plan, outcome sides[SIDE_COUNT]);

/* anyblas with each algorithm in turn, compiled beforehand on all cores. One that is far slower
 * than the best so far is sampled only once. Stops early if the device is lost. */
void sweep_algorithms(workload *work, const timing_plan *plan, const anyblasAlgorithm_t *algorithms,
                      int count, outcome *outcomes);

/* The index of the outcome with the least device time, or -1 if none was timed. */
int fastest_outcome(const outcome *outcomes, int count);

#endif

/* Fills the device's kernel cache on all cores, by running each task once on whatever the rig's C
 * holds. Failures are left to the checks. */
#ifndef BENCH_ROUTINES_WARM_UP_H
#define BENCH_ROUTINES_WARM_UP_H

#include "bench/measure/rig.h"
#include "bench/routines/task_choice.h"

void warm_up(const rig *r, task_list tasks);

#endif

/* A plan as the list of steps that each of its pieces takes. */
#ifndef DISPATCH_LAUNCH_STEPS_H
#define DISPATCH_LAUNCH_STEPS_H

#include "dispatch/launch/bindings.h"

enum { MAX_PLAN_STEPS = 4 };

/* Returns how many there are. */
int list_steps(const gemm_problem *problem, const gemm_plan *plan, plan_step steps[MAX_PLAN_STEPS]);

#endif

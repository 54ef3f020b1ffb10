/* A plan as the list of steps that each of its pieces takes. */
#ifndef DISPATCH_LAUNCH_STEPS_H
#define DISPATCH_LAUNCH_STEPS_H

#include "dispatch/launch/bindings.h"

typedef struct {
    kernel_spec spec;
    /* Adds the step's own arguments, and its share of the scratch, to those of the steps before. */
    anyblasStatus_t (*bind)(bound_piece *p, step_launch *launch);
} plan_step;

enum { MAX_PLAN_STEPS = 4 };

/* Returns how many there are. */
int list_steps(const gemm_problem *problem, const gemm_plan *plan, plan_step steps[MAX_PLAN_STEPS]);

#endif

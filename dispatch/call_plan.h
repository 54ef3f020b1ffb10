/* The plan that a call runs: pinned, tuned or selected, and adapted to a triangle or a source. */
#ifndef DISPATCH_CALL_PLAN_H
#define DISPATCH_CALL_PLAN_H

#include "dispatch/dispatcher.h"

anyblasStatus_t choose_plan(dispatcher *d, const gemm_problem *problem,
                            const dispatch_options *options, anyblasAlgorithm_t *algorithm,
                            gemm_plan *plan);

#endif

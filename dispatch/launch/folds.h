/* The launches that fold a piece's partial results into a formula's sums and maxima. */
#ifndef DISPATCH_LAUNCH_FOLDS_H
#define DISPATCH_LAUNCH_FOLDS_H

#include "dispatch/launch/bindings.h"

/* Points the formula's reductions at the scratch memory. */
void bind_partial_results(bound_piece *p);

/* A step's `bind`. */
anyblasStatus_t bind_fold(bound_piece *p, step_launch *launch);

#endif

/* Queues products and solves with a triangular matrix on the left: trmv, trsv, trmm and trsm. */
#ifndef DISPATCH_ROUTINES_TRIANGULAR_H
#define DISPATCH_ROUTINES_TRIANGULAR_H

#include "dispatch/routines/job.h"

/* C = alpha * A * B, or the C for which A * C = alpha * B. None is empty. C may be B, and in a
 * solve it is. A banded A needs an alpha of 1. */
anyblasStatus_t apply_triangle(routine_job *job, bool solves, const routine_scalars *scalars,
                               const view *a, const view *b, const view *c);

#endif

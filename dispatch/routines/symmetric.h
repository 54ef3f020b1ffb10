/* Queues products that read a symmetric or Hermitian matrix, of which a view is one
 * triangle. C is not empty, and nor are the others unless alpha is 0. */
#ifndef DISPATCH_ROUTINES_SYMMETRIC_H
#define DISPATCH_ROUTINES_SYMMETRIC_H

#include "dispatch/routines/job.h"

/* C = alpha * A * B + beta * C, for a symmetric A: symv, symm and their kin. */
anyblasStatus_t multiply_symmetric(routine_job *job, const routine_scalars *scalars, const view *a,
                                   const view *b, const view *c);

#endif

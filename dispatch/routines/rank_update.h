/* Queues syrk, syr2k and their kin, as GEMMs that have only the tiles of C's triangle. */
#ifndef DISPATCH_ROUTINES_RANK_UPDATE_H
#define DISPATCH_ROUTINES_RANK_UPDATE_H

#include "dispatch/routines/job.h"

/* C = T + beta * C, where T = alpha * A * transpose(B) is symmetric or, with `adds_transpose`, is
 * made so. C is not empty, and nor are the others unless alpha is 0. */
anyblasStatus_t update_symmetric(routine_job *job, bool adds_transpose,
                                 const routine_scalars *scalars, const view *a, const view *b,
                                 const view *c);

#endif

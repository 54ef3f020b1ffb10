/* Queues the product of a symmetric or Hermitian matrix and a vector: symv and its relatives. */
#ifndef DISPATCH_ROUTINES_SYMMETRIC_VECTOR_H
#define DISPATCH_ROUTINES_SYMMETRIC_VECTOR_H

#include "dispatch/routines/job.h"

/* y = alpha * A * x + beta * y, where `a` is a triangle of A. None is empty. */
anyblasStatus_t multiply_symmetric_vector(routine_job *job, const routine_scalars *scalars, view a,
                                          view x, view y);

#endif

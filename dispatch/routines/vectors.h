/* Queues level 1. Results and the numbers of rotations are on the device or on the host, as
 * `is_on_host` says; on the host they are waited for. */
#ifndef DISPATCH_ROUTINES_VECTORS_H
#define DISPATCH_ROUTINES_VECTORS_H

#include "dispatch/routines/job.h"

typedef struct {
    void *pointer;
    int bytes;
    bool is_on_host;
} result_place;

/* y is not empty. MAP_SCALE does not use x. */
anyblasStatus_t map_vectors(const routine_job *job, routine_operation operation,
                            const routine_scalars *scalars, const view *x, const view *y);

anyblasStatus_t transform_vectors(const routine_job *job, const void *param, bool is_on_host,
                                  const view *x, const view *y);

/* The job's input format is the vectors', and its output format that of the sum or the key. Only
 * REDUCE_DOT uses y. */
anyblasStatus_t reduce_vectors(routine_job *job, routine_operation operation, const view *x,
                               const view *y, result_place result);

/* Changes up to ROTM_PARAMETERS numbers in place, but for `constant`, which it only reads. */
anyblasStatus_t make_plane_rotation(routine_job *job, routine_operation operation,
                                    const result_place *places, int count, int constant);

#endif

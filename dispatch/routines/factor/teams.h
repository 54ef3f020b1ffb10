/* Launches of the factorisations' kernels. */
#ifndef DISPATCH_ROUTINES_FACTOR_TEAMS_H
#define DISPATCH_ROUTINES_FACTOR_TEAMS_H

#include "dispatch/routines/job.h"
#include "ptx/routines/factor/spec.h"

/* The integers that go with a batch of square matrices. Either address may be 0. */
typedef struct {
    device_address pivots, info;
    int64_t order;
} batch_records;

/* The threads along a column and the rows of each; those across, and the columns of each. */
typedef struct {
    int threads, rows, across, columns;
} team_shape;

/* The least power of two that reaches x, within these. */
int power_reaching(int64_t x, int least, int most);

/* How many a thread may keep in registers. */
int kept_elements(const routine_job *job);

/* Its rows are 0 unless one thread can hold the matrix. */
team_shape shape_tiny(const routine_job *job, const view *a);

/* For the matrices that it writes, or for a part of them that starts on this row. `records` may be
 * NULL. */
routine_launch describe_teams(const routine_job *job, kernel_kind kind, routine_operation operation,
                              team_shape shape, const view *c, const batch_records *records,
                              int64_t first_row);

/* Refuses it if its threads would loop so many times and the driver cannot. */
anyblasStatus_t queue_teams(const routine_job *job, const routine_launch *launch, int64_t trips);

/* Of a batch, and of its records. */
view some_matrices(view v, int64_t first, int64_t count);
batch_records records_from(batch_records records, int64_t first);

/* Takes scratch for as many matrices as fit, and says how many. */
anyblasStatus_t take_scratch_for_some(routine_job *job, int64_t bytes_each, int64_t batch,
                                      device_address *scratch, int64_t *count);

/* Writes the info of triangles, and the diagonal of `ones` if that is not NULL. */
anyblasStatus_t check_diagonals(const routine_job *job, const view *a, const batch_records *records,
                                const view *ones);

#endif

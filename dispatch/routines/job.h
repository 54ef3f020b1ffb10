/* One call of a routine beyond GEMM: where its launches go, and the scratch memory that they share.
 * Its arguments have been checked. */
#ifndef DISPATCH_ROUTINES_JOB_H
#define DISPATCH_ROUTINES_JOB_H

#include "dispatch/launch/call.h"
#include "dispatch/routines/view.h"

typedef struct {
    task_list *tasks;
    dispatch_options options;
    /* What its GEMMs start from: formats, math mode, and the workspace that is left for them. */
    gemm_shape shape;
    device_address borrowed; /* from the device, until end_job */
} routine_job;

/* The scalars of a call. Where the elements are complex, a real one has its FORM_REAL bit. */
typedef struct {
    gemm_scalar value[SCALARS];
    int form;
} routine_scalars;

static inline format job_format(const routine_job *job)
{
    return job->shape.output;
}

static inline device *job_device(const routine_job *job)
{
    return job->tasks->dispatcher->dev;
}

static inline const device_caps *job_caps(const routine_job *job)
{
    return &job_device(job)->caps;
}

/* The most scratch that a job should choose to take. It leaves some of a workspace to GEMM. */
int64_t scratch_budget(const routine_job *job);

/* Once in a job. What the workspace cannot hold is borrowed from the device. */
anyblasStatus_t take_scratch(routine_job *job, int64_t bytes, device_address *address);

/* Whether taking scratch failed for want of memory, and the job should ask again. It then has the
 * least budget, which the device keeps in reserve. */
bool lowers_budget(routine_job *job, anyblasStatus_t status);

/* The columns of a matrix in scratch start on a line, or on half of one. */
enum { SCRATCH_LD_UNIT = 16 };

static inline int64_t scratch_ld(int64_t rows)
{
    return ROUND_UP(rows, SCRATCH_LD_UNIT);
}

static inline view scratch_view(const routine_job *job, device_address address, int64_t rows,
                                int64_t columns)
{
    return dense_view(job_format(job), address, rows, columns, scratch_ld(rows));
}

static inline int64_t square_bytes(const routine_job *job, int64_t rows)
{
    return scratch_ld(rows) * rows * formats[job_format(job)].bytes;
}

/* Of a square within the budget: all the rows that are wanted if they fit, and else a power of two.
 */
int64_t fitting_rows(const routine_job *job, int64_t wanted);

/* Runs its steps unless `status` is a failure, and gives back what it borrowed. */
anyblasStatus_t end_job(routine_job *job, anyblasStatus_t status);

routine_launch describe_launch(const routine_job *job, kernel_kind kind,
                               routine_operation operation);
void place_view(routine_launch *launch, int which, const view *v);
void place_band(routine_launch *launch, const view *v);
void place_scalars(routine_launch *launch, const routine_scalars *scalars);

/* Adds it to the job's steps. */
anyblasStatus_t queue_launch(const routine_job *job, const routine_launch *launch);

/* Fills in the DERIVED_SCALARS. Those on the device are written at `table`, which has
 * DERIVED_TABLE_BYTES, by a launch. */
enum { DERIVED_TABLE_BYTES = 256 };
anyblasStatus_t derive_scalars(const routine_job *job, const routine_scalars *given,
                               device_address table, gemm_scalar derived[DERIVED_SCALARS]);

static inline bool is_on_device(const routine_scalars *scalars)
{
    return scalars->value[ALPHA].address || scalars->value[BETA].address;
}

/* Whole numbers on the host. */
routine_scalars whole_scalars(const routine_job *job, int alpha, int beta);

#endif

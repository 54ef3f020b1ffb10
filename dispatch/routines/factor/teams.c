#include "dispatch/routines/factor/teams.h"

#include "base/error.h"

int power_reaching(int64_t x, int least, int most)
{
    while (least < x && least < most)
        least *= 2;
    return least;
}

int kept_elements(const routine_job *job)
{
    return (has_few_registers(&job_caps(job)->limits) ? 32 : 64) / sum_registers(job_format(job));
}

team_shape shape_tiny(const routine_job *job, const view *a)
{
    const int64_t extent = MAX(a->extent[ROW], a->extent[COLUMN]);
    const int order = power_reaching(extent, 4, MOST_TINY_ORDER);
    const int room = kept_elements(job) * (prefetches(&job_caps(job)->limits) ? 1 : 2);
    return (team_shape){1, extent <= order && order * order <= room ? order : 0, 1, order};
}

routine_launch describe_teams(const routine_job *job, kernel_kind kind, routine_operation operation,
                              team_shape shape, const view *c, const batch_records *records,
                              int64_t first_row)
{
    routine_launch launch = describe_launch(job, kind, operation);
    launch.spec.form = FORM_BATCHED;
    launch.spec.side[SIDE_A] = (side_spec){.block = shape.threads, .thread = shape.rows};
    const int columns = shape.across * shape.columns;
    launch.spec.side[SIDE_B] = (side_spec){.block = columns, .thread = shape.across};
    place_view(&launch, VIEW_C, c);
    for (int axis = 0; axis < AXES; axis++)
        launch.arguments.extent[axis] = (uint64_t)c->extent[axis];
    uint64_t *parameter = launch.arguments.parameter;
    parameter[FACTOR_BATCH] = (uint64_t)c->batch;
    parameter[FACTOR_OFFSET] = (uint64_t)first_row;
    if (records) {
        parameter[FACTOR_PIVOTS] =
            records->pivots ? records->pivots + (uint64_t)first_row * WORD_BYTES : 0;
        parameter[FACTOR_ORDER] = (uint64_t)records->order;
        parameter[FACTOR_INFO] = records->info;
    }
    const int teams = block_teams(&launch.spec);
    launch.blocks = CEIL_DIV(c->batch, teams) * CEIL_DIV(c->extent[COLUMN], columns);
    /* Its steps wait for one another, and take as long as moving its part many times. */
    launch.block_bytes =
        32.0 * teams * (double)c->extent[ROW] * columns * formats[job_format(job)].bytes;
    return launch;
}

anyblasStatus_t queue_teams(const routine_job *job, const routine_launch *launch, int64_t trips)
{
    const int64_t most = job_caps(job)->max_loop_trips;
    if (most > 0 && trips > most / 2)
        return FAIL(ANYBLAS_STATUS_NOT_SUPPORTED,
                    "the matrices are too large for this driver's loops");
    return queue_launch(job, launch);
}

view some_matrices(view v, int64_t first, int64_t count)
{
    v.address += (uint64_t)first * (v.is_array ? sizeof(device_address) : v.stride);
    v.batch = count;
    return v;
}

batch_records records_from(batch_records records, int64_t first)
{
    records.pivots += records.pivots ? (uint64_t)(first * records.order) * WORD_BYTES : 0;
    records.info += records.info ? (uint64_t)first * WORD_BYTES : 0;
    return records;
}

anyblasStatus_t take_scratch_for_some(routine_job *job, int64_t bytes_each, int64_t batch,
                                      device_address *scratch, int64_t *count)
{
    anyblasStatus_t status;
    do {
        *count = CLAMP(scratch_budget(job) / bytes_each, 1, batch);
        status = take_scratch(job, *count * bytes_each, scratch);
    } while (lowers_budget(job, status));
    return status;
}

anyblasStatus_t check_diagonals(const routine_job *job, const view *a, const batch_records *records,
                                const view *ones)
{
    view c = ones ? *ones : *a;
    c.extent[COLUMN] = 1;
    routine_launch launch = describe_teams(job, KERNEL_DIAGONAL, CHECK_DIAGONAL,
                                           (team_shape){LEAST_TEAM_BLOCK, 1, 1, 1}, &c, records, 0);
    place_view(&launch, VIEW_A, a);
    launch.arguments.common.flags |= ones ? STARTS_AS_IDENTITY : 0U;
    return queue_teams(job, &launch, a->extent[ROW] / LEAST_TEAM_BLOCK);
}

#include "dispatch/routines/vectors.h"

#include "base/error.h"
#include "dispatch/plan/pieces.h"

_Static_assert(CHUNK_BYTES + REDUCE_BLOCKS * REDUCE_PARTIAL_BYTES <= SCRATCH_RESERVE_BYTES,
               "a reduction must run with memory full");

static bool takes_chunks(const view *v, format f)
{
    const uint64_t bytes = (uint64_t)formats[f].bytes;
    return v->step[ROW] == bytes && (v->address & (bytes * (uint64_t)chunk_sums(f) - 1)) == 0;
}

/* Returns the number of tiles. */
static int64_t place_vectors(routine_launch *launch, const view *x, const view *y)
{
    const format f = launch->spec.input;
    place_view(launch, VIEW_A, x);
    place_view(launch, VIEW_B, y);
    launch->arguments.extent[ROW] = (uint64_t)y->extent[ROW];
    launch->arguments.common.flags |= takes_chunks(x, f) && takes_chunks(y, f) ? TAKES_CHUNKS : 0U;
    /* A lone element costs a whole sector, each way. */
    launch->block_bytes =
        walk_tile_elements(f) * 4.0 *
        (launch->arguments.common.flags & TAKES_CHUNKS ? formats[f].bytes : SECTOR_BYTES);
    return CEIL_DIV(y->extent[ROW], walk_tile_elements(f));
}

/* Whether one of v's first or last two elements is w's at another index. That finds a vector that
 * is the other shifted, reversed or thinned out, or is one element of it. */
static bool ends_in(const view *v, const view *w)
{
    const int64_t n = v->extent[ROW], step = (int64_t)w->step[ROW];
    const int64_t ends[] = {0, 1, n - 2, n - 1};
    for (int i = 0; i < COUNT_OF(ends) && n > 1; i++) {
        const int64_t distance =
            (int64_t)(v->address + (uint64_t)ends[i] * v->step[ROW] - w->address);
        const int64_t index = step ? distance / step : ends[i] == 0;
        if (index * step == distance && index >= 0 && index < n && index != ends[i])
            return true;
    }
    return false;
}

/* Where loops or time are limited, so is a launch. */
static int64_t most_serial_trips(const device_caps *caps)
{
    enum { LIMITED_TRIPS = 1 << 15 };
    if (caps->max_loop_trips)
        return caps->max_loop_trips / 2;
    return limits_launches(caps) ? LIMITED_TRIPS : INT64_MAX / MAX_SERIAL_ACCESSES;
}

static anyblasStatus_t queue_serial_map(const routine_job *job, routine_launch *launch,
                                        const view *x, const view *y, int64_t at_once)
{
    const int64_t n = y->extent[ROW];
    const int64_t most = most_serial_trips(job_caps(job)) * at_once;
    /* Of a copy only the last element stays, or the one before it if the last is y itself. */
    const int64_t start =
        launch->spec.operation == MAP_COPY && y->step[ROW] == 0 ? MAX(0, n - 2) : 0;
    launch->spec.form = (int16_t)(launch->spec.form | FORM_SERIAL);
    launch->arguments.extent[COLUMN] = (uint64_t)at_once;
    for (int64_t first = start, length = 0; first < n; first += length) {
        length = MIN(most, n - first);
        const view parts[] = {rows_of(*x, first, length), rows_of(*y, first, length)};
        /* A trip waits for memory as long as a whole tile does. */
        (void)place_vectors(launch, &parts[VIEW_A], &parts[VIEW_B]);
        launch->block_bytes *= (double)length / (double)at_once;
        TRY(queue_launch(job, launch));
    }
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t queue_map(const routine_job *job, routine_launch *launch, const view *x,
                                 const view *y)
{
    /* Where elements coincide, each must see what the one before wrote. */
    if (ends_in(x, y) || ends_in(y, x))
        return queue_serial_map(job, launch, x, y, 1);
    if (y->step[ROW] == 0 || (x->step[ROW] == 0 && map_writes_both(launch->spec.operation)))
        return queue_serial_map(job, launch, x, y,
                                serial_accesses(job_format(job), &job_caps(job)->limits));
    launch->blocks = place_vectors(launch, x, y);
    return queue_launch(job, launch);
}

anyblasStatus_t map_vectors(const routine_job *job, routine_operation operation,
                            const routine_scalars *scalars, const view *x, const view *y)
{
    routine_launch launch = describe_launch(job, KERNEL_MAP, operation);
    place_scalars(&launch, scalars);
    return queue_map(job, &launch, x, y);
}

anyblasStatus_t transform_vectors(const routine_job *job, const void *param, bool is_on_host,
                                  const view *x, const view *y)
{
    const size_t bytes = (size_t)formats[job_format(job)].bytes;
    routine_launch launch = describe_launch(job, KERNEL_MAP, MAP_TRANSFORM);
    if (is_on_host) {
        for (size_t i = 0; i < ROTM_PARAMETERS; i++)
            memcpy(&launch.arguments.parameter[i], (const char *)param + i * bytes, bytes);
    } else {
        launch.arguments.parameter[0] = (uintptr_t)param;
        launch.arguments.common.flags = ALPHA_ON_DEVICE;
    }
    return queue_map(job, &launch, x, y);
}

static anyblasStatus_t download(const routine_job *job, void *to, device_address from, size_t bytes)
{
    device *dev = job_device(job);
    TRY(run_tasks(job->tasks, ANYBLAS_STATUS_SUCCESS, NULL));
    return dev->backend->download(dev, job->options.stream, to, from, bytes);
}

anyblasStatus_t reduce_vectors(routine_job *job, routine_operation operation, const view *x,
                               const view *y, result_place result)
{
    if (x->extent[ROW] == 0 && result.is_on_host) {
        memset(result.pointer, 0, (size_t)result.bytes);
        return ANYBLAS_STATUS_SUCCESS;
    }
    routine_launch launch = describe_launch(job, KERNEL_REDUCE, operation);
    launch.spec.input = job->shape.input;
    const int64_t tiles = place_vectors(&launch, x, y);
    launch.blocks = MAX(1, MIN(tiles, REDUCE_BLOCKS));
    launch.block_bytes *= (double)tiles / (double)launch.blocks;
    launch.arguments.extent[COLUMN] = (uint64_t)launch.blocks;
    launch.arguments.common.flags |= result.bytes == sizeof(int64_t) ? HAS_WIDE_INDEX : 0U;

    const int64_t result_bytes = result.is_on_host ? CHUNK_BYTES : 0;
    const int64_t partial_bytes = launch.blocks > 1 ? launch.blocks * REDUCE_PARTIAL_BYTES : 0;
    device_address scratch = 0;
    TRY(take_scratch(job, result_bytes + partial_bytes, &scratch));
    if (partial_bytes > 0) {
        launch.arguments.view[VIEW_C].address = scratch + (uint64_t)result_bytes;
        TRY(queue_launch(job, &launch));
        launch.arguments.view[VIEW_B].address = launch.arguments.view[VIEW_C].address;
        launch.spec.form = FORM_PARTIALS;
        launch.blocks = 1;
        launch.block_bytes = (double)partial_bytes;
    }
    launch.arguments.view[VIEW_C].address = result.is_on_host ? scratch : (uintptr_t)result.pointer;
    TRY(queue_launch(job, &launch));
    return result.is_on_host ? download(job, result.pointer, scratch, (size_t)result.bytes)
                             : ANYBLAS_STATUS_SUCCESS;
}

/* The host's numbers make the trip too, so that both pointer modes give the same bits. */
anyblasStatus_t make_plane_rotation(routine_job *job, routine_operation operation,
                                    const result_place *places, int count, int constant)
{
    routine_launch launch = describe_launch(job, KERNEL_SCALAR, operation);
    for (int i = 0; i < count; i++)
        launch.arguments.parameter[i] = (uintptr_t)places[i].pointer;
    if (!places[0].is_on_host)
        return queue_launch(job, &launch);

    char slots[ROTM_PARAMETERS][4 * CHUNK_BYTES] = {{0}};
    device *dev = job_device(job);
    device_address scratch = 0;
    TRY(take_scratch(job, sizeof slots, &scratch));
    for (int i = 0; i < count; i++) {
        memcpy(slots[i], places[i].pointer, (size_t)places[i].bytes);
        launch.arguments.parameter[i] = scratch + (uint64_t)i * sizeof slots[i];
    }
    TRY(dev->backend->upload(dev, job->options.stream, scratch, slots, sizeof slots));
    TRY(queue_launch(job, &launch));
    TRY(download(job, slots, scratch, sizeof slots));
    for (int i = 0; i < count; i++)
        if (i != constant)
            memcpy(places[i].pointer, slots[i], (size_t)places[i].bytes);
    return ANYBLAS_STATUS_SUCCESS;
}

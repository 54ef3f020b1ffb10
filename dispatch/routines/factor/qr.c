/* A kernel factors each panel, and the same kernel applies its reflectors to the columns after it.
 * They stay in registers meanwhile, so this takes no workspace. */
#include "dispatch/routines/factor/qr.h"

#include "base/error.h"
#include "dispatch/routines/factor/solves.h"
#include "dispatch/routines/updates.h"

/* A thread also holds its rows of a reflector. Few threads for a column waste least on joining. */
static team_shape shape_columns(const routine_job *job, int64_t rows, int64_t columns)
{
    enum { MOST_COLUMNS = 16 };
    const int most = CLAMP(kept_elements(job) / 2, ROW_GROUP, MOST_REFLECTED_ROWS);
    const int threads = power_reaching(CEIL_DIV(rows, most), 1, ROUTINE_THREADS);
    const int64_t line_bytes = rows * formats[job_format(job)].bytes;
    if (rows > (int64_t)threads * most || 4 * line_bytes > job_caps(job)->limits.max_shared_bytes)
        return (team_shape){ROUTINE_THREADS, 0, 1, 1};
    const int each = ROUND_UP((int)CEIL_DIV(rows, threads), ROW_GROUP);
    const int widest = power_reaching(rows, 1, MIN(ROUTINE_THREADS / threads, MOST_COLUMNS));
    return (team_shape){threads, each, columns == 1 ? 1 : widest, 1};
}

static routine_launch describe_reflection(const routine_job *job, routine_operation operation,
                                          team_shape shape, const view *c, const view *tau)
{
    routine_launch launch = describe_teams(job, shape.rows ? KERNEL_REFLECT : KERNEL_TALL,
                                           operation, shape, c, NULL, 0);
    place_view(&launch, VIEW_B, tau);
    return launch;
}

static int64_t count_tall_trips(const view *c)
{
    return 3 * c->extent[ROW] / ROUTINE_THREADS;
}

static int64_t count_at_once(const routine_job *job, int64_t rows)
{
    return shape_columns(job, rows, 1).rows ? MOST_REFLECTORS : 1;
}

/* With so many of A's reflectors, from `first` on. */
static anyblasStatus_t queue_reflectors(const routine_job *job, routine_operation operation, view a,
                                        view tau, view c, int64_t first, int64_t count)
{
    const int64_t rows = c.extent[ROW] - first;
    a = block_of(a, first, first, rows, count);
    tau = rows_of(tau, first, count);
    c = rows_of(c, first, rows);
    routine_launch launch =
        describe_reflection(job, operation, shape_columns(job, rows, c.extent[COLUMN]), &c, &tau);
    place_view(&launch, VIEW_A, &a);
    launch.arguments.band_width = (uint64_t)count;
    return queue_teams(job, &launch, count_tall_trips(&c));
}

/* C = Q^H C. The three start on the same row, and A on its diagonal. */
static anyblasStatus_t apply_reflectors(const routine_job *job, view a, view tau, view c)
{
    const int64_t end = c.extent[COLUMN] > 0 ? a.extent[COLUMN] : 0;
    for (int64_t first = 0, count = 0; first < end; first += count) {
        count = MIN(end - first, count_at_once(job, c.extent[ROW] - first));
        TRY(queue_reflectors(job, APPLY_REFLECTORS, a, tau, c, first, count));
    }
    return ANYBLAS_STATUS_SUCCESS;
}

/* From the last reflector back, so that each leaves the identity's earlier columns alone. */
anyblasStatus_t form_q(const routine_job *job, const view *a, const view *tau, const view *q)
{
    const int64_t m = q->extent[ROW], n = q->extent[COLUMN];
    const view square = rows_of(*q, 0, n);
    TRY(scale_matrix(job, &(routine_scalars){0}, q));
    TRY(check_diagonals(job, &square, NULL, &square));
    for (int64_t end = a->extent[COLUMN], first = 0; end > 0; end = first) {
        first = MAX(0, end - count_at_once(job, m - MAX(0, end - MOST_REFLECTORS)));
        TRY(queue_reflectors(job, UNDO_REFLECTORS, *a, *tau, block_of(*q, 0, first, m, n - first),
                             first, end - first));
    }
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t factor_qr(const routine_job *job, const view *a, const view *tau)
{
    const int64_t m = a->extent[ROW], n = a->extent[COLUMN], steps = MIN(m, n);
    const team_shape tiny = shape_tiny(job, a);
    if (tiny.rows && steps > 0) {
        routine_launch launch = describe_teams(job, KERNEL_TINY, FACTOR_QR, tiny, a, NULL, 0);
        place_view(&launch, VIEW_B, tau);
        return queue_launch(job, &launch);
    }
    for (int64_t first = 0, width = 0; first < steps; first += width) {
        const team_shape shape = shape_columns(job, m - first, INT64_MAX);
        width = MIN(shape.across, steps - first);
        const view panel = block_of(*a, first, first, m - first, width),
                   own = rows_of(*tau, first, width);
        const routine_launch launch = describe_reflection(job, FACTOR_QR, shape, &panel, &own);
        TRY(queue_teams(job, &launch, count_tall_trips(&panel)));
        TRY(apply_reflectors(job, panel, own,
                             block_of(*a, first, first + width, m - first, n - first - width)));
    }
    return ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t solve_least_squares(routine_job *job, const view *a, const batch_records *records,
                                    const view *c)
{
    const format f = job_format(job);
    const int64_t n = a->extent[COLUMN];
    device_address scratch = 0;
    int64_t at_once = 0;
    TRY(take_scratch_for_some(job, n * formats[f].bytes, a->batch, &scratch, &at_once));
    for (int64_t first = 0; first < a->batch; first += at_once) {
        const int64_t count = MIN(at_once, a->batch - first);
        const view factors = some_matrices(*a, first, count);
        const view tau = repeated(dense_view(f, scratch, n, 1, n), count, 0, 1);
        TRY(factor_qr(job, &factors, &tau));
        TRY(apply_reflectors(job, factors, tau, some_matrices(*c, first, count)));
    }
    const view upper = rows_of(*a, 0, n), solution = rows_of(*c, 0, n);
    return solve_factored(job, &(batch_factors){.upper = &upper, .records = records}, &solution);
}

#include "dispatch/routines/factor/solves.h"

#include "base/error.h"
#include "dispatch/routines/triangular.h"
#include "dispatch/routines/updates.h"

anyblasStatus_t swap_rows(const routine_job *job, const view *c, const batch_records *records,
                          int64_t first, int64_t count, bool goes_back)
{
    const int64_t runs = records && records->pivots ? CEIL_DIV(count, MOST_SWAPS) : 0;
    for (int64_t run = 0; run < runs; run++) {
        const int64_t start = (goes_back ? runs - 1 - run : run) * MOST_SWAPS;
        const int64_t swaps = MIN(MOST_SWAPS, count - start);
        const team_shape shape = {2 * power_reaching(swaps, 16, MOST_SWAPS), 1, 1, SWAPPED_COLUMNS};
        const view rest = rows_of(*c, start, c->extent[ROW] - start);
        routine_launch launch =
            describe_teams(job, KERNEL_SWAPS, APPLY_SWAPS, shape, &rest, records, first + start);
        launch.arguments.band_width = (uint64_t)swaps;
        launch.arguments.common.flags |= goes_back ? SWAPS_BACK : 0U;
        launch.block_bytes = 4.0 * shape.threads * SWAPPED_COLUMNS * CHUNK_BYTES;
        TRY(queue_launch(job, &launch));
    }
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t solve_triangle(routine_job *job, const view *a, bool is_lower, const view *c)
{
    if (!a)
        return ANYBLAS_STATUS_SUCCESS;
    const routine_scalars one = whole_scalars(job, 1, 0);
    const view triangle = triangle_of(*a, is_lower);
    return apply_triangle(job, true, &one, &triangle, c, c);
}

/* Beyond these rows, products are faster than steps that wait for each other. */
static bool is_for_one_launch(const batch_factors *f, const view *c)
{
    return c->extent[ROW] <= (c->extent[COLUMN] == 1 ? 512 : f->lower && f->upper ? 256 : 64);
}

/* A thread with one column only waits for memory, and has fewer rows so that more threads do. */
static team_shape shape_solve(const routine_job *job, const view *c)
{
    const int64_t rows = c->extent[ROW], columns = c->extent[COLUMN];
    const bool has_fewer = columns == 1 || has_few_registers(&job_caps(job)->limits);
    const int most_rows = has_fewer ? MOST_SOLVED_ROWS / 2 : MOST_SOLVED_ROWS;
    team_shape shape = {.threads = power_reaching(CEIL_DIV(rows, most_rows), 4, ROUTINE_THREADS)};
    shape.rows = (int)CEIL_DIV(rows, shape.threads);
    shape.columns = power_reaching(columns, 1, kept_elements(job) / MOST_SOLVED_ROWS);
    shape.across =
        power_reaching(CEIL_DIV(columns, shape.columns), 1, ROUTINE_THREADS / 2 / shape.threads);
    return shape;
}

static uint32_t flag_triangle(const view *a, uint32_t if_absent, uint32_t if_unit)
{
    return !a ? if_absent : a->diagonal == DIAGONAL_UNIT ? if_unit : 0U;
}

static anyblasStatus_t solve_in_one_launch(const routine_job *job, const batch_factors *f,
                                           const view *c, uint32_t flags)
{
    routine_launch launch =
        describe_teams(job, KERNEL_SOLVE, APPLY_SOLVES, shape_solve(job, c), c, f->records, 0);
    place_view(&launch, VIEW_A, f->lower ? f->lower : f->upper);
    if (f->upper)
        place_view(&launch, VIEW_B, f->upper);
    launch.arguments.common.flags |= flags | flag_triangle(f->lower, SKIPS_LOWER, LOWER_IS_UNIT) |
                                     flag_triangle(f->upper, SKIPS_UPPER, UPPER_IS_UNIT) |
                                     (f->swaps_back ? SWAPS_BACK : 0U);
    return queue_launch(job, &launch);
}

static anyblasStatus_t solve_in_parts(routine_job *job, const batch_factors *f, const view *c)
{
    const int64_t n = c->extent[ROW];
    TRY(swap_rows(job, c, f->records, 0, f->swaps_back ? 0 : n, false));
    TRY(solve_triangle(job, f->lower, true, c));
    TRY(solve_triangle(job, f->upper, false, c));
    return swap_rows(job, c, f->records, 0, f->swaps_back ? n : 0, true);
}

anyblasStatus_t solve_factored(routine_job *job, const batch_factors *f, const view *c)
{
    if (is_for_one_launch(f, c))
        return solve_in_one_launch(job, f, c, 0);
    if (f->records && f->records->info)
        TRY(check_diagonals(job, f->upper, f->records, NULL));
    return solve_in_parts(job, f, c);
}

/* The kernel's length is the square of this, and Vulkan's compilers are slow. */
static int find_most_inverted_order(const routine_job *job)
{
    const int most =
        prefetches(&job_caps(job)->limits) ? MOST_INVERTED_ORDER / 4 : MOST_INVERTED_ORDER;
    return MIN(most / formats[job_format(job)].parts, kept_elements(job) * 3 / 2);
}

anyblasStatus_t invert_factored(routine_job *job, const batch_factors *f, const view *c)
{
    const int64_t order = c->extent[ROW] <= 4 ? 4 : ROUND_UP(c->extent[ROW], 8);
    if (order <= find_most_inverted_order(job)) {
        const team_shape shape = {power_reaching(order, 1, MOST_INVERTED_ORDER), (int)order, 1,
                                  (int)order};
        routine_launch launch =
            describe_teams(job, KERNEL_INVERSE, APPLY_SOLVES, shape, c, f->records, 0);
        place_view(&launch, VIEW_A, f->upper);
        return queue_launch(job, &launch);
    }
    if (is_for_one_launch(f, c))
        return solve_in_one_launch(job, f, c, STARTS_AS_IDENTITY);
    TRY(scale_matrix(job, &(routine_scalars){0}, c));
    TRY(check_diagonals(job, f->upper, f->records, c));
    return solve_in_parts(job, f, c);
}

/* A matrix is halved until a kernel takes its columns. Between the halves lie a trsm and a GEMM,
 * which are nearly all of a large one's work. */
#include "dispatch/routines/factor/elimination.h"

#include "base/error.h"
#include "dispatch/routines/factor/solves.h"
#include "dispatch/routines/products.h"
#include "dispatch/routines/updates.h"

/* As wide as registers allow. Two rows to a thread halve the cost of showing one, and are worth
 * twice the registers where they keep the search for a pivot within a warp; before Hopper, that
 * spills. A column that is too tall has no rows in registers. */
static team_shape shape_panel(const routine_job *job, int kept, int64_t rows, int64_t columns)
{
    enum { UNIT = 8 };
    if (rows > (int64_t)ROUTINE_THREADS * MOST_PANEL_ROWS)
        return (team_shape){ROUTINE_THREADS, 0, 1, 1};
    const int widest = ROUND_UP((int)MIN(columns, kept), UNIT);
    const bool fills_warp = CEIL_DIV(rows, WARP) == 2 && job_caps(job)->limits.features & IR_HOPPER;
    const int wanted = fills_warp || 2 * widest <= kept ? 2 : 1;
    const int threads = power_reaching(CEIL_DIV(rows, wanted), UNIT, ROUTINE_THREADS);
    const int each = (int)CEIL_DIV(rows, threads);
    const int room = each <= wanted ? kept : kept / power_reaching(each, 1, MOST_PANEL_ROWS);
    return (team_shape){threads, each, 1, MIN(widest, room)};
}

/* A tiny one goes to one thread, whatever its shape would be. */
static routine_launch describe_panel(const routine_job *job, routine_operation operation,
                                     team_shape shape, const view *a, const batch_records *records,
                                     int64_t first)
{
    const team_shape tiny = shape_tiny(job, a);
    const kernel_kind kind = tiny.rows ? KERNEL_TINY : shape.rows ? KERNEL_PANEL : KERNEL_TALL;
    return describe_teams(job, kind, operation, tiny.rows ? tiny : shape, a, records, first);
}

static view adjoint_of(const routine_job *job, view v)
{
    return adjoint(v, formats[job_format(job)].parts > 1);
}

static view with_unit_diagonal(view v)
{
    v.diagonal = DIAGONAL_UNIT;
    return v;
}

/* LU */

/* `a` starts on the diagonal, and reaches the last row. */
/* NOLINTNEXTLINE(misc-no-recursion): its depth is the logarithm of the size */
static anyblasStatus_t factor_columns(routine_job *job, view a, const batch_records *records,
                                      int64_t first)
{
    const int64_t m = a.extent[ROW], n = a.extent[COLUMN];
    const team_shape shape = shape_panel(job, kept_elements(job), m, n);
    if (n <= shape.columns) {
        const routine_launch launch = describe_panel(job, FACTOR_LU, shape, &a, records, first);
        return queue_teams(job, &launch, 2 * m / ROUTINE_THREADS);
    }
    const int64_t half = largest_power_of_two_below(n), rest = n - half;
    const view head = with_unit_diagonal(block_of(a, 0, 0, half, half));
    const view right = block_of(a, 0, half, m, rest), top = rows_of(right, 0, half);
    const view below = block_of(a, half, 0, m - half, half),
               corner = rows_of(right, half, m - half);
    TRY(factor_columns(job, block_of(a, 0, 0, m, half), records, first));
    TRY(swap_rows(job, &right, records, first, half, false));
    TRY(solve_factored(job, &(batch_factors){.lower = &head}, &top));
    TRY(add_product(job, whole_scalar(job_format(job), -1), below, top, corner));
    TRY(factor_columns(job, corner, records, first + half));
    return swap_rows(job, &below, records, first + half, rest, false);
}

anyblasStatus_t factor_lu(routine_job *job, const view *a, const batch_records *records)
{
    return factor_columns(job, *a, records, 0);
}

anyblasStatus_t solve_lu(routine_job *job, const view *a, bool is_transposed,
                         const batch_records *records, const view *c)
{
    const view unit = with_unit_diagonal(*a);
    const batch_factors factors = {is_transposed ? a : &unit, is_transposed ? &unit : a, records,
                                   is_transposed};
    return solve_factored(job, &factors, c);
}

anyblasStatus_t invert_lu(routine_job *job, const view *a, const batch_records *records,
                          const view *c)
{
    const view unit = with_unit_diagonal(*a);
    return invert_factored(job, &(batch_factors){&unit, a, records, false}, c);
}

anyblasStatus_t invert_matrices(routine_job *job, const view *a, const batch_records *records,
                                const view *c)
{
    const format f = job_format(job);
    const int64_t n = a->extent[ROW], bytes = n * n * formats[f].bytes;
    device_address scratch = 0;
    int64_t at_once = 0;
    TRY(take_scratch_for_some(job, bytes + n * WORD_BYTES, a->batch, &scratch, &at_once));
    for (int64_t first = 0; first < a->batch; first += at_once) {
        const int64_t count = MIN(at_once, a->batch - first);
        const view given = some_matrices(*a, first, count),
                   result = some_matrices(*c, first, count);
        const view factors = repeated(dense_view(f, scratch, n, n, n), count, 0, n);
        batch_records own = records_from(*records, first);
        own.pivots = scratch + (uint64_t)(at_once * bytes);
        TRY(copy_matrix(job, whole_scalar(f, 1), &given, &factors));
        TRY(factor_lu(job, &factors, &own));
        TRY(invert_lu(job, &factors, &own, &result));
    }
    return ANYBLAS_STATUS_SUCCESS;
}

/* Cholesky. An upper triangle's transpose is the lower one of the conjugate matrix. */

/* NOLINTNEXTLINE(misc-no-recursion): its depth is the logarithm of the size */
static anyblasStatus_t factor_square(routine_job *job, view a, bool is_lower,
                                     const batch_records *records, int64_t first)
{
    const int64_t n = a.extent[ROW];
    /* AMD's compiler keeps each entry's guard, in its few scalar registers. */
    const int kept =
        MIN(kept_elements(job), job_caps(job)->limits.unroll ? 32 : MOST_PANEL_COLUMNS);
    const team_shape shape = shape_panel(job, kept, n, n);
    const view lower = is_lower ? a : transposed(a);
    if (n <= shape.columns) {
        const routine_launch launch =
            describe_panel(job, FACTOR_CHOLESKY, shape, &lower, records, first);
        return queue_launch(job, &launch);
    }
    const int64_t half = largest_power_of_two_below(n), rest = n - half;
    const view head = block_of(a, 0, 0, half, half), corner = block_of(a, half, half, rest, rest);
    const view link = transposed(block_of(lower, half, 0, rest, half));
    const view root = adjoint_of(job, is_lower ? transposed(head) : head);
    const view left = is_lower ? transposed(link) : adjoint_of(job, link);
    view triangle = triangle_of(corner, is_lower);
    triangle.diagonal = formats[job_format(job)].parts > 1 ? DIAGONAL_REAL : DIAGONAL_PLAIN;
    TRY(factor_square(job, head, is_lower, records, first));
    TRY(solve_factored(job, &(batch_factors){.lower = &root}, &link));
    TRY(multiply_into_triangle(job, whole_scalar(job_format(job), -1), left, adjoint_of(job, left),
                               whole_scalar(job_format(job), 1), triangle));
    return factor_square(job, corner, is_lower, records, first + half);
}

anyblasStatus_t factor_cholesky(routine_job *job, const view *a, bool is_lower,
                                const batch_records *records)
{
    return factor_square(job, *a, is_lower, records, 0);
}

anyblasStatus_t solve_cholesky(routine_job *job, const view *a, bool is_lower, const view *c)
{
    const view image = adjoint_of(job, *a);
    return solve_factored(
        job, &(batch_factors){is_lower ? a : &image, .upper = is_lower ? &image : a}, c);
}

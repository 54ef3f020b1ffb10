#include "dispatch/routines/symmetric_vector.h"

#include "base/error.h"
#include "dispatch/routines/products.h"
#include "ptx/kinds.h"

static anyblasStatus_t read_twice(const routine_job *job, const routine_scalars *scalars, view a,
                                  view x, view y)
{
    const gemm_scalar alpha = scalars->value[ALPHA];
    TRY(multiply_views(job, alpha, a, x, scalars->value[BETA], y));
    return add_product(job, alpha, adjoint(without_diagonal(a), a.diagonal == DIAGONAL_REAL), x, y);
}

/* Whether the band is so narrow, or the matrix so small, that the cache has its image. */
static bool is_soon_reread(const routine_job *job, const view *a)
{
    enum { NARROW_BAND = 64, UNIT_ELEMENTS = 12 << 10 };
    const double n = (double)a->extent[ROW], width = (double)band_width(a);
    return width <= NARROW_BAND || width * (n - width / 2) <= job_caps(job)->units * UNIT_ELEMENTS;
}

anyblasStatus_t multiply_symmetric_vector(routine_job *job, const routine_scalars *scalars, view a,
                                          view x, view y)
{
    const int64_t n = a.extent[ROW];
    if (is_soon_reread(job, &a))
        return multiply_mirrored(job, scalars, &a, &x, &y);
    const int64_t tiles = CEIL_DIV(n, SYMV_ROWS);
    const int bytes = formats[job_format(job)].bytes;
    routine_launch launch = describe_launch(job, KERNEL_SYMV, SYMV_MULTIPLY);
    /* Two passes need no scratch, so none is borrowed beyond the workspace. */
    const int64_t budget = MIN(scratch_budget(job), job->shape.workspace_bytes);
    const bool sums_fit = tiles <= budget / bytes / scratch_ld(n);
    if (band_width(&a) < n || !sums_fit ||
        kernel_can_implement(&launch.spec, &job_caps(job)->limits))
        return read_twice(job, scalars, a, x, y);

    device_address room = 0;
    const anyblasStatus_t status = take_scratch(job, scratch_ld(n) * tiles * bytes, &room);
    if (lowers_budget(job, status))
        return read_twice(job, scalars, a, x, y);
    TRY(status);

    if (a.above > 0) {
        a = reversed(a);
        x = upside_down(x);
        y = upside_down(y);
    }
    const view sums = scratch_view(job, room, n, tiles);
    place_view(&launch, VIEW_A, &a);
    place_view(&launch, VIEW_B, &x);
    place_view(&launch, VIEW_C, &sums);
    place_band(&launch, &a);
    place_scalars(&launch, &(routine_scalars){.value[ALPHA] = scalars->value[ALPHA]});
    launch.arguments.common.flags |= a.diagonal == DIAGONAL_REAL ? IS_HERMITIAN : 0U;
    launch.blocks = tiles * tiles;
    launch.block_bytes = SYMV_ROWS * SYMV_ROWS * bytes;
    TRY(queue_launch(job, &launch));
    return sum_rows(job, scalars, &sums, &y);
}

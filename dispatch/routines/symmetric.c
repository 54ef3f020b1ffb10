/* Blocks off the diagonal are plain products, made where they lie. Those on it pass through scratch
 * memory, whole. */
#include "dispatch/routines/symmetric.h"

#include "base/error.h"
#include "dispatch/routines/products.h"
#include "dispatch/routines/symmetric_vector.h"
#include "dispatch/routines/updates.h"

typedef struct {
    const routine_job *job;
    bool is_hermitian, is_lower;
    gemm_scalar alpha, beta;
    int64_t block_rows;  /* the most, on the diagonal */
    device_address room; /* for one of those */
    view a, b, c;
} symmetric_job;

static anyblasStatus_t take_room(symmetric_job *s, routine_job *job)
{
    enum { MOST_BLOCK_ROWS = 2048 };
    anyblasStatus_t status;
    do {
        s->block_rows = fitting_rows(job, MIN(s->a.extent[ROW], MOST_BLOCK_ROWS));
        status = take_scratch(job, square_bytes(job, s->block_rows), &s->room);
    } while (lowers_budget(job, status));
    return status;
}

/* The stored block between rows and columns [first, first + before) and the `after` next ones. */
static view link_of(const view *v, int64_t first, int64_t before, int64_t after)
{
    return v->above == 0 ? block_of(*v, first + before, first, after, before)
                         : block_of(*v, first, first + before, before, after);
}

/* NOLINTNEXTLINE(misc-no-recursion): its depth is the logarithm of the size */
static anyblasStatus_t multiply_rows(const symmetric_job *s, int64_t first, int64_t n)
{
    const gemm_scalar alpha = s->alpha;
    if (n <= s->block_rows) {
        const view triangle = block_of(s->a, first, first, n, n);
        const view whole = scratch_view(s->job, s->room, n, n);
        TRY(expand_triangle(s->job, alpha, &triangle, &whole));
        return multiply_views(s->job, alpha, whole, rows_of(s->b, first, n), s->beta,
                              rows_of(s->c, first, n));
    }
    const int64_t top = largest_power_of_two_below(n);
    const view stored = link_of(&s->a, first, top, n - top);
    const view image = adjoint(stored, s->is_hermitian);
    TRY(multiply_rows(s, first, top));
    TRY(multiply_rows(s, first + top, n - top));
    TRY(add_product(s->job, alpha, s->is_lower ? stored : image, rows_of(s->b, first, top),
                    rows_of(s->c, first + top, n - top)));
    return add_product(s->job, alpha, s->is_lower ? image : stored,
                       rows_of(s->b, first + top, n - top), rows_of(s->c, first, top));
}

anyblasStatus_t multiply_symmetric(routine_job *job, const routine_scalars *scalars, const view *a,
                                   const view *b, const view *c)
{
    const gemm_scalar alpha = scalars->value[ALPHA];
    const bool is_hermitian = a->diagonal == DIAGONAL_REAL;
    if (scalar_is(alpha, job_format(job), 0))
        return scale_matrix(job, scalars, c);
    if (b->extent[COLUMN] == 1)
        return multiply_symmetric_vector(job, scalars, *a, *b, *c);
    symmetric_job s = {
        .job = job,
        .is_hermitian = is_hermitian,
        .is_lower = a->above == 0,
        .alpha = alpha,
        .beta = scalars->value[BETA],
        .a = *a,
        .b = *b,
        .c = *c,
    };
    TRY(take_room(&s, job));
    return multiply_rows(&s, 0, a->extent[ROW]);
}

/* Blocks off the diagonal are plain products, made where they lie. Those on it pass through scratch
 * memory, whole. */
#include "dispatch/routines/symmetric.h"

#include "base/error.h"
#include "dispatch/routines/blocks.h"
#include "dispatch/routines/products.h"
#include "dispatch/routines/symmetric_vector.h"
#include "dispatch/routines/updates.h"

typedef struct {
    const routine_job *job;
    bool is_hermitian, is_lower, is_mirrored;
    gemm_scalar scalar[DERIVED_SCALARS];
    int form;             /* of the scalars as given */
    int64_t block_rows;   /* the most, on the diagonal */
    device_address table; /* which room for `room_blocks` of those follows */
    int64_t room_blocks;
    view a, b, c;
} symmetric_job;

/* For the derived scalars, and then as many as `most_blocks` of the diagonal. */
static anyblasStatus_t take_room(symmetric_job *s, routine_job *job, int64_t n, int64_t wanted_rows,
                                 int64_t most_blocks)
{
    anyblasStatus_t status;
    do {
        s->block_rows = fitting_rows(job, MIN(n, wanted_rows));
        const int64_t bytes = square_bytes(job, s->block_rows);
        s->room_blocks = MIN(MIN(most_blocks, n / s->block_rows), scratch_budget(job) / bytes);
        status = take_scratch(job, DERIVED_TABLE_BYTES + s->room_blocks * bytes, &s->table);
    } while (lowers_budget(job, status));
    return status;
}

static view room_for(const symmetric_job *s, int64_t rows, int64_t batch)
{
    return repeated(scratch_view(s->job, s->table + DERIVED_TABLE_BYTES, rows, rows), batch, 0,
                    rows);
}

/* The stored block between rows and columns [first, first + before) and the `after` next ones. */
static view link_of(const view *v, int64_t first, int64_t before, int64_t after)
{
    return v->above == 0 ? block_of(*v, first + before, first, after, before)
                         : block_of(*v, first, first + before, before, after);
}

/* Reading one */

/* NOLINTNEXTLINE(misc-no-recursion): its depth is the logarithm of the size */
static anyblasStatus_t multiply_rows(const symmetric_job *s, int64_t first, int64_t n)
{
    const gemm_scalar alpha = s->scalar[DERIVED_ALPHA];
    if (n <= s->block_rows) {
        const view triangle = block_of(s->a, first, first, n, n);
        const view whole = room_for(s, n, 1);
        TRY(expand_triangle(s->job, alpha, &triangle, &whole));
        return multiply_views(s->job, alpha, whole, rows_of(s->b, first, n),
                              s->scalar[DERIVED_BETA], rows_of(s->c, first, n));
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
    enum { MOST_BLOCK_ROWS = 2048 };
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
        .scalar = {[DERIVED_ALPHA] = alpha, [DERIVED_BETA] = scalars->value[BETA]},
        .a = *a,
        .b = *b,
        .c = *c,
    };
    TRY(take_room(&s, job, a->extent[ROW], MOST_BLOCK_ROWS, 1));
    return multiply_rows(&s, 0, a->extent[ROW]);
}

/* Writing one */

/* into = alpha * left * transpose(right) + beta * into, on the batch's rows and columns */
static anyblasStatus_t multiply_batch(const symmetric_job *s, const block_batch *at,
                                      gemm_scalar alpha, const view *left, const view *right,
                                      gemm_scalar beta, view into)
{
    const view columns = adjoint(rows_of_blocks(*right, at, COLUMN), s->is_hermitian);
    return multiply_views(s->job, alpha, rows_of_blocks(*left, at, ROW), columns, beta, into);
}

static anyblasStatus_t update_diagonal(const symmetric_job *s, const block_batch *at)
{
    const view whole = room_for(s, at->extent[ROW], at->batch);
    const view c = blocks_of(s->c, at);
    const routine_scalars scalars = {{s->scalar[DERIVED_GATE], s->scalar[DERIVED_BETA]}, s->form};
    TRY(multiply_batch(s, at, s->scalar[DERIVED_ALPHA], &s->a, &s->b, (gemm_scalar){0}, whole));
    return update_matrix(s->job, UPDATE_SUM, s->is_mirrored, &scalars, &whole, &c, &c);
}

static anyblasStatus_t update_links(const symmetric_job *s, const block_batch *at)
{
    const view c = blocks_of(s->c, at);
    TRY(multiply_batch(s, at, s->scalar[DERIVED_ALPHA], &s->a, &s->b, s->scalar[DERIVED_BETA], c));
    if (!s->is_mirrored)
        return ANYBLAS_STATUS_SUCCESS;
    const gemm_scalar alpha = s->scalar[s->is_hermitian ? DERIVED_CONJUGATE_ALPHA : DERIVED_ALPHA];
    return multiply_batch(s, at, alpha, &s->b, &s->a, whole_scalar(job_format(s->job), 1), c);
}

static anyblasStatus_t update_blocks(const symmetric_job *s)
{
    const int64_t n = s->c.extent[ROW];
    for (block_batch at = {0}; next_diagonal_blocks(&at, n, s->block_rows, s->room_blocks);)
        TRY(update_diagonal(s, &at));
    for (block_batch at = {0}; next_links(&at, n, s->block_rows, s->is_lower);)
        TRY(update_links(s, &at));
    return ANYBLAS_STATUS_SUCCESS;
}

/* Half of a diagonal block is wasted, and each halving of the blocks is one more launch. */
static int64_t wanted_block_rows(int64_t n, int64_t k)
{
    const double launch_multiplies = 1 << 28;
    return (double)n * (double)n * (double)k <= launch_multiplies ? n : 128;
}

anyblasStatus_t update_symmetric(routine_job *job, bool is_mirrored, const routine_scalars *scalars,
                                 const view *a, const view *b, const view *c)
{
    const int64_t n = c->extent[ROW];
    if (scalar_is(scalars->value[ALPHA], job_format(job), 0))
        return scale_matrix(job, scalars, c);
    symmetric_job s = {
        .job = job,
        .is_hermitian = c->diagonal == DIAGONAL_REAL,
        .is_lower = c->above == 0,
        .is_mirrored = is_mirrored,
        .form = scalars->form & FORM_REAL_BETA,
        .a = *a,
        .b = *b,
        .c = *c,
    };
    TRY(take_room(&s, job, n, wanted_block_rows(n, a->extent[COLUMN]), n));
    TRY(derive_scalars(job, scalars, s.table, s.scalar));
    return update_blocks(&s);
}

/* A kernel takes the triangle's diagonal blocks. What lies between them is plain products, which
 * are nearly all of the work. */
#include "dispatch/routines/triangular.h"

#include "base/error.h"
#include "dispatch/routines/blocks.h"
#include "dispatch/routines/products.h"
#include "dispatch/routines/updates.h"
#include "ptx/kinds.h"

typedef struct {
    const routine_job *job;
    bool solves, is_lower;
    int64_t kernel_rows;
    gemm_scalar scalar[DERIVED_SCALARS];
    /* Scratch for so many rows of B, which lets a product of that size be made out of place. */
    device_address copy;
    int64_t copy_rows;
    /* Or, where A is also the result, for a triangle of so many rows. */
    int64_t saved_rows;
} triangle_job;

typedef struct {
    view a, b, c;
} triangle_part;

/* The kernels */

static routine_launch describe_triangle(const triangle_job *t, int64_t rows, int64_t columns)
{
    if (columns == 1 && t->solves)
        return describe_launch(t->job, KERNEL_SUBSTITUTION, SUBSTITUTE);
    routine_launch launch =
        describe_launch(t->job, KERNEL_TRIANGLE, t->solves ? TRIANGLE_SOLVE : TRIANGLE_MULTIPLY);
    launch.spec.side[SIDE_A].block = LEAST_TRIANGLE_ROWS;
    while (launch.spec.side[SIDE_A].block < rows)
        launch.spec.side[SIDE_A].block *= 2;
    return launch;
}

/* A solve waits for each block, so it wants few of them. A product's blocks are batched, and those
 * of a vector's product are left to matvec, unless A has the scratch that its copy would need. */
static int64_t most_kernel_rows(const triangle_job *t, int64_t columns, bool saves_a)
{
    if (columns == 1 && t->solves)
        return SUBSTITUTION_ROWS;
    if (columns == 1 && !saves_a)
        return 0;
    int64_t rows = t->solves ? MOST_TRIANGLE_ROWS : MOST_TRIANGLE_ROWS / 2;
    for (; rows > LEAST_TRIANGLE_ROWS; rows /= 2) {
        const routine_launch launch = describe_triangle(t, rows, columns);
        if (!kernel_can_implement(&launch.spec, &job_caps(t->job)->limits))
            break;
    }
    return rows;
}

static routine_launch place_triangle(const triangle_job *t, gemm_scalar alpha, triangle_part p)
{
    if (!t->is_lower)
        p = (triangle_part){reversed(p.a), upside_down(p.b), upside_down(p.c)};
    const int64_t columns = p.c.extent[COLUMN];
    routine_launch launch = describe_triangle(t, p.a.extent[ROW], columns);
    place_view(&launch, VIEW_A, &p.a);
    place_view(&launch, VIEW_B, &p.b);
    place_view(&launch, VIEW_C, &p.c);
    place_band(&launch, &p.a);
    place_scalars(&launch, &(routine_scalars){.value[ALPHA] = alpha});
    launch.arguments.extent[COLUMN] = (uint64_t)columns;
    launch.arguments.common.flags |= (p.a.diagonal == DIAGONAL_UNIT ? HAS_UNIT_DIAGONAL : 0U) |
                                     (runs_across(&p.a) ? A_RUNS_ACROSS : 0U) |
                                     (runs_across(&p.b) ? B_RUNS_ACROSS : 0U);
    launch.blocks = CEIL_DIV(columns, TRIANGLE_COLUMNS) * p.c.batch;
    /* Its steps wait for one another, and take as long as moving far more than the triangle. */
    launch.block_bytes = 4.0 *
                         (double)(t->kernel_rows * MAX(LEAST_TRIANGLE_ROWS, p.a.extent[ROW])) *
                         formats[job_format(t->job)].bytes;
    return launch;
}

static anyblasStatus_t queue_triangle(const triangle_job *t, gemm_scalar alpha, triangle_part p)
{
    const routine_launch launch = place_triangle(t, alpha, p);
    return queue_launch(t->job, &launch);
}

/* Parts */

static triangle_part part_of(const triangle_part *p, int64_t first, int64_t rows)
{
    return (triangle_part){block_of(p->a, first, first, rows, rows), rows_of(p->b, first, rows),
                           rows_of(p->c, first, rows)};
}

static triangle_part batch_of(const triangle_part *p, const block_batch *at)
{
    return (triangle_part){blocks_of(p->a, at), rows_of_blocks(p->b, at, COLUMN),
                           rows_of_blocks(p->c, at, ROW)};
}

/* The last block is placed as if it were whole, and so starts late where it is reversed. */
static anyblasStatus_t queue_diagonal_blocks(const triangle_job *t, gemm_scalar alpha,
                                             const triangle_part *p)
{
    const int64_t n = p->a.extent[ROW], rows = t->kernel_rows, rest = n % rows;
    const block_batch all = {{0, 0}, {rows, rows}, CEIL_DIV(n, rows), rows};
    routine_launch launch = place_triangle(t, alpha, batch_of(p, &all));
    if (rest > 0) {
        launch.spec.form |= FORM_RAGGED;
        launch.arguments.ragged.product = (uint32_t)(all.batch - 1);
        launch.arguments.ragged.first_row = (uint32_t)(t->is_lower ? 0 : rows - rest);
        launch.arguments.ragged.rows = (uint32_t)rest;
    }
    return queue_launch(t->job, &launch);
}

/* One launch does the work of all the links within so many rows. Its tiles are small, so a large
 * triangle's long links are faster on their own. */
static int64_t choose_stair_rows(const triangle_job *t, const triangle_part *p)
{
    if (t->kernel_rows != STAIR_STEP || !can_multiply_stairs(t->job, &p->c))
        return t->kernel_rows;
    const int64_t part_rows = value_type(job_format(t->job)) == IR_F64 ? 1024 : 512;
    return p->a.extent[ROW] <= 3 * part_rows ? p->a.extent[ROW] : part_rows;
}

/* Where C is not B the order is free, so blocks of one size make one batch. */
static anyblasStatus_t multiply_apart(const triangle_job *t, gemm_scalar alpha,
                                      const triangle_part *p)
{
    const format f = job_format(t->job);
    if (t->kernel_rows == 0 || p->b.extent[COLUMN] == 1)
        return multiply_views(t->job, alpha, p->a, p->b, whole_scalar(f, 0), p->c);
    const int64_t n = p->a.extent[ROW];
    TRY(queue_diagonal_blocks(t, alpha, p));
    const int64_t stair_rows = choose_stair_rows(t, p);
    for (block_batch at = {0}; next_diagonal_blocks(&at, n, stair_rows);) {
        const triangle_part stair = batch_of(p, &at);
        if (at.extent[ROW] > t->kernel_rows)
            TRY(add_stair_product(t->job, alpha, stair.a, stair.b, stair.c));
    }
    for (block_batch at = {0}; next_links(&at, n, stair_rows, t->is_lower);) {
        const triangle_part link = batch_of(p, &at);
        TRY(multiply_views(t->job, alpha, link.a, link.b, whole_scalar(f, 1), link.c));
    }
    return ANYBLAS_STATUS_SUCCESS;
}

/* The copy runs the same way as B, as GEMM needs. */
static anyblasStatus_t multiply_copy(const triangle_job *t, gemm_scalar alpha, triangle_part p)
{
    const bool is_across = p.b.extent[COLUMN] > 1 && runs_across(&p.b);
    const view upright = is_across ? transposed(p.b) : p.b;
    const view copy = scratch_view(t->job, t->copy, upright.extent[ROW], upright.extent[COLUMN]);
    TRY(copy_matrix(t->job, alpha, &upright, &copy));
    p.b = is_across ? transposed(copy) : copy;
    return multiply_apart(t, alpha, &p);
}

/* Where A is the result, a part overwrites its own triangle. */
static anyblasStatus_t save_triangle(const triangle_job *t, gemm_scalar alpha, view *a)
{
    const view copy = scratch_view(t->job, t->copy, a->extent[ROW], a->extent[ROW]);
    TRY(copy_matrix(t->job, alpha, a, &copy));
    const diagonal_kind diagonal = a->diagonal;
    *a = triangle_of(copy, t->is_lower);
    a->diagonal = diagonal;
    return ANYBLAS_STATUS_SUCCESS;
}

/* Halves the triangle. The order of the steps makes them work in place. */
/* NOLINTNEXTLINE(misc-no-recursion): its depth is the logarithm of the size */
static anyblasStatus_t apply_part(const triangle_job *t, gemm_scalar alpha, const triangle_part *p)
{
    const int64_t n = p->a.extent[ROW];
    if (n <= t->saved_rows) {
        triangle_job apart = *t;
        triangle_part saved = *p;
        apart.saved_rows = 0;
        TRY(save_triangle(t, alpha, &saved.a));
        return apply_part(&apart, alpha, &saved);
    }
    if (n <= t->kernel_rows && t->saved_rows == 0)
        return queue_triangle(t, alpha, *p);
    if (n <= t->copy_rows)
        return multiply_copy(t, alpha, *p);

    const int64_t top = largest_power_of_two_below(n);
    const triangle_part halves[] = {part_of(p, 0, top), part_of(p, top, n - top)};
    /* The leading half depends on nothing else. */
    const triangle_part *leading = &halves[!t->is_lower];
    const triangle_part *trailing = &halves[t->is_lower];
    const view link =
        t->is_lower ? block_of(p->a, top, 0, n - top, top) : block_of(p->a, 0, top, top, n - top);
    if (!t->solves) {
        TRY(apply_part(t, alpha, trailing));
        TRY(add_product(t->job, alpha, link, leading->b, trailing->c));
        return apply_part(t, alpha, leading);
    }
    const gemm_scalar minus_one = t->scalar[DERIVED_MINUS_GATE];
    TRY(apply_part(t, alpha, leading));
    TRY(scalar_is(alpha, job_format(t->job), 1)
            ? add_product(t->job, minus_one, link, leading->c, trailing->c)
            : multiply_views(t->job, minus_one, link, leading->c, alpha, trailing->c));
    return apply_part(t, t->scalar[DERIVED_GATE], trailing);
}

/* A copy of only two of the kernel's blocks would save no launch. */
static int64_t choose_copy(triangle_job *t, const view *b)
{
    const int64_t columns = b->extent[COLUMN];
    const int64_t row_bytes =
        (columns > 1 ? scratch_ld(columns) : 1) * formats[job_format(t->job)].bytes;
    const int64_t rows = MIN(scratch_ld(b->extent[ROW]), scratch_budget(t->job) / row_bytes /
                                                             SCRATCH_LD_UNIT * SCRATCH_LD_UNIT);
    t->copy_rows = rows > 2 * t->kernel_rows ? rows : 0;
    return t->copy_rows * row_bytes;
}

/* Whether the first columns in memory of a whole triangle and of the result meet. */
static bool is_in_result(const triangle_job *t, const view *a, const view *c)
{
    const int64_t bytes = formats[job_format(t->job)].bytes;
    const int along = c->step[ROW] == (uint64_t)bytes ? ROW : COLUMN;
    const int64_t distance = (int64_t)(c->address - a->address);
    return !a->is_array && !is_packed(a) && band_width(a) == a->extent[ROW] &&
           distance < a->extent[ROW] * bytes && -distance < c->extent[along] * bytes;
}

static anyblasStatus_t take_room(triangle_job *t, routine_job *job, const routine_scalars *scalars,
                                 const triangle_part *p, bool saves_a)
{
    const int64_t table_bytes = t->solves && is_on_device(scalars) ? DERIVED_TABLE_BYTES : 0;
    device_address table = 0;
    anyblasStatus_t status;
    do {
        t->saved_rows = saves_a ? fitting_rows(job, p->a.extent[ROW]) : 0;
        const int64_t bytes =
            saves_a || t->solves ? square_bytes(job, t->saved_rows) : choose_copy(t, &p->b);
        status = take_scratch(job, table_bytes + bytes, &table);
    } while (lowers_budget(job, status));
    TRY(status);
    t->copy = table + (uint64_t)table_bytes;
    return t->solves ? derive_scalars(job, scalars, table, t->scalar) : ANYBLAS_STATUS_SUCCESS;
}

anyblasStatus_t apply_triangle(routine_job *job, bool solves, const routine_scalars *scalars,
                               const view *a, const view *b, const view *c)
{
    const gemm_scalar alpha = scalars->value[ALPHA];
    if (scalar_is(alpha, job_format(job), 0))
        return scale_matrix(job, &(routine_scalars){0}, c);

    const triangle_part whole = {*a, *b, *c};
    triangle_job t = {.job = job, .solves = solves, .is_lower = a->above == 0};
    const bool saves_a = is_in_result(&t, a, c);
    t.kernel_rows = most_kernel_rows(&t, b->extent[COLUMN], saves_a);
    if (!saves_a && a->extent[ROW] <= t.kernel_rows)
        return queue_triangle(&t, alpha, whole);
    if (!saves_a && b->address != c->address)
        return multiply_apart(&t, alpha, &whole);
    TRY(take_room(&t, job, scalars, &whole, saves_a));
    return apply_part(&t, alpha, &whole);
}

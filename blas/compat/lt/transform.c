#include "blas/compat/lt/transform.h"

#include "base/numeric.h"
#include "blas/compat/failure.h"
#include "blas/compat/lt/gpus.h"
#include "blas/compat/lt/transform_problem.h"

#include <math.h>

/* In parts. A double is exact for any address, and cannot overflow on a wild stride. */
static double offset_along(const transform_problem *p, int m, int axis, int64_t at)
{
    if (axis == BATCH_AXIS)
        return (double)at * (double)p->stride[m];
    double offset = 0;
    for (const order_digit *d = digits_along(&p->form.matrix[m], axis); at > 0; d++) {
        const int64_t rest = d->bits == ALL_THE_REST ? 0 : at >> d->bits;
        offset += (double)(at - (rest << d->bits)) *
                  (double)(d->stride == LEADING_DIMENSION ? p->ld[m] : d->stride);
        at = rest;
    }
    return offset * p->form.matrix[m].step;
}

/* How far the piece reaches along an axis in any matrix, but for a tile's reordering. */
static double reach_along(const transform_problem *p, const transform_arguments *piece, int axis)
{
    double reach = 0;
    for (int m = 0; m < TRANSFORM_MATRICES; m++)
        if (p->form.matrix[m].is_used)
            reach = fmax(reach, fabs(offset_along(p, m, axis, piece->extent[axis] - 1)));
    return reach;
}

/* The axis to cut, or -1 if the piece's indices fit the kernel's. */
static int find_cut(const transform_problem *p, const transform_arguments *piece)
{
    double total = MOST_PARTS * MOST_TILE_ELEMENTS, reach[TRANSFORM_AXES];
    int longest = 0;
    for (int axis = 0; axis < TRANSFORM_AXES; axis++) {
        reach[axis] = reach_along(p, piece, axis);
        total += reach[axis];
        longest = reach[axis] > reach[longest] ? axis : longest;
    }
    return total > INT32_MAX ? longest : -1;
}

/* Cuts at a power of two, after which every order's digits start again. */
static transform_arguments cut_off(const transform_problem *p, transform_arguments *piece, int axis)
{
    const int64_t at = largest_power_of_two_below(piece->extent[axis]);
    transform_arguments rest = *piece;
    piece->extent[axis] = (uint32_t)at;
    rest.extent[axis] -= (uint32_t)at;
    piece->padding[axis] = 0;
    for (int m = 0; m < TRANSFORM_MATRICES; m++)
        for (int part = 0; part < p->form.parts && p->form.matrix[m].is_used; part++)
            rest.matrix[m].part[part] += (int64_t)offset_along(p, m, axis, at) * p->bytes[m];
    return rest;
}

/* Once a piece is written, no failure may send the call on to NVIDIA. */
/* NOLINTNEXTLINE(misc-no-recursion): each cut takes a bit from an extent. */
static anyblasStatus_t queue_piece(lt_gpu *gpu, const transform_problem *p,
                                   transform_arguments piece)
{
    const int axis = find_cut(p, &piece);
    if (axis < 0)
        return launch_transform(gpu->native, &gpu->transforms, &p->form, &piece);
    const transform_arguments rest = cut_off(p, &piece, axis);
    const anyblasStatus_t status = queue_piece(gpu, p, piece);
    if (status != ANYBLAS_STATUS_SUCCESS)
        return status;
    return queue_piece(gpu, p, rest) ? ANYBLAS_STATUS_EXECUTION_FAILED : ANYBLAS_STATUS_SUCCESS;
}

/* As cuBLASLt does, for kernels that multiply whole tiles. A term may need a cut inside a tile, so
 * this goes without them. */
static anyblasStatus_t clear_padding(lt_gpu *gpu, transform_problem p)
{
    if (p.arguments.padding[ROW_AXIS] == 0 && p.arguments.padding[COLUMN_AXIS] == 0)
        return ANYBLAS_STATUS_SUCCESS;
    p.form.clears_padding = true;
    for (int term = 0; term < TERMS; term++)
        p.form.matrix[term] = (matrix_form){0};
    return queue_piece(gpu, &p, p.arguments);
}

static bool fits_in_memory(const transform_problem *p)
{
    bool fits = true;
    for (int axis = 0; axis < TRANSFORM_AXES; axis++)
        fits &= reach_along(p, &p->arguments, axis) < 0x1p53;
    return fits;
}

anyblasStatus_t compat_transform(compat_handle *handle, const lt_transform *transform,
                                 const void *alpha, const void *A, const lt_layout *a,
                                 const void *beta, const void *B, const lt_layout *b, void *C,
                                 const lt_layout *c, anyblasStream_t stream)
{
    const transform_call call = {transform, {alpha, beta}, {A, B, C}, {a, b, c}};
    transform_problem problem;
    lt_gpu *gpu = NULL;
    anyblasStatus_t status = describe_transform(&call, &problem);
    if (status != ANYBLAS_STATUS_SUCCESS || is_empty(&problem))
        return status;
    if (!fits_in_memory(&problem))
        return explain(ANYBLAS_STATUS_INVALID_VALUE, "a matrix reaches beyond any memory");
    status = current_lt_gpu(handle, &gpu);
    if (status != ANYBLAS_STATUS_SUCCESS)
        return status;
    pthread_mutex_lock(&handle->lock);
    use_settings(gpu, (lt_settings){.stream = stream});
    status = clear_padding(gpu, problem);
    if (status == ANYBLAS_STATUS_SUCCESS)
        status = queue_piece(gpu, &problem, problem.arguments);
    pthread_mutex_unlock(&handle->lock);
    return status;
}

/* The steps that make a tile. One on the diagonal of a special matrix is the routine itself, and
 * any other is a GEMM. */
#include "blas/host/tiling.h"

#include <sys/param.h>

/* A matrix, or a tile of it, as a factor of a product. */
typedef struct {
    const void *first;
    int ld;
    char trans;
} factor;

static int extent(const tiling *plan, int length, int index)
{
    return MIN(plan->edge, length - index * plan->edge);
}

/* Row and column are those of the matrix once it is transposed. One that is not read may be NULL.
 */
static factor tile_of(const tiling *plan, factor whole, int row, int col)
{
    const int64_t tiles =
        whole.trans == 'N' ? row + (int64_t)col * whole.ld : col + (int64_t)row * whole.ld;
    const uintptr_t offset = (uintptr_t)(tiles * plan->edge) * size_of(plan->call.type);
    return (factor){(const void *)((uintptr_t)whole.first + offset), whole.ld, whole.trans};
}

static factor transposed(const blas_call *call, factor matrix)
{
    factor other = {matrix.first, matrix.ld, 'N'};
    if (matrix.trans == 'N')
        other.trans = transpose_letter(call->op);
    return other;
}

/* The call, narrowed to the target and to tile `inner` of its sums, with a and b as its factors. */
static blas_call narrowed(const tiling *plan, tile target, int inner, factor a, factor b)
{
    const blas_call *call = &plan->call;
    blas_call step = *call;
    step.m = extent(plan, rows_of(call), target.row);
    step.n = extent(plan, call->n, target.col);
    step.k = extent(plan, depth_of(call), inner);
    step.a = a.first;
    step.lda = a.ld;
    step.b = b.first;
    step.ldb = b.ld;
    step.c = tile_of(plan, (factor){call->c, call->ldc, 'N'}, target.row, target.col).first;
    return step;
}

/* One term of the target's sum in the product of two whole matrices. */
static blas_call product(const tiling *plan, tile target, int inner, factor left, factor right)
{
    blas_call step = narrowed(plan, target, inner, tile_of(plan, left, target.row, inner),
                              tile_of(plan, right, inner, target.col));
    step.op = GEMM;
    step.trans = left.trans;
    step.trans_b = right.trans;
    step.side = step.uplo = step.diag = 0;
    return step;
}

static int place_on_diagonal(const blas_call *call, tile target)
{
    return call->side == 'L' ? target.row : target.col;
}

/* A term of special * other, or of other * special. */
static blas_call sided_term(const tiling *plan, tile target, int inner, factor special,
                            factor other)
{
    if (inner == place_on_diagonal(&plan->call, target))
        return narrowed(plan, target, inner, tile_of(plan, special, inner, inner),
                        tile_of(plan, other, target.row, target.col));
    if (plan->call.side == 'L')
        return product(plan, target, inner, special, other);
    return product(plan, target, inner, other, special);
}

static blas_call symmetric_term(const tiling *plan, tile target, int inner)
{
    const blas_call *call = &plan->call;
    const factor a = {call->a, call->lda, 'N'};
    const bool above = call->side == 'L' ? target.row < inner : inner < target.col;
    const bool stored = above == (call->uplo == 'U');
    return sided_term(plan, target, inner, stored ? a : transposed(call, a),
                      (factor){call->b, call->ldb, 'N'});
}

static blas_call rank_update_term(const tiling *plan, tile target, int inner, bool second_product)
{
    const blas_call *call = &plan->call;
    const factor a = {call->a, call->lda, call->trans};
    const factor b =
        call->op == SYRK || call->op == HERK ? a : (factor){call->b, call->ldb, call->trans};
    if (target.row == target.col)
        return narrowed(plan, target, inner, tile_of(plan, a, target.row, inner),
                        tile_of(plan, b, target.row, inner));
    if (!second_product)
        return product(plan, target, inner, a, transposed(call, b));
    blas_call step = product(plan, target, inner, b, transposed(call, a));
    step.alpha = call->op == HER2K ? conj(call->alpha) : call->alpha;
    return step;
}

bool depends_on_earlier_tiles(const blas_call *call)
{
    const bool acts_as_lower = (call->uplo == 'L') == (call->trans == 'N');
    return acts_as_lower == (call->side == 'L');
}

int step_count(const tiling *plan, tile target)
{
    const blas_call *call = &plan->call;
    if (call->diag) {
        const int own = place_on_diagonal(call, target);
        return depends_on_earlier_tiles(call) ? own + 1 : plan->depth - own;
    }
    if (call->is_symmetric && target.row > target.col)
        return 0;
    if (call->op == GEMM || call->side || target.row == target.col)
        return plan->depth;
    if ((target.row < target.col) != (call->uplo == 'U'))
        return 0;
    return call->op == SYR2K || call->op == HER2K ? 2 * plan->depth : plan->depth;
}

/* trmm multiplies by the diagonal tile and then adds the other terms. trsm subtracts those and
 * then solves, and its first step takes in alpha. */
static blas_call triangular_step(const tiling *plan, tile target, int index)
{
    const blas_call *call = &plan->call;
    const int distance = call->op == TRMM ? index : step_count(plan, target) - 1 - index;
    const int inner =
        place_on_diagonal(call, target) + (depends_on_earlier_tiles(call) ? -distance : distance);
    blas_call step = sided_term(plan, target, inner, (factor){call->a, call->lda, call->trans},
                                (factor){call->c, call->ldc, 'N'});
    const double complex scale = call->op == TRSM && index == 0 ? call->alpha : 1;
    step.beta = scale;
    if (call->op == TRSM)
        step.alpha = distance == 0 ? scale : -1;
    return step;
}

/* Neighbours start their sums at different places, so that they upload different tiles at first,
 * and do not all wait for one. */
static blas_call term(const tiling *plan, tile target, int index)
{
    const blas_call *call = &plan->call;
    const int inner = (int)(((int64_t)index + target.row + target.col) % plan->depth);
    if (call->op == GEMM)
        return product(plan, target, inner, (factor){call->a, call->lda, call->trans},
                       (factor){call->b, call->ldb, call->trans_b});
    if (call->side)
        return symmetric_term(plan, target, inner);
    return rank_update_term(plan, target, inner, index >= plan->depth);
}

blas_call step_of(const tiling *plan, tile target, int index)
{
    if (plan->call.diag)
        return triangular_step(plan, target, index);
    blas_call step = term(plan, target, index);
    if (index > 0)
        step.beta = 1;
    return step;
}

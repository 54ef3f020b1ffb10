#include "dispatch/plan/gram.h"

gram_kind find_gram_kind(const gemm_problem *problem)
{
    const gemm_shape *shape = &problem->shape;
    const gemm_matrix *a = &problem->matrix[SIDE_A], *b = &problem->matrix[SIDE_B];
    const operand_layout *layout = shape->layout;
    const bool is_one_matrix =
        shape->pointer_arrays ||
        (a->address == b->address && (shape->batch == 1 || a->stride == b->stride));
    /* Under batch-invariant math, no other column may decide a column's bits. */
    if (!is_one_matrix || a->ld != b->ld || layout[SIDE_A].k_major != layout[SIDE_B].k_major ||
        shape->extent[SIDE_A] != shape->extent[SIDE_B] || shape->k == 0 || shape->invariant)
        return NOT_GRAM;
    return layout[SIDE_A].conjugate == layout[SIDE_B].conjugate ? GRAM_SYMMETRIC : GRAM_HERMITIAN;
}

void plan_gram(gram_kind kind, anyblasAlgorithm_t *algorithm, gemm_plan *plan)
{
    if (kind == NOT_GRAM)
        return;
    /* Real products commute, so their sums are symmetric if every tile takes k in one order. */
    if (plan->kernel.limbs || formats[plan->kernel.input].parts > 1) {
        plan->kernel.gram = kind;
        plan->kernel.order = ORDER_LOWER_TRIANGLE;
    }
    if (algorithm->splitsLastWave) {
        algorithm->splitsLastWave = 0;
        algorithm->splits = plan->splits = 1;
        plan->split_tiles = 0;
        plan->workspace_bytes = plan->repack_bytes;
    }
}

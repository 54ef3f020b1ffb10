#include "dispatch/plan/gram.h"

#include "dispatch/plan/kernel.h"
#include "ptx/gemm/epilogue/subtiles.h"

symmetry_kind find_gram_symmetry(const gemm_problem *problem)
{
    const gemm_shape *shape = &problem->shape;
    const gemm_matrix *a = &problem->matrix[SIDE_A], *b = &problem->matrix[SIDE_B];
    const operand_layout *layout = shape->layout;
    const bool is_one_matrix =
        shape->stored[SIDE_A] == shape->stored[SIDE_B] &&
        (shape->pointer_arrays ||
         (a->address == b->address && (shape->batch == 1 || a->stride == b->stride)));
    /* Under batch-invariant math, no other column may decide a column's bits. */
    if (!is_one_matrix || a->ld != b->ld || layout[SIDE_A].k_major != layout[SIDE_B].k_major ||
        shape->extent[SIDE_A] != shape->extent[SIDE_B] || shape->k == 0 || shape->invariant ||
        shape->grouping == ANYBLAS_GROUPS_ALONG_N)
        return NO_SYMMETRY;
    return layout[SIDE_A].conjugate == layout[SIDE_B].conjugate ? PLAIN_SYMMETRY
                                                                : HERMITIAN_SYMMETRY;
}

gemm_shape mirrored_shape(const gemm_shape *whole)
{
    gemm_shape half = *whole;
    half.part = MIRRORED_TRIANGLE;
    /* Only TMA stores an image any faster. */
    if (whole->finish.store != STORE_TMA || whole->finish.reads_c ||
        !can_store_images(whole->output, whole->fused))
        half.finish.store = STORE_ELEMENTS;
    return half;
}

void keep_one_order(anyblasAlgorithm_t *algorithm, gemm_plan *plan)
{
    if (!algorithm->splitsLastWave)
        return;
    algorithm->splitsLastWave = 0;
    algorithm->splits = plan->splits = 1;
    plan->split_tiles = 0;
    plan->workspace_bytes = plan->repack_bytes;
}

void plan_whole_gram(symmetry_kind symmetry, anyblasAlgorithm_t *algorithm, gemm_plan *plan)
{
    if (must_mirror(&plan->kernel))
        specify_triangle(MIRRORED_TRIANGLE, symmetry == HERMITIAN_SYMMETRY, &plan->kernel);
    keep_one_order(algorithm, plan);
}

/* Cholesky, and the solutions that come from it. */
#include "tests/support/lapack/trial.h"

#include <math.h>

LAPACK_SUITE(lapack_cholesky);

/* Makes the other triangle NaNs, and says how many of its entries were not. */
static int hide_other_triangle(const matrices *m, bool is_lower)
{
    int seen = 0;
    for (int kind = 0; kind < KINDS; kind++)
        for (int j = 0; j < m->of[kind].columns; j++)
            for (int i = 0; i < j; i++) {
                double complex *x = is_lower ? &AT(m->of[kind], i, j) : &AT(m->of[kind], j, i);
                seen += !isnan(creal(*x));
                *x = NAN;
            }
    return seen;
}

static void try_triangle(const trial *t, anyblasFillMode_t uplo)
{
    const bool is_lower = uplo == ANYBLAS_FILL_MODE_LOWER;
    const matrices a = positive_matrices(t), half = positive_matrices(t), b = right_hand_sides(t);
    hide_other_triangle(&half, is_lower);
    const device_batch given = put_matrices(t, &half), sides = put_matrices(t, &b);
    int *info = put_integers(1);
    REQUIRE(call_potrf(uplo, &given, info));
    REQUIRE(call_potrs(uplo, &given, &sides));
    expect_info(t, info);
    if (t->rows > 1)
        cr_expect_eq(get_integers(info, 1)[NOT_FINITE], 1);
    const matrices factors = get_matrices(&given), x = get_matrices(&sides);
    cr_expect_eq(hide_other_triangle(&factors, is_lower), 0);
    for (int kind = 0; kind < SINGULAR; kind++) {
        const matrix root = one_triangle(factors.of[kind], is_lower),
                     image = mirror_image(root, true);
        const matrix undone = is_lower ? matrix_product(root, image) : matrix_product(image, root);
        expect_small(t, kind, "L L^H", matrix_norm(matrix_difference(a.of[kind], undone)),
                     t->rows * matrix_norm(a.of[kind]));
        expect_solution(t, kind, a.of[kind], x.of[kind], b.of[kind]);
    }
}

static void try_cholesky(const trial *t)
{
    try_triangle(t, ANYBLAS_FILL_MODE_LOWER);
    try_triangle(t, ANYBLAS_FILL_MODE_UPPER);
}

SHARDED_TEST(lapack_cholesky, residuals_are_within_lapacks_thresholds, TRIAL_SHARDS)
{
    static const trial_size sizes[] = {{1, 1, 1},   {4, 4, 2},   {7, 7, 9},    {16, 16, 1},
                                       {29, 29, 4}, {67, 67, 6}, {330, 330, 1}};
    run_trials(part, sizes, COUNT_OF(sizes), try_cholesky);
}

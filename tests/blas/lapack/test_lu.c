/* LU, and the solutions and inverses that come from it. */
#include "tests/support/lapack/trial.h"

#include <math.h>

LAPACK_SUITE(lapack_lu);

static const trial_size sizes[] = {
    {1, 1, 1},    {3, 3, 2},   {7, 7, 9},   {16, 16, 1},   {21, 21, 4},   {32, 32, 3},
    {45, 45, 37}, {61, 61, 1}, {70, 70, 5}, {131, 131, 1}, {300, 300, 2}, {600, 600, 7},
};

/* With LAPACK's measure of a complex pivot, a multiplier's modulus is at most the root of 2. */
static void expect_factors(const trial *t, int kind, matrix a, matrix factors, const double *pivots)
{
    const double most = value_parts(t->type) > 1 ? 1.4143 : 1;
    int wrong = 0;
    for (int j = 0; pivots && j < a.columns; j++) {
        cr_assert(pivots[j] > j && pivots[j] <= a.rows, "pivot %d is %g", j, pivots[j]);
        for (int i = j + 1; i < a.rows; i++)
            wrong += cabs(AT(factors, i, j)) > most;
    }
    cr_expect_eq(wrong, 0, "%d multipliers of order %d are too large", wrong, a.rows);
    if (kind != NOT_FINITE)
        expect_small(t, kind, "L U", matrix_norm(matrix_difference(a, undo_lu(factors, pivots))),
                     a.rows * matrix_norm(a));
}

static void expect_inverses(const trial *t, const matrices *a, const device_batch *c, int *info)
{
    const matrices x = get_matrices(c);
    expect_info(t, info);
    for (int kind = 0; kind < SINGULAR; kind++)
        expect_solution(t, kind, a->of[kind], x.of[kind], diagonal_matrix(t->rows, t->rows, 1));
}

static void use_factors(const trial *t, const matrices *a, const device_batch *lu,
                        const int *pivots)
{
    const matrices b = right_hand_sides(t), unknown = unknown_matrices(t->rows, t->rows);
    for (anyblasOperation_t trans = ANYBLAS_OP_N; trans <= ANYBLAS_OP_C; trans++) {
        const device_batch sides = put_matrices(t, &b);
        REQUIRE(call_getrs(trans, lu, pivots, &sides));
        const matrices x = get_matrices(&sides);
        for (int kind = 0; kind < SINGULAR; kind++)
            expect_solution(t, kind,
                            trans ? mirror_image(a->of[kind], trans == ANYBLAS_OP_C) : a->of[kind],
                            x.of[kind], b.of[kind]);
    }
    const device_batch c = put_matrices(t, &unknown);
    int *info = put_integers(1);
    REQUIRE(call_getri(lu, pivots, &c, info));
    expect_inverses(t, a, &c, info);
}

static void factor_and_use(const trial *t, const matrices *a, int *pivots)
{
    const device_batch lu = put_matrices(t, a);
    int *info = put_integers(1);
    REQUIRE(call_getrf(&lu, pivots, info));
    expect_info(t, info);
    const matrices factors = get_matrices(&lu);
    const double *rows = pivots ? get_integers(pivots, t->rows) : NULL;
    for (int kind = 0; kind < KINDS; kind++)
        expect_factors(t, kind, a->of[kind], factors.of[kind],
                       rows ? rows + (ptrdiff_t)kind * t->rows : NULL);
    use_factors(t, a, &lu, pivots);
}

static void try_with_pivots(const trial *t)
{
    const matrices a = general_matrices(t), unknown = unknown_matrices(t->rows, t->rows);
    factor_and_use(t, &a, put_integers(t->rows));
    if (t->rows > 32)
        return;
    const device_batch given = put_matrices(t, &a), c = put_matrices(t, &unknown);
    int *info = put_integers(1);
    REQUIRE(call_matinv(&given, &c, info));
    expect_inverses(t, &a, &c, info);
    cr_expect_eq(matrix_norm(matrix_difference(get_matrices(&given).of[0], a.of[0])), 0);
}

SHARDED_TEST(lapack_lu, residuals_are_within_lapacks_thresholds, TRIAL_SHARDS)
{
    run_trials(part, sizes, COUNT_OF(sizes), try_with_pivots);
}

/* A positive matrix needs none. */
static void try_without_pivots(const trial *t)
{
    const matrices a = positive_matrices(t);
    for (int i = 0; i < t->rows; i++)
        AT(a.of[SINGULAR], i, singular_column(t) - 1) = 0;
    factor_and_use(t, &a, NULL);
}

SHARDED_TEST(lapack_lu, no_pivots_array_means_no_swaps, TRIAL_SHARDS)
{
    run_trials(part, (trial_size[]){{7, 7, 1}, {40, 40, 2}}, 2, try_without_pivots);
}

/* The dividend must not overflow where the divisor is scaled. */
SHARDED_TEST(lapack_lu, a_solution_may_be_near_overflow, USER_PLACES)
{
    open_user_place(part->index);
    float *a = PUT_NUMBERS(ANYBLAS_R_32F, 0.875), *b = PUT_NUMBERS(ANYBLAS_R_32F, 0x1.5p127);
    REQUIRE(
        anyblasSgetrsStridedBatched(handle, ANYBLAS_OP_N, 1, 1, a, 1, 1, NULL, b, 1, 1, NULL, 1));
    EXPECT_NUMBERS(ANYBLAS_R_32F, b, 0x1.8p127);
}

/* Matrix i moves each row down by i, and multiplies it by a power of two. */
SHARDED_TEST(lapack_lu, each_of_a_long_batch_gets_its_own_inverse, USER_PLACES)
{
    enum { COUNT = 150, MOST = COUNT * 7 * 7 };
    open_user_place(part->index);
    for (int n = 3; n <= 7; n += 4) {
        static double a[MOST], inverse[MOST], got[MOST];
        const int each = n * n;
        for (int e = 0; e < COUNT * each; e++) {
            const int i = e / each, row = e % n, column = e % each / n;
            a[e] = row == (column + i) % n ? ldexp(1, i - COUNT / 2) : 0;
            inverse[e] = column == (row + i) % n ? ldexp(1, COUNT / 2 - i) : 0;
        }
        float *lu = put_numbers(ANYBLAS_R_32F, a, MOST), *c = put_numbers(ANYBLAS_R_32F, a, MOST);
        int *pivots = put_numbers(ANYBLAS_R_32I, (double[COUNT * 8]){0}, (int64_t)COUNT * 8);
        int *info = pivots + (ptrdiff_t)COUNT * n;
        REQUIRE(anyblasSgetrfStridedBatched(handle, n, lu, n, each, pivots, info, COUNT));
        REQUIRE(
            anyblasSgetriStridedBatched(handle, n, lu, n, each, pivots, c, n, each, info, COUNT));
        get_numbers(ANYBLAS_R_32F, c, got, MOST);
        int wrong = 0;
        for (int e = 0; e < COUNT * each; e++)
            wrong += got[e] != inverse[e];
        cr_expect_eq(wrong, 0, "of order %d", n);
    }
}

/* Each column has two ones, and elimination keeps a tie in every step. */
static void try_ties(const trial *t)
{
    const int n = t->rows;
    matrices a;
    for (int kind = 0; kind < KINDS; kind++) {
        a.of[kind] = diagonal_matrix(n, n, 0);
        for (int j = 0; j + 2 < n; j++)
            AT(a.of[kind], j + 1, j) = 1, AT(a.of[kind], n - 1, j) = -1;
    }
    const device_batch lu = put_matrices(t, &a);
    int *pivots = put_integers(n), *info = put_integers(1), wrong = 0;
    REQUIRE(call_getrf(&lu, pivots, info));
    const double *rows = get_integers(pivots, n);
    for (int j = 0; j < n; j++)
        wrong += rows[j] != (j + 2 < n ? j + 2 : j + 1);
    cr_expect_eq(wrong, 0, "of %d pivots", n);
    cr_expect_eq(get_integers(info, 1)[0], n - 1);
    cr_expect_eq(matrix_norm(matrix_difference(a.of[0], undo_lu(get_matrices(&lu).of[0], rows))),
                 0);
}

SHARDED_TEST(lapack_lu, the_first_of_equal_pivots_is_taken, TRIAL_SHARDS)
{
    run_trials(part, (trial_size[]){{7, 7, 0}, {45, 45, 0}, {1027, 1027, 0}}, 3, try_ties);
}

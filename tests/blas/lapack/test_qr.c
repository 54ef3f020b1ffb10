/* QR and least squares. */
#include "tests/support/lapack/trial.h"

#include <math.h>

LAPACK_SUITE(lapack_qr);

/* A reflector is unitary if |tau|^2 |v|^2 is 2 Re(tau), and LAPACK's has Re(tau) in [1, 2] or 0. */
static void expect_reflectors(const trial *t, int kind, matrix factors, matrix tau)
{
    double worst = 0;
    int wrong = 0;
    for (int j = 0; j < tau.rows; j++) {
        double squares = 1;
        for (int i = j + 1; i < factors.rows; i++)
            squares += pow(cabs(AT(factors, i, j)), 2);
        worst = fmax(worst, fabs(pow(cabs(tau.at[j]), 2) * squares - 2 * creal(tau.at[j])));
        wrong += tau.at[j] != 0 && !(creal(tau.at[j]) >= 1 && creal(tau.at[j]) <= 2);
        wrong += cimag(AT(factors, j, j)) != 0;
    }
    cr_expect_eq(wrong, 0, "%d x %d, kind %d", t->rows, t->columns, kind);
    expect_small(t, kind, "Q^H Q", worst, t->rows);
}

/* The residual must be orthogonal to A's columns. */
static void try_least_squares(const trial *t, const matrices *a)
{
    const matrices b = right_hand_sides(t);
    const device_batch given = put_matrices(t, a), sides = put_matrices(t, &b);
    int *info = put_integers(1);
    REQUIRE(call_gels(&given, &sides, info));
    expect_info(t, info);
    const matrices solved = get_matrices(&sides);
    for (int kind = 0; kind < SINGULAR; kind++) {
        const double scale = 1 / matrix_norm(a->of[kind]);
        const matrix unit = scaled_matrix(a->of[kind], scale),
                     side = scaled_matrix(b.of[kind], scale);
        const matrix x = top_rows(solved.of[kind], t->columns);
        const matrix residual = matrix_difference(side, matrix_product(unit, x));
        expect_small(t, kind, "A^H R",
                     matrix_norm(matrix_product(mirror_image(unit, true), residual)),
                     matrix_norm(side) + matrix_norm(x));
    }
}

/* With a column more than there are reflectors, if there is room. */
static void try_forming_q(const trial *t, const matrices *a, const device_batch *qr,
                          const device_batch *taus)
{
    const int n = MIN(t->rows, taus->rows + 1);
    const matrices unknown = unknown_matrices(t->rows, n), factors = get_matrices(qr);
    const device_batch result = put_matrices(t, &unknown);
    REQUIRE(call_orgqr(qr, taus, &result));
    const matrices q = get_matrices(&result);
    for (int kind = 0; kind < NOT_FINITE; kind++) {
        const matrix r = top_rows(one_triangle(factors.of[kind], false), n);
        const matrix gram = matrix_product(mirror_image(q.of[kind], true), q.of[kind]);
        expect_small(t, kind, "the Q that is formed",
                     matrix_norm(matrix_difference(gram, diagonal_matrix(n, n, 1))), t->rows);
        expect_small(t, kind, "its Q R",
                     matrix_norm(matrix_difference(a->of[kind], matrix_product(q.of[kind], r))),
                     t->rows * matrix_norm(a->of[kind]));
    }
}

static void try_qr(const trial *t)
{
    const matrices a = general_matrices(t), unknown = unknown_matrices(MIN(t->rows, t->columns), 1);
    const device_batch qr = put_matrices(t, &a), taus = put_matrices(t, &unknown);
    REQUIRE(call_geqrf(&qr, &taus));
    const matrices factors = get_matrices(&qr), tau = get_matrices(&taus);
    for (int kind = 0; kind < NOT_FINITE; kind++) {
        const matrix undone = undo_qr(factors.of[kind], tau.of[kind]);
        expect_small(t, kind, "Q R", matrix_norm(matrix_difference(a.of[kind], undone)),
                     t->rows * matrix_norm(a.of[kind]));
        expect_reflectors(t, kind, factors.of[kind], tau.of[kind]);
    }
    try_forming_q(t, &a, &qr, &taus);
    if (t->rows >= t->columns)
        try_least_squares(t, &a);
}

SHARDED_TEST(lapack_qr, residuals_are_within_lapacks_thresholds, TRIAL_SHARDS)
{
    static const trial_size sizes[] = {
        {1, 1, 1},    {4, 3, 1},   {5, 8, 1},   {3, 9, 1},    {7, 5, 2},     {16, 16, 1},
        {33, 20, 40}, {40, 70, 1}, {600, 3, 1}, {4100, 3, 2}, {150, 131, 3}, {400, 300, 1},
    };
    run_trials(part, sizes, COUNT_OF(sizes), try_qr);
}

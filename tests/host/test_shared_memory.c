/* Calls of level 3 whose matrices share memory, across many tiles. */
#include "tests/host/blas_case.h"
#include "tests/host/spy.h"

#include <criterion/criterion.h>
#include <fenv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { N = 43, K = 70, LD = 2 * N, ELEMENTS = LD * LD };
enum { ROW_MAJOR = 101, COLUMN_MAJOR, PLAIN = 111, TRANSPOSED, CONJUGATED };
enum { UPPER = 121, NON_UNIT = 131, RIGHT = 142 };

typedef void sgemm_function(int layout, int transa, int transb, int m, int n, int k, float alpha,
                            const float *a, int lda, const float *b, int ldb, float beta, float *c,
                            int ldc);
typedef void cgemm_function(int layout, int transa, int transb, int m, int n, int k,
                            const void *alpha, const void *a, int lda, const void *b, int ldb,
                            const void *beta, void *c, int ldc);
typedef void strmm_function(int layout, int side, int uplo, int trans, int diag, int m, int n,
                            float alpha, const float *a, int lda, float *b, int ldb);
sgemm_function cblas_sgemm;
cgemm_function cblas_cgemm;
strmm_function cblas_strmm;

static float a[2 * ELEMENTS], got[2 * ELEMENTS], wanted[2 * ELEMENTS];

static void set_up(void)
{
    pretend_gpu();
    setenv("ANYBLAS_HOST_MEMORY", "24K", 1);
    unsigned seed = 1;
    for (int i = 0; i < 2 * ELEMENTS; i++) {
        a[i] = (float)rand_r(&seed) / (float)RAND_MAX - 0.5F;
        got[i] = wanted[i] = roundf(4 * a[i]);
    }
}

TestSuite(shared_memory, .init = set_up);

static void expect_near(float tolerance)
{
    int wrong = 0;
    for (int i = 0; i < 2 * ELEMENTS; i++)
        wrong += !(fabsf(got[i] - wanted[i]) <= tolerance);
    cr_expect(wrong == 0, "%d are wrong", wrong);
}

/* The reference's CBLAS would come back to the host library, so these sums are made here. */
static void multiply(const float *x, const float *y, float *to)
{
    static float sums[N][N];
    for (int j = 0; j < N; j++)
        for (int i = 0; i < N; i++) {
            sums[j][i] = 0;
            for (int l = 0; l < N; l++)
                sums[j][i] += x[i + l * LD] * y[l + j * LD];
        }
    for (int j = 0; j < N; j++)
        memcpy(to + j * LD, sums[j], sizeof sums[j]);
}

static void multiply_into(int offset)
{
    multiply(wanted, wanted, wanted + offset);
    cblas_sgemm(COLUMN_MAJOR, PLAIN, PLAIN, N, N, N, 1, got, LD, got, LD, 0, got + offset, LD);
}

Test(shared_memory, a_block_beside_its_factors_is_served_and_one_over_them_is_forwarded)
{
    multiply_into(N);
    expect_near(0);
    const long served = spy.downloads;
    multiply_into(N - 1);
    multiply_into((N - 1) * LD);
    cr_expect(served > 0 && spy.downloads == served);
}

Test(shared_memory, a_served_call_reads_its_factors_as_they_were)
{
    setenv("ANYBLAS_STRICT", "1", 1);
    multiply_into(3 * LD + 5);
    expect_near(0);
    for (int j = 0; j < N; j++)
        for (int i = 0; i < N; i++)
            a[j + i * LD] =
                i <= j ? (got[i + j * LD] = wanted[i + j * LD] = (float)((i + 2 * j) % 5)) : 0;
    multiply(wanted, a, wanted);
    cblas_strmm(COLUMN_MAJOR, RIGHT, UPPER, TRANSPOSED, NON_UNIT, N, N, 1, got, LD, got, LD);
    expect_near(0);
}

Test(shared_memory, a_directed_rounding_is_left_to_the_system)
{
    fesetround(FE_UPWARD);
    multiply_into(N);
    cr_expect(spy.opens == 0);
}

static void expect_mirrored(int parts, float imaginary_sign)
{
    int unequal = 0;
    for (int j = 0; j < N; j++)
        for (int i = 0; i < N; i++)
            for (int part = 0; part < parts; part++)
                unequal += got[(i + j * LD) * parts + part] !=
                           (part ? imaginary_sign : 1) * got[(j + i * LD) * parts + part];
    cr_expect(unequal == 0, "%d differ from their mirror", unequal);
}

/* A copy of A takes the usual way, which other tests check. */
static void expect_gram(int layout, int transa, int transb, float complex alpha, float complex beta)
{
    static float copy[2 * ELEMENTS];
    memcpy(copy, a, sizeof a);
    cblas_cgemm(layout, transa, transb, N, N, K, &alpha, a, LD, copy, LD, &beta, wanted, LD);
    cblas_cgemm(layout, transa, transb, N, N, K, &alpha, a, LD, a, LD, &beta, got, LD);
    expect_near(1e-4F);
}

Test(shared_memory, a_matrix_times_its_transpose_is_symmetric_to_the_bit)
{
    expect_gram(COLUMN_MAJOR, PLAIN, CONJUGATED, 1, 1); /* C is not Hermitian */
    expect_gram(COLUMN_MAJOR, PLAIN, CONJUGATED, I, 0);
    for (int beta = 0; beta < 2; beta++) {
        expect_gram(ROW_MAJOR, CONJUGATED, PLAIN, 0.7F, (float)beta);
        expect_mirrored(2, -1);
    }
    for (int beta = 0; beta < 2; beta++) {
        expect_gram(COLUMN_MAJOR, TRANSPOSED, PLAIN, 0.3F + I, (float)beta * I);
        expect_mirrored(2, 1);
    }
    cblas_sgemm(COLUMN_MAJOR, PLAIN, TRANSPOSED, N, N, K, 1, a, LD, a, LD, 0, got, LD);
    expect_mirrored(1, 1);
}

Test(shared_memory, the_system_finishes_a_symmetric_product)
{
    spy.failure = ANYBLAS_STATUS_ALLOC_FAILED;
    cblas_sgemm(COLUMN_MAJOR, PLAIN, TRANSPOSED, N, N, K, 1, a, LD, a, LD, 0, wanted, LD);
    spy.steps = 0;
    spy.failing_step = 30;
    cblas_sgemm(COLUMN_MAJOR, PLAIN, TRANSPOSED, N, N, K, 1, a, LD, a, LD, 0, got, LD);
    cr_expect(spy.steps >= spy.failing_step);
    expect_near(1e-4F);
    expect_mirrored(1, 1);
}

Test(shared_memory, a_complex_beta_of_one_leaves_an_infinity_alone)
{
    const float complex one = 1;
    for (int i = 0; i < 2 * ELEMENTS; i++) {
        a[i] = i % 2 ? 0 : 1;
        got[i] = i % 2 ? 3 : INFINITY;
    }
    cblas_cgemm(COLUMN_MAJOR, PLAIN, PLAIN, N, N, K, &one, a, LD, a, LD, &one, got, LD);
    cr_expect(got[0] == INFINITY && got[1] == 3 && got[2 * (N - 1) * LD + 1] == 3);
}

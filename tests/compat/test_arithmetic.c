/* Values that programs rely on, though no error bound promises them. On a CUDA device most
 * scenarios run on real cuBLAS too, which must pass them. */
#include "tests/compat/libraries.h"
#include "tests/support/random.h"

#include <math.h>
#include <stdlib.h>

COMPAT_SUITE(arithmetic);

enum { N = ANYBLAS_OP_N, T = ANYBLAS_OP_T, C = ANYBLAS_OP_C };
enum { LOWER, UPPER, LEFT = 0, RIGHT, NON_UNIT = 0 };

static const anyblasComplex one = {1, 0}, zero = {0, 0}; /* real scalars too */

static float *noise(size_t count)
{
    random_source source = random_start(count);
    float *values = malloc(count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = random_float(&source);
    return values;
}

/* `parts` is 2 for complex. */
static int count_unlike_mirror(const float *c, int n, int parts)
{
    int unlike = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++) {
            const float *lower = c + (i + j * n) * parts, *upper = c + (j + i * n) * parts;
            unlike += lower[0] != upper[0] || (parts == 2 && lower[1] != -upper[1]);
        }
    return unlike;
}

static void expect_symmetric(const library *from, int parts, int batch, bool is_first_transposed)
{
    const int n = nvidias.handle ? 2048 / batch / parts : 40, k = nvidias.handle ? 512 : 24;
    const int64_t in = (int64_t)n * k, out = (int64_t)n * n;
    const size_t bytes = (size_t)(out * parts * batch) * sizeof(float);
    float *x = noise((size_t)(in * parts * batch)), *product = calloc(1, bytes);
    void *a = on_device(x, (size_t)(in * parts * batch) * sizeof *x),
         *c = on_device(product, bytes);
    const int ld = is_first_transposed ? k : n, op = parts == 2 ? C : T;
    REQUIRE(
        function_of(from, parts == 2 ? "cublasCgemmStridedBatched" : "cublasSgemmStridedBatched")(
            from->handle, is_first_transposed ? op : N, is_first_transposed ? N : op, n, n, k, &one,
            a, ld, in, a, ld, in, &zero, c, n, out, batch));
    REQUIRE(anyblasDownload(handle, product, c, bytes));
    cr_expect_neq(product[parts], 0);
    /* cuBLAS fuses a complex product's multiplies in an order that has no mirror image. */
    for (int i = 0; i < batch && (from == &ours || parts == 1); i++)
        cr_expect_eq(count_unlike_mirror(product + i * out * parts, n, parts), 0,
                     "%s: %d parts, batch of %d", from->name, parts, batch);
    free(x);
    free(product);
}

ON_BOTH(arithmetic, a_matrix_times_its_transpose_is_symmetric)
{
    for (int i = 0; i < 8; i++)
        expect_symmetric(from, 1 + i % 2, 1 + i / 2 % 2, i / 4);
}

/* The reference BLAS is the judge of the next three. cuBLAS 13.1 fails the first two. */
Test(arithmetic, a_complex_scalar_of_1_multiplies_nothing)
{
    const anyblasComplex ones[] = {one, one, one, one};
    for (int is_gemm = 0; is_gemm < 2; is_gemm++) {
        anyblasComplex y[] = {{INFINITY, 3}, {INFINITY, 3}};
        void *a = on_device(ones, sizeof ones), *c = on_device(y, sizeof y);
        REQUIRE(is_gemm ? CALL(&ours, cublasCgemm_v2, ours.handle, N, N, 2, 1, 2, &one, a, 2, a, 2,
                               &one, c, 2)
                        : CALL(&ours, cublasCgemv_v2, ours.handle, N, 2, 2, &one, a, 2, a, 1, &one,
                               c, 1));
        REQUIRE(anyblasDownload(handle, y, c, sizeof y));
        cr_expect(y[1].x == INFINITY && y[1].y == 3, "%s gives %g + %gi",
                  is_gemm ? "cgemm" : "cgemv", y[1].x, y[1].y);
    }
}

Test(arithmetic, solves_divide)
{
    float single = 41;
    void *a = on_device(&single, sizeof single), *x = on_device(&single, sizeof single);
    REQUIRE(
        CALL(&ours, cublasStrsm_v2, ours.handle, LEFT, LOWER, N, NON_UNIT, 1, 1, &one, a, 1, x, 1));
    REQUIRE(anyblasDownload(handle, &single, x, sizeof single));
    cr_expect_eq(single, 1, "%.9g", single);
    if (!device_has_type(CASE_F64))
        return;
    double wide = 49;
    a = on_device(&wide, sizeof wide);
    x = on_device(&wide, sizeof wide);
    REQUIRE(CALL(&ours, cublasDtrsv_v2, ours.handle, LOWER, N, NON_UNIT, 1, a, 1, x, 1));
    REQUIRE(anyblasDownload(handle, &wide, x, sizeof wide));
    cr_expect_eq(wide, 1, "%.17g", wide);
}

Test(arithmetic, a_quotient_by_infinity_is_zero)
{
    anyblasComplex value = {1, 2};
    void *a = on_device(&(anyblasComplex){INFINITY, 0}, sizeof value);
    void *x = on_device(&value, sizeof value);
    REQUIRE(CALL(&ours, cublasCtrsv_v2, ours.handle, LOWER, N, NON_UNIT, 1, a, 1, x, 1));
    REQUIRE(anyblasDownload(handle, &value, x, sizeof value));
    cr_expect(value.x == 0 && value.y == 0, "%g + %gi", value.x, value.y);
}

Test(arithmetic, gelu_of_minus_infinity_is_zero)
{
    enum { EPILOGUE = 7, GELU = 32 };
    float value = -INFINITY;
    void *a = on_device(&value, sizeof value), *b = on_device(&one, sizeof value);
    void *c = on_device(&one, sizeof value), *operation = NULL, *layout = NULL;
    REQUIRE(CALL(&ours, cublasLtMatmulDescCreate, &operation, ANYBLAS_COMPUTE_32F, ANYBLAS_R_32F));
    REQUIRE(CALL(&ours, cublasLtMatmulDescSetAttribute, operation, EPILOGUE, &(int){GELU},
                 sizeof(int)));
    REQUIRE(CALL(&ours, cublasLtMatrixLayoutCreate, &layout, ANYBLAS_R_32F, INT64_C(1), INT64_C(1),
                 INT64_C(1)));
    REQUIRE(CALL(&ours, cublasLtMatmul, ours.handle, operation, &one, a, layout, b, layout, &zero,
                 c, layout, c, layout, NULL, NULL, (size_t)0, NULL));
    REQUIRE(anyblasDownload(handle, &value, c, sizeof value));
    cr_expect_eq(value, 0, "%g", value);
}

enum { LONG_M = 768, LONG_N = 2048, LONG_K = 50257 };

/* A and B lie in one array, which is `x` on the host. B starts one element later. */
static double error_of_long_sums(const library *from, const float *x, const float *a, float *c)
{
    enum { PEDANTIC_MATH = 2 };
    static float got[LONG_N][LONG_M];
    REQUIRE(CALL(from, cublasSetMathMode, from->handle, PEDANTIC_MATH));
    REQUIRE(CALL(from, cublasSgemm_v2, from->handle, N, N, LONG_M, LONG_N, LONG_K, &one, a, LONG_M,
                 a + 1, LONG_K, &zero, c, LONG_M));
    REQUIRE(anyblasDownload(handle, got, c, sizeof got));
    double squares = 0;
    for (int64_t i = 0; i < LONG_M; i++) {
        const int64_t j = i * 37 % LONG_N;
        double error = -got[j][i];
        for (int64_t l = 0; l < LONG_K; l++)
            error += (double)x[i + l * LONG_M] * x[1 + l + j * LONG_K];
        squares += error * error;
    }
    return sqrt(squares / LONG_M);
}

Test(arithmetic, long_sums_of_fmas_are_about_as_accurate_as_nvidias)
{
    require_nvidias_handle();
    const size_t count = (size_t)LONG_N * LONG_K + 1;
    float *x = noise(count), *a = on_device(x, count * sizeof *x);
    float *c = on_device(x, sizeof *x * LONG_M * LONG_N);
    const double got = error_of_long_sums(&ours, x, a, c);
    const double theirs = error_of_long_sums(&nvidias, x, a, c);
    cr_expect_leq(got, 1.5 * theirs, "%g against %g", got, theirs);
    free(x);
}

/* U times its transpose, in place. Small integers make every sum exact. */
ON_BOTH(arithmetic, trmm_may_overwrite_its_triangle)
{
    enum { ORDER = 300 };
    static double u[ORDER][ORDER], got[ORDER][ORDER]; /* by columns */
    if (!device_has_type(CASE_F64))
        cr_skip_test("the device has no f64");
    for (int j = 0; j < ORDER; j++)
        for (int i = 0; i <= j; i++)
            u[j][i] = (i * 7 + j * 3) % 5 - 2;
    void *a = on_device(u, sizeof u);
    REQUIRE(CALL(from, cublasDtrmm_v2, from->handle, RIGHT, UPPER, T, NON_UNIT, ORDER, ORDER,
                 &(double){1}, a, ORDER, a, ORDER, a, ORDER));
    REQUIRE(anyblasDownload(handle, got, a, sizeof got));
    int wrong = 0;
    for (int i = 0; i < ORDER * ORDER; i++) {
        double sum = 0;
        for (int l = 0; l < ORDER; l++)
            sum += u[l][i % ORDER] * u[l][i / ORDER];
        wrong += got[i / ORDER][i % ORDER] != sum;
    }
    cr_expect_eq(wrong, 0, "%s: %d are wrong", from->name, wrong);
}

/* A device without TF32 does not round at all. */
ON_BOTH(arithmetic, tf32_ties_go_to_even)
{
    enum { ORDER = 256, TF32_MATH = 3 };
    static float x[ORDER][ORDER], identity[ORDER][ORDER], got[ORDER][ORDER];
    static const float ties[] = {1 + 0x1p-11F, 1 + 0x3p-11F}, even[] = {1, 1 + 0x1p-9F};
    for (int i = 0; i < ORDER * ORDER; i++) {
        x[i / ORDER][i % ORDER] = ties[i % 2];
        identity[i % ORDER][i % ORDER] = 1;
    }
    void *a = on_device(x, sizeof x), *b = on_device(identity, sizeof x),
         *c = on_device(x, sizeof x);
    REQUIRE(CALL(from, cublasSetMathMode, from->handle, TF32_MATH));
    REQUIRE(CALL(from, cublasSgemm_v2, from->handle, N, N, ORDER, ORDER, ORDER, &one, a, ORDER, b,
                 ORDER, &zero, c, ORDER));
    REQUIRE(anyblasDownload(handle, got, c, sizeof got));
    for (int i = 0; i < 2; i++)
        cr_expect(got[9][i] == even[i] || got[9][i] == ties[i], "%s: %a", from->name, got[9][i]);
}

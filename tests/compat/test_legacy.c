/* The API of cublas.h, with no NVIDIA library behind ours. exports.sh checks every prototype. */
#include "tests/compat/libraries.h"

COMPAT_SUITE(legacy);

/* These pass floats and chars, so a call needs the prototype. */
#define AS(result, name, parameters) \
    ((result(*) parameters)(void (*)(void))function_of(from, #name)) /* NOLINT(bugprone-*) */

static void *send(const library *from, int count, const float *values)
{
    void *address = NULL;
    REQUIRE(CALL_WITH_INT(from, cublasAlloc, count, (int)sizeof *values, &address));
    REQUIRE(
        CALL_WITH_INT(from, cublasSetVector, count, (int)sizeof *values, values, 1, address, 1));
    return address;
}

static void expect_four(const library *from, const float *address, const float expected[4])
{
    float got[4];
    REQUIRE(CALL_WITH_INT(from, cublasGetError, 0));
    REQUIRE(CALL_WITH_INT(from, cublasGetVector, 4, (int)sizeof *got, address, 1, got, 1));
    cr_expect_arr_eq(got, expected, sizeof got, "%s: %g %g %g %g", from->name, got[0], got[1],
                     got[2], got[3]);
}

ON_BOTH(legacy, results_are_returned)
{
    REQUIRE(CALL_WITH_INT(from, cublasInit, 0));
    float *x = send(from, 4, (float[]){3, -4, 1, 2});
    cr_expect_eq(AS(float, cublasSdot, (int, void *, int, void *, int))(2, x, 1, x + 2, 1), -5);
    cr_expect_eq(AS(float, cublasScasum, (int, void *, int))(2, x, 1), 10);
    cr_expect_eq(AS(int, cublasIsamax, (int, void *, int))(4, x, 1), 2);
    const anyblasComplex z =
        AS(anyblasComplex, cublasCdotc, (int, void *, int, void *, int))(1, x, 1, x + 2, 1);
    cr_expect(z.x == -5 && z.y == 10);
    REQUIRE(CALL(from, cublasFree, x));
    REQUIRE(CALL_WITH_INT(from, cublasShutdown, 0));
}

ON_BOTH(legacy, scalars_come_by_value_and_options_as_letters)
{
    REQUIRE(CALL_WITH_INT(from, cublasInit, 0));
    float *a = send(from, 4, (float[]){1, 2, 3, 4}), *c = send(from, 4, (float[]){1, 1, 1, 1});
    AS(void, cublasSgemm,
       (char, char, int, int, int, float, void *, int, void *, int, float, void *, int))
    ('t', 'N', 2, 2, 2, 2, a, 2, a, 2, -1, c, 2);
    expect_four(from, c, (float[]){9, 21, 21, 49});
    AS(void, cublasStrmm, (char, char, char, char, int, int, float, void *, int, void *, int))
    ('R', 'u', 'N', 'U', 2, 2, 1, a, 2, c, 2);
    expect_four(from, c, (float[]){9, 21, 48, 112});
    AS(void, cublasCscal, (int, anyblasComplex, void *, int))(2, (anyblasComplex){0, 1}, a, 1);
    AS(void, cublasCsscal, (int, float, void *, int))(2, 2, a, 1);
    expect_four(from, a, (float[]){-4, 2, -8, 6});
    AS(void, cublasSrotm, (int, void *, int, void *, int, const float *))
    (2, a, 1, a + 2, 1, (float[]){-1, 0, 1, 1, 0});
    expect_four(from, a, (float[]){-8, 6, -4, 2});
}

ON_BOTH(legacy, an_error_is_kept_until_it_is_read)
{
    REQUIRE(CALL_WITH_INT(from, cublasInit, 0));
    float *a = send(from, 4, (float[]){1, 2, 3, 4});
    AS(void, cublasStrmv, (char, char, char, int, void *, int, void *, int))
    ('X', 'N', 'N', 1, a, 1, a + 1, 1);
    cr_expect_eq(CALL_WITH_INT(from, cublasGetError, 0), ANYBLAS_STATUS_INVALID_VALUE, "%s",
                 from->name);
    expect_four(from, a, (float[]){1, 2, 3, 4});
}

ON_BOTH(legacy, routines_go_to_the_chosen_stream)
{
    anyblasStream_t stream = NULL;
    REQUIRE(CALL_WITH_INT(from, cublasInit, 0));
    float *x = send(from, 4, (float[]){1, 2, 3, 4});
    REQUIRE(anyblasStreamCreate(handle, &stream));
    REQUIRE(anyblasSetStream(handle, stream));
    REQUIRE(CALL(from, cublasSetKernelStream, stream));
    AS(void, cublasSaxpy, (int, float, void *, int, void *, int))(2, 10, x, 1, x + 2, 1);
    REQUIRE(anyblasSynchronize(handle));
    expect_four(from, x, (float[]){1, 2, 13, 24});
    REQUIRE(CALL_WITH_INT(from, cublasShutdown, 0));
}

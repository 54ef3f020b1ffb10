/* Invalid calls, and devices that fail. */
#include "tests/host/blas_case.h"
#include "tests/host/spy.h"

#include <criterion/criterion.h>
#include <criterion/redirect.h>
#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

void cblas_sgemm(int layout, int transa, int transb, int m, int n, int k, float alpha,
                 const float *a, int lda, const float *b, int ldb, float beta, float *c, int ldc);
float cblas_sdot(int n, const float *x, int incx, const float *y, int incy);

enum { ROW_MAJOR = 101, COLUMN_MAJOR = 102, NO_TRANSPOSE = 111 };

static const blas_case gemm = {"sgemm_", .trans = 'N', .trans_b = 'N', .alpha = 2, .beta = 3};

static void expect_error(const char *name, int argument)
{
    cr_expect(spy.errors == 1);
    cr_expect_str_eq(spy.error_name, name);
    cr_expect(spy.error_argument == argument, "it was argument %d", spy.error_argument);
    spy.errors = 0;
}

Test(errors, an_invalid_call_is_reported_and_touches_nothing)
{
    setenv("ANYBLAS_STRICT", "1", 1);
    const float a[6] = {1, 2, 3, 4, 5, 6};
    float c[6] = {7};
    cblas_sgemm(ROW_MAJOR, NO_TRANSPOSE, NO_TRANSPOSE, 2, 3, 2, 1, a, 2, a, 2, 0, c, 3);
    expect_error("cblas_sgemm", 11);
    cblas_sgemm(COLUMN_MAJOR, NO_TRANSPOSE, NO_TRANSPOSE, 0, 3, 2, 1, a, 0, a, 2, 0, c, 1);
    expect_error("cblas_sgemm", 9);
    cblas_sgemm(0, NO_TRANSPOSE, NO_TRANSPOSE, -1, 3, 2, 1, a, 2, a, 2, 0, c, 3);
    expect_error("cblas_sgemm", 1);
    cr_expect(c[0] == 7 && spy.listings == 0);
}

Test(errors, outside_strict_mode_the_system_judges_an_invalid_call)
{
    pretend_gpu();
    blas_case invalid = gemm;
    invalid.trans_b = 'X';
    expect_case(&invalid);
    cr_expect(spy.errors == 2); /* one is from the call that gave the expected result */
    cr_expect(spy.error_argument == 2 && spy.opens == 0);
}

/* The spy's handlers hide the library's, which come next. */
#define DEFAULT_HANDLER(type, name) (__extension__(type *) dlsym(RTLD_NEXT, name))

Test(errors, the_default_handlers_print_and_return, .init = cr_redirect_stderr)
{
    typedef void fortran_handler(const char *, const int *, size_t);
    typedef void cblas_handler(int, const char *, const char *, ...);
    DEFAULT_HANDLER(fortran_handler, "xerbla_")("SGEMM unterminated", &(int){3}, 6);
    DEFAULT_HANDLER(cblas_handler, "cblas_xerbla")(0, "cblas_sdot", "%s\n", "Detail");
    fflush(stderr);
    cr_expect_stderr_eq_str("anyblas: argument 3 of SGEMM is invalid\n"
                            "anyblas: cblas_sdot could not be run\nDetail\n");
}

Test(errors, letters_may_be_in_lower_case)
{
    setenv("ANYBLAS_STRICT", "1", 1);
    expect_case(&(blas_case){"sgemm_", .trans = 't', .trans_b = 'c', .alpha = 1});
    cr_expect(spy.errors == 0 && spy.downloads > 0);
}

Test(failures, a_device_that_does_not_open_is_not_tried_again)
{
    pretend_gpu();
    spy.cannot_open = true;
    expect_case(&gemm);
    expect_case(&gemm);
    cr_expect(spy.opens == 1 && spy.errors == 0);
}

Test(failures, a_device_that_was_out_of_memory_is_tried_again)
{
    pretend_gpu();
    spy.memory_limit = 1;
    expect_case(&gemm);
    cr_expect(spy.downloads == 0);
    spy.memory_limit = 0;
    expect_case(&gemm);
    cr_expect(spy.downloads > 0 && spy.errors == 0);
}

/* A lost device is never used again, so these fail as a full one does. */
static void expect_right_whenever_it_fails(const blas_case *call)
{
    spy.failure = ANYBLAS_STATUS_ALLOC_FAILED;
    spy.failing_step = 0;
    spy.steps = 0;
    expect_case(call);
    const long steps = spy.steps;
    cr_assert(steps >= 10);
    for (spy.failing_step = 1; spy.failing_step <= steps; spy.failing_step++) {
        spy.steps = 0;
        expect_case(call);
        cr_expect(spy.steps > 0 && spy.errors == 0);
    }
}

Test(failures, the_system_finishes_what_the_device_began)
{
    pretend_gpu();
    setenv("ANYBLAS_HOST_MEMORY", "24K", 1);
    const blas_case calls[] = {
        gemm,
        {"sgemm_", .trans = 'T', .trans_b = 'N', .alpha = 2},
        {"ssymm_", 'R', 'L', .alpha = 2, .beta = 3},
        {"ssyrk_", .uplo = 'U', .trans = 'N', .alpha = 2, .beta = 3},
        {"ssyr2k_", .uplo = 'L', .trans = 'T', .alpha = 2, .beta = 3},
        {"strmm_", 'L', 'L', 'N', .diag = 'N', .alpha = 2},
        {"strsm_", 'L', 'U', 'T', .diag = 'N', .alpha = 2},
    };
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
        expect_right_whenever_it_fails(&calls[i]);
}

Test(failures, a_lost_device_is_not_tried_again)
{
    pretend_gpu();
    spy.failure = ANYBLAS_STATUS_EXECUTION_FAILED;
    spy.failing_step = 4;
    expect_case(&gemm);
    const long steps = spy.steps;
    expect_case(&gemm);
    cr_expect(steps >= 4 && spy.steps == steps && spy.errors == 0);
}

Test(failures, strict_mode_reports_one_and_leaves_nans)
{
    setenv("ANYBLAS_STRICT", "1", 1);
    spy.cannot_open = true;
    const case_outcome outcome =
        run_case(&(blas_case){"ssyrk_", .uplo = 'U', .trans = 'N', .alpha = 2, .beta = 3});
    expect_error("SSYRK ", 0);
    cr_expect(outcome.nans == outcome.elements && outcome.wrong == outcome.elements);

    const float x = 1;
    cr_expect(isnan(cblas_sdot(1, &x, 1, &x, 1)));
    expect_error("cblas_sdot", 0);
}

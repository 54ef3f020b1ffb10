/* Forwarded calls reach the BLAS that their caller brought, whatever its conventions. */
#include "tests/host/extension/extension.h"
#include "tests/host/spy.h"

#include <criterion/criterion.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

float cblas_sasum(int n, const float *x, int incx);

/* The mark of each extension's BLAS. */
enum { FIRST = 2, SECOND = 4, WIDE = 8 };

static void *open_extension(int mark)
{
    char path[4096];
    snprintf(path, sizeof path, EXTENSIONS "/libextension_%d.so", mark);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    cr_assert(library, "%s", dlerror());
    return library;
}

static void expect_own_blas(void *extension, int mark, int64_t n)
{
    extension_results got = {0};
    (__extension__(extension_entry *) dlsym(extension, "call_own_blas"))(n, &got);
    const float wanted = (float)(mark * n);
    cr_expect(got.sum == wanted && got.product == wanted, "%g and %g, not %g", got.sum, got.product,
              wanted);
    cr_expect(got.place == n && got.dot[0] == (float)mark && got.dot[1] == 7);
}

Test(own_blas, each_extension_gets_its_own)
{
    const float x = -3;
    cr_expect(cblas_sasum(1, &x, 1) == 3);
    void *first = open_extension(FIRST), *second = open_extension(SECOND);
    for (int turn = 0; turn < 2; turn++) {
        expect_own_blas(first, FIRST, 1);
        expect_own_blas(second, SECOND, 1);
    }
    cr_expect(cblas_sasum(1, &x, 1) == 3);
}

/* So it looks when the extension's call is its last act, and returns straight to the program. */
Test(own_blas, a_caller_that_has_none_gets_the_newest_that_suits_it)
{
    void *first = open_extension(FIRST), *second = open_extension(SECOND);
    open_extension(WIDE);
    for (int turn = 0; turn < 2; turn++)
        cr_expect(cblas_sasum(1, &(float){0}, 1) == SECOND);
    cr_assert(dlclose(first) == 0 && dlclose(second) == 0);
    cr_expect(cblas_sasum(1, &(float){0}, 1) == SECOND);
}

Test(own_blas, one_with_wide_integers_gets_them_whole_in_every_call)
{
    pretend_gpu();
    setenv("ANYBLAS_STATS", "1", 1);
    expect_own_blas(open_extension(WIDE), WIDE, (INT64_C(1) << 32) + (1 << 12));
    cr_expect(spy.opens == 0);
}

Test(own_blas, the_variable_outranks_it)
{
    setenv("ANYBLAS_HOST_BLAS", EXTENSIONS "/libpretend_blas_4.so", 1);
    expect_own_blas(open_extension(FIRST), SECOND, 1);
}

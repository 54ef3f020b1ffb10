/* A mistyped variable is named, once. */
#include "blas_case.h"
#include "spy.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Returns how many elements were wrong. */
static int expect_named_once(const char *variable, const char *value)
{
    setenv(variable, value, 1);
    FILE *kept = tmpfile();
    const int usual = dup(STDERR_FILENO);
    cr_assert(kept && dup2(fileno(kept), STDERR_FILENO) >= 0);
    const blas_case gemm = {"sgemm_", .trans = 'N', .trans_b = 'N', .alpha = 2};
    const int wrong = run_case(&gemm).wrong + run_case(&gemm).wrong;
    char text[4096] = "";
    cr_assert(dup2(usual, STDERR_FILENO) >= 0 &&
              pread(fileno(kept), text, sizeof text - 1, 0) >= 0);
    const char *named = strstr(text, variable);
    cr_expect(named && !strstr(named + 1, variable) && strstr(text, value), "it said: %s", text);
    fclose(kept);
    return wrong;
}

#define IGNORED(variable, value)                             \
    Test(messages, variable)                                 \
    {                                                        \
        cr_expect(expect_named_once(#variable, value) == 0); \
    }

IGNORED(ANYBLAS_STRICT, "yes")
IGNORED(ANYBLAS_STATS, "on")
IGNORED(ANYBLAS_HOST_THRESHOLD, "5l2")
IGNORED(ANYBLAS_HOST_MEMORY, "2GB")
IGNORED(ANYBLAS_HOST_BLAS, "libopenblsa.so")

#define FATAL_IF_STRICT(variable, value)     \
    Test(strict_messages, variable)          \
    {                                        \
        setenv("ANYBLAS_STRICT", "1", 1);    \
        expect_named_once(#variable, value); \
        cr_expect(spy.errors == 2);          \
    }

FATAL_IF_STRICT(ANYBLAS_DEVICE, "cdua")
FATAL_IF_STRICT(ANYBLAS_MATH, "pendantic")
FATAL_IF_STRICT(ANYBLAS_TARGET, "sm80")
FATAL_IF_STRICT(ANYBLAS_TUNING, "no-such-file.csv")

Test(messages, one_that_keeps_the_gpu_out_is_named_though_the_system_takes_over)
{
    pretend_gpu();
    cr_expect(expect_named_once("ANYBLAS_MATH", "pendantic") == 0);
}

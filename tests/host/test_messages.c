/* A mistyped variable, or another cause of failure, is named once. */
#include "tests/host/blas_case.h"
#include "tests/host/spy.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const blas_case gemm = {"sgemm_", .trans = 'N', .trans_b = 'N', .alpha = 2};

static int call_twice(void)
{
    return run_case(&gemm).wrong + run_case(&gemm).wrong;
}

/* Returns what `calls` does. */
static int expect_said_once(int (*calls)(void), const char *word, const char *detail)
{
    FILE *kept = tmpfile();
    const int usual = dup(STDERR_FILENO);
    cr_assert(kept && dup2(fileno(kept), STDERR_FILENO) >= 0);
    const int result = calls();
    char text[4096] = "";
    cr_assert(dup2(usual, STDERR_FILENO) >= 0 &&
              pread(fileno(kept), text, sizeof text - 1, 0) >= 0);
    const char *named = strstr(text, word);
    cr_expect(named && !strstr(named + 1, word) && strstr(text, detail), "it said: %s", text);
    fclose(kept);
    return result;
}

/* Returns how many elements were wrong. */
static int expect_named_once(const char *variable, const char *value)
{
    setenv(variable, value, 1);
    return expect_said_once(call_twice, variable, value);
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

Test(messages, with_no_other_blas_the_lack_of_a_device_is_named)
{
    setenv("ANYBLAS_HOST_BLAS", "none", 1);
    spy.pretended_ids = (const char *[]){NULL};
    expect_said_once(call_twice, "needs a device", "none was found");
}

static int call_twice_in_child(void)
{
    const pid_t child = fork();
    if (child == 0)
        _exit(call_twice() == 0);
    int status = -1;
    waitpid(child, &status, 0);
    return status;
}

Test(messages, with_no_other_blas_a_fork_is_named)
{
    setenv("ANYBLAS_HOST_BLAS", "none", 1);
    expect_case(&gemm);
    cr_expect(expect_said_once(call_twice_in_child, "needs a device", "forked") == 0);
}

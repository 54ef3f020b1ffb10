#include "tests/support/fixture.h"

#include "base/error.h"
#include "tests/support/kernels/catalogue.h"

#include <criterion/hooks.h>
#include <ctype.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

anyblasHandle_t handle;

/* This runs in the parent, so all tests share one cache, and a kernel is compiled once. */
ReportHook(PRE_ALL)(struct criterion_test_set *tests)
{
    (void)tests;
    keep_out_of_user_cache();
}

void open_handle(void)
{
    REQUIRE(anyblasCreate(&handle));
}

void close_handle(void)
{
    if (handle)
        REQUIRE(anyblasDestroy(handle));
    handle = NULL;
}

void do_without_disk_cache(void)
{
    unsetenv("ANYBLAS_CACHE_DIR");
    unsetenv("XDG_CACHE_HOME");
    unsetenv("HOME");
}

static void free_shards(struct criterion_test_params *shards)
{
    cr_free(shards->params);
}

struct criterion_test_params make_shards(int count)
{
    shard *shards = cr_calloc((size_t)count, sizeof *shards);
    for (int i = 0; i < count; i++)
        shards[i] = (shard){i, count};
    return cr_make_param_array(shard, shards, (size_t)count, free_shards);
}

void require_success(anyblasStatus_t status, const char *call, const char *file, int line)
{
    if (status != ANYBLAS_STATUS_SUCCESS)
        cr_assert_fail("%s:%d: %s gave %s: %s", file, line, call, anyblasGetStatusName(status),
                       anyblasGetLastError());
}

void forget_last_error(void)
{
    error_set("%s", "");
}

/* An empty word matches any text that is not empty. */
static bool holds_word(const char *text, const char *word)
{
    if (!*word)
        return *text;
    for (const char *at = strstr(text, word); at; at = strstr(at + 1, word)) {
        const bool starts = at == text || !isalnum((unsigned char)at[-1]);
        if (starts && !isalnum((unsigned char)at[strlen(word)]))
            return true;
    }
    return false;
}

void expect_refusal(anyblasStatus_t status, anyblasStatus_t expected, const char *word,
                    const char *call, const char *file, int line)
{
    const char *message = anyblasGetLastError();
    cr_expect(status == expected && holds_word(message, word),
              "%s:%d: %s gave %s, \"%s\"; expected %s, with a message that says \"%s\"", file, line,
              call, anyblasGetStatusName(status), message, anyblasGetStatusName(expected), word);
}

static gemm_outcome expect_right(const gemm_case *c, gemm_outcome got)
{
    cr_expect(gemm_is_right(&got), "%s", describe_gemm(c, &got).text);
    return got;
}

gemm_outcome expect_gemm(const gemm_case *c)
{
    return expect_right(c, run_gemm_case(handle, c));
}

gemm_outcome expect_result(const gemm_run *run)
{
    return expect_right(&run->spec, gemm_judge(run));
}

void expect_specials_stay_put(gemm_case c)
{
    c.alpha = 1;
    c.data = DATA_ONES;
    c.yields_nan = true;
    c.periodic = false;
    gemm_run run;
    REQUIRE(gemm_prepare(handle, &c, &run));
    operand_set(&run.a, 2, c.k - 1, NAN);
    operand_set(&run.b, c.k - 1, 1, INFINITY);
    REQUIRE(operand_send(handle, &run.a));
    REQUIRE(operand_send(handle, &run.b));
    REQUIRE(gemm_queue_in_modes(handle, &run));
    expect_result(&run);
    gemm_release(&run);
}

bool device_has_type(case_type type)
{
    anyblasSelector_t selector = NULL;
    REQUIRE(anyblasSelectorCreateFromHandle(&selector, handle));
    const bool has_type = !needs_float64(type) || selector_has_type(selector, type);
    REQUIRE(anyblasSelectorDestroy(selector));
    return has_type;
}

static file_path stderr_file;
static int real_stderr;

void capture_stderr(void)
{
    stderr_file = path_join(scratch_folder().text, "stderr");
    real_stderr = dup(STDERR_FILENO);
    const int file = open(stderr_file.text, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    cr_assert(real_stderr >= 0 && file >= 0 && dup2(file, STDERR_FILENO) >= 0);
    close(file);
}

buffer captured_stderr(void)
{
    fflush(stderr);
    dup2(real_stderr, STDERR_FILENO);
    close(real_stderr);
    return read_file(stderr_file.text);
}

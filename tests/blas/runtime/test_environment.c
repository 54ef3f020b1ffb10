/* The environment variables. Each test sets its own before its first handle. */
#include "tests/support/fixture.h"

#include <stdlib.h>

TestSuite(environment, .fini = close_handle);

static anyblasMath_t initial_math(const char *setting)
{
    anyblasMath_t math = ANYBLAS_TENSOR_OP_MATH;
    setenv("ANYBLAS_MATH", setting, 1);
    open_handle();
    REQUIRE(anyblasGetMathMode(handle, &math));
    return math;
}

Test(environment, math_default)
{
    cr_expect_eq(initial_math("default"), ANYBLAS_DEFAULT_MATH);
}

Test(environment, math_pedantic)
{
    cr_expect_eq(initial_math("pedantic"), ANYBLAS_PEDANTIC_MATH);
}

Test(environment, math_fast)
{
    cr_expect_eq(initial_math("fast"), ANYBLAS_FAST_MATH);
}

Test(environment, math_tf32)
{
    cr_expect_eq(initial_math("tf32"), ANYBLAS_TF32_TENSOR_OP_MATH);
}

Test(environment, an_unknown_math_mode_is_refused)
{
    setenv("ANYBLAS_MATH", "sloppy", 1);
    EXPECT_INVALID(anyblasCreate(&handle), "ANYBLAS_MATH");
    cr_expect_null(handle);
}

Test(environment, an_unknown_device_is_refused)
{
    setenv("ANYBLAS_DEVICE", "abacus", 1);
    EXPECT_INVALID(anyblasCreate(&handle), "abacus");
    cr_expect_null(handle);
}

static void call_each_routine_and_fail_once(void)
{
    for (gemm_routine routine = GEMM_SINGLE; routine <= GEMM_POINTERS; routine++)
        expect_gemm(&(gemm_case){.routine = routine, .m = 61, .n = 62, .k = 63, .alpha = 1});
    EXPECT_INVALID(anyblasSgemm(handle, ANYBLAS_OP_N, ANYBLAS_OP_N, -61, 62, 63, NULL, NULL, 1,
                                NULL, 1, NULL, NULL, 1),
                   "");
}

static void expect_a_line_for_each_call(buffer log)
{
    cr_expect_eq(count_occurrences(log.data, "\n"), 4, "%s", log.data);
    cr_expect_eq(count_occurrences(log.data, "anyblasSgemm "), 2);
    cr_expect_eq(count_occurrences(log.data, "anyblasSgemmStridedBatched"), 1);
    cr_expect_eq(count_occurrences(log.data, "anyblasSgemmBatched"), 1);
    cr_expect_eq(count_occurrences(log.data, " n=62 k=63 "), 4);
    cr_expect_eq(count_occurrences(log.data, "INVALID_VALUE"), 1);
    buffer_free(&log);
}

static buffer stderr_of_calls(const char *log_setting)
{
    setenv("ANYBLAS_LOG", log_setting, 1);
    open_handle();
    capture_stderr();
    call_each_routine_and_fail_once();
    return captured_stderr();
}

static void expect_silence(buffer text)
{
    cr_expect_str_empty(text.data, "%s", text.data);
    buffer_free(&text);
}

Test(environment, no_log)
{
    expect_silence(stderr_of_calls(""));
}

Test(environment, log_1)
{
    expect_a_line_for_each_call(stderr_of_calls("1"));
}

Test(environment, log_stderr)
{
    expect_a_line_for_each_call(stderr_of_calls("stderr"));
}

Test(environment, log_file)
{
    const file_path log = path_join(scratch_folder().text, "calls.log");
    expect_silence(stderr_of_calls(log.text));
    expect_a_line_for_each_call(read_file(log.text));
}

Test(environment, a_log_that_cannot_be_opened_does_not_stop_the_calls)
{
    setenv("ANYBLAS_LOG", path_join(scratch_folder().text, "missing/calls.log").text, 1);
    capture_stderr();
    open_handle();
    call_each_routine_and_fail_once();
    buffer text = captured_stderr();
    cr_expect(strstr(text.data, "missing/calls.log"), "%s", text.data);
    buffer_free(&text);
}

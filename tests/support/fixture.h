/* What the Criterion tests share. Each test is a process of its own. */
#ifndef TESTS_SUPPORT_FIXTURE_H
#define TESTS_SUPPORT_FIXTURE_H

#include "base/numeric.h"
#include "tests/support/files.h"
#include "tests/support/gemm/run.h"
#include "tests/support/kernels/distinct.h"

#include <criterion/criterion.h>
#include <criterion/parameterized.h>
#include <string.h>

/* On the device that ANYBLAS_DEVICE names, else the best one. */
extern anyblasHandle_t handle;
void open_handle(void);
void close_handle(void);

/* For the interpreter, which compiles nothing: a cache would only fill up with source text. */
void do_without_disk_cache(void);

#define DEVICE_SUITE(name) TestSuite(name, .init = open_handle, .fini = close_handle)

/* Splits a sweep into `count` tests that run in parallel. The body gets `shard *part`. */
#define SHARDED_TEST(suite, name, count)     \
    ParameterizedTestParameters(suite, name) \
    {                                        \
        return make_shards(count);           \
    }                                        \
    ParameterizedTest(shard *part, suite, name)

struct criterion_test_params make_shards(int count);

/* Ends the test unless the call succeeds. */
#define REQUIRE(call) require_success((call), #call, __FILE__, __LINE__)

/* The call must give `status`, and leave a message that holds `word` as a whole word. */
#define EXPECT_REFUSAL(call, status, word) \
    (forget_last_error(), expect_refusal((call), (status), (word), #call, __FILE__, __LINE__))
#define EXPECT_INVALID(call, word) EXPECT_REFUSAL(call, ANYBLAS_STATUS_INVALID_VALUE, word)

void require_success(anyblasStatus_t status, const char *call, const char *file, int line);
void forget_last_error(void);
void expect_refusal(anyblasStatus_t status, anyblasStatus_t expected, const char *word,
                    const char *call, const char *file, int line);

/* Runs the case on `handle`, and fails the test, describing the case, unless it is right. */
gemm_outcome expect_gemm(const gemm_case *c);

/* The same for a run that has been queued. */
gemm_outcome expect_result(const gemm_run *run);

/* Puts a NaN in a row of A and an infinity in a column of B, neither of them transposed.
 * Zero-filled edges must not spread them. */
void expect_specials_stay_put(gemm_case c);

/* Whether `handle`'s device has the type's arithmetic. */
bool device_has_type(case_type type);

/* Sends standard error to a file until `captured_stderr`, which returns the text. */
void capture_stderr(void);
buffer captured_stderr(void);

#endif

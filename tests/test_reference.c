/* The judge of every other GEMM test must itself catch each kind of fault. */
#include "fixture.h"

#include <math.h>

static gemm_run run;

static void run_a_right_product(gemm_data data)
{
    const gemm_case padded = {
        .m = 5, .n = 4, .k = 3, .alpha = 2, .beta = 1, .data = data, .c = {.padding = 2}};
    REQUIRE(gemm_prepare(handle, &padded, &run));
    REQUIRE(gemm_queue(handle, &run));
    expect_result(&run);
}

static float *element_of_c(int64_t row, int64_t column)
{
    return (float *)operand_address(&run.c) + row + column * run.c.ld;
}

static gemm_outcome judge_after_writing(int64_t row, int64_t column, float value)
{
    REQUIRE(anyblasUpload(handle, element_of_c(row, column), &value, sizeof value));
    return gemm_judge(&run);
}

static float read_c(int64_t row, int64_t column)
{
    float value = 0;
    REQUIRE(anyblasDownload(handle, &value, element_of_c(row, column), sizeof value));
    return value;
}

static void release(void)
{
    gemm_release(&run);
    close_handle();
}

TestSuite(reference, .init = open_handle, .fini = release);

Test(reference, catches_a_small_error_and_a_nan)
{
    run_a_right_product(DATA_RANDOM);
    const gemm_outcome small = judge_after_writing(4, 3, read_c(4, 3) + 1e-5F);
    cr_expect(!gemm_is_right(&small) && small.row == 4 && small.column == 3);
    const gemm_outcome nan = judge_after_writing(0, 1, NAN);
    cr_expect(!gemm_is_right(&nan) && nan.row == 0 && nan.column == 1);
}

Test(reference, allows_no_error_on_integers)
{
    run_a_right_product(DATA_INTEGERS);
    const uint64_t right_hash = gemm_judge(&run).result_hash;
    const gemm_outcome got = judge_after_writing(2, 2, nextafterf(read_c(2, 2), INFINITY));
    cr_expect(!gemm_is_right(&got));
    cr_expect_neq(got.result_hash, right_hash);
}

Test(reference, catches_stores_before_between_and_after_the_columns)
{
    run_a_right_product(DATA_RANDOM);
    cr_expect_eq(judge_after_writing(-1, 0, 0).guard_bytes_changed, 4);
    cr_expect_eq(judge_after_writing(5, 1, 0).guard_bytes_changed, 8);
    const gemm_outcome got = judge_after_writing(0, 4, NAN);
    cr_expect_gt(got.guard_bytes_changed, 8);
    cr_expect(!gemm_is_right(&got));
}

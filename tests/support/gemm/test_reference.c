/* The judge of every other GEMM test must itself catch each kind of fault. */
#include "tests/interpreter/interpreter.h"
#include "tests/support/fixture.h"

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

/* Changes the last part of C's first element by a share of it, which the bound must not cover. */
static void expect_change_caught(gemm_case c, double share)
{
    c.m = c.n = 2;
    c.k = 1;
    c.alpha = 1;
    gemm_release(&run);
    REQUIRE(gemm_prepare(handle, &c, &run));
    const anyblasDataType_t type = run.c.type;
    const int last = value_parts(type) - 1;
    operand_set(&run.a, 0, 0, 3);
    REQUIRE(operand_send(handle, &run.a));
    REQUIRE(gemm_queue(handle, &run));
    expect_result(&run);

    value_room room;
    REQUIRE(anyblasDownload(handle, &room, operand_address(&run.c), operand_bytes(&run.c, 1)));
    const double right = value_read(type, &room, last);
    value_write(type, &room, last,
                right + copysign(share * (type == ANYBLAS_R_32I ? 1 : right), right));
    REQUIRE(anyblasUpload(handle, operand_address(&run.c), &room, operand_bytes(&run.c, 1)));
    const gemm_outcome got = gemm_judge(&run);
    cr_expect(!gemm_is_right(&got) && got.wrong_values == 1, "%s", describe_gemm(&c, &got).text);
}

/* The interpreter has every type, and compiles nothing. */
Test(reference, catches_a_few_units_in_the_last_place_of_every_type)
{
    static const double shares[CASE_TYPES] = {[CASE_F32] = 0x1p-21,
                                              [CASE_TF32] = 0x1p-8,
                                              [CASE_F16] = 0x1p-9,
                                              [CASE_F16_TO_F32] = 0x1p-20,
                                              [CASE_BF16] = 0x1p-6,
                                              [CASE_BF16_TO_F32] = 0x1p-20,
                                              [CASE_I8] = 1,
                                              [CASE_F64] = 0x1p-50,
                                              [CASE_C32] = 0x1p-20,
                                              [CASE_C64] = 0x1p-49,
                                              [CASE_E4M3] = 0x1p-6,
                                              [CASE_E5M2_TO_F32] = 0x1p-10,
                                              [CASE_F16_HALF_SCALARS] = 0x1p-9,
                                              [CASE_MIXED_TO_F16] = 0x1p-8,
                                              [CASE_MIXED_TO_F32] = 0x1p-10};
    close_handle();
    REQUIRE(interpreter_create_handle(&(interpreter_options){.target = "sm_80"}, &handle));
    for (case_type type = 0; type < CASE_TYPES; type++)
        expect_change_caught((gemm_case){.type = type}, shares[type]);
    expect_change_caught((gemm_case){CASE_BF16, .data = DATA_INTEGERS}, 0x1p-7);
    expect_change_caught((gemm_case){.routine = GEMM_FUSED,
                                     .data = DATA_ONES,
                                     .activation = ANYBLAS_ACTIVATION_GELU},
                         0x1p-19);
}

Test(reference, judges_every_repeat_of_periodic_data)
{
    const gemm_case c = {.m = 2 * CASE_PERIOD + 3,
                         .n = CASE_PERIOD + 2,
                         .k = 3,
                         .alpha = 2,
                         .beta = 1,
                         .periodic = true};
    REQUIRE(gemm_prepare(handle, &c, &run));
    REQUIRE(gemm_queue(handle, &run));
    expect_result(&run);
    run.spec.periodic = false;
    expect_result(&run);
    run.spec.periodic = true;
    const gemm_outcome got = judge_after_writing(c.m - 1, c.n - 1, read_c(c.m - 2, c.n - 1));
    cr_expect(!gemm_is_right(&got) && got.row == c.m - 1 && got.column == c.n - 1);
}

/* The judge of fused cases notices planted faults. */
#include "tests/interpreter/interpreter.h"
#include "tests/support/fused/fixture.h"

#include <math.h>

static fused_run run;

static void prepare(void)
{
    do_without_disk_cache();
    REQUIRE(interpreter_create_handle(&(interpreter_options){.target = "sm_80"}, &handle));
    fused_prepare(handle, &(fused_case){CASE_F32, &masked_gradient, SIZES(21, 9, 12), .batch = 2},
                  &run);
}

static void release(void)
{
    fused_release(&run);
    close_handle();
}

TestSuite(fused_judge, .init = prepare, .fini = release);

static void expect_fault_in(int array)
{
    buffer faults = {0};
    fused_judge(&run, &faults);
    cr_expect(faults.size > 0 && strstr(faults.data, run.arrays[array].form.name), "%d", array);
    buffer_free(&faults);
}

Test(fused_judge, notices_a_call_that_did_nothing)
{
    expect_fault_in(ARRAY_C);
    expect_fault_in(ARRAY_OPERANDS + 1);
}

/* In a result, a total, their padding, and an input. */
Test(fused_judge, notices_the_least_bit)
{
    static const int places[][2] = {{ARRAY_C, 20},
                                    {ARRAY_C, 21},
                                    {ARRAY_OPERANDS + 1, 0},
                                    {ARRAY_OPERANDS + 1, 21},
                                    {ARRAY_A, 0}};
    for (int i = 0; i < COUNT_OF(places); i++) {
        const tensor *t = &run.arrays[places[i][0]];
        const size_t at = operand_bytes(&t->store, tensor_index(t, 0, places[i][1], 0));
        uint8_t byte = 0;
        expect_fused_call(&run);
        REQUIRE(block_read(&t->store.block, at, &byte, 1));
        byte ^= 1;
        REQUIRE(block_write(&t->store.block, at, &byte, 1));
        expect_fault_in(places[i][0]);
    }
}

Test(fused_judge, allows_error_only_where_a_step_rounds)
{
    cr_expect_eq(times(plus(exactly(3), exactly(0.25)), exactly(-7)).error, 0);
    const estimate rounded = plus(exactly(1), exactly(0x1p-30));
    cr_expect(rounded.error >= 0x1p-30 && rounded.error < 0x1p-23);
    totals all = {0};
    totals_add(&all, exactly(0x1p23));
    totals_add(&all, exactly(1));
    cr_expect_eq(sum_of(&all, false).error, 0);
    totals_add(&all, exactly(0.5));
    cr_expect_geq(sum_of(&all, false).error, 0.5);
    totals_add(&all, exactly(NAN));
    totals_add(&all, exactly(2));
    cr_expect(isnan(maximum_of(&all).value));
}

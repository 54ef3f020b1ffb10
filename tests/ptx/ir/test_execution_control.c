/* Branches, loops, and the order of launches. */
#include "tests/support/ir_harness.h"

static void branches_and_loops(const thread_code *t)
{
    ir_builder *b = t->b;
    const ir_value sum = ir_variable(b, ir_u32(0));
    const ir_value before = ir_add(b, sum, ir_u32(0));
    const ir_range outer = ir_for(b, ir_u32(0), t->thread, ir_u32(1));
    ir_if(b, ir_eq(b, ir_rem(b, outer.index, ir_u32(3)), ir_u32(0)));
    ir_increase(b, sum, ir_u32(1000));
    ir_else(b);
    ir_break_if(b, ir_eq(b, outer.index, ir_u32(50)));
    const ir_range inner = ir_for(b, ir_u32(2), outer.index, ir_u32(5));
    ir_increase(b, sum, inner.index);
    ir_end_for(b, inner);
    ir_end_if(b);
    ir_end_for(b, outer);
    put_slot(t, 0, sum);
    put_slot(t, 1, before);
}

static uint32_t sum_of_branches_and_loops(uint32_t thread)
{
    uint32_t sum = 0;
    for (uint32_t outer = 0; outer < MIN(thread, 50); outer++) {
        if (outer % 3 == 0)
            sum += 1000;
        else
            for (uint32_t inner = 2; inner < outer; inner += 5)
                sum += inner;
    }
    return sum;
}

Test(ir_execution, threads_take_their_own_branches_and_trips)
{
    run_body(branches_and_loops, IR_VOID);
    for (int row = 0; row < ALL_THREADS; row++) {
        expect_slot(row, 0, IR_U32, sum_of_branches_and_loops((uint32_t)row % THREADS));
        expect_slot(row, 1, IR_U32, 0);
    }
}

static void long_loop(const thread_code *t)
{
    const ir_value sum = ir_variable(t->b, ir_u32(0));
    const ir_range range = ir_for(t->b, ir_u32(0), get_slot(t, 0), ir_u32(1));
    ir_increase(t->b, sum, range.index);
    ir_end_for(t->b, range);
    put_slot(t, 0, sum);
}

Test(ir_execution, loops_run_as_long_as_the_caps_promise)
{
    const uint64_t trips = default_device->caps.max_loop_trips
                               ? (uint64_t)default_device->caps.max_loop_trips
                               : 300000;
    input[0][0] = trips;
    run_body(long_loop, IR_U32);
    expect_slot(0, 0, IR_U32, trips * (trips - 1) / 2);
}

static void count_launches(const thread_code *t)
{
    if (ir_has(t->b, IR_LAUNCH_OVERLAP)) {
        ir_admit_grid(t->b);
        ir_await_grid(t->b);
    }
    const ir_value count = ir_load(t->b, ir_bool(true), slot_at(t->output_row, 0), IR_U64);
    put_slot(t, 0, ir_add(t->b, count, ir_u64(1)));
}

Test(ir_execution, each_launch_sees_the_writes_of_the_one_before)
{
    run_repeatedly(count_launches, IR_VOID, 200);
    for (int row = 0; row < ALL_THREADS; row++)
        expect_slot(row, 0, IR_U64, UNTOUCHED + 200);
}

void note_control_opcodes(bool is_used[IR_OPCODE_COUNT])
{
    note_opcodes(branches_and_loops, IR_U32, is_used);
    note_opcodes(count_launches, IR_U32, is_used);
}

/* Every opcode's result, on the default device of whichever back end serves it. Inputs and
 * constants are here, and the rest of the suite is in test_ir_execution_*.c. */
#include "tests/support/ir_harness.h"

#include <float.h>
#include <math.h>

TestSuite(ir_execution, .init = open_default_device);

static void inputs(const thread_code *t)
{
    put_slot(t, 0, t->thread);
    put_slot(t, 1, t->block);
    put_slot(t, 2, ir_argument(t->b, IR_U64, offsetof(arguments, wide)));
    put_slot(t, 3, ir_argument(t->b, IR_U32, offsetof(arguments, word)));
    put_slot(t, 4, ir_argument(t->b, IR_F32, offsetof(arguments, real)));
    put_slot(t, 5, ir_argument(t->b, IR_U32, offsetof(arguments, last)));
    put_slot(t, 6, ir_block_count(t->b));
}

Test(ir_execution, indices_and_arguments_arrive)
{
    run_body(inputs, IR_VOID);
    for (int row = 0; row < ALL_THREADS; row++) {
        expect_slot(row, 0, IR_U32, (uint64_t)row % THREADS);
        expect_slot(row, 1, IR_U32, (uint64_t)row / THREADS);
        expect_slot(row, 2, IR_U64, given.wide);
        expect_slot(row, 3, IR_U32, given.word);
        expect_float(row, 4, given.real);
        expect_slot(row, 5, IR_U32, given.last);
        expect_slot(row, 6, IR_U32, BLOCKS);
    }
}

enum { LAST_ARGUMENTS = 4 };

static void last_arguments(const thread_code *t)
{
    for (int i = 0; i < LAST_ARGUMENTS; i++)
        put_slot(t, i, ir_argument(t->b, t->type, (size_t)argument_bytes - 8 * (size_t)(i + 1)));
}

/* Vulkan passes what lies beyond 128 bytes another way. */
Test(ir_execution, argument_blocks_of_any_length_arrive_whole)
{
    static const int lengths[] = {128, 136, 144};
    for (uint64_t i = 0; i < COUNT_OF(given.middle); i++)
        given.middle[i] = UINT64_C(0xc000000040000000) + i * 0x100000001;
    for (int i = 0; i < COUNT_OF(lengths); i++) {
        argument_bytes = lengths[i];
        run_body(last_arguments, i == 1 && last_number_type() == IR_F64 ? IR_F64 : IR_U64);
        const int end = (lengths[i] - (int)offsetof(arguments, middle)) / 8;
        for (int slot = 0; slot < LAST_ARGUMENTS; slot++)
            expect_slot(0, slot, IR_U64, given.middle[end - 1 - slot]);
    }
}

static const float hard_constants[] = {INFINITY,        -INFINITY, NAN, -0.0F,
                                       0x1.fffffep127F, 0x1p-126F, 0.1F};

static void constants(const thread_code *t)
{
    put_slot(t, 0, ir_u64(-2));
    put_slot(t, 1, ir_u32(UINT32_MAX));
    for (int i = 0; i < COUNT_OF(hard_constants); i++)
        put_slot(t, 2 + i, ir_f32(hard_constants[i]));
}

Test(ir_execution, constants_are_exact)
{
    run_body(constants, IR_VOID);
    expect_slot(0, 0, IR_U64, UINT64_MAX - 1);
    expect_slot(0, 1, IR_U32, UINT32_MAX);
    for (int i = 0; i < COUNT_OF(hard_constants); i++)
        expect_float(0, 2 + i, hard_constants[i]);
}

static const double hard_doubles[] = {INFINITY, -INFINITY, NAN, -0.0, DBL_MAX, DBL_MIN, 0.1};

static void double_constants(const thread_code *t)
{
    for (int i = 0; i < COUNT_OF(hard_doubles); i++)
        put_slot(t, i, ir_f64(hard_doubles[i]));
}

Test(ir_execution, double_constants_are_exact)
{
    require_f64();
    run_body(double_constants, IR_VOID);
    for (int i = 0; i < COUNT_OF(hard_doubles); i++)
        expect_double(0, i, hard_doubles[i]);
}

/* Those of the tensor cores act on whole subgroups, and are tested through the kernels. */
Test(ir_execution, no_opcode_of_a_single_thread_goes_untested)
{
    bool is_used[IR_OPCODE_COUNT] = {false};
    note_opcodes(inputs, IR_U32, is_used);
    note_arithmetic_opcodes(is_used);
    note_memory_opcodes(is_used);
    note_control_opcodes(is_used);
    for (int opcode = 0; opcode < IR_OPCODE_COUNT; opcode++)
        if (!(ir_opcode_rules[opcode].feature &
              (IR_MATRIX | IR_MATRIX_WIDE | IR_MATRIX_WIDE_F64 | IR_HOPPER | IR_COOPERATIVE)))
            cr_expect(is_used[opcode], "no kernel here uses %s", ir_opcode_rules[opcode].name);
}

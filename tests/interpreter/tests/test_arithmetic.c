/* Single instructions on constants, where the result is known to the bit. */
#include "tests/interpreter/small_kernel.h"

#include <math.h>

INTERPRETER_SUITE(interpreter_arithmetic);

typedef struct {
    ir_opcode opcode;
    ir_type type;
    ir_value expected, operands[3];
} example;

static const example *current;

/* ir_emit folds nothing. */
static void compute(const thread_code *t)
{
    const ir_instruction in = {.opcode = current->opcode, .type = current->type, .width = 1};
    const int count = (int)strlen(ir_opcode_rules[in.opcode].operands);
    const ir_value x = ir_emit(t->b, in, count, current->operands);
    put(t, t->device_word, x.type == IR_BOOL ? ir_select(t->b, x, ir_u32(1), ir_u32(0)) : x);
}

static void expect_examples(const example *examples, int count)
{
    for (int i = 0; i < count; i++) {
        uint64_t bits = 0;
        current = &examples[i];
        REQUIRE(run_small_kernel(&(small_kernel){compute, 1, .memory = &bits, sizeof bits}));
        cr_expect_eq(bits, examples[i].expected.bits, "example %d (%s) gave 0x%llx", i,
                     ir_opcode_rules[examples[i].opcode].name, (unsigned long long)bits);
    }
    current = NULL;
}

Test(interpreter_arithmetic, f64_keeps_all_its_bits)
{
    const ir_value x = ir_f64(1 + 0x1p-30), one = ir_f64(1), nan = ir_f64(NAN);
    const example examples[] = {
        {IR_ADD, IR_F64, ir_f64(2 + 0x1p-30), {x, one}},
        {IR_SUB, IR_F64, ir_f64(0x1p-30), {x, one}},
        {IR_MUL, IR_F64, ir_f64(1 + 0x1p-29), {x, x}},
        {IR_FMA, IR_F64, ir_f64(0x1p-29 + 0x1p-60), {x, x, ir_f64(-1)}},
        {IR_NEG, IR_F64, ir_f64(-0.0), {ir_f64(0)}},
        {IR_EQ, IR_F64, ir_bool(true), {ir_f64(0), ir_f64(-0.0)}},
        {IR_EQ, IR_F64, ir_bool(false), {x, one}},
        {IR_NE, IR_F64, ir_bool(true), {nan, nan}},
        {IR_LT, IR_F64, ir_bool(true), {ir_f64(-2), ir_f64(-1)}},
        {IR_LT, IR_F64, ir_bool(false), {one, nan}},
        {IR_SELECT, IR_F64, x, {ir_bool(false), one, x}},
        {IR_BITCAST, IR_U64, ir_u64(0x3ff0000000400000), {x}},
    };
    expect_examples(examples, COUNT_OF(examples));
}

Test(interpreter_arithmetic, xor_neg_and_the_approximate_functions)
{
    const example examples[] = {
        {IR_XOR, IR_U32, ir_u32(6), {ir_u32(12), ir_u32(10)}},
        {IR_XOR, IR_U64, ir_u64(-0x100000002), {ir_u64(-1), ir_u64(0x100000001)}},
        {IR_NEG, IR_F32, ir_f32(-0.0F), {ir_f32(0)}},
        {IR_EXP2, IR_VOID, ir_f32(0.125F), {ir_f32(-3)}},
        {IR_EXP2, IR_VOID, ir_f32(0), {ir_f32(-127)}},
        {IR_EXP2, IR_VOID, ir_f32(INFINITY), {ir_f32(128)}},
        {IR_RATIO, IR_VOID, ir_f32(-0.75F), {ir_f32(3), ir_f32(-4)}},
        {IR_RATIO, IR_VOID, ir_f32(0), {ir_f32(0x1p127F), ir_f32(0x1p127F)}},
    };
    expect_examples(examples, COUNT_OF(examples));
}

Test(interpreter_arithmetic, conversions_round_as_ptx_says)
{
    const example examples[] = {
        {IR_UNPACK_F16, IR_VOID, ir_f32(-1.5F), {ir_u32(0x1234be00)}},
        {IR_UNPACK_F16, IR_VOID, ir_f32(0x3p-24F), {ir_u32(3)}},
        {IR_UNPACK_F16, IR_VOID, ir_f32(INFINITY), {ir_u32(0x7c00)}},
        {IR_UNPACK_F16, IR_VOID, ir_u32(0x7fc00000), {ir_u32(0x7e00)}},
        {IR_PACK, IR_F16, ir_u32(0x3c023c00), {ir_f32(1 + 0x1p-11F), ir_f32(1 + 0x3p-11F)}},
        {IR_PACK, IR_F16, ir_u32(0x7c007bff), {ir_f32(65519), ir_f32(65520)}},
        {IR_PACK, IR_F16, ir_u32(0x80020000), {ir_f32(0x1p-25F), ir_f32(-0x3p-25F)}},
        {IR_PACK, IR_F16, ir_u32(0x7ffffc00), {ir_f32(-1e9F), ir_f32(NAN)}},
        {IR_PACK, IR_BF16, ir_u32(0x3f823f80), {ir_f32(1 + 0x1p-8F), ir_f32(1 + 0x3p-8F)}},
        {IR_PACK, IR_BF16, ir_u32(0x7fffff80), {ir_f32(-0x1.ffp127F), ir_f32(NAN)}},
        {IR_PACK_FP8, IR_E4M3, ir_u32(0xfe3a), {ir_f32(1.1875F), ir_f32(-INFINITY)}},
        {IR_PACK_FP8, IR_E5M2, ir_u32(0x7f02), {ir_f32(0x3p-17F), ir_f32(NAN)}},
        {IR_DOT_HALVES,
         IR_VOID,
         ir_u32(0x10300),
         {ir_u32(0xffff0002), ir_u32(0x07070180), ir_u32(0x201)}},
        {IR_AND_XOR, IR_VOID, ir_u32(0x0f04), {ir_u32(0x1234), ir_u32(0xf00f), ir_u32(0x1f00)}},
        /* 3 (1 + 2^-10) is a tie, and so is 3 (1 + 2^-7). The least addend tips the upper ones. */
        {IR_FMA_HALVES,
         IR_F16,
         ir_u32(0x42014202),
         {ir_u32(0x42004200), ir_u32(0x3c013c01), ir_u32(0x80010000)}},
        {IR_FMA_HALVES,
         IR_BF16,
         ir_u32(0x40414042),
         {ir_u32(0x40404040), ir_u32(0x3f813f81), ir_u32(0xb0000000)}},
        {IR_HIGH_HALVES, IR_VOID, ir_u32(0x56781234), {ir_u32(0x1234ffff), ir_u32(0x5678ffff)}},
        {IR_ROUND_TF32, IR_VOID, ir_u32(0xbf800000), {ir_u32(0xbf801000)}},
        {IR_ROUND_TF32, IR_VOID, ir_u32(0xbf804000), {ir_u32(0xbf803000)}},
        {IR_ROUND_TF32, IR_VOID, ir_u32(0x3f800000), {ir_u32(0x3f800fff)}},
        {IR_ROUND_TF32, IR_VOID, ir_u32(0x7fffe000), {ir_u32(0xffffffff)}},
    };
    expect_examples(examples, COUNT_OF(examples));
}

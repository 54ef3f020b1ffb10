/* Every type through every routine, with the heuristic choosing the kernel. */
#include "tests/support/fixture.h"
#include "tests/support/gemm/common_cases.h"

#include <math.h>

DEVICE_SUITE(gemm_types);

/* The tests share a few problems, and so their kernels. The last needs a GPU. */
static const gemm_case problems[] = {
    {.m = 37, .n = 35, .k = 33},
    {.m = 9, .n = 14, .k = 9001, .data = DATA_INTEGERS},
    {.m = 3, .n = 4, .k = 5, .batch = 3001, .routine = GEMM_STRIDED},
    {.m = 1040, .n = 1024, .k = 128, .periodic = true},
};

static int problem_count(void)
{
    return COUNT_OF(problems) - runs_on_cpu(handle);
}

static case_type type_of(const shard *part)
{
    const case_type type = (case_type)part->index;
    if (!device_has_type(type))
        cr_skip_test("the device has no %s", traits_of(type)->name);
    return type;
}

/* Runs each problem with the type and scalars of `like`, on the host and then on the device. */
static void expect_problems(gemm_case like, bool zero_k)
{
    for (int i = 0; i < 2 * problem_count(); i++) {
        gemm_case c = problems[i / 2];
        c.type = like.type;
        c.alpha = like.alpha;
        c.beta = like.beta;
        c.alpha_imaginary = like.alpha_imaginary;
        c.beta_imaginary = like.beta_imaginary;
        c.c_fill = like.c_fill;
        c.k = zero_k ? 0 : c.k;
        c.device_scalars = i % 2;
        c.c = (arrangement){.padding = 3, .aligned = i / 2 % 2};
        expect_gemm(&c);
    }
}

/* The scalars use every bit of their type, and the Ex form must give the typed routine's bits. */
static void expect_every_routine(case_type type)
{
    for (gemm_routine routine = GEMM_SINGLE; routine <= GEMM_FUSED; routine++) {
        gemm_case c = problems[0];
        c.type = type;
        c.routine = routine;
        c.batch = routine == GEMM_SINGLE ? 0 : 3;
        c.alpha = c.beta_imaginary = 1 / 3.0;
        c.beta = c.alpha_imaginary = -1.7;
        c.a = (arrangement){.padding = 1, .gap = 2};
        c.b = (arrangement){.padding = 2, .order = BATCH_BACKWARD};
        c.c = (arrangement){.offset = 1, .padding = 4, .gap = 1};
        const uint64_t bits = expect_gemm(&c).result_hash;
        c.ex = c.device_scalars = true;
        cr_expect_eq(expect_gemm(&c).result_hash, bits, "%s", describe_gemm(&c, NULL).text);
    }
}

/* A and B are unmapped, and unaligned, so that they would be repacked. */
static void expect_unread_operands(case_type type)
{
    for (int i = 0; i < problem_count(); i++) {
        gemm_case c = problems[i];
        c.type = type;
        c.beta = 2;
        c.device_scalars = true;
        gemm_run run;
        REQUIRE(gemm_prepare(handle, &c, &run));
        gemm_run blind = run;
        blind.a.block.address = blind.b.block.address = (void *)(4096 + operand_bytes(&run.a, 1));
        REQUIRE(gemm_queue_in_modes(handle, &blind));
        expect_result(&run);
        gemm_release(&run);
    }
}

static void expect_zeros_to_be_shortcuts(case_type type)
{
    expect_problems((gemm_case){type, .alpha = 2, .c_fill = NAN}, false);
    expect_problems((gemm_case){type, .alpha = 2, .beta = -0.0, .c_fill = INFINITY}, false);
    expect_problems((gemm_case){type, .beta = 2, .beta_imaginary = 1}, false);
    expect_problems((gemm_case){type, .alpha = -0.0, .beta = 1}, false);
    expect_problems((gemm_case){type, .c_fill = NAN}, false);
    expect_problems((gemm_case){type, .alpha = 3, .beta = 2}, true);
    expect_problems((gemm_case){type, .alpha = 3, .c_fill = NAN}, true);
    expect_unread_operands(type);
}

/* One process for each type, because opening a device and loading its kernels is the slow part. */
SHARDED_TEST(gemm_types, every_routine_keeps_the_contract, CASE_TYPES)
{
    const case_type type = type_of(part);
    expect_every_routine(type);
    expect_problems((gemm_case){type, .alpha = -2, .beta = 0.5, .alpha_imaginary = 1}, false);
    expect_zeros_to_be_shortcuts(type);
    for (int i = 0; i < problem_count(); i++) {
        gemm_case c = problems[i];
        c.type = type;
        if (type != CASE_I8 && value_parts(traits_of(type)->input) == 1)
            expect_specials_stay_put(c);
    }
}

SHARDED_TEST(gemm_types, random_calls, CASE_TYPES)
{
    random_source source = random_start(100 + (uint64_t)part->index);
    for (int i = 0; i < (testing_in_full() ? 50 : runs_on_cpu(handle) ? 2 : 5); i++) {
        gemm_case c = random_case(&source, type_of(part));
        c.pedantic = random_between(&source, 0, 7) == 0;
        expect_gemm(&c);
    }
}

/* A scalar with no real part is not zero, nor is 1 + i one. */
SHARDED_TEST(gemm_types, complex_scalars_and_conjugates, 2)
{
    const case_type type = type_of(&(shard){part->index ? CASE_C64 : CASE_C32, CASE_TYPES});
    expect_problems((gemm_case){type, .alpha_imaginary = 2, .beta_imaginary = -1}, false);
    expect_problems((gemm_case){type, .beta = 1, .beta_imaginary = 1}, false);
    static const anyblasOperation_t pairs[][2] = {
        {ANYBLAS_OP_C, ANYBLAS_OP_N}, {ANYBLAS_OP_T, ANYBLAS_OP_C}, {ANYBLAS_OP_C, ANYBLAS_OP_C}};
    for (int i = 0; i < COUNT_OF(pairs); i++) {
        gemm_case c = problems[i];
        c.type = type;
        c.transa = pairs[i][0];
        c.transb = pairs[i][1];
        c.alpha = c.beta_imaginary = 2;
        expect_gemm(&c);
    }
}

Test(gemm_types, integer_arithmetic_wraps)
{
    expect_problems((gemm_case){CASE_I8, .alpha = 2000000011, .beta = -999983}, false);

    const gemm_case c = {CASE_I8, .m = 1, .n = 1, .k = 140001, .alpha = 1};
    gemm_run run;
    REQUIRE(gemm_prepare(handle, &c, &run));
    for (int64_t l = 0; l < c.k; l++) {
        operand_set(&run.a, 0, l, INT8_MIN);
        operand_set(&run.b, l, 0, INT8_MIN);
    }
    REQUIRE(operand_send(handle, &run.a));
    REQUIRE(operand_send(handle, &run.b));
    REQUIRE(gemm_queue(handle, &run));
    cr_expect_eq(expect_result(&run).value, 140001 * 16384.0 - 0x1p32);
    gemm_release(&run);
}

/* The ends of a half's range, which a careless widening gets wrong. */
Test(gemm_types, half_scalars_may_be_subnormal_or_the_largest)
{
    static const double scalars[][2] = {{0x1p-24, 0}, {0, 65504}, {0x1p-15, -0x1.ff8p-15}};
    for (int i = 0; i < 2 * COUNT_OF(scalars); i++) {
        gemm_case c = problems[0];
        c.type = CASE_F16_HALF_SCALARS;
        c.data = DATA_INTEGERS;
        c.alpha = scalars[i / 2][0];
        c.beta = scalars[i / 2][1];
        c.device_scalars = i % 2;
        expect_gemm(&c);
    }
}

/* Unaligned operands would be repacked, and a long k split, if there were room. */
Test(gemm_types, every_call_succeeds_with_a_tiny_workspace)
{
    static const case_type types[] = {CASE_BF16, CASE_TF32, CASE_I8};
    for (int i = 0; i < COUNT_OF(types); i++) {
        gemm_case c = problems[1];
        c.type = types[i];
        c.alpha = c.beta = 1;
        c.workspace = 16 << 10;
        expect_gemm(&c);
        c.m = c.n = runs_on_cpu(handle) ? 37 : 1025;
        c.k = 1023;
        c.periodic = true;
        expect_gemm(&c);
    }
}

/* What is special to 8-bit floats: their values, their scales, and their narrow sums. */
#include "tests/interpreter/interpreter.h"
#include "tests/support/fixture.h"
#include "tests/support/kernels/listed.h"

#include <math.h>

static const case_type types[] = {CASE_E4M3, CASE_E5M2_TO_F32, CASE_MIXED_TO_F16,
                                  CASE_MIXED_TO_F32};
static const anyblasKernelKind_t kinds[] = {ANYBLAS_KERNEL_STREAMING, ANYBLAS_KERNEL_MMA,
                                            ANYBLAS_KERNEL_WARPGROUP};

/* The interpreter's sums are as narrow as the hardware's. */
static void open_place(int place)
{
    static const char *const targets[] = {"sm_89", "sm_90a"};
    if (place == COUNT_OF(targets)) {
        open_handle();
        return;
    }
    do_without_disk_cache();
    const interpreter_options options = {targets[place], .compute_units = 4,
                                         .truncation = {16, 13}};
    REQUIRE(interpreter_create_handle(&options, &handle));
}

enum { PLACES = 3 };

TestSuite(gemm_fp8, .fini = close_handle);

/* Each row of A has one of the 256 patterns, and then zeros. */
static void expect_every_value(gemm_case c)
{
    gemm_run run;
    REQUIRE(gemm_prepare(handle, &c, &run));
    uint8_t *a = (uint8_t *)run.a.host + run.a.first;
    for (int i = 0; i < c.m; i++) {
        memset(a + i * run.a.ld, 0, (size_t)c.k);
        a[i * run.a.ld] = (uint8_t)i;
    }
    REQUIRE(block_write(&run.a.block, 0, run.a.host, (size_t)run.a.elements));
    REQUIRE(gemm_queue(handle, &run));
    expect_result(&run);
    gemm_release(&run);
}

SHARDED_TEST(gemm_fp8, every_value_is_read_exactly, PLACES)
{
    open_place(part->index);
    for (int i = 0; i < COUNT_OF(types) * COUNT_OF(kinds); i++) {
        const gemm_case c = {types[i % COUNT_OF(types)],
                             .transa = ANYBLAS_OP_T,
                             .m = 256,
                             .n = 32,
                             .k = 32,
                             .alpha = 1,
                             .data = DATA_ONES,
                             .yields_nan = true};
        if (pin_kind(&c, kinds[i / COUNT_OF(types)]) || i < COUNT_OF(types))
            expect_every_value(c);
    }
}

/* From 2^14 on, a sum that stayed in a tensor core would grow no more. */
SHARDED_TEST(gemm_fp8, long_sums_lose_no_term, PLACES)
{
    open_place(part->index);
    const gemm_case c = {
        CASE_E5M2_TO_F32, .transa = ANYBLAS_OP_T, .m = 32,          .n = 64,         .k = 20480,
        .alpha = 1,       .data = DATA_ONES,      .periodic = true, .workspace = 256};
    for (int i = 0; i < COUNT_OF(kinds); i++)
        if (pin_kind(&c, kinds[i]) || i == 0)
            expect_gemm(&c);
}

SHARDED_TEST(gemm_fp8, scales_multiply_alpha_before_the_epilogue, PLACES)
{
    static const gemm_case problems[] = {{.m = 144, .n = 80, .k = 272, .transa = ANYBLAS_OP_T},
                                         {.m = 9, .n = 14, .k = 9001},
                                         {.m = 3, .n = 4, .k = 5, .batch = 301},
                                         {.m = 5, .n = 7}};
    open_place(part->index);
    for (int i = 0; i < COUNT_OF(types) * COUNT_OF(problems); i++) {
        gemm_case c = problems[i / COUNT_OF(types)];
        c.type = types[i % COUNT_OF(types)];
        c.routine = GEMM_FUSED;
        c.data = DATA_INTEGERS;
        c.scaled = true;
        c.alpha = 2;
        c.beta = i % 3;
        c.device_scalars = c.bias = i % 2;
        expect_gemm(&c);
    }
}

Test(gemm_fp8, scales_are_aligned_floats, .init = open_handle)
{
    gemm_run run;
    value_room scalars;
    const gemm_case c = {CASE_E4M3, GEMM_FUSED, .m = 5, .n = 6, .k = 7, .alpha = 1, .scaled = true};
    REQUIRE(gemm_prepare(handle, &c, &run));
    anyblasGemmDescriptor_t x = gemm_arguments_of(&run, &scalars);
    x.scaleB = (const float *)((const char *)x.scaleA + 2);
    EXPECT_INVALID(anyblasGemmFused(handle, &x), "scaleB");
    x.scaleB = NULL;
    x.scaleLayoutB.mode = ANYBLAS_SCALE_PER_ROW;
    EXPECT_INVALID(anyblasGemmFused(handle, &x), "scaleB");
    x.Atype = x.Btype = x.Ctype = ANYBLAS_C_32F;
    EXPECT_REFUSAL(anyblasGemmFused(handle, &x), ANYBLAS_STATUS_NOT_SUPPORTED, "scaleA");
    gemm_release(&run);
}

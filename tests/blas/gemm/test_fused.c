/* The fused call: its epilogue, and what it refuses. */
#include "tests/support/fixture.h"
#include "tests/support/gemm/common_cases.h"

#include <math.h>

DEVICE_SUITE(gemm_fused);

/* Unsplit, split, packed, and on a GPU large enough for its fastest kernels. */
static const gemm_case problems[] = {
    {.m = 67, .n = 35, .k = 33, .c = {.offset = 1}},
    {.m = 9, .n = 14, .k = 9001, .data = DATA_INTEGERS},
    {.m = 3, .n = 4, .k = 5, .batch = 3001},
    {.m = 1040, .n = 1024, .k = 128, .batch = 2, .periodic = true},
};

static gemm_case fused(gemm_case c, case_type type, anyblasActivation_t activation)
{
    c.type = type;
    c.routine = GEMM_FUSED;
    c.activation = activation;
    c.bias = true;
    c.alpha = c.k > 1000 ? 0x1p-7 : 1; /* keeps the sums where GELU curves */
    return c;
}

static const case_type types[] = {CASE_F32, CASE_BF16, CASE_F16_HALF_SCALARS,
                                  CASE_F64, CASE_TF32, CASE_F16_TO_F32};

SHARDED_TEST(gemm_fused, bias_and_activations_together_and_alone, COUNT_OF(types))
{
    const case_type type = types[part->index];
    if (!device_has_type(type))
        cr_skip_test("the device has no %s", traits_of(type)->name);
    const anyblasActivation_t last =
        takes_gelu(type) ? ANYBLAS_ACTIVATION_GELU : ANYBLAS_ACTIVATION_RELU;
    for (int i = 0; i < COUNT_OF(problems) - runs_on_cpu(handle); i++) {
        for (anyblasActivation_t activation = 0; activation <= last; activation++) {
            gemm_case c = fused(problems[i], type, activation);
            expect_gemm(&c);
            c.beta = -0.5;
            c.device_scalars = true;
            c.bias = activation == ANYBLAS_ACTIVATION_NONE;
            expect_gemm(&c);
        }
    }
}

Test(gemm_fused, the_epilogue_runs_even_with_no_product)
{
    for (int i = 0; i < 8; i++) {
        gemm_case c = fused(problems[0], CASE_BF16, ANYBLAS_ACTIVATION_RELU);
        c.k = i & 1 ? 0 : c.k;
        c.alpha = i & 1;
        c.beta = i & 2 ? 1 : 0;
        c.device_scalars = i & 4;
        expect_gemm(&c);
    }
}

/* With beta = 1, an empty batch that still ran would spoil the call that follows. */
Test(gemm_fused, an_empty_batch_does_nothing)
{
    gemm_case c = fused(problems[0], CASE_F32, ANYBLAS_ACTIVATION_RELU);
    c.beta = 1;
    gemm_run run;
    value_room scalars;
    REQUIRE(gemm_prepare(handle, &c, &run));
    anyblasGemmDescriptor_t empty = gemm_arguments_of(&run, &scalars);
    empty.batchCount = 0;
    REQUIRE(anyblasGemmFused(handle, &empty));
    empty.A = empty.B = empty.C = NULL;
    REQUIRE(anyblasGemmFused(handle, &empty));
    REQUIRE(gemm_queue(handle, &run));
    expect_result(&run);
    gemm_release(&run);
}

Test(gemm_fused, activations_keep_nan_and_infinity_in_place)
{
    for (int i = 0; i < 3; i++) {
        expect_specials_stay_put(fused(problems[i], CASE_F32, ANYBLAS_ACTIVATION_RELU));
        expect_specials_stay_put(fused(problems[i], CASE_BF16, ANYBLAS_ACTIVATION_GELU));
    }
}

/* With alpha = 0 the bias alone is GELU's argument, so the bound is that of the formula. */
Test(gemm_fused, gelu_is_right_from_tiny_to_huge_arguments)
{
    gemm_case c = fused((gemm_case){.m = 1025, .n = 1, .k = 1, .data = DATA_ONES}, CASE_F32,
                        ANYBLAS_ACTIVATION_GELU);
    c.alpha = 0;
    gemm_run run;
    REQUIRE(gemm_prepare(handle, &c, &run));
    for (int i = 0; i < c.m; i++) {
        const double size = i < 512 ? i / 43.0 : ldexp(1.1, (i - 512) / 2 - 129);
        operand_set(&run.bias, i, 0, i % 2 ? -size : size);
    }
    REQUIRE(operand_send(handle, &run.bias));
    REQUIRE(gemm_queue(handle, &run));
    expect_result(&run);
    gemm_release(&run);
}

Test(gemm_fused, gelu_of_an_infinity_is_its_limit)
{
    static const float arguments[] = {-INFINITY, INFINITY, NAN};
    gemm_case c = fused((gemm_case){.m = COUNT_OF(arguments), .n = 1, .k = 1, .data = DATA_ONES},
                        CASE_F32, ANYBLAS_ACTIVATION_GELU);
    gemm_run run;
    float got[COUNT_OF(arguments)];
    REQUIRE(gemm_prepare(handle, &c, &run));
    for (int i = 0; i < c.m; i++)
        operand_set(&run.bias, i, 0, arguments[i]);
    REQUIRE(operand_send(handle, &run.bias));
    REQUIRE(gemm_queue(handle, &run));
    REQUIRE(block_read(&run.c.block, operand_bytes(&run.c, run.c.first), got, sizeof got));
    cr_expect(got[0] == 0 && got[1] == INFINITY && isnan(got[2]), "%g %g %g", got[0], got[1],
              got[2]);
    gemm_release(&run);
}

/* Makes the call with the given assignments to `x`. */
#define EXPECT_REFUSED(status, word, ...)                                                         \
    do {                                                                                          \
        anyblasGemmDescriptor_t x = sound;                                                        \
        __VA_ARGS__;                                                                              \
        forget_last_error();                                                                      \
        expect_refusal(anyblasGemmFused(handle, &x), ANYBLAS_STATUS_##status, word, #__VA_ARGS__, \
                       __FILE__, __LINE__);                                                       \
    } while (0)

/* With beta = 1, a refused call that still ran would spoil the sound one that follows. */
Test(gemm_fused, bad_descriptors_are_refused)
{
    gemm_case c = fused(problems[0], CASE_F32, ANYBLAS_ACTIVATION_RELU);
    c.beta = 1;
    gemm_run run;
    value_room scalars;
    REQUIRE(gemm_prepare(handle, &c, &run));
    const anyblasGemmDescriptor_t sound = gemm_arguments_of(&run, &scalars);
    EXPECT_INVALID(anyblasGemmFused(handle, NULL), "descriptor");
    EXPECT_REFUSAL(anyblasGemmFused(NULL, &sound), ANYBLAS_STATUS_NOT_INITIALIZED, "handle");
    EXPECT_REFUSED(INVALID_VALUE, "reserved", x.reserved[0] = 1);
    EXPECT_REFUSED(INVALID_VALUE, "reserved", x.reserved[0] = 1);
    EXPECT_REFUSED(INVALID_VALUE, "reserved", x.reserved[COUNT_OF(x.reserved) - 1] = 1);
    EXPECT_REFUSED(INVALID_VALUE, "activation", x.activation = (anyblasActivation_t)3);
    EXPECT_REFUSED(INVALID_VALUE, "activation", x.activation = (anyblasActivation_t)-1);
    EXPECT_REFUSED(INVALID_VALUE, "bias", x.bias = (const char *)x.bias + 2);
    EXPECT_REFUSED(INVALID_VALUE, "batchCount", x.batchCount = -1);
    EXPECT_REFUSED(INVALID_VALUE, "batchCount",
                   x.batchCount = x.strideA = x.strideB = x.strideC = 0);
    EXPECT_REFUSED(NOT_SUPPORTED, "R_8I", x.Atype = ANYBLAS_R_8I);
    EXPECT_REFUSED(INVALID_VALUE, "ldc", x.ldc = x.m - 1);
    EXPECT_REFUSED(INVALID_VALUE, "alpha", x.alpha = NULL);
    EXPECT_REFUSED(INVALID_VALUE, "C", x.C = NULL);
    EXPECT_REFUSED(NOT_SUPPORTED, "Ctype", x.Ctype = ANYBLAS_R_16F);
    EXPECT_REFUSED(NOT_SUPPORTED, "computeType", x.computeType = 0);
    REQUIRE(anyblasGemmFused(handle, &sound));
    expect_result(&run);
    gemm_release(&run);
}

Test(gemm_fused, an_epilogue_that_the_type_lacks_is_not_supported)
{
    for (case_type type = 0; type < CASE_TYPES; type++) {
        gemm_case c = fused(problems[0], type, ANYBLAS_ACTIVATION_NONE);
        if (takes_gelu(type) || !device_has_type(type))
            continue;
        if (!takes_bias(type))
            EXPECT_REFUSAL(run_gemm_case(handle, &c).status, ANYBLAS_STATUS_NOT_SUPPORTED, "bias");
        c.bias = false;
        c.activation = takes_bias(type) ? ANYBLAS_ACTIVATION_GELU : ANYBLAS_ACTIVATION_RELU;
        EXPECT_REFUSAL(run_gemm_case(handle, &c).status, ANYBLAS_STATUS_NOT_SUPPORTED,
                       "activation");
    }
}

Test(gemm_fused, with_a_d_c_may_be_null_or_d_itself)
{
    gemm_run run;
    value_room scalars;
    gemm_case c = {.routine = GEMM_FUSED, .m = 5, .n = 6, .k = 7, .alpha = 1, .beta = 2};
    REQUIRE(gemm_prepare(handle, &c, &run));
    anyblasGemmDescriptor_t x = gemm_arguments_of(&run, &scalars);
    x.D = x.C;
    x.ldc++;
    EXPECT_INVALID(anyblasGemmFused(handle, &x), "ldc");
    x.ldc = 4;
    x.C = run.a.block.address;
    EXPECT_INVALID(anyblasGemmFused(handle, &x), "ldc");
    x.C = NULL;
    EXPECT_INVALID(anyblasGemmFused(handle, &x), "C");
    x.C = x.D;
    x.ldc = x.ldd--;
    EXPECT_INVALID(anyblasGemmFused(handle, &x), "ldd");
    x.ldd++;
    REQUIRE(anyblasGemmFused(handle, &x));
    expect_result(&run);

    REQUIRE(gemm_set_scalars(&run, 1, 0));
    x = gemm_arguments_of(&run, &scalars);
    x.D = x.C;
    x.C = NULL;
    REQUIRE(anyblasGemmFused(handle, &x));
    expect_result(&run);
    gemm_release(&run);
}

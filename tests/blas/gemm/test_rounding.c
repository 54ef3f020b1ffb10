/* Where values are rounded, and how. The interpreter stands in for the tensor cores it knows. */
#include "tests/interpreter/interpreter.h"
#include "tests/support/fixture.h"
#include "tests/support/kernels/catalogue.h"
#include "tests/support/kernels/listed.h"

#include <math.h>

TestSuite(gemm_rounding, .fini = close_handle);

static const char *const interpreted[] = {"sm_75", "sm_80", "sm_90a"};
enum { DEVICES = 1 + COUNT_OF(interpreted) };

static void open_device(const shard *part)
{
    if (part->index == 0)
        open_handle();
    else
        REQUIRE(interpreter_create_handle(
            &(interpreter_options){.target = interpreted[part->index - 1]}, &handle));
}

/* 16-bit outputs */

enum { SOME_NAN = 0x7fff };

/* 2 a + b / 2, which is exact in f32, rounds to `bits`. */
typedef struct {
    double a, b;
    uint16_t bits;
} rounding;

static const rounding f16_roundings[] = {
    {0.5, 0x1p-10, 0x3c00},     /* ties go to even, down */
    {0.5, 0x3p-10, 0x3c02},     /* and up */
    {0.5, 0x1.004p-10, 0x3c01}, /* just over a tie */
    {0.5, 0x1.ffcp-11, 0x3c00}, /* just under */
    {32752, 31, 0x7bff},        /* the largest */
    {32752, 32, 0x7c00},        /* a tie that overflows */
    {-65504, 0, 0xfc00},
    {0, 0x1p-23, 0x0001}, /* subnormal */
    {0, 0x1p-24, 0x0000},
    {0, -0x3p-24, 0x8002},
    {0x1p-15, -0x1p-24, 0x0400}, /* up to the smallest normal */
    {INFINITY, 1, 0x7c00},
    {1, -INFINITY, 0xfc00},
    {INFINITY, -INFINITY, SOME_NAN},
    {1, NAN, SOME_NAN},
};

/* The last rows are subnormal in f32 too, which Vulkan may flush. */
enum { BF16_SUBNORMAL_ROWS = 2 };
static const rounding bf16_roundings[] = {
    {0.5, 0x1p-7, 0x3f80},
    {0.5, 0x3p-7, 0x3f82},
    {0.5, 0x1.02p-7, 0x3f81},
    {0.5, 0x1.fep-8, 0x3f80},
    {0x1.fep126, 0x1.fep119, 0x7f7f},
    {0x1.fep126, 0x1p120, 0x7f80},
    {-0x1.fep126, -0x1p120, 0xff80},
    {INFINITY, 1, 0x7f80},
    {INFINITY, -INFINITY, SOME_NAN},
    {1, NAN, SOME_NAN},
    {0, 0x1p-132, 0x0001},
    {0, -0x3p-133, 0x8002},
};

static void expect_host_roundings(anyblasDataType_t type, const rounding *rows, int count)
{
    for (int i = 0; i < count; i++) {
        uint16_t bits = 0;
        value_write(type, &bits, 0, 2 * rows[i].a + rows[i].b / 2);
        cr_expect_eq(bits, rows[i].bits, "row %d gave %#x", i, bits);
    }
    for (int bits = 0; bits <= UINT16_MAX; bits++) {
        uint16_t again = (uint16_t)bits;
        const double value = value_read(type, &again, 0);
        value_write(type, &again, 0, value);
        if (again != (isnan(value) ? SOME_NAN : bits))
            cr_assert_fail("%#x came back as %#x", bits, again);
    }
}

Test(gemm_rounding, the_reference_rounds_to_the_known_bits)
{
    expect_host_roundings(ANYBLAS_R_16F, f16_roundings, COUNT_OF(f16_roundings));
    expect_host_roundings(ANYBLAS_R_16BF, bf16_roundings, COUNT_OF(bf16_roundings));
}

/* The two terms are at the two ends of k, so that a split has to add them. */
static void expect_roundings(const gemm_case *c, const rounding *rows, int count)
{
    gemm_run run;
    REQUIRE(gemm_prepare(handle, c, &run));
    for (int64_t i = 0; i < c->m; i++) {
        operand_set(&run.a, i, 0, rows[i % count].a);
        for (int64_t l = 1; l < c->k; l++)
            operand_set(&run.a, i, l, l == c->k - 1 ? rows[i % count].b : 0);
    }
    for (int64_t j = 0; j < c->n; j++) {
        operand_set(&run.b, 0, j, 2);
        operand_set(&run.b, c->k - 1, j, 0.5);
    }
    REQUIRE(operand_send(handle, &run.a));
    REQUIRE(operand_send(handle, &run.b));
    REQUIRE(gemm_queue(handle, &run));
    expect_result(&run);
    gemm_release(&run);
}

static bool is_nvidia(void)
{
    anyblasDeviceInfo_t info;
    REQUIRE(anyblasGetDevice(handle, &info));
    return is_ptx_target(info.target);
}

static void expect_both_types_rounded(gemm_case c, anyblasKernelKind_t kind)
{
    c.alpha = 1;
    c.data = DATA_ONES;
    c.yields_nan = true;
    c.a.order = c.b.order = BATCH_SHARED;
    c.type = CASE_F16;
    if (pin_kind(&c, kind))
        expect_roundings(&c, f16_roundings, COUNT_OF(f16_roundings));
    c.type = CASE_BF16;
    if (pin_kind(&c, kind))
        expect_roundings(&c, bf16_roundings,
                         COUNT_OF(bf16_roundings) - (is_nvidia() ? 0 : BF16_SUBNORMAL_ROWS));
}

/* Each kind of kernel stores whole vectors in one way, and single values in another. */
SHARDED_TEST(gemm_rounding, ties_overflow_subnormals_and_nans_in_16_bit_outputs, DEVICES)
{
    const gemm_case deep = {.m = 16, .n = 4, .k = 8192};
    const gemm_case batch = {.m = 16, .n = 4, .k = 8, .batch = 100, .routine = GEMM_STRIDED};
    open_device(part);
    for (anyblasKernelKind_t kind = 0; kind <= ANYBLAS_KERNEL_COOPERATIVE; kind++) {
        gemm_case c = kind == ANYBLAS_KERNEL_PACKED      ? batch
                      : kind == ANYBLAS_KERNEL_STREAMING ? deep
                                                         : (gemm_case){.m = 64, .n = 64, .k = 64};
        c.pedantic = kind < ANYBLAS_KERNEL_MMA;
        expect_both_types_rounded(c, kind);
        c.c.offset = 1;
        expect_both_types_rounded(c, kind);
    }
}

/* TF32 */

/* Values a little above 1, and what they round to: under a tie, over one, and two ties. */
enum { EXACTLY, ROUNDED };
static const double tf32_roundings[][2] = {
    {1 + 0x3p-13, 1}, {-1 - 0x3p-12, -1 - 0x1p-10}, {1 + 0x1p-11, 1}, {1 + 0x3p-11, 1 + 0x1p-9}};

static void fill_with(operand *x, int form)
{
    for (int64_t j = 0; j < x->columns; j++)
        for (int64_t i = 0; i < x->rows; i++)
            operand_set(x, i, j, tf32_roundings[j % COUNT_OF(tf32_roundings)][form]);
}

/* One operand is ones, so every sum is exact whether or not the other is rounded. */
static void expect_inputs(const gemm_case *c, bool in_b, bool rounded)
{
    gemm_run run;
    REQUIRE(gemm_prepare(handle, c, &run));
    operand *x = in_b ? &run.b : &run.a;
    fill_with(x, EXACTLY);
    REQUIRE(operand_send(handle, x));
    REQUIRE(gemm_queue_in_modes(handle, &run));
    if (rounded)
        fill_with(x, ROUNDED);
    expect_result(&run);
    gemm_release(&run);
}

static const gemm_case ones = {.m = 64, .n = 64, .k = 64, .alpha = 1, .data = DATA_ONES};

static void expect_rounded_on(anyblasKernelKind_t kind)
{
    for (int i = 0; i < 2 * TRANSPOSES; i++) {
        gemm_case c = ones;
        c.type = CASE_TF32;
        c.transa = i & 2 ? ANYBLAS_OP_T : ANYBLAS_OP_N;
        c.transb = i & 4 ? ANYBLAS_OP_T : ANYBLAS_OP_N;
        c.ex = i % 3 == 0;
        if (pin_kind(&c, kind))
            expect_inputs(&c, i & 1, true);
    }
    REQUIRE(anyblasSetGemmAlgorithm(handle, NULL));
}

SHARDED_TEST(gemm_rounding, tf32_is_used_only_when_asked_for_and_rounds_to_nearest_even, DEVICES)
{
    open_device(part);
    expect_rounded_on(ANYBLAS_KERNEL_MMA);
    expect_rounded_on(ANYBLAS_KERNEL_WARPGROUP);

    gemm_case c = ones;
    expect_inputs(&c, false, false);
    c.ex = true;
    expect_inputs(&c, true, false);
    REQUIRE(anyblasSetMathMode(handle, ANYBLAS_TENSOR_OP_MATH));
    expect_inputs(&c, false, false);

    /* Where the mode and the compute type disagree, the pedantic one wins. */
    REQUIRE(anyblasSetMathMode(handle, ANYBLAS_PEDANTIC_MATH));
    c.type = CASE_TF32;
    expect_inputs(&c, false, false);
    REQUIRE(anyblasSetMathMode(handle, ANYBLAS_TF32_TENSOR_OP_MATH));
    c.pedantic = true;
    expect_inputs(&c, false, false);

    c = ones;
    c.type = CASE_C32;
    expect_inputs(&c, false, false);
}

Test(gemm_rounding, a_pinned_tensor_core_kernel_obeys_the_modes)
{
    REQUIRE(interpreter_create_handle(&(interpreter_options){.target = "sm_90a"}, &handle));
    static const case_type types[] = {CASE_TF32, CASE_F16_HALF_SCALARS, CASE_BF16, CASE_I8,
                                      CASE_F64};
    for (int i = 0; i < COUNT_OF(types); i++) {
        gemm_case c = ones;
        c.type = types[i];
        cr_assert(pin_kind(&c, ANYBLAS_KERNEL_MMA));
        expect_gemm(&c);
        c.pedantic = true;
        EXPECT_REFUSAL(run_gemm_case(handle, &c).status, ANYBLAS_STATUS_NOT_SUPPORTED, "pedantic");
        c.ex = true;
        EXPECT_REFUSAL(run_gemm_case(handle, &c).status, ANYBLAS_STATUS_NOT_SUPPORTED, "pedantic");
        EXPECT_REFUSAL(run_gemm_case(handle, &ones).status, ANYBLAS_STATUS_NOT_SUPPORTED, "");
    }
}

/* Complex scalars */

/* C = 1 * (ones * ones) + 1 * (Inf + 3i), and then 1 * (Inf + Inf i) with C unread. */
static void expect_infinities_kept(gemm_case c)
{
    const anyblasDataType_t type = traits_of(c.type)->output;
    gemm_run run;
    REQUIRE(gemm_prepare(handle, &c, &run));
    operand *x = c.beta != 0 ? &run.c : &run.a;
    value_write(type, x->host, 2 * x->first, INFINITY);
    value_write(type, x->host, 2 * x->first + 1, 3);
    REQUIRE(operand_send(handle, x));
    REQUIRE(gemm_queue_in_modes(handle, &run));
    value_room got;
    REQUIRE(block_read(&run.c.block, operand_bytes(&run.c, run.c.first), &got,
                       operand_bytes(&run.c, 1)));
    cr_expect_eq(value_read(type, &got, 0), INFINITY, "%s", describe_gemm(&c, NULL).text);
    cr_expect_eq(value_read(type, &got, 1), c.beta != 0 ? 3 + 2 * (double)c.k : INFINITY, "%s",
                 describe_gemm(&c, NULL).text);
    gemm_release(&run);
}

SHARDED_TEST(gemm_rounding, a_complex_scalar_of_1_makes_no_nan_of_an_infinity, DEVICES)
{
    static const gemm_case shapes[] = {{.m = 64, .n = 64, .k = 64},
                                       {.m = 4, .n = 1, .k = 8192},
                                       {.m = 4, .n = 4, .k = 4, .batch = 100}};
    open_device(part);
    for (int i = 0; i < 4 * COUNT_OF(shapes); i++) {
        gemm_case c = shapes[i / 4];
        c.type = i & 1 ? CASE_C64 : CASE_C32;
        c.routine = GEMM_STRIDED;
        c.data = DATA_ONES;
        c.alpha = 1;
        c.beta = i & 2 ? 1 : 0;
        c.device_scalars = i % 3 == 0;
        if (device_has_type(c.type))
            expect_infinities_kept(c);
    }
}

/* An operand that is not inside one live allocation is refused by name, and nothing is queued. */
#include "tests/support/user_fixture.h"

enum { N = 8, COUNT = N * N };

static const float two = 2, zero = 0;
static float *a, *b, *c, *freed;

static float *put_ones(int count)
{
    double ones[2 * COUNT];
    for (int i = 0; i < count; i++)
        ones[i] = 1;
    return put_numbers(ANYBLAS_R_32F, ones, count);
}

static float *allocate(size_t bytes)
{
    void *memory = NULL;
    REQUIRE(anyblasMallocZeroed(handle, &memory, bytes));
    return memory;
}

/* The three matrices are neighbours, with nothing between them. */
static void open_vulkan(void)
{
    if (anyblasCreateOnDevice(&handle, "vulkan") != ANYBLAS_STATUS_SUCCESS)
        cr_skip_test("there is no Vulkan device");
    a = put_ones(COUNT);
    b = put_ones(COUNT);
    c = put_ones(COUNT);
    freed = allocate(1 << 20) + (1 << 17);
    REQUIRE(anyblasFree(handle, freed - (1 << 17)));
}

static void expect_all(const float *matrix, double want)
{
    double got[COUNT];
    get_numbers(ANYBLAS_R_32F, matrix, got, COUNT);
    for (int i = 0; i < COUNT; i++)
        cr_assert_eq(got[i], want, "element %d", i);
}

TestSuite(vulkan_bounds, .init = open_vulkan, .fini = close_user_place);

static anyblasGemmDescriptor_t sound_gemm(void)
{
    return (anyblasGemmDescriptor_t){.m = N,
                                     .n = N,
                                     .k = N,
                                     .batchCount = 1,
                                     .alpha = &two,
                                     .beta = &two,
                                     .A = a,
                                     .B = b,
                                     .C = c,
                                     .lda = N,
                                     .ldb = N,
                                     .ldc = N,
                                     .ldd = N,
                                     .Atype = ANYBLAS_R_32F,
                                     .Btype = ANYBLAS_R_32F,
                                     .Ctype = ANYBLAS_R_32F,
                                     .computeType = ANYBLAS_COMPUTE_32F};
}

#define EXPECT_GEMM_REFUSED(name, ...)                      \
    do {                                                    \
        anyblasGemmDescriptor_t d = sound_gemm();           \
        __VA_ARGS__;                                        \
        EXPECT_INVALID(anyblasGemmFused(handle, &d), name); \
    } while (0)

Test(vulkan_bounds, gemm_names_the_operand_that_leaves_its_allocation)
{
    EXPECT_GEMM_REFUSED("A", d.A = freed);
    EXPECT_GEMM_REFUSED("A", d.A = &two);
    EXPECT_GEMM_REFUSED("B", d.B = b + 1);
    EXPECT_GEMM_REFUSED("C", d.ldc = 1 << 28);
    EXPECT_GEMM_REFUSED("A", d.batchCount = 2, d.strideA = COUNT);
    EXPECT_GEMM_REFUSED("B", d.batchCount = 2, d.strideB = -1);
    EXPECT_GEMM_REFUSED("bias", d.bias = a + COUNT - N + 1);
    EXPECT_GEMM_REFUSED("D", d.D = freed);
    EXPECT_GEMM_REFUSED("C", d.D = c, d.C = freed);
    expect_all(c, 1);
}

Test(vulkan_bounds, so_are_device_scalars_and_the_workspace)
{
    REQUIRE(anyblasSetPointerMode(handle, ANYBLAS_POINTER_MODE_DEVICE));
    EXPECT_GEMM_REFUSED("alpha", d.beta = a);
    EXPECT_GEMM_REFUSED("beta", d.alpha = a);
    EXPECT_GEMM_REFUSED("A", d.alpha = d.beta = a, d.A = NULL);
    EXPECT_INVALID(anyblasSscal(handle, N, freed, c, 1), "alpha");
    EXPECT_INVALID(anyblasSnrm2(handle, N, a, 1, freed), "result");
    REQUIRE(anyblasSetPointerMode(handle, ANYBLAS_POINTER_MODE_HOST));
    void *workspace = allocate(1024);
    EXPECT_INVALID(anyblasSetWorkspace(handle, workspace, 1025), "workspace");
    REQUIRE(anyblasSetWorkspace(handle, workspace, 1024));
    REQUIRE(anyblasFree(handle, workspace));
    EXPECT_GEMM_REFUSED("workspace", (void)0);
    expect_all(c, 1);
}

Test(vulkan_bounds, factors_that_are_not_read_may_be_anywhere)
{
    anyblasGemmDescriptor_t d = sound_gemm();
    d.A = d.B = freed;
    d.alpha = &zero;
    REQUIRE(anyblasGemmFused(handle, &d));
    REQUIRE(anyblasSetPointerMode(handle, ANYBLAS_POINTER_MODE_DEVICE));
    d.alpha = put_numbers(ANYBLAS_R_32F, &(double){0}, 1);
    d.beta = put_numbers(ANYBLAS_R_32F, &(double){3}, 1);
    REQUIRE(anyblasGemmFused(handle, &d));
    expect_all(c, 6);
}

static anyblasStatus_t multiply_arrays(float *second_b, int count)
{
    float *const pointers[] = {a, a, b, second_b, c, put_ones(COUNT)};
    void *arrays = NULL;
    REQUIRE(anyblasMallocFrom(handle, &arrays, (const void *)pointers, sizeof pointers));
    const anyblasStatus_t status = anyblasSgemmBatched(
        handle, ANYBLAS_OP_N, ANYBLAS_OP_N, N, N, N, &two, (const float **)arrays, N,
        (const float **)arrays + 2, N, &zero, (float **)arrays + 4, N, count);
    REQUIRE(anyblasFree(handle, arrays));
    return status;
}

Test(vulkan_bounds, an_array_of_pointers_is_checked_with_each_of_its_matrices)
{
    EXPECT_INVALID(multiply_arrays(freed, 2), "Barray[1]");
    EXPECT_INVALID(multiply_arrays(b + 1, 2), "Barray[1]");
    EXPECT_INVALID(multiply_arrays(b, 7), "Aarray");
    expect_all(c, 1);
    REQUIRE(multiply_arrays(b, 2));
    expect_all(c, 2 * N);
}

Test(vulkan_bounds, routines_are_checked_too)
{
    EXPECT_INVALID(anyblasSscal(handle, 2 * COUNT, &two, b, 1), "x");
    EXPECT_INVALID(anyblasSaxpy(handle, COUNT, &two, a, 1, b, -2), "y");
    EXPECT_INVALID(anyblasSgemv(handle, ANYBLAS_OP_N, N, N, &two, a, N + 1, b, 1, &two, c, 1), "A");
    expect_all(b, 1);
    expect_all(c, 1);
}

Test(vulkan_bounds, an_expression_is_checked_along_strides_of_either_sign)
{
    const anyblasTensor_t x = {
        .name = "x", .type = ANYBLAS_R_32F, .rank = 2, .shape = {N, N}, .strides = {-N, 1}};
    anyblasExpression_t doubled = NULL;
    REQUIRE(anyblasExpressionCreate(handle, "2 * x", 1, &x, &doubled));
    const float *last_row = b + COUNT - N;
    EXPECT_INVALID(anyblasExpressionRun(handle, doubled, 1, (const void *[]){last_row - 1}, c),
                   "input");
    EXPECT_INVALID(anyblasExpressionRun(handle, doubled, 1, (const void *[]){last_row + 1}, c),
                   "input");
    EXPECT_INVALID(anyblasExpressionRun(handle, doubled, 1, (const void *[]){last_row}, c + 1),
                   "result");
    expect_all(c, 1);
    REQUIRE(anyblasExpressionRun(handle, doubled, 1, (const void *[]){last_row}, c));
    expect_all(c, 2);
    REQUIRE(anyblasExpressionDestroy(doubled));
}

Test(vulkan_bounds, a_built_kernels_buffer_must_be_live)
{
    anyblasBuilder_t builder = NULL;
    anyblasKernel_t kernel = NULL;
    REQUIRE(anyblasBuilderCreate(&builder, "idle", 1, 1, 1));
    anyblasBuildParameter(builder, ANYBLAS_PARAMETER_WRITABLE, ANYBLAS_R_32F);
    REQUIRE(anyblasKernelCreateFromBuilder(handle, builder, &kernel));
    EXPECT_INVALID(anyblasKernelLaunch(handle, kernel, 1, 1, 1, 1, (const void *[]){freed}),
                   "argument");
    REQUIRE(anyblasKernelLaunch(handle, kernel, 1, 1, 1, 1, (const void *[]){c + COUNT - 1}));
    REQUIRE(anyblasKernelDestroy(kernel));
    REQUIRE(anyblasBuilderDestroy(builder));
}

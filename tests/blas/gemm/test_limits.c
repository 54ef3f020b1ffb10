/* Inputs that have broken other libraries. */
#include "tests/support/fixture.h"

#include <stdlib.h>

DEVICE_SUITE(gemm_limits);

static const float zero = 0, one = 1;

/* All ones, so that every element must be exactly k. */
static void expect_all_k(gemm_case c)
{
    c.alpha = 1;
    c.data = DATA_ONES;
    expect_gemm(&c);
}

static device_block floats_on_device(const float *values, int64_t count)
{
    device_block block;
    REQUIRE(block_allocate(handle, (size_t)count * sizeof(float), false, &block));
    REQUIRE(block_write(&block, 0, values, (size_t)count * sizeof(float)));
    return block;
}

/* That of the sparse matrices below. Its scalars are floats. */
static anyblasDataType_t type;

/* Holds `values`, `spacing` elements apart. */
static device_block spread_on_device(const double *values, int64_t count, int64_t spacing)
{
    const size_t size = (size_t)value_bytes(type);
    const size_t bytes = (size_t)((count - 1) * spacing + 1) * size;
    device_block block;
    const anyblasStatus_t status = block_allocate(handle, bytes, true, &block);
    if (status == ANYBLAS_STATUS_ALLOC_FAILED)
        cr_skip_test("the device cannot allocate %zu GiB at once", bytes >> 30);
    REQUIRE(status);
    for (int64_t i = 0; i < count; i++) {
        value_room room;
        value_write(type, &room, 0, values[i]);
        REQUIRE(block_write(&block, (size_t)(i * spacing) * size, &room, size));
    }
    return block;
}

static double read_element(const device_block *block, int64_t element)
{
    const size_t size = (size_t)value_bytes(type);
    value_room room;
    REQUIRE(block_read(block, (size_t)element * size, &room, size));
    return value_read(type, &room, 0);
}

static void *element_address(const device_block *block, int64_t element)
{
    return (char *)block->address + element * value_bytes(type);
}

/* Fills in the types, alpha, and leading dimensions of 1. */
static void multiply(anyblasGemmDescriptor_t x)
{
    x.Atype = x.Btype = x.Ctype = type;
    x.computeType = ANYBLAS_COMPUTE_32F;
    x.alpha = &one;
    x.lda = MAX(x.lda, 1);
    x.ldb = MAX(x.ldb, 1);
    x.ldc = MAX(x.ldc, 1);
    REQUIRE(call_entry_point(handle, x.batchCount ? GEMM_STRIDED : GEMM_SINGLE,
                             type == ANYBLAS_R_32F ? 'S' : 0, &x));
}

SHARDED_TEST(gemm_limits, offsets_beyond_32_bits, 2)
{
    const int64_t ld = INT64_C(1) << 30;
    type = part->index ? ANYBLAS_R_16F : ANYBLAS_R_32F;
    device_block wide = spread_on_device((double[]){1, 2, 3}, 3, ld);
    device_block ones = spread_on_device((double[]){1, 1, 1}, 3, 1);
    device_block c = spread_on_device((double[]){0, 0}, 2, 1);
    multiply((anyblasGemmDescriptor_t){.m = 1,
                                       .n = 1,
                                       .k = 3,
                                       .A = wide.address,
                                       .lda = ld,
                                       .B = ones.address,
                                       .ldb = 3,
                                       .beta = &zero,
                                       .C = c.address});
    multiply((anyblasGemmDescriptor_t){.transb = ANYBLAS_OP_T,
                                       .m = 1,
                                       .n = 1,
                                       .k = 3,
                                       .A = ones.address,
                                       .B = wide.address,
                                       .ldb = ld,
                                       .beta = &zero,
                                       .C = element_address(&c, 1)});
    cr_expect_eq(read_element(&c, 0), 6);
    cr_expect_eq(read_element(&c, 1), 6);

    multiply((anyblasGemmDescriptor_t){.m = 1,
                                       .n = 3,
                                       .k = 1,
                                       .A = ones.address,
                                       .B = ones.address,
                                       .beta = &one,
                                       .C = wide.address,
                                       .ldc = ld});
    for (int j = 0; j < 3; j++)
        cr_expect_eq(read_element(&wide, j * ld), j + 2, "column %d of C", j);
    block_free(&wide);
    block_free(&ones);
    block_free(&c);
}

SHARDED_TEST(gemm_limits, strides_beyond_32_bits, 2)
{
    const int64_t stride = INT64_C(1) << 31;
    type = part->index ? ANYBLAS_R_16F : ANYBLAS_R_32F;
    device_block a = spread_on_device((double[]){2, 3}, 2, stride);
    device_block b = spread_on_device((double[]){5, 7}, 2, 1);
    device_block c = spread_on_device((double[]){0, 0}, 2, 1);
    anyblasGemmDescriptor_t x = {.m = 1,
                                 .n = 1,
                                 .k = 1,
                                 .batchCount = 2,
                                 .A = a.address,
                                 .strideA = stride,
                                 .B = b.address,
                                 .strideB = 1,
                                 .beta = &zero,
                                 .C = c.address,
                                 .strideC = 1};
    multiply(x);
    cr_expect_eq(read_element(&c, 0), 10);
    cr_expect_eq(read_element(&c, 1), 21);

    x.A = c.address;
    x.strideA = 1;
    x.beta = &one;
    x.C = element_address(&a, stride);
    x.strideC = -stride;
    multiply(x);
    cr_expect_eq(read_element(&a, stride), 5 * 10 + 3);
    cr_expect_eq(read_element(&a, 0), 7 * 21 + 2);
    block_free(&a);
    block_free(&b);
    block_free(&c);
}

SHARDED_TEST(gemm_limits, mixed_alignment, 3)
{
    gemm_case c = {CASE_F16,  .transa = ANYBLAS_OP_T, .m = 5120, .n = 26,
                   .k = 2560, .periodic = true};
    arrangement *const operands[] = {&c.a, &c.b, &c.c};
    operands[part->index]->offset = 1;
    expect_all_k(c);
}

/* Half way, the sum is 2^19, which no half holds. */
Test(gemm_limits, sums_are_wider_than_halves)
{
    const gemm_case c = {CASE_F16_HALF_SCALARS, .m = 1, .n = 1, .k = 2048, .alpha = 1,
                         .data = DATA_ONES};
    gemm_run run;
    REQUIRE(gemm_prepare(handle, &c, &run));
    for (int64_t l = 0; l < c.k; l++) {
        operand_set(&run.a, 0, l, 512);
        operand_set(&run.b, l, 0, l < c.k / 2 ? 1 : -1);
    }
    REQUIRE(operand_send(handle, &run.a));
    REQUIRE(operand_send(handle, &run.b));
    REQUIRE(gemm_queue(handle, &run));
    cr_expect_eq(expect_result(&run).value, 0);
    gemm_release(&run);
}

Test(gemm_limits, more_products_than_a_grid_axis_holds)
{
    expect_all_k((gemm_case){.routine = GEMM_STRIDED, .m = 225, .n = 1, .k = 4, .batch = 65536});
}

Test(gemm_limits, more_columns_than_a_grid_axis_holds)
{
    expect_all_k((gemm_case){.m = 1, .n = 2703360, .k = 2});
}

Test(gemm_limits, zero_beta_with_c_full_of_nan)
{
    expect_all_k((gemm_case){.transa = ANYBLAS_OP_T, .m = 33, .n = 33, .k = 16});
    expect_all_k((gemm_case){.m = 8, .n = 8, .k = 20000});
}

/* Lavapipe 22.3 silently ends loops after 65,535 trips. */
Test(gemm_limits, long_loops)
{
    expect_all_k((gemm_case){.m = 2, .n = 2, .k = 300000});
}

/* With no room for partial sums, k cannot be split among blocks. */
Test(gemm_limits, long_loops_with_no_workspace)
{
    device_block workspace;
    REQUIRE(block_allocate(handle, 256, false, &workspace));
    REQUIRE(anyblasSetWorkspace(handle, workspace.address, 0));
    expect_all_k((gemm_case){.m = 2, .n = 2, .k = 300000});
    expect_gemm(
        &(gemm_case){.m = 1, .n = 3, .k = 1500001, .alpha = 1, .beta = 2, .data = DATA_INTEGERS});
    block_free(&workspace);
}

/* 1024.5 has 12 significant bits, and TF32 keeps 11. */
static void expect_no_tf32(int64_t n)
{
    float *matrix = host_array(n * n, sizeof(float));
    for (int64_t i = 0; i < n; i++)
        matrix[i + i * n] = 1024.5F;
    device_block a = floats_on_device(matrix, n * n);
    for (int64_t i = 0; i < n; i++)
        matrix[i + i * n] = 1;
    device_block b = floats_on_device(matrix, n * n);
    device_block c = floats_on_device(matrix, n * n);

    REQUIRE(anyblasSgemm(handle, ANYBLAS_OP_N, ANYBLAS_OP_N, n, n, n, &one, a.address, n, b.address,
                         n, &zero, c.address, n));
    REQUIRE(block_read(&c, 0, matrix, (size_t)(n * n) * sizeof(float)));
    int64_t wrong = 0;
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = 0; i < n; i++)
            wrong += matrix[i + j * n] != (i == j ? 1024.5F : 0);
    cr_expect_eq(wrong, 0);
    block_free(&a);
    block_free(&b);
    block_free(&c);
    free(matrix);
}

Test(gemm_limits, no_silent_tf32_at_256)
{
    expect_no_tf32(256);
}

Test(gemm_limits, no_silent_tf32_at_4096)
{
    if (runs_on_cpu(handle))
        cr_skip_test("4096^3 needs a GPU");
    expect_no_tf32(4096);
}

/* Inputs that have broken other libraries. */
#include "fixture.h"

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

/* Holds `values`, `spacing` elements apart. */
static device_block spread_on_device(const float *values, size_t count, size_t spacing)
{
    const size_t bytes = ((count - 1) * spacing + 1) * sizeof(float);
    device_block block;
    const anyblasStatus_t status = block_allocate(handle, bytes, true, &block);
    if (status == ANYBLAS_STATUS_ALLOC_FAILED)
        cr_skip_test("the device cannot allocate %zu GiB at once", bytes >> 30);
    REQUIRE(status);
    for (size_t i = 0; i < count; i++)
        REQUIRE(block_write(&block, i * spacing * sizeof(float), &values[i], sizeof(float)));
    return block;
}

static float read_float(const device_block *block, size_t element)
{
    float value = 0;
    REQUIRE(block_read(block, element * sizeof value, &value, sizeof value));
    return value;
}

Test(gemm_limits, offsets_beyond_32_bits)
{
    const int64_t ld = INT64_C(1) << 30;
    device_block wide = spread_on_device((float[]){1, 2, 3}, 3, (size_t)ld);
    device_block ones = floats_on_device((float[]){1, 1, 1}, 3);
    device_block c = floats_on_device((float[]){0, 0}, 2);
    REQUIRE(anyblasSgemm(handle, ANYBLAS_OP_N, ANYBLAS_OP_N, 1, 1, 3, &one, wide.address, ld,
                         ones.address, 3, &zero, c.address, 1));
    REQUIRE(anyblasSgemm(handle, ANYBLAS_OP_N, ANYBLAS_OP_T, 1, 1, 3, &one, ones.address, 1,
                         wide.address, ld, &zero, (float *)c.address + 1, 1));
    cr_expect_eq(read_float(&c, 0), 6);
    cr_expect_eq(read_float(&c, 1), 6);

    REQUIRE(anyblasSgemm(handle, ANYBLAS_OP_N, ANYBLAS_OP_N, 1, 3, 1, &one, ones.address, 1,
                         ones.address, 1, &one, wide.address, ld));
    for (size_t j = 0; j < 3; j++)
        cr_expect_eq(read_float(&wide, j * (size_t)ld), (float)j + 2, "column %zu of C", j);
    block_free(&wide);
    block_free(&ones);
    block_free(&c);
}

Test(gemm_limits, strides_beyond_32_bits)
{
    const int64_t stride = INT64_C(1) << 31;
    device_block a = spread_on_device((float[]){2, 3}, 2, (size_t)stride);
    device_block b = floats_on_device((float[]){5, 7}, 2);
    device_block c = floats_on_device((float[]){0, 0}, 2);
    REQUIRE(anyblasSgemmStridedBatched(handle, ANYBLAS_OP_N, ANYBLAS_OP_N, 1, 1, 1, &one, a.address,
                                       1, stride, b.address, 1, 1, &zero, c.address, 1, 1, 2));
    cr_expect_eq(read_float(&c, 0), 10);
    cr_expect_eq(read_float(&c, 1), 21);

    REQUIRE(anyblasSgemmStridedBatched(handle, ANYBLAS_OP_N, ANYBLAS_OP_N, 1, 1, 1, &one, b.address,
                                       1, 1, c.address, 1, 1, &one, (float *)a.address + stride, 1,
                                       -stride, 2));
    cr_expect_eq(read_float(&a, (size_t)stride), 5 * 10 + 3);
    cr_expect_eq(read_float(&a, 0), 7 * 21 + 2);
    block_free(&a);
    block_free(&b);
    block_free(&c);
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

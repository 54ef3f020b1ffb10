/* The three GEMM routines, with the heuristic choosing the kernel. */
#include "tests/support/fixture.h"
#include "tests/support/gemm/common_cases.h"
#include "tests/support/random.h"

#include <math.h>

DEVICE_SUITE(gemm);

/* Runs every family with the scalars on the host, and then on the device. */
static void expect_families(float alpha, float beta, float c_fill)
{
    for (int i = 0; i < 2 * FAMILY_CASES; i++) {
        gemm_case c = family_cases[i / 2];
        c.alpha = alpha;
        c.beta = beta;
        c.c_fill = c_fill;
        c.device_scalars = i % 2;
        c.c.padding = 3;
        expect_gemm(&c);
    }
}

Test(gemm, scales_by_alpha_and_beta)
{
    expect_families(1, 1, 0);
    expect_families(-0.5F, 2, 0);
}

Test(gemm, zero_beta_ignores_nan_and_infinity_in_c)
{
    expect_families(2, 0, NAN);
    expect_families(2, -0.0F, INFINITY);
}

Test(gemm, zero_alpha_ignores_nan_in_a_and_b)
{
    expect_families(0, 2, 0);
    expect_families(-0.0F, 1, 0);
    expect_families(0, 0, NAN);
}

Test(gemm, zero_alpha_on_the_device_reads_neither_a_nor_b)
{
    void *const unmapped = (void *)4096;
    REQUIRE(anyblasSetPointerMode(handle, ANYBLAS_POINTER_MODE_DEVICE));
    for (int i = 0; i < FAMILY_CASES; i++) {
        gemm_case c = family_cases[i];
        c.beta = 2;
        c.device_scalars = true;
        gemm_run run;
        REQUIRE(gemm_prepare(handle, &c, &run));
        gemm_run blind = run;
        blind.a.block.address = blind.a.pointers.address = unmapped;
        blind.b.block.address = blind.b.pointers.address = unmapped;
        REQUIRE(gemm_queue(handle, &blind));
        expect_result(&run);
        gemm_release(&run);
    }
}

Test(gemm, zero_k_scales_c)
{
    for (int i = 0; i < 4 * FAMILY_CASES; i++) {
        gemm_case c = family_cases[i / 4];
        c.k = 0;
        c.alpha = 3;
        c.beta = i % 2 ? 0 : 2;
        c.device_scalars = i / 2 % 2;
        expect_gemm(&c);
    }
}

Test(gemm, zero_k_ignores_an_infinite_alpha)
{
    for (int on_device = 0; on_device < 2; on_device++) {
        const gemm_case c = {.m = 9, .n = 7, .alpha = 1, .beta = 2, .device_scalars = on_device};
        gemm_run run;
        REQUIRE(gemm_prepare(handle, &c, &run));
        REQUIRE(anyblasSetPointerMode(handle, (anyblasPointerMode_t)on_device));
        REQUIRE(gemm_set_scalars(&run, INFINITY, 2));
        REQUIRE(gemm_queue(handle, &run));
        run.spec.alpha = 0;
        expect_result(&run);
        gemm_release(&run);
    }
}

Test(gemm, conjugate_transpose_is_transpose_on_real_data)
{
    gemm_case c = {.m = 33, .n = 21, .k = 19, .alpha = 1};
    c.transa = c.transb = ANYBLAS_OP_T;
    const uint64_t transposed = expect_gemm(&c).result_hash;
    c.transa = c.transb = ANYBLAS_OP_C;
    cr_expect_eq(expect_gemm(&c).result_hash, transposed);
}

Test(gemm, host_scalars_are_read_at_the_call)
{
    gemm_run run;
    value_room scalars;
    REQUIRE(gemm_prepare(handle, &(gemm_case){.m = 64, .n = 64, .k = 64, .alpha = 2}, &run));
    const anyblasGemmDescriptor_t arguments = gemm_arguments_of(&run, &scalars);
    REQUIRE(call_entry_point(handle, GEMM_SINGLE, 'S', &arguments));
    scalars.floats[0] = scalars.floats[1] = NAN;
    expect_result(&run);
    gemm_release(&run);
}

Test(gemm, nan_and_infinity_reach_their_own_row_and_column_only)
{
    for (int i = 0; i < FAMILY_CASES; i++)
        expect_specials_stay_put(family_cases[i]);
}

/* The first call computes alpha, and nothing waits for it. */
Test(gemm, device_scalars_are_read_when_the_kernel_runs)
{
    const gemm_case dot = {.m = 1, .n = 1, .k = 4, .alpha = 1, .data = DATA_ONES};
    const gemm_case scaled = {.m = 64, .n = 64, .k = 64, .alpha = -1, .device_scalars = true};
    gemm_run first, second;
    REQUIRE(gemm_prepare(handle, &dot, &first));
    REQUIRE(gemm_prepare(handle, &scaled, &second));

    REQUIRE(anyblasSgemm(handle, ANYBLAS_OP_N, ANYBLAS_OP_N, 1, 1, 4, &(float){1},
                         operand_address(&first.a), 1, operand_address(&first.b), 4, &(float){0},
                         second.scalars.address, 1));
    REQUIRE(anyblasSetPointerMode(handle, ANYBLAS_POINTER_MODE_DEVICE));
    REQUIRE(gemm_queue(handle, &second));
    second.spec.alpha = 4;
    expect_result(&second);
    gemm_release(&first);
    gemm_release(&second);
}

/* Each call adds A * B to C, and so must see all of the one before. */
Test(gemm, calls_on_a_stream_run_in_order)
{
    enum { CALLS = 16 };
    for (int i = 0; i < FAMILY_CASES; i++) {
        gemm_case c = family_cases[i];
        c.alpha = c.beta = 1;
        c.data = DATA_INTEGERS;
        gemm_run run;
        REQUIRE(gemm_prepare(handle, &c, &run));
        for (int call = 0; call < CALLS; call++)
            REQUIRE(gemm_queue(handle, &run));
        run.spec.alpha = CALLS;
        expect_result(&run);
        gemm_release(&run);
    }
}

Test(gemm, the_same_call_gives_the_same_bits_on_any_stream)
{
    anyblasStream_t stream = NULL;
    REQUIRE(anyblasStreamCreate(handle, &stream));
    for (int i = 0; i < FAMILY_CASES; i++) {
        gemm_case c = family_cases[i];
        c.alpha = 0.3F;
        c.beta = 0.7F;
        c.data = DATA_RANDOM;
        const uint64_t first = expect_gemm(&c).result_hash;
        for (int again = 1; again <= 4; again++) {
            REQUIRE(anyblasSetStream(handle, again % 2 ? stream : NULL));
            cr_expect_eq(expect_gemm(&c).result_hash, first, "family %d, repeat %d", i, again);
        }
    }
    REQUIRE(anyblasStreamDestroy(handle, stream));
}

Test(gemm, any_operand_may_be_off_by_an_element)
{
    for (int i = 0; i < 3 * 3; i++) {
        gemm_case c = {.m = 72, .n = 40, .k = 48, .alpha = 1, .beta = 1};
        arrangement *const operands[] = {&c.a, &c.b, &c.c};
        operands[i / 3]->offset = 1 + i % 3;
        expect_gemm(&c);
    }
}

/* Both a batch that packs several products into a block, and one that does not. */
static const gemm_case batches[] = {
    {.m = 4, .n = 4, .k = 4, .batch = 2053, .alpha = 2, .beta = -1},
    {.m = 48, .n = 36, .k = 40, .batch = 5, .alpha = 2, .beta = -1},
    {.m = 8, .n = 4, .k = 4096, .batch = 3, .alpha = 2, .beta = -1, .data = DATA_INTEGERS},
};

static void expect_batches(gemm_routine routine, arrangement a, arrangement b, arrangement c)
{
    for (int i = 0; i < COUNT_OF(batches); i++) {
        gemm_case batch = batches[i];
        batch.routine = routine;
        batch.a = a;
        batch.b = b;
        batch.c = c;
        expect_gemm(&batch);
    }
}

Test(gemm, strides_may_be_negative_or_zero)
{
    const arrangement forward = {0}, backward = {.order = BATCH_BACKWARD};
    const arrangement shared = {.order = BATCH_SHARED};
    expect_batches(GEMM_STRIDED, backward, backward, backward);
    expect_batches(GEMM_STRIDED, shared, backward, forward);
    expect_batches(GEMM_STRIDED, forward, shared, backward);
    expect_batches(GEMM_STRIDED, shared, shared, forward);
}

Test(gemm, a_stride_alone_may_break_alignment)
{
    const arrangement even = {0}, odd = {.gap = 1};
    expect_batches(GEMM_STRIDED, odd, even, even);
    expect_batches(GEMM_STRIDED, even, odd, even);
    expect_batches(GEMM_STRIDED, even, even, odd);
}

Test(gemm, pointer_arrays_may_mix_alignments)
{
    const arrangement even = {0}, uneven = {.order = BATCH_UNEVEN};
    expect_batches(GEMM_POINTERS, even, even, even);
    expect_batches(GEMM_POINTERS, uneven, uneven, uneven);
    expect_batches(GEMM_POINTERS, (arrangement){.order = BATCH_SHARED}, uneven,
                   (arrangement){.order = BATCH_BACKWARD, .offset = 1});
}

SHARDED_TEST(gemm, random_calls, 4)
{
    random_source source = random_start((uint64_t)part->index);
    for (int i = 0; i < (testing_in_full() ? 100 : 16); i++) {
        const gemm_case c = random_case(&source, CASE_F32);
        expect_gemm(&c);
    }
}

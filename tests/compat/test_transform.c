/* cublasLtMatrixTransform. cuBLAS has kernels for only some pairs of types and of orders. */
#include "tests/compat/transform_case.h"
#include "tests/support/user_fixture.h"

#include <math.h>
#include <stdlib.h>

COMPAT_SUITE(transform);

enum {
    F32 = ANYBLAS_R_32F,
    F64 = ANYBLAS_R_64F,
    F16 = ANYBLAS_R_16F,
    BF16 = ANYBLAS_R_16BF,
    I8 = ANYBLAS_R_8I,
    I32 = ANYBLAS_R_32I,
    C32 = ANYBLAS_C_32F,
    C64 = ANYBLAS_C_64F,
};
enum { N = ANYBLAS_OP_N, T = ANYBLAS_OP_T, H = ANYBLAS_OP_C };

static const float one = 1, zero = 0;

#define EXPECT(from, ...) expect_transform(from, &(transform_case){__VA_ARGS__})
#define NO_B .b = {.is_absent = true}

ON_BOTH(transform, sums_are_transposed_and_reordered)
{
    for (int i = 0; i < 32; i++)
        EXPECT(from, F32, 1 + i * 5 % 70, 1 + i * 11 % 67, .batch = 1 + i % 3,
               .a = {F32, i & 1, i >> 1 & 1, .scalar = {2}},
               .b = {F32, i >> 2 & 1, i >> 3 & 1, .scalar = {-0.5}}, .c = {.type = F32, i >> 4});
}

ON_BOTH(transform, int8_goes_into_tiles)
{
    for (int order = COL32; order < ORDER_COUNT; order++)
        EXPECT(from, F32, 45, 70, .batch = 2, .a = {I8, .scalar = {1}}, NO_B,
               .c = {.type = I8, order});
    EXPECT(from, I32, 45, 70, .a = {I32, COL32, .scalar = {1}}, NO_B, .c = {.type = I32});
}

Test(transform, every_order_goes_to_every_other)
{
    for (int in = 0; in < ORDER_COUNT; in++)
        for (int out = 0; out < ORDER_COUNT; out++)
            EXPECT(&ours, F32, 67, 41, .batch = 2, .a = {I8, in, (in + out) % 2, .scalar = {1}},
                   .b = {F16, (in + out + 1) % ORDER_COUNT, out % 2, .scalar = {3}},
                   .c = {.type = in % 2 ? I32 : F32, out});
}

Test(transform, every_real_type_goes_to_every_other)
{
    static const int types[] = {F32, F64, F16, BF16, I8, I32}, scales[] = {F32, F64, F16, BF16};
    for (int in = 0; in < COUNT_OF(types); in++)
        for (int out = 0; out < COUNT_OF(types); out++)
            EXPECT(&ours, scales[(in + out) % 4], 35, 9, .device_scalars = out % 2,
                   .a = {types[in], .operation = in % 2, .scalar = {-2.5}},
                   .b = {types[(in + 1) % 6], .scalar = {0.375}}, .c = {.type = types[out]});
    EXPECT(&ours, I32, 35, 9, .a = {I8, .scalar = {3}}, .b = {I32, .scalar = {-1}},
           .c = {.type = I8});
    EXPECT(&ours, I32, 35, 9, .device_scalars = true, .a = {I32, ROW, .scalar = {16777217}}, NO_B,
           .c = {.type = I32});
}

ON_BOTH(transform, complex_numbers_are_conjugated_and_split_into_planes)
{
    EXPECT(from, C64, 33, 34, .a = {C64, COL, H, .scalar = {2, -1}},
           .b = {C64, COL, T, .scalar = {0, 3}}, .c = {.type = C64});
    static const int types[] = {C32, C_16F, C_16BF};
    for (int i = 0; i < 6; i++)
        EXPECT(from, C32, 33, 7, .batch = 2, .device_scalars = i % 3 == 1,
               .a = {types[i / 2], .is_planar = i % 2, .scalar = {1, 0.5}}, NO_B,
               .c = {types[i / 2], .is_planar = i % 2 == 0});
}

Test(transform, a_term_may_be_absent_or_unread)
{
    for (int on_device = 0; on_device < 2; on_device++) {
        EXPECT(&ours, F32, 40, 3, .device_scalars = on_device, .a = {.is_absent = true},
               .b = {F32, ROW, .scalar = {2}});
        EXPECT(&ours, F32, 40, 3, .device_scalars = on_device, .a = {.type = F32, ROW},
               .b = {F32, .scalar = {2}});
        EXPECT(&ours, F32, 40, 3, .device_scalars = on_device, .a = {.type = F32, ROW},
               .b = {.type = F32});
        EXPECT(&ours, F32, 40, 3, .device_scalars = on_device, .a = {.is_absent = true}, NO_B);
    }
}

ON_BOTH(transform, c_may_be_a_term)
{
    EXPECT(from, F32, 70, 65, .batch = 2, .a = {F32, .is_c = true, .scalar = {2}},
           .b = {F32, COL, T, .scalar = {1}});
    EXPECT(from, F32, 70, 65, .a = {I8, .scalar = {0.25}},
           .b = {I8, COL32, .is_c = true, .scalar = {-0.5}}, .c = {.type = I8, COL32});
}

ON_BOTH(transform, integers_are_rounded_toward_zero)
{
    void *bytes = PUT_NUMBERS(ANYBLAS_R_8I, 1, 3, -1, -3, 5, -5);
    transform_objects o = plain_transform(from, F32, I8, I8, 6, 1);
    REQUIRE(call_transform(&o, &(float){1.75F}, bytes, &zero, NULL, bytes));
    EXPECT_NUMBERS(ANYBLAS_R_8I, bytes, 1, 5, -1, -5, 8, -8);
    void *words = PUT_NUMBERS(ANYBLAS_R_32I, 1, 3, -1, -3, 2e9, -2e9);
    o = plain_transform(from, F32, I32, I32, 6, 1);
    REQUIRE(call_transform(&o, &(float){1.5F}, words, &zero, NULL, words));
    EXPECT_NUMBERS(ANYBLAS_R_32I, words, 1, 4, -1, -4, INT32_MAX, INT32_MIN);
}

Test(transform, special_values_survive_a_move)
{
    const float specials[] = {-0.0F, 0, INFINITY, 3, 1, -INFINITY};
    float got[6];
    void *a = on_device(specials, sizeof specials), *c = on_device((float[6]){0}, sizeof got);
    transform_objects o = plain_transform(&ours, C32, C32, C32, 3, 1);
    REQUIRE(call_transform(&o, (float[]){1, 0}, a, NULL, NULL, c));
    REQUIRE(anyblasDownload(handle, got, c, sizeof got));
    cr_expect_arr_eq(got, specials, sizeof got);

    a = PUT_NUMBERS(ANYBLAS_R_32F, NAN, INFINITY, -INFINITY, -0.49999997);
    o = plain_transform(&ours, F32, F32, I8, 4, 1);
    REQUIRE(call_transform(&o, &one, a, NULL, NULL, c));
    EXPECT_NUMBERS(ANYBLAS_R_8I, c, 0, 127, -128, 0);
    o = plain_transform(&ours, F32, F32, I32, 4, 1);
    REQUIRE(call_transform(&o, &one, a, NULL, NULL, c));
    EXPECT_NUMBERS(ANYBLAS_R_32I, c, 0, INT32_MAX, INT32_MIN, 0);
}

Test(transform, a_half_on_the_host_may_be_subnormal_or_infinite)
{
    void *a = PUT_NUMBERS(ANYBLAS_R_32F, 2), *c = PUT_NUMBERS(ANYBLAS_R_32F, 0);
    const transform_objects o = plain_transform(&ours, F16, F32, F32, 1, 1);
    REQUIRE(call_transform(&o, &(uint16_t){3}, a, NULL, NULL, c));
    EXPECT_NUMBERS(ANYBLAS_R_32F, c, 6 * 0x1p-24);
    REQUIRE(call_transform(&o, &(uint16_t){0xFC00}, a, NULL, NULL, c));
    EXPECT_NUMBERS(ANYBLAS_R_32F, c, -INFINITY);
}

Test(transform, a_batch_may_repeat_a_term_or_run_backwards)
{
    float *a = PUT_NUMBERS(ANYBLAS_R_32F, 1, 2, 3), *b = PUT_NUMBERS(ANYBLAS_R_32F, 10),
          *c = PUT_NUMBERS(ANYBLAS_R_32F, 0, 0, 0);
    transform_objects o = plain_transform(&ours, F32, F32, F32, 1, 1);
    for (int i = 0; i < 3; i++) {
        SET_LAYOUT(&o, i, BATCH_COUNT, int32_t, 3);
        SET_LAYOUT(&o, i, BATCH_OFFSET, int64_t, i - 1);
    }
    REQUIRE(call_transform(&o, &one, a + 2, &one, b, c));
    EXPECT_NUMBERS(ANYBLAS_R_32F, c, 13, 12, 11);
}

/* Two allocations stand for the ends of one matrix, whose middle nothing touches. */
Test(transform, indices_may_pass_32_bits)
{
    enum { BLOCKS = 7, BLOCK_BYTES = 1 << 30 };
    char *low = NULL, *high = NULL;
    for (int i = 0; i < BLOCKS; i++) {
        void *block = NULL;
        if (anyblasMalloc(handle, &block, BLOCK_BYTES))
            cr_skip_test("the device cannot allocate 7 GiB");
        low = !low || (uintptr_t)block < (uintptr_t)low ? block : low;
        high = (uintptr_t)block > (uintptr_t)high ? block : high;
    }
    const int64_t distance = (int64_t)((uintptr_t)high - (uintptr_t)low);
    cr_assert_gt(distance, UINT32_MAX);
    REQUIRE(anyblasUpload(handle, low, (int8_t[]){1, 2}, 2));
    REQUIRE(anyblasUpload(handle, high, (int8_t[]){3, 4}, 2));
    void *c = PUT_NUMBERS(ANYBLAS_R_32F, 0, 0, 0, 0);

    transform_objects o = plain_transform(&ours, F32, I8, F32, 2, 2);
    SET_LAYOUT(&o, 0, LEADING_DIMENSION, int64_t, distance);
    SET_TRANSFORM(&o, TRANSFORM_TRANSA, int32_t, T);
    REQUIRE(call_transform(&o, &one, low, NULL, NULL, c));
    EXPECT_NUMBERS(ANYBLAS_R_32F, c, 1, 3, 2, 4);

    /* That cuts C inside its one tile. */
    int8_t tile[32] = {[31] = 9};
    void *tiled = on_device(tile, sizeof tile);
    o = plain_transform(&ours, F32, I8, I8, 1, 2);
    SET_LAYOUT(&o, 0, LEADING_DIMENSION, int64_t, distance);
    SET_LAYOUT(&o, 2, ORDER, int32_t, COL32);
    REQUIRE(call_transform(&o, &one, low, NULL, NULL, tiled));
    REQUIRE(anyblasDownload(handle, tile, tiled, sizeof tile));
    cr_expect_arr_eq(tile, ((int8_t[32]){1, 3}), sizeof tile);

    o = plain_transform(&ours, F32, I8, F32, 2, 1);
    for (int i = 0; i < 3; i++) {
        SET_LAYOUT(&o, i, BATCH_COUNT, int32_t, 2);
        SET_LAYOUT(&o, i, BATCH_OFFSET, int64_t, i < 2 ? -distance : 2);
    }
    REQUIRE(call_transform(&o, &one, high, NULL, NULL, c));
    EXPECT_NUMBERS(ANYBLAS_R_32F, c, 3, 4, 1, 2);
}

Test(transform, an_empty_one_needs_no_memory)
{
    transform_objects o = plain_transform(&ours, F32, F32, F32, 0, 4);
    cr_expect_eq(call_transform(&o, &one, NULL, &one, NULL, NULL), ANYBLAS_STATUS_SUCCESS);
    o = plain_transform(&ours, F32, F32, F32, 4, 4);
    SET_LAYOUT(&o, 2, BATCH_COUNT, int32_t, 0);
    cr_expect_eq(call_transform(&o, &one, NULL, &one, NULL, NULL), ANYBLAS_STATUS_SUCCESS);
}

Test(transform, mistakes_write_nothing)
{
    enum { TYPE = 0, ROWS = 2, DESCRIPTOR = 3 };
    const anyblasStatus_t invalid = ANYBLAS_STATUS_INVALID_VALUE,
                          lacking = ANYBLAS_STATUS_NOT_SUPPORTED;
    const struct {
        int object, attribute, bytes;
        int64_t value;
        anyblasStatus_t status;
    } mistakes[] = {{0, ROWS, 8, 1, invalid},
                    {2, ROWS, 8, -2, invalid},
                    {1, LEADING_DIMENSION, 8, 1, invalid},
                    {2, LEADING_DIMENSION, 8, INT64_MAX, invalid},
                    {0, BATCH_COUNT, 4, 2, invalid},
                    {DESCRIPTOR, TRANSFORM_TRANSB, 4, 7, invalid},
                    {0, ORDER, 4, ORDER_COUNT, lacking},
                    {0, TYPE, 4, C32, lacking},
                    {2, TYPE, 4, ANYBLAS_R_8F_E4M3, lacking},
                    {2, BATCH_MODE, 4, POINTERS, lacking},
                    {DESCRIPTOR, TYPE, 4, I32, lacking},
                    {DESCRIPTOR, TRANSFORM_POINTER_MODE, 4, TWO_VECTORS, lacking}};
    char *a = PUT_NUMBERS(ANYBLAS_R_32F, 1, 2, 3, 4), *c = PUT_NUMBERS(ANYBLAS_R_32F, 5, 6, 7, 8);
    for (int i = 0; i < COUNT_OF(mistakes); i++) {
        const transform_objects o = plain_transform(&ours, F32, F32, F32, 2, 2);
        const int object = mistakes[i].object;
        any_routine *set =
            function_of(&ours, object == DESCRIPTOR ? "cublasLtMatrixTransformDescSetAttribute"
                                                    : "cublasLtMatrixLayoutSetAttribute");
        REQUIRE(set(object == DESCRIPTOR ? o.transform : o.layout[object], mistakes[i].attribute,
                    &mistakes[i].value, (size_t)mistakes[i].bytes));
        cr_expect_eq(call_transform(&o, &one, a, &one, a, c), mistakes[i].status, "mistake %d", i);
    }
    transform_objects o = plain_transform(&ours, F32, F32, F32, 2, 2);
    cr_expect_eq(call_transform(&o, NULL, a, &one, a, c), invalid);
    cr_expect_eq(call_transform(&o, &one, NULL, &one, a, c), invalid);
    cr_expect_eq(call_transform(&o, &one, a, &one, a, NULL), invalid);
    cr_expect_eq(call_transform(&o, &one, a + 1, &one, a, c), invalid);
    SET_TRANSFORM(&o, TRANSFORM_TRANSA, int32_t, T);
    cr_expect_eq(call_transform(&o, &one, c, &one, a, c), invalid);
    o.layout[1] = NULL;
    cr_expect_eq(call_transform(&o, &one, a, &zero, a, c), invalid);
    o = plain_transform(&ours, F32, I8, I8, 1, 33);
    SET_LAYOUT(&o, 2, ORDER, int32_t, COL4_4R2_8C);
    SET_LAYOUT(&o, 2, LEADING_DIMENSION, int64_t, 255);
    cr_expect_eq(call_transform(&o, &one, a, NULL, NULL, c), invalid);
    o.from = &(library){ours.blas, ours.lt, .handle = NULL};
    cr_expect_eq(call_transform(&o, &one, a, NULL, NULL, c), ANYBLAS_STATUS_NOT_INITIALIZED);
    EXPECT_NUMBERS(ANYBLAS_R_32F, c, 5, 6, 7, 8);
}

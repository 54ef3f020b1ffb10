/* The results of arithmetic, logic and conversions, on slots 0, 1 and 2 of the input. */
#include "ptx/ir/matrix_builder.h"
#include "tests/support/ir_harness.h"

#include <float.h>
#include <math.h>

enum { ADD, SUB, MUL, FMA, EQ, NE, LT, SELECT, OF_EVERY_TYPE };
enum { LEAST = OF_EVERY_TYPE, AND, OR, XOR, DIV, REM };
enum { NEG = OF_EVERY_TYPE, ABS, MOST };

static void arithmetic(const thread_code *t)
{
    ir_builder *b = t->b;
    const ir_value x = get_slot(t, 0);
    const ir_value y = get_slot(t, 1);
    const ir_value z = get_slot(t, 2);
    put_slot(t, ADD, ir_add(b, x, y));
    put_slot(t, SUB, ir_sub(b, x, y));
    put_slot(t, MUL, ir_mul(b, x, y));
    put_slot(t, FMA, ir_fma(b, x, y, z));
    put_slot(t, EQ, ir_eq(b, x, y));
    put_slot(t, NE, ir_ne(b, x, y));
    put_slot(t, LT, ir_lt(b, x, y));
    put_slot(t, SELECT, ir_select(b, has_bit(t, 1), x, y));
    if (IR_FLOATS >> t->type & 1) {
        put_slot(t, NEG, ir_neg(b, x));
        put_slot(t, ABS, ir_abs(b, x));
    } else {
        put_slot(t, LEAST, ir_min(b, x, y));
        put_slot(t, AND, ir_and(b, x, y));
        put_slot(t, OR, ir_or(b, x, y));
        put_slot(t, XOR, ir_xor(b, x, y));
    }
    if (t->type == IR_U32) {
        put_slot(t, DIV, ir_div(b, x, z));
        put_slot(t, REM, ir_rem(b, x, z));
    }
    if (t->type == IR_F32)
        put_slot(t, MOST, ir_max(b, x, y));
}

static void fill_input_with_pairs(const uint64_t *values, int count)
{
    for (int row = 0; row < ALL_THREADS; row++) {
        input[row][0] = values[row % count];
        input[row][1] = values[row / count % count];
    }
}

static void expect_integer_row(int row, ir_type type)
{
    const uint64_t mask = type == IR_U64 ? UINT64_MAX : UINT32_MAX;
    const uint64_t x = input[row][0] & mask;
    const uint64_t y = input[row][1] & mask;
    const uint64_t z = input[row][2] & mask;
    expect_slot(row, ADD, type, x + y);
    expect_slot(row, SUB, type, x - y);
    expect_slot(row, MUL, type, x * y);
    expect_slot(row, FMA, type, x * y + z);
    expect_slot(row, EQ, IR_BOOL, x == y);
    expect_slot(row, NE, IR_BOOL, x != y);
    expect_slot(row, LT, IR_BOOL, x < y);
    expect_slot(row, SELECT, type, row & 1 ? x : y);
    expect_slot(row, LEAST, type, MIN(x, y));
    expect_slot(row, AND, type, x & y);
    expect_slot(row, OR, type, x | y);
    expect_slot(row, XOR, type, x ^ y);
    if (type == IR_U32) {
        expect_slot(row, DIV, type, x / z);
        expect_slot(row, REM, type, x % z);
    }
}

Test(ir_execution, integers_are_unsigned_and_wrap)
{
    static const uint64_t values[] = {
        0,           1,           7,         0x7fffffff,         0x80000000, 0xffffffff,
        0x100000000, 0x100000007, INT64_MAX, 0x8000000012345678, UINT64_MAX};
    static const uint64_t divisors[] = {1, 3, 16, 0x80000001, UINT64_MAX};
    fill_input_with_pairs(values, COUNT_OF(values));
    for (int row = 0; row < ALL_THREADS; row++)
        input[row][2] = divisors[row % COUNT_OF(divisors)];
    for (ir_type type = IR_U32; type <= IR_U64; type++) {
        run_body(arithmetic, type);
        for (int row = 0; row < ALL_THREADS; row++)
            expect_integer_row(row, type);
    }
}

static void wide_product(const thread_code *t)
{
    const ir_value x = get_slot(t, 0);
    const ir_value y = get_slot(t, 1);
    const ir_value addend = ir_load(t->b, ir_bool(true), slot_at(t->input_row, 2), IR_U64);
    put_slot(t, 0, ir_fma_wide(t->b, x, y, addend));
    put_slot(t, 1, ir_fma_wide(t->b, x, ir_u32(0x80000001), ir_u64(-5)));
}

Test(ir_execution, a_wide_product_keeps_all_64_bits)
{
    static const uint64_t values[] = {0, 1, 7, 0x10000, 0x7fffffff, 0x80000000, 0xffffffff};
    fill_input_with_distinct_words();
    fill_input_with_pairs(values, COUNT_OF(values));
    run_body(wide_product, IR_U32);
    for (int row = 0; row < ALL_THREADS; row++) {
        expect_slot(row, 0, IR_U64, input[row][0] * input[row][1] + input[row][2]);
        expect_slot(row, 1, IR_U64, input[row][0] * 0x80000001 - 5);
    }
}

/* A printer may turn these into shifts and multiplications. */
static const uint32_t constant_divisors[] = {2,    3,          7,          641,
                                             1000, 0x80000000, 0x80000001, UINT32_MAX};

static void constant_divisions(const thread_code *t)
{
    const ir_value x = get_slot(t, 0);
    for (int i = 0; i < COUNT_OF(constant_divisors); i++) {
        put_slot(t, 2 * i, ir_div(t->b, x, ir_u32(constant_divisors[i])));
        put_slot(t, 2 * i + 1, ir_rem(t->b, x, ir_u32(constant_divisors[i])));
    }
}

/* An inexact reciprocal shows first around the largest multiple of the divisor. */
Test(ir_execution, division_by_a_constant_is_exact)
{
    for (uint32_t row = 0; row < ALL_THREADS; row++) {
        const uint32_t divisor = constant_divisors[row / 4 % COUNT_OF(constant_divisors)];
        const uint32_t centres[] = {UINT32_MAX / divisor * divisor, divisor, 0, 0x9e3779b9 * row};
        input[row][0] = centres[row / 32] + row % 4 - 2;
    }
    run_body(constant_divisions, IR_U32);
    for (int row = 0; row < ALL_THREADS; row++) {
        for (int i = 0; i < COUNT_OF(constant_divisors); i++) {
            expect_slot(row, 2 * i, IR_U32, input[row][0] / constant_divisors[i]);
            expect_slot(row, 2 * i + 1, IR_U32, input[row][0] % constant_divisors[i]);
        }
    }
}

/* lavapipe has no fused operation, and rounds the product too. */
static float device_fma(float x, float y, float z, uint64_t got)
{
    const volatile float product = x * y;
    const bool is_unfused = default_device->info.kind == ANYBLAS_DEVICE_CPU &&
                            ir_f32(float_in(got)).bits != ir_f32(fmaf(x, y, z)).bits;
    return is_unfused ? product + z : fmaf(x, y, z);
}

Test(ir_execution, floats_follow_ieee_754)
{
    static const float floats[] = {0,     -0.0F,  1,        -1,        0.1F, 1 + 0x1p-12F,
                                   3e38F, -7.25F, INFINITY, -INFINITY, NAN};
    uint64_t values[COUNT_OF(floats)];
    for (int i = 0; i < COUNT_OF(floats); i++)
        values[i] = ir_f32(floats[i]).bits;
    fill_input_with_pairs(values, COUNT_OF(values));
    for (int row = 0; row < ALL_THREADS; row++)
        input[row][2] = ir_f32(-1).bits;
    run_body(arithmetic, IR_F32);
    for (int row = 0; row < ALL_THREADS; row++) {
        const float x = float_in(input[row][0]);
        const float y = float_in(input[row][1]);
        expect_float(row, ADD, x + y);
        expect_float(row, SUB, x - y);
        expect_float(row, MUL, x * y);
        expect_float(row, FMA, device_fma(x, y, -1, output[row][FMA]));
        expect_slot(row, EQ, IR_BOOL, x == y);
        expect_slot(row, NE, IR_BOOL, x != y);
        expect_slot(row, LT, IR_BOOL, x < y);
        expect_float(row, SELECT, row & 1 ? x : y);
        expect_float(row, NEG, -x);
        expect_float(row, ABS, fabsf(x));
        if (x < y || x > y)
            expect_float(row, MOST, fmaxf(x, y));
    }
}

static double device_double_fma(double x, double y, double z, uint64_t got)
{
    const volatile double product = x * y;
    const bool is_unfused =
        default_device->info.kind == ANYBLAS_DEVICE_CPU && got != ir_f64(fma(x, y, z)).bits;
    return is_unfused ? product + z : fma(x, y, z);
}

Test(ir_execution, doubles_follow_ieee_754)
{
    static const double doubles[] = {0,     -0.0,  1,        -1,        0.1, 1 + 0x1p-27,
                                     1e308, -7.25, INFINITY, -INFINITY, NAN};
    require_f64();
    uint64_t values[COUNT_OF(doubles)];
    memcpy(values, doubles, sizeof values);
    fill_input_with_pairs(values, COUNT_OF(values));
    for (int row = 0; row < ALL_THREADS; row++)
        input[row][2] = ir_f64(-1).bits;
    run_body(arithmetic, IR_F64);
    for (int row = 0; row < ALL_THREADS; row++) {
        const double x = double_in(input[row][0]);
        const double y = double_in(input[row][1]);
        expect_double(row, ADD, x + y);
        expect_double(row, SUB, x - y);
        expect_double(row, MUL, x * y);
        expect_double(row, FMA, device_double_fma(x, y, -1, output[row][FMA]));
        expect_slot(row, EQ, IR_BOOL, x == y);
        expect_slot(row, NE, IR_BOOL, x != y);
        expect_slot(row, LT, IR_BOOL, x < y);
        expect_double(row, SELECT, row & 1 ? x : y);
        expect_double(row, NEG, -x);
        expect_double(row, ABS, fabs(x));
    }
}

static void tempting_doubles(const thread_code *t)
{
    ir_builder *b = t->b;
    const ir_value x = get_slot(t, 0);
    const ir_value infinity = get_slot(t, 1);
    put_slot(t, 0, ir_add(b, ir_mul(b, x, x), ir_f64(-1)));
    put_slot(t, 1, ir_sub(b, ir_add(b, x, ir_f64(0x1p60)), ir_f64(0x1p60)));
    put_slot(t, 2, ir_sub(b, infinity, infinity));
}

Test(ir_execution, doubles_are_neither_fused_nor_rearranged)
{
    require_f64();
    input[0][0] = ir_f64(1 + 0x1p-27).bits;
    input[0][1] = ir_f64(INFINITY).bits;
    run_body(tempting_doubles, IR_F64);
    expect_double(0, 0, 0x1p-26); /* fused, it would keep the square's 2^-54 */
    expect_double(0, 1, 0);
    expect_double(0, 2, NAN);
}

static void approximations(const thread_code *t)
{
    const ir_value x = get_slot(t, 0);
    const ir_value power = ir_exp2(t->b, x);
    put_slot(t, 0, power);
    put_slot(t, 1, ir_ratio(t->b, x, get_slot(t, 1)));
    put_slot(t, 2, ir_ratio(t->b, ir_f32(1), power));
}

static void expect_within_ulps(int row, int slot, double want, double ulps)
{
    const double got = float_in(output[row][slot]);
    cr_expect_leq(fabs(got - want), ulps * FLT_EPSILON * fabs(want), "row %d, slot %d: %a, not %a",
                  row, slot, got, want);
}

/* The limits are Vulkan's, which are wider than PTX's. */
Test(ir_execution, exp2_and_ratio_are_close)
{
    for (int row = 0; row < ALL_THREADS; row++) {
        input[row][0] = ir_f32((float)(row - THREADS) * 0.37F).bits;
        input[row][1] = ir_f32(ldexpf(-1.1F, row - THREADS)).bits;
    }
    run_body(approximations, IR_F32);
    for (int row = 0; row < ALL_THREADS; row++) {
        const double x = float_in(input[row][0]);
        expect_within_ulps(row, 0, exp2(x), 3 + 2 * fabs(x));
        expect_within_ulps(row, 1, x / float_in(input[row][1]), 2.5);
    }
}

static void quotient_and_root(const thread_code *t)
{
    const ir_value x = get_slot(t, 0);
    put_slot(t, 0, ir_quotient(t->b, x, get_slot(t, 1)));
    put_slot(t, 1, ir_sqrt(t->b, x));
}

/* Unlike a ratio, a quotient takes divisors up to the largest float. Vulkan's root is the inverse
 * of an inverse root, and so may have the errors of both. */
Test(ir_execution, f32_quotients_and_roots_are_close_at_any_size)
{
    for (int row = 0; row < ALL_THREADS; row++) {
        input[row][0] = ir_f32(ldexpf(1.3F, row)).bits;
        input[row][1] = ir_f32(ldexpf(-1.7F, row % 2 ? row : row - 100)).bits;
    }
    run_body(quotient_and_root, IR_F32);
    for (int row = 0; row < ALL_THREADS; row++) {
        const double x = float_in(input[row][0]);
        expect_within_ulps(row, 0, x / float_in(input[row][1]), 2.5);
        expect_within_ulps(row, 1, sqrt(x), 4.5);
    }
}

Test(ir_execution, f64_quotients_and_roots_have_all_their_bits)
{
    require_f64();
    const double root = 1 + 0x1p-26;
    input[0][0] = ir_f64(root * root).bits;
    input[0][1] = ir_f64(-root).bits;
    input[1][0] = ir_f64(0x1p1022).bits;
    input[1][1] = ir_f64(0x1p1023).bits;
    run_body(quotient_and_root, IR_F64);
    expect_double(0, 0, -root);
    expect_double(0, 1, root);
    expect_double(1, 0, 0.5);
    expect_double(1, 1, 0x1p511);
}

static void rounding(const thread_code *t)
{
    const ir_value x = get_slot(t, 0);
    put_slot(t, 0, ir_floor(t->b, ir_neg(t->b, x)));
    put_slot(t, 1, ir_convert(t->b, IR_F32, ir_truncate(t->b, x)));
}

Test(ir_execution, floors_round_down_and_truncations_toward_zero)
{
    input[0][0] = ir_f32(2.75F).bits;
    input[1][0] = ir_f32(4e9F).bits;
    run_body(rounding, IR_F32);
    expect_float(0, 0, -3);
    expect_float(0, 1, 2);
    expect_float(1, 0, -4e9F);
    expect_float(1, 1, 4e9F);
}

static void widening(const thread_code *t)
{
    put_slot(t, 0, ir_widen(t->b, get_slot(t, 0)));
}

Test(ir_execution, widening_is_exact)
{
    require_f64();
    input[0][0] = ir_f32(-0.1F).bits;
    input[1][0] = ir_f32(FLT_MAX).bits;
    run_body(widening, IR_F32);
    expect_double(0, 0, -0.1F);
    expect_double(1, 0, FLT_MAX);
}

static void shifts(const thread_code *t)
{
    const ir_value x = get_slot(t, 0), bits = ir_u32((int64_t)8 * ir_type_bytes(x.type));
    put_slot(t, 0, ir_shift_right(t->b, x, ir_rem(t->b, t->thread, bits)));
}

Test(ir_execution, shifts_bring_in_zeros)
{
    const uint64_t bits = UINT64_C(0x9234567887654321);
    for (int row = 0; row < ALL_THREADS; row++)
        input[row][0] = bits;
    for (ir_type type = IR_U32; type <= IR_U64; type++) {
        run_body(shifts, type);
        for (int row = 0; row < ALL_THREADS; row++)
            expect_slot(row, 0, type,
                        type == IR_U32 ? (uint32_t)bits >> row % 32 : bits >> row % 64);
    }
}

/* A sigmoid relies on this. */
Test(ir_execution, exp2_saturates)
{
    input[0][0] = ir_f32(1000).bits;
    input[1][0] = ir_f32(-1000).bits;
    run_body(approximations, IR_F32);
    expect_float(0, 0, INFINITY);
    expect_float(0, 2, 0);
    expect_float(1, 0, 0);
}

static void tempting_floats(const thread_code *t)
{
    ir_builder *b = t->b;
    const ir_value x = get_slot(t, 0);
    const ir_value infinity = get_slot(t, 1);
    put_slot(t, 0, ir_add(b, ir_mul(b, x, x), ir_f32(-1)));
    put_slot(t, 1, ir_sub(b, ir_add(b, x, ir_f32(0x1p30F)), ir_f32(0x1p30F)));
    put_slot(t, 2, ir_sub(b, infinity, infinity));
    put_slot(t, 3, ir_mul(b, infinity, ir_f32(0)));
    put_slot(t, 4, ir_fma(b, infinity, ir_f32(0), x));
}

Test(ir_execution, floats_are_neither_fused_nor_rearranged)
{
    input[0][0] = ir_f32(1 + 0x1p-12F).bits;
    input[0][1] = ir_f32(INFINITY).bits;
    run_body(tempting_floats, IR_F32);
    expect_float(0, 0, 0x1p-11F); /* fused, it would keep the square's 2^-24 */
    expect_float(0, 1, 0);
    expect_float(0, 2, NAN);
    /* Old lavapipe takes any product with the constant 0 for 0, whatever the shader asks. */
    const bool is_old_lavapipe = default_device->caps.max_loop_trips != 0;
    if (!is_old_lavapipe) {
        expect_float(0, 3, NAN);
        expect_float(0, 4, NAN);
    }
}

static void logic(const thread_code *t)
{
    const ir_value x = has_bit(t, 1);
    const ir_value y = has_bit(t, 2);
    put_slot(t, 0, ir_and(t->b, x, y));
    put_slot(t, 1, ir_or(t->b, x, y));
    put_slot(t, 2, ir_not(t->b, x));
    const ir_value flag = ir_variable(t->b, ir_bool(true));
    put_slot(t, 3, flag);
    ir_assign(t->b, flag, y);
    put_slot(t, 4, flag);
}

Test(ir_execution, bools_follow_their_truth_tables)
{
    run_body(logic, IR_VOID);
    for (int row = 0; row < 4; row++) {
        expect_slot(row, 0, IR_BOOL, row == 3);
        expect_slot(row, 1, IR_BOOL, row != 0);
        expect_slot(row, 2, IR_BOOL, row % 2 == 0);
        expect_slot(row, 3, IR_BOOL, true);
        expect_slot(row, 4, IR_BOOL, row >= 2);
    }
}

static void conversions(const thread_code *t)
{
    ir_builder *b = t->b;
    const ir_value wide = ir_load(b, ir_bool(true), slot_at(t->input_row, 0), IR_U64);
    const ir_value word = ir_resize(b, IR_U32, wide);
    const ir_value doubled = ir_mul(b, ir_bitcast(b, IR_F32, word), ir_f32(2));
    put_slot(t, 0, word);
    put_slot(t, 1, ir_resize(b, IR_U64, word));
    put_slot(t, 2, ir_resize(b, IR_U64, wide));
    put_slot(t, 3, ir_bitcast(b, IR_U32, doubled));
    put_slot(t, 4, ir_bitcast(b, IR_F32, doubled));
}

Test(ir_execution, conversions_keep_the_low_bits)
{
    input[0][0] = UINT64_C(0x12345678bfc00000); /* the low half is -1.5 */
    run_body(conversions, IR_VOID);
    expect_slot(0, 0, IR_U32, 0xbfc00000);
    expect_slot(0, 1, IR_U64, 0xbfc00000);
    expect_slot(0, 2, IR_U64, input[0][0]);
    expect_float(0, 3, -3);
    expect_float(0, 4, -3);
}

static void wide_bitcasts(const thread_code *t)
{
    const ir_value x = ir_bitcast(t->b, IR_F64, get_slot(t, 0));
    put_slot(t, 0, ir_bitcast(t->b, IR_U64, ir_mul(t->b, x, ir_f64(2))));
}

Test(ir_execution, bitcasts_keep_all_64_bits)
{
    require_f64();
    input[0][0] = ir_f64(-0.1).bits;
    input[1][0] = ir_f64(INFINITY).bits;
    run_body(wide_bitcasts, IR_U64);
    expect_double(0, 0, -0.2);
    expect_double(1, 0, INFINITY);
}

static void halves(const thread_code *t)
{
    for (int slot = 0; slot < SLOTS; slot++)
        put_slot(t, slot, ir_unpack_f16(t->b, get_slot(t, slot)));
}

static void high_halves(const thread_code *t)
{
    for (int slot = 0; slot < SLOTS; slot++) {
        const ir_value word = ir_fma(t->b, get_slot(t, slot), ir_u32(1 << 16), ir_u32(0xabcd));
        put_slot(t, slot, ir_unpack_high_f16(t->b, word));
    }
}

static void normal_halves(const thread_code *t)
{
    for (int slot = 0; slot < SLOTS; slot++)
        put_slot(t, slot, ir_unpack_normal_f16(t->b, get_slot(t, slot)));
}

static float value_of_half(uint64_t bits)
{
    const int exponent = (int)(bits >> 10 & 31);
    const float fraction = (float)(bits & 1023);
    float size = exponent ? ldexpf(1024 + fraction, exponent - 25) : ldexpf(fraction, -24);
    if (exponent == 31)
        size = fraction > 0 ? NAN : INFINITY;
    return bits & 0x8000 ? -size : size;
}

/* A row for each sign and exponent, first with the high half clear and then with it set. */
Test(ir_execution, halves_unpack_exactly)
{
    static const uint64_t fractions[SLOTS] = {0,  1,   2,   3,   4,   8,   16,   32,
                                              64, 128, 256, 341, 511, 512, 1022, 1023};
    for (uint64_t row = 0; row < ALL_THREADS; row++)
        for (int slot = 0; slot < SLOTS; slot++)
            input[row][slot] = (row < 64 ? 0 : 0xffff0000) | row << 10 | fractions[slot];
    for (int is_high = 0; is_high < 2; is_high++) {
        run_body(is_high ? high_halves : halves, IR_U32);
        for (int row = 0; row < ALL_THREADS; row++)
            for (int slot = 0; slot < SLOTS; slot++)
                expect_float(row, slot, value_of_half(input[row][slot]));
    }
    run_body(normal_halves, IR_U32);
    for (int row = 0; row < ALL_THREADS; row++)
        for (int slot = 0; slot < SLOTS && row % 32 != 0 && row % 32 != 31; slot++)
            expect_float(row, slot, value_of_half(input[row][slot]));
}

static void dots(const thread_code *t)
{
    const ir_value x = get_slot(t, 0), y = get_slot(t, 1), z = get_slot(t, 2);
    put_slot(t, 0, ir_dot(t->b, x, y, z));
}

Test(ir_execution, dot_products_are_signed_and_wrap)
{
    static const uint64_t words[] = {0, 0x80808080, 0x7F7F7F7F, 0xFFFFFFFF, 0x0102FD04, 0x80FF007F};
    if (!(default_device->caps.limits.features & IR_DOT_PRODUCTS))
        cr_skip_test("the device has no dot products");
    fill_input_with_pairs(words, COUNT_OF(words));
    for (int row = 0; row < ALL_THREADS; row++)
        input[row][2] = INT32_MAX;
    run_body(dots, IR_U32);
    for (int row = 0; row < ALL_THREADS; row++) {
        int64_t sum = INT32_MAX;
        for (int shift = 0; shift < 32; shift += 8)
            sum += (int64_t)(int8_t)(input[row][0] >> shift) * (int8_t)(input[row][1] >> shift);
        expect_slot(row, 0, IR_U32, (uint32_t)sum);
    }
}

static void f16_pairs(const thread_code *t)
{
    const ir_value x = get_slot(t, 0), y = get_slot(t, 1), z = get_slot(t, 2);
    const ir_value low = ir_bitcast(t->b, IR_F32, x), high = ir_bitcast(t->b, IR_F32, y);
    put_slot(t, 0, ir_pack(t->b, IR_F16, low, high));
    put_slot(t, 1, ir_fma_halves(t->b, IR_F16, x, y, z));
    put_slot(t, 2, ir_and_xor(t->b, x, y, z));
}

Test(ir_execution, pairs_of_f16s_round_to_even_and_keep_subnormal_numbers)
{
    static const struct {
        int slot;
        uint64_t result, operands[3];
    } examples[] = {
        {0, 0x3c023c00, {0x3f801000, 0x3f803000}},             /* two ties */
        {0, 0x80020001, {0x33800000, 0xb3c00000}},             /* 2^-24 and -1.5 times that */
        {1, 0x42024204, {0x3c013c03, 0x42004200, 0x80008000}}, /* ties again, times 3 */
        {1, 0x80070003, {0xc7004200, 0x00010001, 0x80008000}}, /* -7 and 3 times the least */
        {2, 0x0f04, {0x1234, 0xf00f, 0x1f00}},
    };
    if (!(default_device->caps.limits.features & IR_F16_PAIRS))
        cr_skip_test("the device has no exact f16 arithmetic");
    for (int row = 0; row < COUNT_OF(examples); row++)
        memcpy(input[row], examples[row].operands, sizeof examples[row].operands);
    run_body(f16_pairs, IR_U32);
    for (int row = 0; row < COUNT_OF(examples); row++)
        expect_slot(row, examples[row].slot, IR_U32, examples[row].result);
}

void note_arithmetic_opcodes(bool is_used[IR_OPCODE_COUNT])
{
    note_opcodes(arithmetic, IR_U32, is_used);
    note_opcodes(arithmetic, IR_F32, is_used);
    note_opcodes(wide_product, IR_U32, is_used);
    note_opcodes(approximations, IR_F32, is_used);
    note_opcodes(quotient_and_root, IR_F32, is_used);
    note_opcodes(rounding, IR_F32, is_used);
    note_opcodes(widening, IR_F32, is_used);
    note_opcodes(shifts, IR_U32, is_used);
    note_opcodes(logic, IR_U32, is_used);
    note_opcodes(conversions, IR_U32, is_used);
    note_opcodes(f16_pairs, IR_U32, is_used);
    note_opcodes(dots, IR_U32, is_used);
    note_opcodes(halves, IR_U32, is_used);
    note_opcodes(high_halves, IR_U32, is_used);
    note_opcodes(normal_halves, IR_U32, is_used);
}

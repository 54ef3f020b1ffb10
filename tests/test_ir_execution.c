/* Every opcode's result, on the default device of whichever back end serves it. */
#include "builder.h"
#include "discovery.h"
#include "fixture.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { THREADS = 64, BLOCKS = 2, ALL_THREADS = THREADS * BLOCKS };
enum { SLOTS = 16, ROW_BYTES = SLOTS * sizeof(uint64_t), SHARED_BYTES = THREADS * ROW_BYTES };

#define UNTOUCHED UINT64_C(0xa5a5a5a5a5a5a5a5)

/* Each thread has a row of input and a row of output. A 32-bit value is a slot's low half. */
static uint64_t input[ALL_THREADS][SLOTS], output[ALL_THREADS][SLOTS];

typedef struct {
    device_address input, output;
    uint64_t wide;
    uint32_t word;
    float real;
    uint64_t middle[(IR_MAX_ARGUMENT_BYTES - 40) / sizeof(uint64_t)];
    uint32_t padding;
    uint32_t last;
} arguments;

static arguments given = {
    .wide = UINT64_C(0xfedcba9876543210), .word = 0x80000001, .real = -2.5F, .last = 77};

typedef struct {
    ir_builder *b;
    ir_type type;
    ir_value thread, block, input_row, output_row;
} thread_code;

typedef void (*kernel_body)(const thread_code *t);

static device *dev;
static int argument_bytes = sizeof(arguments);

static void open_default_device(void)
{
    REQUIRE(open_device(built_backends, getenv("ANYBLAS_DEVICE"), &dev));
}

TestSuite(ir_execution, .init = open_default_device);

static ir_kernel build(kernel_body body, ir_type type, const ir_limits *limits)
{
    const ir_signature signature = {.name = "test",
                                    .threads = THREADS,
                                    .shared_bytes = SHARED_BYTES,
                                    .argument_bytes = argument_bytes};
    ir_builder b;
    ir_begin(&b, &signature, limits);
    thread_code t = {.b = &b, .type = type};
    t.thread = ir_thread_index(&b);
    t.block = ir_block_index(&b);
    const ir_value row = ir_resize(&b, IR_U64, ir_fma(&b, t.block, ir_u32(THREADS), t.thread));
    const ir_value offset = ir_mul(&b, row, ir_u64(ROW_BYTES));
    t.input_row = ir_add(&b, ir_argument(&b, IR_U64, offsetof(arguments, input)), offset);
    t.output_row = ir_add(&b, ir_argument(&b, IR_U64, offsetof(arguments, output)), offset);
    body(&t);
    ir_kernel kernel;
    REQUIRE(ir_finish(&b, &kernel));
    return kernel;
}

static device_kernel *load(kernel_body body, ir_type type)
{
    ir_kernel kernel = build(body, type, &dev->caps.limits);
    buffer source = {0};
    buffer binary = {0};
    device_kernel *loaded = NULL;
    REQUIRE(caps_print_kernel(&dev->caps, &kernel, &source));
    REQUIRE(dev->backend->compile(dev, &source, &binary));
    REQUIRE(dev->backend->load(dev, &kernel, &binary, &loaded));
    buffer_free(&binary);
    buffer_free(&source);
    ir_kernel_free(&kernel);
    return loaded;
}

static void run_repeatedly(kernel_body body, ir_type type, int launches)
{
    const backend *api = dev->backend;
    const kernel_launch launch = {load(body, type), BLOCKS, &given};
    memset(output, UNTOUCHED & 0xff, sizeof output);
    REQUIRE(api->allocate(dev, sizeof input, &given.input));
    REQUIRE(api->allocate(dev, sizeof output, &given.output));
    REQUIRE(api->upload(dev, NULL, given.input, input, sizeof input));
    REQUIRE(api->upload(dev, NULL, given.output, output, sizeof output));
    for (int i = 0; i < launches; i++)
        REQUIRE(api->launch(dev, NULL, &launch));
    REQUIRE(api->download(dev, NULL, output, given.output, sizeof output));
    REQUIRE(api->free(dev, given.input));
    REQUIRE(api->free(dev, given.output));
    api->unload(dev, launch.kernel);
}

static void run(kernel_body body, ir_type type)
{
    run_repeatedly(body, type, 1);
}

static ir_address slot_at(ir_value row, int slot)
{
    return ir_at(row, slot * (int)sizeof(uint64_t));
}

static ir_value get(const thread_code *t, int slot)
{
    return ir_load(t->b, ir_bool(true), slot_at(t->input_row, slot), t->type);
}

static void put(const thread_code *t, int slot, ir_value x)
{
    if (x.type == IR_BOOL)
        x = ir_select(t->b, x, ir_u32(1), ir_u32(0));
    ir_store(t->b, ir_bool(true), slot_at(t->output_row, slot), x);
}

static ir_value has_bit(const thread_code *t, int bit)
{
    return ir_ne(t->b, ir_and(t->b, t->thread, ir_u32(bit)), ir_u32(0));
}

static ir_value shared_row(const thread_code *t, ir_value thread)
{
    return ir_fma(t->b, thread, ir_u32(ROW_BYTES), ir_shared_base(t->b));
}

static void expect_slot(int row, int slot, ir_type type, uint64_t want)
{
    if (ir_type_bytes(type) != sizeof(uint64_t))
        want = UNTOUCHED << 32 | (uint32_t)want;
    if (output[row][slot] != want)
        cr_assert_fail("%s in row %d, slot %d: 0x%016" PRIx64 ", expected 0x%016" PRIx64,
                       ir_type_name(type), row, slot, output[row][slot], want);
}

static float float_in(uint64_t slot)
{
    const uint32_t bits = (uint32_t)slot;
    float x = 0;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* Any NaN will do for a NaN. */
static void expect_float(int row, int slot, float want)
{
    if (!isnan(want) || !isnan(float_in(output[row][slot])))
        expect_slot(row, slot, IR_F32, ir_f32(want).bits);
}

static double double_in(uint64_t slot)
{
    double x = 0;
    memcpy(&x, &slot, sizeof x);
    return x;
}

static void expect_double(int row, int slot, double want)
{
    if (!isnan(want) || !isnan(double_in(output[row][slot])))
        expect_slot(row, slot, IR_F64, ir_f64(want).bits);
}

static void require_f64(void)
{
    if (!(dev->caps.limits.features & IR_FLOAT64))
        cr_skip_test("the device has no f64");
}

/* The types of number run from IR_U32 to this. */
static ir_type last_number_type(void)
{
    return dev->caps.limits.features & IR_FLOAT64 ? IR_F64 : IR_F32;
}

/* Every half of a slot is different, and is a normal float. */
static void fill_input_with_distinct_words(void)
{
    for (uint64_t row = 0; row < ALL_THREADS; row++)
        for (uint64_t slot = 0; slot < SLOTS; slot++)
            input[row][slot] = UINT64_C(0xc000000040000000) + (row << 8 | slot) * 0x100000001;
}

/* Inputs */

static void inputs(const thread_code *t)
{
    put(t, 0, t->thread);
    put(t, 1, t->block);
    put(t, 2, ir_argument(t->b, IR_U64, offsetof(arguments, wide)));
    put(t, 3, ir_argument(t->b, IR_U32, offsetof(arguments, word)));
    put(t, 4, ir_argument(t->b, IR_F32, offsetof(arguments, real)));
    put(t, 5, ir_argument(t->b, IR_U32, offsetof(arguments, last)));
    put(t, 6, ir_block_count(t->b));
}

Test(ir_execution, indices_and_arguments_arrive)
{
    run(inputs, IR_VOID);
    for (int row = 0; row < ALL_THREADS; row++) {
        expect_slot(row, 0, IR_U32, (uint64_t)row % THREADS);
        expect_slot(row, 1, IR_U32, (uint64_t)row / THREADS);
        expect_slot(row, 2, IR_U64, given.wide);
        expect_slot(row, 3, IR_U32, given.word);
        expect_float(row, 4, given.real);
        expect_slot(row, 5, IR_U32, given.last);
        expect_slot(row, 6, IR_U32, BLOCKS);
    }
}

enum { LAST_ARGUMENTS = 4 };

static void last_arguments(const thread_code *t)
{
    for (int i = 0; i < LAST_ARGUMENTS; i++)
        put(t, i, ir_argument(t->b, t->type, (size_t)argument_bytes - 8 * (size_t)(i + 1)));
}

/* Vulkan passes what lies beyond 128 bytes another way. */
Test(ir_execution, argument_blocks_of_any_length_arrive_whole)
{
    static const int lengths[] = {128, 136, 144};
    for (uint64_t i = 0; i < COUNT_OF(given.middle); i++)
        given.middle[i] = UINT64_C(0xc000000040000000) + i * 0x100000001;
    for (int i = 0; i < COUNT_OF(lengths); i++) {
        argument_bytes = lengths[i];
        run(last_arguments, i == 1 && last_number_type() == IR_F64 ? IR_F64 : IR_U64);
        const int end = (lengths[i] - (int)offsetof(arguments, middle)) / 8;
        for (int slot = 0; slot < LAST_ARGUMENTS; slot++)
            expect_slot(0, slot, IR_U64, given.middle[end - 1 - slot]);
    }
}

static const float hard_constants[] = {INFINITY,        -INFINITY, NAN, -0.0F,
                                       0x1.fffffep127F, 0x1p-126F, 0.1F};

static void constants(const thread_code *t)
{
    put(t, 0, ir_u64(-2));
    put(t, 1, ir_u32(UINT32_MAX));
    for (int i = 0; i < COUNT_OF(hard_constants); i++)
        put(t, 2 + i, ir_f32(hard_constants[i]));
}

Test(ir_execution, constants_are_exact)
{
    run(constants, IR_VOID);
    expect_slot(0, 0, IR_U64, UINT64_MAX - 1);
    expect_slot(0, 1, IR_U32, UINT32_MAX);
    for (int i = 0; i < COUNT_OF(hard_constants); i++)
        expect_float(0, 2 + i, hard_constants[i]);
}

static const double hard_doubles[] = {INFINITY, -INFINITY, NAN, -0.0, DBL_MAX, DBL_MIN, 0.1};

static void double_constants(const thread_code *t)
{
    for (int i = 0; i < COUNT_OF(hard_doubles); i++)
        put(t, i, ir_f64(hard_doubles[i]));
}

Test(ir_execution, double_constants_are_exact)
{
    require_f64();
    run(double_constants, IR_VOID);
    for (int i = 0; i < COUNT_OF(hard_doubles); i++)
        expect_double(0, i, hard_doubles[i]);
}

/* Arithmetic, on slots 0, 1 and 2 of the input */

enum { ADD, SUB, MUL, FMA, EQ, NE, LT, SELECT, LEAST, AND, OR, XOR, DIV, REM, NEG };

static void arithmetic(const thread_code *t)
{
    ir_builder *b = t->b;
    const ir_value x = get(t, 0);
    const ir_value y = get(t, 1);
    const ir_value z = get(t, 2);
    put(t, ADD, ir_add(b, x, y));
    put(t, SUB, ir_sub(b, x, y));
    put(t, MUL, ir_mul(b, x, y));
    put(t, FMA, ir_fma(b, x, y, z));
    put(t, EQ, ir_eq(b, x, y));
    put(t, NE, ir_ne(b, x, y));
    put(t, LT, ir_lt(b, x, y));
    put(t, SELECT, ir_select(b, has_bit(t, 1), x, y));
    if (IR_FLOATS >> t->type & 1) {
        put(t, NEG, ir_neg(b, x));
    } else {
        put(t, LEAST, ir_min(b, x, y));
        put(t, AND, ir_and(b, x, y));
        put(t, OR, ir_or(b, x, y));
        put(t, XOR, ir_xor(b, x, y));
    }
    if (t->type == IR_U32) {
        put(t, DIV, ir_div(b, x, z));
        put(t, REM, ir_rem(b, x, z));
    }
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
        run(arithmetic, type);
        for (int row = 0; row < ALL_THREADS; row++)
            expect_integer_row(row, type);
    }
}

static void wide_product(const thread_code *t)
{
    const ir_value x = get(t, 0);
    const ir_value y = get(t, 1);
    const ir_value addend = ir_load(t->b, ir_bool(true), slot_at(t->input_row, 2), IR_U64);
    put(t, 0, ir_fma_wide(t->b, x, y, addend));
    put(t, 1, ir_fma_wide(t->b, x, ir_u32(0x80000001), ir_u64(-5)));
}

Test(ir_execution, a_wide_product_keeps_all_64_bits)
{
    static const uint64_t values[] = {0, 1, 7, 0x10000, 0x7fffffff, 0x80000000, 0xffffffff};
    fill_input_with_distinct_words();
    fill_input_with_pairs(values, COUNT_OF(values));
    run(wide_product, IR_U32);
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
    const ir_value x = get(t, 0);
    for (int i = 0; i < COUNT_OF(constant_divisors); i++) {
        put(t, 2 * i, ir_div(t->b, x, ir_u32(constant_divisors[i])));
        put(t, 2 * i + 1, ir_rem(t->b, x, ir_u32(constant_divisors[i])));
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
    run(constant_divisions, IR_U32);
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
    const bool is_unfused = dev->info.kind == ANYBLAS_DEVICE_CPU &&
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
    run(arithmetic, IR_F32);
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
    }
}

static double device_double_fma(double x, double y, double z, uint64_t got)
{
    const volatile double product = x * y;
    const bool is_unfused =
        dev->info.kind == ANYBLAS_DEVICE_CPU && got != ir_f64(fma(x, y, z)).bits;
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
    run(arithmetic, IR_F64);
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
    }
}

static void tempting_doubles(const thread_code *t)
{
    ir_builder *b = t->b;
    const ir_value x = get(t, 0);
    const ir_value infinity = get(t, 1);
    put(t, 0, ir_add(b, ir_mul(b, x, x), ir_f64(-1)));
    put(t, 1, ir_sub(b, ir_add(b, x, ir_f64(0x1p60)), ir_f64(0x1p60)));
    put(t, 2, ir_sub(b, infinity, infinity));
}

Test(ir_execution, doubles_are_neither_fused_nor_rearranged)
{
    require_f64();
    input[0][0] = ir_f64(1 + 0x1p-27).bits;
    input[0][1] = ir_f64(INFINITY).bits;
    run(tempting_doubles, IR_F64);
    expect_double(0, 0, 0x1p-26); /* fused, it would keep the square's 2^-54 */
    expect_double(0, 1, 0);
    expect_double(0, 2, NAN);
}

static void approximations(const thread_code *t)
{
    const ir_value x = get(t, 0);
    const ir_value power = ir_exp2(t->b, x);
    put(t, 0, power);
    put(t, 1, ir_ratio(t->b, x, get(t, 1)));
    put(t, 2, ir_ratio(t->b, ir_f32(1), power));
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
    run(approximations, IR_F32);
    for (int row = 0; row < ALL_THREADS; row++) {
        const double x = float_in(input[row][0]);
        expect_within_ulps(row, 0, exp2(x), 3 + 2 * fabs(x));
        expect_within_ulps(row, 1, x / float_in(input[row][1]), 2.5);
    }
}

/* A sigmoid relies on this. */
Test(ir_execution, exp2_saturates)
{
    input[0][0] = ir_f32(1000).bits;
    input[1][0] = ir_f32(-1000).bits;
    run(approximations, IR_F32);
    expect_float(0, 0, INFINITY);
    expect_float(0, 2, 0);
    expect_float(1, 0, 0);
}

static void tempting_floats(const thread_code *t)
{
    ir_builder *b = t->b;
    const ir_value x = get(t, 0);
    const ir_value infinity = get(t, 1);
    put(t, 0, ir_add(b, ir_mul(b, x, x), ir_f32(-1)));
    put(t, 1, ir_sub(b, ir_add(b, x, ir_f32(0x1p30F)), ir_f32(0x1p30F)));
    put(t, 2, ir_sub(b, infinity, infinity));
    put(t, 3, ir_mul(b, infinity, ir_f32(0)));
    put(t, 4, ir_fma(b, infinity, ir_f32(0), x));
}

Test(ir_execution, floats_are_neither_fused_nor_rearranged)
{
    input[0][0] = ir_f32(1 + 0x1p-12F).bits;
    input[0][1] = ir_f32(INFINITY).bits;
    run(tempting_floats, IR_F32);
    expect_float(0, 0, 0x1p-11F); /* fused, it would keep the square's 2^-24 */
    expect_float(0, 1, 0);
    expect_float(0, 2, NAN);
    /* Old lavapipe takes any product with the constant 0 for 0, whatever the shader asks. */
    const bool is_old_lavapipe = dev->caps.max_loop_trips != 0;
    if (!is_old_lavapipe) {
        expect_float(0, 3, NAN);
        expect_float(0, 4, NAN);
    }
}

static void logic(const thread_code *t)
{
    const ir_value x = has_bit(t, 1);
    const ir_value y = has_bit(t, 2);
    put(t, 0, ir_and(t->b, x, y));
    put(t, 1, ir_or(t->b, x, y));
    put(t, 2, ir_not(t->b, x));
    const ir_value flag = ir_variable(t->b, ir_bool(true));
    put(t, 3, flag);
    ir_assign(t->b, flag, y);
    put(t, 4, flag);
}

Test(ir_execution, bools_follow_their_truth_tables)
{
    run(logic, IR_VOID);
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
    put(t, 0, word);
    put(t, 1, ir_resize(b, IR_U64, word));
    put(t, 2, ir_resize(b, IR_U64, wide));
    put(t, 3, ir_bitcast(b, IR_U32, doubled));
    put(t, 4, ir_bitcast(b, IR_F32, doubled));
}

Test(ir_execution, conversions_keep_the_low_bits)
{
    input[0][0] = UINT64_C(0x12345678bfc00000); /* the low half is -1.5 */
    run(conversions, IR_VOID);
    expect_slot(0, 0, IR_U32, 0xbfc00000);
    expect_slot(0, 1, IR_U64, 0xbfc00000);
    expect_slot(0, 2, IR_U64, input[0][0]);
    expect_float(0, 3, -3);
    expect_float(0, 4, -3);
}

static void wide_bitcasts(const thread_code *t)
{
    const ir_value x = ir_bitcast(t->b, IR_F64, get(t, 0));
    put(t, 0, ir_bitcast(t->b, IR_U64, ir_mul(t->b, x, ir_f64(2))));
}

Test(ir_execution, bitcasts_keep_all_64_bits)
{
    require_f64();
    input[0][0] = ir_f64(-0.1).bits;
    input[1][0] = ir_f64(INFINITY).bits;
    run(wide_bitcasts, IR_U64);
    expect_double(0, 0, -0.2);
    expect_double(1, 0, INFINITY);
}

static void halves(const thread_code *t)
{
    for (int slot = 0; slot < SLOTS; slot++)
        put(t, slot, ir_unpack_f16(t->b, get(t, slot)));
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
    run(halves, IR_U32);
    for (int row = 0; row < ALL_THREADS; row++)
        for (int slot = 0; slot < SLOTS; slot++)
            expect_float(row, slot, value_of_half(input[row][slot]));
}

/* Memory. Copies move 16 bytes at each width in turn, and so fill at most slots 0 to 5. */

static int copied_slots(ir_type type)
{
    return ir_type_bytes(type) == sizeof(uint64_t) ? 4 : 6;
}

static void copy_at_each_width(const thread_code *t, ir_value load_guard, ir_address from,
                               ir_value store_guard, ir_address to)
{
    const int bytes = ir_type_bytes(t->type);
    for (int width = 1, at = 0; width * bytes <= 16; width *= 2) {
        for (const int end = at + 16; at < end; at += width * bytes) {
            ir_value values[IR_MAX_WIDTH];
            ir_load_vector(t->b, load_guard, ir_at(from.base, from.offset + at), t->type, width,
                           values);
            ir_store_vector(t->b, store_guard, ir_at(to.base, to.offset + at), width, values);
        }
    }
}

/* Loads are guarded by the thread's bit 1, and stores by its bit 2. */
static uint64_t guarded_copy_of(int row, int slot)
{
    return row & 2 ? (row & 1 ? input[row][slot] : 0) : UNTOUCHED;
}

static void device_copies(const thread_code *t)
{
    const ir_value loads = has_bit(t, 1);
    const ir_value stores = has_bit(t, 2);
    /* A null address would fault if the guard were ignored. The offsets are negative. */
    const ir_value row_end = ir_add(t->b, t->input_row, ir_u64(ROW_BYTES));
    const ir_value from = ir_select(t->b, loads, row_end, ir_u64(ROW_BYTES));
    copy_at_each_width(t, loads, ir_at(from, -ROW_BYTES), stores, ir_at(t->output_row, 0));
    put(t, 6, ir_load(t->b, ir_bool(false), ir_at(from, -ROW_BYTES), t->type));
    ir_store(t->b, ir_bool(false), slot_at(t->output_row, 7), t->thread);
}

Test(ir_execution, device_memory_is_touched_only_under_a_true_guard)
{
    fill_input_with_distinct_words();
    for (ir_type type = IR_U32; type <= last_number_type(); type++) {
        run(device_copies, type);
        for (int row = 0; row < ALL_THREADS; row++) {
            for (int slot = 0; slot < copied_slots(type); slot++)
                expect_slot(row, slot, IR_U64, guarded_copy_of(row, slot));
            expect_slot(row, 6, type, 0);
            expect_slot(row, 7, IR_U64, UNTOUCHED);
        }
    }
}

static void narrow_loads(const thread_code *t)
{
    const ir_value guard = has_bit(t, 1);
    const ir_value row = ir_select(t->b, guard, t->input_row, ir_u64(ROW_BYTES));
    const ir_value odd = ir_add(t->b, row, ir_u64(7));
    for (int i = 0; i < 8; i++)
        put(t, i, ir_load_narrow(t->b, guard, ir_at(odd, i - 7), 1));
    for (int i = 0; i < 4; i++)
        put(t, 8 + i, ir_load_narrow(t->b, guard, ir_at(row, 2 * i), 2));
}

Test(ir_execution, narrow_loads_are_zero_extended)
{
    for (uint64_t row = 0; row < ALL_THREADS; row++)
        input[row][0] = UINT64_C(0x9e3779b97f4a7c15) * row;
    run(narrow_loads, IR_VOID);
    for (int row = 0; row < ALL_THREADS; row++) {
        const uint64_t bytes = row & 1 ? input[row][0] : 0;
        for (int i = 0; i < 8; i++)
            expect_slot(row, i, IR_U32, bytes >> 8 * i & 0xff);
        for (int i = 0; i < 4; i++)
            expect_slot(row, 8 + i, IR_U32, bytes >> 16 * i & 0xffff);
    }
}

/* Slot 0's first word is shared by two threads of a block, and its second by two blocks. */
static void narrow_stores(const thread_code *t)
{
    ir_builder *b = t->b;
    const ir_value start = ir_argument(b, IR_U64, offsetof(arguments, output));
    const ir_value row = ir_fma(b, t->block, ir_u32(THREADS), t->thread);
    const ir_value x = ir_add(b, row, ir_u32(0x12348000));
    const ir_value beside = ir_fma_wide(b, ir_xor(b, row, ir_u32(1)), ir_u32(ROW_BYTES), start);
    const ir_value far = ir_fma_wide(b, ir_xor(b, row, ir_u32(THREADS)), ir_u32(ROW_BYTES), start);
    ir_store_narrow(b, ir_bool(true), ir_at(t->output_row, 0), 2, x);
    ir_store_narrow(b, ir_bool(true), ir_at(beside, 2), 2, x);
    ir_store_narrow(b, ir_bool(true), ir_at(far, 4), 2, x);
    ir_store_narrow(b, has_bit(t, 1), ir_at(t->output_row, 6), 2, ir_u32(0x5678fedc));
}

Test(ir_execution, narrow_stores_leave_their_neighbours_alone)
{
    run(narrow_stores, IR_VOID);
    for (uint64_t row = 0; row < ALL_THREADS; row++) {
        const uint64_t guarded = row & 1 ? 0xfedc : UNTOUCHED >> 48;
        const uint64_t writers = (row ^ THREADS) << 32 | (row ^ 1) << 16 | row;
        expect_slot((int)row, 0, IR_U64, guarded << 48 | UINT64_C(0x800080008000) | writers);
        expect_slot((int)row, 1, IR_U64, UNTOUCHED);
    }
}

/* Every thread has the same guard and the same address, which tempts a compiler to load first and
 * select afterwards. */
static void uniform_guarded_loads(const thread_code *t)
{
    ir_builder *b = t->b;
    const ir_value never = ir_eq(b, ir_argument(b, IR_U32, offsetof(arguments, last)), ir_u32(0));
    const ir_value unmapped = ir_argument(b, IR_U64, offsetof(arguments, wide));
    put(t, 0, ir_load(b, never, ir_at(unmapped, 0), IR_U32));

    const ir_value x = ir_variable(b, ir_u32(5));
    ir_if(b, never);
    ir_assign(b, x, ir_load(b, ir_bool(true), ir_at(unmapped, 16), IR_U32));
    ir_end_if(b);
    put(t, 1, x);
    put(t, 2, ir_load_narrow(b, never, ir_at(unmapped, 33), 1));
}

Test(ir_execution, a_load_that_no_thread_wants_is_not_made)
{
    run(uniform_guarded_loads, IR_VOID);
    expect_slot(0, 0, IR_U32, 0);
    expect_slot(0, 1, IR_U32, 5);
    expect_slot(0, 2, IR_U32, 0);
}

static int mirror_of(int row)
{
    return row ^ (THREADS - 1);
}

/* Waits for the block, then writes the shared row of the thread at the block's other end. */
static void put_mirrored_shared_row(const thread_code *t, ir_value guard)
{
    ir_barrier(t->b);
    const ir_value row = shared_row(t, ir_sub(t->b, ir_u32(THREADS - 1), t->thread));
    copy_at_each_width(t, guard, ir_at(row, 0), ir_bool(true), ir_at(t->output_row, 0));
}

static void shared_copies(const thread_code *t)
{
    const ir_value row = shared_row(t, t->thread);
    /* Written as another type than it is read: the arena has none. */
    for (int slot = 0; slot < SLOTS; slot++)
        ir_store(t->b, ir_bool(true), slot_at(row, slot), ir_u64((int64_t)UNTOUCHED));
    copy_at_each_width(t, ir_bool(true), ir_at(t->input_row, 0), has_bit(t, 2), ir_at(row, 0));
    put_mirrored_shared_row(t, has_bit(t, 1));
}

Test(ir_execution, shared_memory_passes_between_threads_at_a_barrier)
{
    fill_input_with_distinct_words();
    for (ir_type type = IR_U32; type <= last_number_type(); type++) {
        run(shared_copies, type);
        for (int row = 0; row < ALL_THREADS; row++) {
            const int writer = mirror_of(row);
            for (int slot = 0; slot < copied_slots(type); slot++) {
                const uint64_t stored = writer & 2 ? input[writer][slot] : UNTOUCHED;
                expect_slot(row, slot, IR_U64, row & 1 ? stored : 0);
            }
        }
    }
}

static void async_copies(const thread_code *t)
{
    const ir_value row = shared_row(t, t->thread);
    const ir_value guard = has_bit(t, 1);
    const int bytes = ir_type_bytes(t->type);
    for (int width = 1, at = 0; width * bytes <= 16; width *= 2) {
        for (const int end = at + 16; at < end; at += width * bytes)
            ir_copy_async(t->b, guard, ir_at(row, at), ir_at(t->input_row, at), t->type, width);
        ir_copy_commit(t->b);
    }
    ir_copy_commit(t->b); /* an empty group, so that only it may be left */
    ir_copy_wait(t->b, 1);
    put_mirrored_shared_row(t, ir_bool(true));
}

Test(ir_execution, async_copies_bring_data_or_zeros)
{
    if (!(dev->caps.limits.features & IR_ASYNC_COPY))
        cr_skip_test("the device has no asynchronous copies");
    fill_input_with_distinct_words();
    for (ir_type type = IR_U32; type <= last_number_type(); type++) {
        run(async_copies, type);
        for (int row = 0; row < ALL_THREADS; row++)
            for (int slot = 0; slot < copied_slots(type); slot++)
                expect_slot(row, slot, IR_U64, row & 1 ? 0 : input[mirror_of(row)][slot]);
    }
}

/* No subgroup has fewer than four lanes. */
static void shuffles(const thread_code *t)
{
    const ir_value x = get(t, 0);
    for (int mask = 0; mask < 4; mask++)
        put(t, mask, ir_shuffle_xor(t->b, x, ir_u32(mask)));
}

Test(ir_execution, shuffles_swap_lanes)
{
    static const ir_type words[] = {IR_U32, IR_F32};
    fill_input_with_distinct_words();
    for (int i = 0; i < COUNT_OF(words); i++) {
        run(shuffles, words[i]);
        for (int row = 0; row < ALL_THREADS; row++)
            for (int mask = 0; mask < 4; mask++)
                expect_slot(row, mask, words[i], input[row ^ mask][0]);
    }
}

/* Control */

static void branches_and_loops(const thread_code *t)
{
    ir_builder *b = t->b;
    const ir_value sum = ir_variable(b, ir_u32(0));
    const ir_value before = ir_add(b, sum, ir_u32(0));
    const ir_range outer = ir_for(b, ir_u32(0), t->thread, ir_u32(1));
    ir_if(b, ir_eq(b, ir_rem(b, outer.index, ir_u32(3)), ir_u32(0)));
    ir_increase(b, sum, ir_u32(1000));
    ir_else(b);
    ir_break_if(b, ir_eq(b, outer.index, ir_u32(50)));
    const ir_range inner = ir_for(b, ir_u32(2), outer.index, ir_u32(5));
    ir_increase(b, sum, inner.index);
    ir_end_for(b, inner);
    ir_end_if(b);
    ir_end_for(b, outer);
    put(t, 0, sum);
    put(t, 1, before);
}

static uint32_t sum_of_branches_and_loops(uint32_t thread)
{
    uint32_t sum = 0;
    for (uint32_t outer = 0; outer < MIN(thread, 50); outer++) {
        if (outer % 3 == 0)
            sum += 1000;
        else
            for (uint32_t inner = 2; inner < outer; inner += 5)
                sum += inner;
    }
    return sum;
}

Test(ir_execution, threads_take_their_own_branches_and_trips)
{
    run(branches_and_loops, IR_VOID);
    for (int row = 0; row < ALL_THREADS; row++) {
        expect_slot(row, 0, IR_U32, sum_of_branches_and_loops((uint32_t)row % THREADS));
        expect_slot(row, 1, IR_U32, 0);
    }
}

static void long_loop(const thread_code *t)
{
    const ir_value sum = ir_variable(t->b, ir_u32(0));
    const ir_range range = ir_for(t->b, ir_u32(0), get(t, 0), ir_u32(1));
    ir_increase(t->b, sum, range.index);
    ir_end_for(t->b, range);
    put(t, 0, sum);
}

Test(ir_execution, loops_run_as_long_as_the_caps_promise)
{
    const uint64_t trips = dev->caps.max_loop_trips ? (uint64_t)dev->caps.max_loop_trips : 300000;
    input[0][0] = trips;
    run(long_loop, IR_U32);
    expect_slot(0, 0, IR_U32, trips * (trips - 1) / 2);
}

static void count_launches(const thread_code *t)
{
    if (ir_has(t->b, IR_LAUNCH_OVERLAP))
        ir_await_grid(t->b);
    const ir_value count = ir_load(t->b, ir_bool(true), slot_at(t->output_row, 0), IR_U64);
    put(t, 0, ir_add(t->b, count, ir_u64(1)));
}

Test(ir_execution, each_launch_sees_the_writes_of_the_one_before)
{
    run_repeatedly(count_launches, IR_VOID, 200);
    for (int row = 0; row < ALL_THREADS; row++)
        expect_slot(row, 0, IR_U64, UNTOUCHED + 200);
}

static void note_opcodes(kernel_body body, ir_type type, bool is_used[IR_OPCODE_COUNT])
{
    ir_limits limits = dev->caps.limits;
    limits.features = ~0U;
    ir_kernel kernel = build(body, type, &limits);
    for (uint32_t i = 0; i < kernel.instruction_count; i++)
        is_used[kernel.instructions[i].opcode] = true;
    ir_kernel_free(&kernel);
}

/* Those of the tensor cores act on whole subgroups, and are tested through the kernels. */
Test(ir_execution, no_opcode_of_a_single_thread_goes_untested)
{
    static const kernel_body bodies[] = {
        inputs,       arithmetic,     logic,        conversions, shuffles,     branches_and_loops,
        async_copies, count_launches, wide_product, halves,      narrow_loads, narrow_stores};
    bool is_used[IR_OPCODE_COUNT] = {false};
    for (int i = 0; i < COUNT_OF(bodies); i++)
        note_opcodes(bodies[i], IR_U32, is_used);
    note_opcodes(arithmetic, IR_F32, is_used);
    note_opcodes(approximations, IR_F32, is_used);
    for (int opcode = 0; opcode < IR_OPCODE_COUNT; opcode++)
        if (!(ir_opcode_rules[opcode].feature & (IR_MATRIX | IR_MATRIX_WIDE | IR_WARPGROUP)))
            cr_expect(is_used[opcode], "no kernel here uses %s", ir_opcode_rules[opcode].name);
}

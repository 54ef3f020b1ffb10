#include "tests/support/ir_harness.h"

#include "backends/discovery.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

uint64_t input[ALL_THREADS][SLOTS], output[ALL_THREADS][SLOTS];
arguments given = {
    .wide = UINT64_C(0xfedcba9876543210), .word = 0x80000001, .real = -2.5F, .last = 77};
int argument_bytes = sizeof(arguments);
int block_threads = THREADS;
device *default_device;

void open_default_device(void)
{
    REQUIRE(open_device(built_backends, getenv("ANYBLAS_DEVICE"), &default_device));
}

static ir_kernel build(kernel_body body, ir_type type, const ir_limits *limits)
{
    const ir_signature signature = {.name = "test",
                                    .threads = block_threads,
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
    ir_kernel kernel = build(body, type, &default_device->caps.limits);
    buffer source = {0};
    buffer binary = {0};
    device_kernel *loaded = NULL;
    REQUIRE(caps_print_kernel(&default_device->caps, &kernel, &source));
    REQUIRE(default_device->backend->compile(default_device, &source, &binary));
    REQUIRE(default_device->backend->load(default_device, &kernel, &binary, &loaded));
    buffer_free(&binary);
    buffer_free(&source);
    ir_kernel_free(&kernel);
    return loaded;
}

void run_repeatedly(kernel_body body, ir_type type, int launches)
{
    const backend *api = default_device->backend;
    const kernel_launch launch = {load(body, type), BLOCKS, &given, 0};
    memset(output, UNTOUCHED & 0xff, sizeof output);
    REQUIRE(api->allocate(default_device, sizeof input, &given.input));
    REQUIRE(api->allocate(default_device, sizeof output, &given.output));
    REQUIRE(api->upload(default_device, NULL, given.input, input, sizeof input));
    REQUIRE(api->upload(default_device, NULL, given.output, output, sizeof output));
    for (int i = 0; i < launches; i++)
        REQUIRE(api->launch(default_device, NULL, &launch));
    REQUIRE(api->download(default_device, NULL, output, given.output, sizeof output));
    REQUIRE(api->free(default_device, given.input));
    REQUIRE(api->free(default_device, given.output));
    api->unload(default_device, launch.kernel);
}

void run_body(kernel_body body, ir_type type)
{
    run_repeatedly(body, type, 1);
}

ir_address slot_at(ir_value row, int slot)
{
    return ir_at(row, slot * (int)sizeof(uint64_t));
}

ir_value get_slot(const thread_code *t, int slot)
{
    return ir_load(t->b, ir_bool(true), slot_at(t->input_row, slot), t->type);
}

void put_slot(const thread_code *t, int slot, ir_value x)
{
    if (x.type == IR_BOOL)
        x = ir_select(t->b, x, ir_u32(1), ir_u32(0));
    ir_store(t->b, ir_bool(true), slot_at(t->output_row, slot), x);
}

ir_value has_bit(const thread_code *t, int bit)
{
    return ir_ne(t->b, ir_and(t->b, t->thread, ir_u32(bit)), ir_u32(0));
}

ir_value shared_row(const thread_code *t, ir_value thread)
{
    return ir_fma(t->b, thread, ir_u32(ROW_BYTES), ir_shared_base(t->b));
}

void expect_slot(int row, int slot, ir_type type, uint64_t want)
{
    if (ir_type_bytes(type) != sizeof(uint64_t))
        want = UNTOUCHED << 32 | (uint32_t)want;
    if (output[row][slot] != want)
        cr_assert_fail("%s in row %d, slot %d: 0x%016" PRIx64 ", expected 0x%016" PRIx64,
                       ir_type_name(type), row, slot, output[row][slot], want);
}

float float_in(uint64_t slot)
{
    const uint32_t bits = (uint32_t)slot;
    float x = 0;
    memcpy(&x, &bits, sizeof x);
    return x;
}

void expect_float(int row, int slot, float want)
{
    if (!isnan(want) || !isnan(float_in(output[row][slot])))
        expect_slot(row, slot, IR_F32, ir_f32(want).bits);
}

double double_in(uint64_t slot)
{
    double x = 0;
    memcpy(&x, &slot, sizeof x);
    return x;
}

void expect_double(int row, int slot, double want)
{
    if (!isnan(want) || !isnan(double_in(output[row][slot])))
        expect_slot(row, slot, IR_F64, ir_f64(want).bits);
}

void require_f64(void)
{
    if (!(default_device->caps.limits.features & IR_FLOAT64))
        cr_skip_test("the device has no f64");
}

ir_type last_number_type(void)
{
    return default_device->caps.limits.features & IR_FLOAT64 ? IR_F64 : IR_F32;
}

void fill_input_with_distinct_words(void)
{
    for (uint64_t row = 0; row < ALL_THREADS; row++)
        for (uint64_t slot = 0; slot < SLOTS; slot++)
            input[row][slot] = UINT64_C(0xc000000040000000) + (row << 8 | slot) * 0x100000001;
}

void note_opcodes(kernel_body body, ir_type type, bool is_used[IR_OPCODE_COUNT])
{
    ir_limits limits = default_device->caps.limits;
    limits.features = ~0U;
    ir_kernel kernel = build(body, type, &limits);
    for (uint32_t i = 0; i < kernel.instruction_count; i++)
        is_used[kernel.instructions[i].opcode] = true;
    ir_kernel_free(&kernel);
}

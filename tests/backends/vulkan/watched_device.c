#include "tests/backends/vulkan/watched_device.h"

#include "backends/discovery.h"
#include "ptx/ir/builder.h"

#include <stdlib.h>

device *dev;
vulkan_device *vulkan;

ir_signature signature = {
    .name = "increment", .threads = THREADS, .argument_bytes = sizeof(increment_arguments)};
buffer spirv;
device_kernel *increment;

/* They are at the end of the block. */
static size_t arguments_start(void)
{
    return (size_t)signature.argument_bytes - sizeof(increment_arguments);
}

static void compile_increment(void)
{
    ir_builder b;
    ir_begin(&b, &signature, &dev->caps.limits);
    const ir_value offset = ir_mul(&b, ir_resize(&b, IR_U64, ir_thread_index(&b)), ir_u64(4));
    const ir_value to =
        ir_argument(&b, IR_U64, arguments_start() + offsetof(increment_arguments, to));
    const ir_value from =
        ir_argument(&b, IR_U64, arguments_start() + offsetof(increment_arguments, from));
    const ir_value is_first = ir_eq(&b, ir_block_index(&b), ir_u32(0));
    const ir_value old = ir_load(&b, is_first, ir_at(ir_add(&b, from, offset), 0), IR_U32);
    const ir_value sum = ir_add(&b, old, ir_u32(1));
    ir_store(&b, is_first, ir_at(ir_add(&b, to, offset), 0), sum);
    ir_kernel kernel;
    buffer source = {0};
    REQUIRE(ir_finish(&b, &kernel));
    REQUIRE(caps_print_kernel(&dev->caps, &kernel, &source));
    REQUIRE(api->compile(dev, &source, &spirv));
    buffer_free(&source);
    ir_kernel_free(&kernel);
}

anyblasStatus_t launch_increment(anyblasStream_t stream, device_address to, device_address from)
{
    char block[IR_MAX_ARGUMENT_BYTES] = {0};
    memcpy(block + arguments_start(), &(increment_arguments){to, from},
           sizeof(increment_arguments));
    return api->launch(dev, stream, &(kernel_launch){increment, 1, block, 0});
}

anyblasStatus_t launch_lasting(double microseconds, device_address counters)
{
    const increment_arguments arguments = {counters, counters};
    return api->launch(dev, NULL, &(kernel_launch){increment, 1, &arguments, microseconds});
}

anyblasStatus_t launch_through_scratch(anyblasStream_t stream, device_address counters,
                                       size_t scratch_bytes)
{
    device_address scratch = 0;
    TRY(api->acquire_scratch(dev, stream, scratch_bytes, &scratch));
    const device_address last_bytes = scratch + scratch_bytes - COUNTER_BYTES;
    anyblasStatus_t status = launch_increment(stream, last_bytes, counters);
    if (status == ANYBLAS_STATUS_SUCCESS)
        status = launch_increment(stream, counters, last_bytes);
    api->release_scratch(dev, stream, scratch);
    return status;
}

device_address new_counters(void)
{
    static const uint32_t zeros[THREADS];
    device_address counters = 0;
    REQUIRE(api->allocate(dev, sizeof zeros, &counters));
    REQUIRE(api->upload(dev, NULL, counters, zeros, sizeof zeros));
    return counters;
}

void expect_counters(anyblasStream_t stream, device_address counters, uint32_t want)
{
    uint32_t got[THREADS];
    REQUIRE(api->download(dev, stream, got, counters, sizeof got));
    for (int i = 0; i < THREADS; i++)
        cr_assert_eq(got[i], want, "counter %d is %u, not %u", i, got[i], want);
}

/* `spirv` stays as it was compiled, with no pipeline added. */
static void load_increment(void)
{
    compile_increment();
    buffer binary = {0};
    buffer_append(&binary, spirv.data, spirv.size);
    REQUIRE(api->load(dev, &(ir_kernel){.signature = signature}, &binary, &increment));
    buffer_free(&binary);
}

static const char *chosen_vulkan_device(void)
{
    const char *choice = getenv("ANYBLAS_DEVICE");
    return choice && strncmp(choice, "vulkan", strlen("vulkan")) == 0 ? choice : NULL;
}

const char *vulkan_device_name(void)
{
    return chosen_vulkan_device() ? chosen_vulkan_device() : "vulkan";
}

void skip_without_vulkan(anyblasStatus_t opening)
{
    if (opening == ANYBLAS_STATUS_NOT_INITIALIZED && !chosen_vulkan_device())
        cr_skip_test("there is no Vulkan device: %s", error_message());
    REQUIRE(opening);
}

void open_watched_device(void)
{
    skip_without_vulkan(watch_driver());
    skip_without_vulkan(open_device(built_backends, vulkan_device_name(), &dev));
    vulkan = as_vulkan(dev);
    load_increment();
}

void close_watched_device(void)
{
    if (dev)
        api->trim(dev);
}

void use_staging(void)
{
    heap_trim(&vulkan->heap);
    cr_assert_eq(vulkan->heap.slab_bytes, 0, "a mapped slab is still in use");
    vulkan->allocator.is_unified = false;
}

void use_long_arguments(void)
{
    api->unload(dev, increment);
    buffer_free(&spirv);
    signature.argument_bytes = IR_MAX_ARGUMENT_BYTES;
    load_increment();
}

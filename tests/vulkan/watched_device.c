#include "watched_device.h"

#include "builder.h"
#include "discovery.h"

#include <stdlib.h>

device *dev;
vulkan_device *vulkan;
vulkan_device_api driver;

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

/* The watched driver */

atomic_int submissions, allocations, live_allocations, live_buffers;
static int calls_until_failure; /* counts down, if positive, in every watched call that can fail */
static VkResult failure;

static bool fails_now(void)
{
    return calls_until_failure > 0 && --calls_until_failure == 0;
}

void fail_call(int number, VkResult result)
{
    calls_until_failure = number;
    failure = result;
}

static VkResult queue_submit(VkQueue queue, uint32_t count, const VkSubmitInfo *info, VkFence fence)
{
    submissions++;
    return fails_now() ? failure : driver.QueueSubmit(queue, count, info, fence);
}

static VkResult begin_command_buffer(VkCommandBuffer commands, const VkCommandBufferBeginInfo *info)
{
    return fails_now() ? failure : driver.BeginCommandBuffer(commands, info);
}

static VkResult create_buffer(VkDevice owner, const VkBufferCreateInfo *info,
                              const VkAllocationCallbacks *hooks, VkBuffer *created)
{
    const VkResult result =
        fails_now() ? failure : driver.CreateBuffer(owner, info, hooks, created);
    live_buffers += result == VK_SUCCESS;
    return result;
}

static void destroy_buffer(VkDevice owner, VkBuffer old, const VkAllocationCallbacks *hooks)
{
    live_buffers -= old != VK_NULL_HANDLE;
    driver.DestroyBuffer(owner, old, hooks);
}

static VkResult allocate_memory(VkDevice owner, const VkMemoryAllocateInfo *info,
                                const VkAllocationCallbacks *hooks, VkDeviceMemory *memory)
{
    const VkResult result =
        fails_now() ? failure : driver.AllocateMemory(owner, info, hooks, memory);
    allocations++;
    live_allocations += result == VK_SUCCESS;
    return result;
}

static VkResult bind_memory(VkDevice owner, VkBuffer to, VkDeviceMemory memory, VkDeviceSize offset)
{
    return fails_now() ? failure : driver.BindBufferMemory(owner, to, memory, offset);
}

static void free_memory(VkDevice owner, VkDeviceMemory memory, const VkAllocationCallbacks *hooks)
{
    live_allocations -= memory != VK_NULL_HANDLE;
    driver.FreeMemory(owner, memory, hooks);
}

void open_watched_device(void)
{
    const char *choice = getenv("ANYBLAS_DEVICE");
    const bool names_vulkan = choice && strncmp(choice, "vulkan", strlen("vulkan")) == 0;
    const anyblasStatus_t status =
        open_device(built_backends, names_vulkan ? choice : "vulkan", &dev);
    if (status == ANYBLAS_STATUS_NOT_INITIALIZED && !names_vulkan)
        cr_skip_test("%s", error_message());
    REQUIRE(status);
    vulkan = as_vulkan(dev);
    vulkan_device_api *table = &vulkan->context.api;
    driver = *table;
    table->QueueSubmit = queue_submit;
    table->BeginCommandBuffer = begin_command_buffer;
    table->CreateBuffer = create_buffer;
    table->DestroyBuffer = destroy_buffer;
    table->AllocateMemory = allocate_memory;
    table->BindBufferMemory = bind_memory;
    table->FreeMemory = free_memory;
    compile_increment();
    REQUIRE(api->load(dev, &(ir_kernel){.signature = signature}, &spirv, &increment));
}

void close_watched_device(void)
{
    if (dev)
        api->trim(dev);
}

void use_staging(void)
{
    vulkan->allocator.is_unified = false;
}

void use_long_arguments(void)
{
    api->unload(dev, increment);
    buffer_free(&spirv);
    signature.argument_bytes = IR_MAX_ARGUMENT_BYTES;
    compile_increment();
    REQUIRE(api->load(dev, &(ir_kernel){.signature = signature}, &spirv, &increment));
}

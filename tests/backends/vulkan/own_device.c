#include "tests/backends/vulkan/own_device.h"

#include "backends/vulkan/shader/compiler.h"
#include "tests/backends/vulkan/watched_device.h"

#include <stdlib.h>

enum { MOST_BUFFERS = 8 };

vulkan_program program;
anyblasVulkanDevice_t description;
VkDeviceCreateInfo device_info;
anyblasVulkanFeatureStorage_t storage;

static mapped_buffer buffers[MOST_BUFFERS];
static int buffer_count;

void open_own_instance(uint32_t api_version)
{
    /* It may need a newer C++ run time than the driver would load. */
    skip_without_vulkan(vulkan_require_compiler());
    const char *layers = getenv("VK_INSTANCE_LAYERS");
    program = (vulkan_program){api_version, .validates = layers && strstr(layers, "validation")};
    if (!open_instance(&program))
        skip_without_vulkan(FAIL(ANYBLAS_STATUS_NOT_INITIALIZED, "the program found none"));
    device_info = describe_device(&program);
    description = (anyblasVulkanDevice_t){vkGetInstanceProcAddr,
                                          program.instance,
                                          program.physical_device,
                                          api_version,
                                          program.queue_info.queueFamilyIndex,
                                          .createInfo = &device_info};
}

void add_features(anyblasVulkanFeatures_t features)
{
    REQUIRE(anyblasVulkanAddFeatures(&description, features, &device_info, &storage));
}

void create_own_device(void)
{
    create_device(&program, &device_info);
    description.device = program.device;
    description.queue = program.queue;
}

void open_own_device(void)
{
    open_own_instance(VK_API_VERSION_1_3);
    add_features(ANYBLAS_VULKAN_USEFUL_FEATURES);
    create_own_device();
    REQUIRE(anyblasVulkanCreate(&handle, &description));
}

void close_own_device(void)
{
    close_handle();
    while (buffer_count > 0)
        destroy_buffer(&program, &buffers[--buffer_count]);
    destroy_device(&program);
    cr_assert_eq(program.messages, 0, "the validation layers gave %d messages", program.messages);
}

own_buffer new_own_buffer(size_t floats, VkBufferUsageFlags usage)
{
    cr_assert_lt(buffer_count, MOST_BUFFERS);
    const mapped_buffer made = create_buffer(&program, floats * sizeof(float), usage);
    buffers[buffer_count++] = made;
    memset(made.mapped, 0, floats * sizeof(float));
    void *pointer = NULL;
    if (usage & ADDRESSED)
        REQUIRE(anyblasVulkanRegisterBuffer(handle, made.handle, &made.info, &pointer));
    return (own_buffer){made, made.mapped, pointer};
}

anyblasKernel_t new_adding_kernel(void)
{
    static const char glsl[] = "#version 450\nlayout(local_size_x = 64) in;\n"
                               "layout(binding = 0) buffer Y { float y[]; };\n"
                               "layout(push_constant) uniform P { float amount; };\n"
                               "void main() { y[gl_LocalInvocationIndex] += amount; }";
    static const anyblasParameter_t parameters[] = {{.kind = ANYBLAS_PARAMETER_WRITABLE},
                                                    {ANYBLAS_PARAMETER_SCALAR, ANYBLAS_R_32F}};
    const anyblasKernelSource_t source = {ANYBLAS_LANGUAGE_GLSL, 2, parameters, .source = glsl};
    anyblasKernel_t kernel = NULL;
    REQUIRE(anyblasKernelCreate(handle, &source, &kernel));
    return kernel;
}

anyblasStatus_t launch_adding(anyblasKernel_t kernel, const float *to, float amount)
{
    return anyblasKernelLaunch(handle, kernel, 1, 1, 1, 2, (const void *[]){to, &amount});
}

replayable begin_recording(void)
{
    const replayable r = {
        .commands = begin_commands(&program, VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT)};
    REQUIRE(anyblasVulkanBeginRecording(handle, r.commands));
    return r;
}

void end_recording(replayable *r)
{
    REQUIRE(anyblasVulkanEndRecording(handle, &r->recording));
    end_commands(r->commands);
}

void replay_and_wait(const replayable *r)
{
    submit_commands(&program, r->commands);
    await_queue(&program);
}

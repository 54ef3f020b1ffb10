/* anyblas inside a Vulkan program: it multiplies the program's buffers on the program's device,
 * first in a plain call, and then in a command buffer that is recorded once and submitted thrice.
 * With --validate it runs under the validation layers, and any message of theirs fails it. */
#include "examples/check.h"
#include "examples/vulkan/program.h"

#include <anyblas/anyblas.h>
#include <anyblas/vulkan.h>

#include <stdio.h>
#include <string.h>

enum { M = 48, N = 32, K = 40, REPLAYS = 3 };

typedef struct {
    mapped_buffer buffer;
    void *operand; /* what anyblas knows it by */
} matrix;

static anyblasHandle_t create_device_and_handle(vulkan_program *program)
{
    anyblasVulkanDevice_t description = {.getInstanceProcAddr = vkGetInstanceProcAddr,
                                         .instance = program->instance,
                                         .physicalDevice = program->physical_device,
                                         .apiVersion = program->api_version};
    /* This could already hold features and extensions of the program's own. */
    VkDeviceCreateInfo info = describe_device(program);
    anyblasVulkanFeatureStorage_t storage;
    check(anyblasVulkanAddFeatures(&description, ANYBLAS_VULKAN_USEFUL_FEATURES, &info, &storage));
    create_device(program, &info);

    description.device = program->device;
    description.createInfo = &info;
    description.queueFamilyIndex = program->queue_info.queueFamilyIndex;
    description.queue = program->queue;
    anyblasHandle_t handle = NULL;
    check(anyblasVulkanCreate(&handle, &description));
    return handle;
}

static matrix create_matrix(const vulkan_program *program, anyblasHandle_t handle, size_t elements)
{
    const VkBufferUsageFlags usage =
        VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    matrix made = {.buffer = create_buffer(program, elements * sizeof(float), usage)};
    check(
        anyblasVulkanRegisterBuffer(handle, made.buffer.handle, &made.buffer.info, &made.operand));
    return made;
}

static void destroy_matrix(const vulkan_program *program, anyblasHandle_t handle, const matrix *x)
{
    check(anyblasVulkanUnregisterBuffer(handle, x->operand));
    destroy_buffer(program, &x->buffer);
}

/* Small whole numbers, so that every sum is exact. */
static void fill(const matrix *x, int seed)
{
    float *values = x->buffer.mapped;
    for (int i = 0; i < (int)(x->buffer.info.size / sizeof *values); i++)
        values[i] = (float)((i * i + seed * i + seed) % 11 - 5);
}

static void multiply(anyblasHandle_t handle, const matrix *a, const matrix *b, float beta,
                     const matrix *c)
{
    const float one = 1;
    check(anyblasSgemm(handle, ANYBLAS_OP_N, ANYBLAS_OP_N, M, N, K, &one, a->operand, M, b->operand,
                       K, &beta, c->operand, M));
}

static bool is_product(const matrix *a, const matrix *b, const matrix *c)
{
    const float *left = a->buffer.mapped, *right = b->buffer.mapped, *got = c->buffer.mapped;
    int agreeing = 0;
    for (int i = 0; i < M * N; i++) {
        float sum = 0;
        for (int l = 0; l < K; l++)
            sum += left[i % M + l * M] * right[l + i / M * K];
        agreeing += got[i] == sum;
    }
    printf("%d of %d entries agree\n", agreeing, M * N);
    return agreeing == M * N;
}

static bool replay(const vulkan_program *program, anyblasHandle_t handle, const matrix *a,
                   const matrix *b, const matrix *c)
{
    /* The program clears C, and anyblas adds to it. The barriers come with the recording. */
    VkCommandBuffer commands = begin_commands(program, 0);
    vkCmdFillBuffer(commands, c->buffer.handle, 0, VK_WHOLE_SIZE, 0);
    anyblasVulkanRecording_t recording = NULL;
    check(anyblasVulkanBeginRecording(handle, commands));
    multiply(handle, a, b, 1, c);
    check(anyblasVulkanEndRecording(handle, &recording));
    end_commands(commands);

    bool is_right = true;
    for (int turn = 1; turn <= REPLAYS; turn++) {
        fill(b, 2 + turn);
        submit_commands(program, commands);
        await_queue(program);
        printf("replay %d: ", turn);
        is_right &= is_product(a, b, c);
    }
    check(anyblasVulkanDestroyRecording(handle, recording));
    return is_right;
}

int main(int argc, char **argv)
{
    vulkan_program program = {.api_version = VK_API_VERSION_1_3, .validates = argc > 1};
    if (argc > 2 || (argc == 2 && strcmp(argv[1], "--validate") != 0)) {
        fprintf(stderr, "usage: %s [--validate]\n", argv[0]);
        return 2;
    }
    if (!open_instance(&program)) {
        fprintf(stderr, "there is no Vulkan device%s\n", argc > 1 ? ", or no validation" : "");
        return EXIT_FAILURE;
    }
    anyblasHandle_t handle = create_device_and_handle(&program);
    const matrix a = create_matrix(&program, handle, (size_t)M * K);
    const matrix b = create_matrix(&program, handle, (size_t)K * N);
    const matrix c = create_matrix(&program, handle, (size_t)M * N);

    fill(&a, 1);
    fill(&b, 2);
    multiply(handle, &a, &b, 0, &c);
    check(anyblasSynchronize(handle));
    printf("a plain call: ");
    bool is_right = is_product(&a, &b, &c);
    is_right &= replay(&program, handle, &a, &b, &c);

    destroy_matrix(&program, handle, &a);
    destroy_matrix(&program, handle, &b);
    destroy_matrix(&program, handle, &c);
    check(anyblasDestroy(handle));
    destroy_device(&program);
    close_instance(&program);
    return is_right && program.messages == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

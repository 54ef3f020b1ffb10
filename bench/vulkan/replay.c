/* The time of a small SGEMM on a program's own Vulkan device: plain, recorded and replayed. */
#include "base/timing.h"
#include "examples/check.h"
#include "examples/vulkan/program.h"

#include <anyblas/vulkan.h>

enum { SIZE = 64, ELEMENTS = SIZE * SIZE, SAMPLES = 31, MOST_CALLS = 4096 };

typedef struct {
    vulkan_program program;
    anyblasHandle_t handle;
    void *ones, *c;
} rig;

/* In microseconds, until the calls have been handed over, and until they have run. */
typedef struct {
    double host[SAMPLES], whole[SAMPLES];
} samples;

static void open_rig(rig *r)
{
    vulkan_program *program = &r->program;
    VkDeviceCreateInfo info = describe_device(program);
    anyblasVulkanDevice_t description = {vkGetInstanceProcAddr,
                                         program->instance,
                                         program->physical_device,
                                         program->api_version,
                                         program->queue_info.queueFamilyIndex,
                                         .createInfo = &info};
    anyblasVulkanFeatureStorage_t storage;
    check(anyblasVulkanAddFeatures(&description, ANYBLAS_VULKAN_USEFUL_FEATURES, &info, &storage));
    create_device(program, &info);
    description.device = program->device;
    description.queue = program->queue;
    check(anyblasVulkanCreate(&r->handle, &description));

    float ones[ELEMENTS];
    for (int i = 0; i < ELEMENTS; i++)
        ones[i] = 1;
    check(anyblasMallocFrom(r->handle, &r->ones, ones, sizeof ones));
}

/* Each adds SIZE to every element of C, exactly, so C counts the calls that ran. */
static void make_calls(const rig *r, int calls)
{
    const float one = 1;
    for (int i = 0; i < calls; i++)
        check(anyblasSgemm(r->handle, ANYBLAS_OP_N, ANYBLAS_OP_N, SIZE, SIZE, SIZE, &one, r->ones,
                           SIZE, r->ones, SIZE, &one, r->c, SIZE));
}

static void check_count(const rig *r, int calls)
{
    float c[ELEMENTS];
    check(anyblasDownload(r->handle, c, r->c, sizeof c));
    for (int i = 0; i < ELEMENTS; i++) {
        if (c[i] != (float)(SIZE * calls)) {
            fprintf(stderr, "the result is wrong: %g, not %d\n", c[i], SIZE * calls);
            exit(EXIT_FAILURE);
        }
    }
}

/* Replays `commands`, or makes plain calls if there are none. The first turn only warms up. */
static samples take_samples(rig *r, int calls, VkCommandBuffer commands)
{
    samples taken;
    for (int turn = -1; turn < SAMPLES; turn++) {
        const double start = now_us();
        if (commands) {
            submit_commands(&r->program, commands);
        } else {
            make_calls(r, calls);
            check(anyblasVulkanFlush(r->handle));
        }
        const double handed_over = now_us();
        await_queue(&r->program);
        if (turn >= 0) {
            taken.host[turn] = handed_over - start;
            taken.whole[turn] = now_us() - start;
        }
    }
    return taken;
}

static void print_row(rig *r, int calls)
{
    check(anyblasMallocZeroed(r->handle, &r->c, sizeof(float[ELEMENTS])));
    samples plain = take_samples(r, calls, VK_NULL_HANDLE);

    VkCommandBuffer commands = begin_commands(&r->program, 0);
    anyblasVulkanRecording_t recording = NULL;
    const double start = now_us();
    check(anyblasVulkanBeginRecording(r->handle, commands));
    make_calls(r, calls);
    check(anyblasVulkanEndRecording(r->handle, &recording));
    const double recorded = now_us() - start;
    end_commands(commands);
    samples replayed = take_samples(r, calls, commands);

    check_count(r, 2 * (SAMPLES + 1) * calls);
    printf("%6d %12.3f %12.3f %12.3f %12.3f %12.3f\n", calls, median(plain.host, SAMPLES) / calls,
           median(plain.whole, SAMPLES) / calls, recorded / calls,
           median(replayed.host, SAMPLES) / calls, median(replayed.whole, SAMPLES) / calls);
    check(anyblasVulkanDestroyRecording(r->handle, recording));
    check(anyblasFree(r->handle, r->c));
}

int main(int argc, char **argv)
{
    char *end = NULL;
    const long asked = argc == 2 ? strtol(argv[1], &end, 10) : 0;
    if (argc > 2 || (end && (*end || asked < 1 || asked > MOST_CALLS))) {
        fprintf(stderr, "usage: %s [CALLS]\nA submission has from 1 to %d calls.\n", argv[0],
                MOST_CALLS);
        return 2;
    }
    rig r = {.program.api_version = VK_API_VERSION_1_3};
    if (!open_instance(&r.program)) {
        fprintf(stderr, "there is no Vulkan device\n");
        return EXIT_FAILURE;
    }
    open_rig(&r);
    anyblasDeviceInfo_t info;
    check(anyblasGetDevice(r.handle, &info));
    printf("%s: microseconds for each SGEMM of %d^3\n", info.name, SIZE);
    printf("%6s %12s %12s %12s %12s %12s\n", "calls", "plain-host", "plain-whole", "record",
           "replay-host", "replay-whole");
    if (asked)
        print_row(&r, (int)asked);
    for (int calls = 1; !asked && calls <= 1024; calls *= 4)
        print_row(&r, calls);
    check(anyblasDestroy(r.handle));
    destroy_device(&r.program);
    close_instance(&r.program);
    return 0;
}

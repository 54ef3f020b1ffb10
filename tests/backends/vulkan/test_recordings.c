/* Calls that are recorded in a program's command buffer, and replayed. */
#include "backends/vulkan/device/device.h"
#include "tests/backends/vulkan/own_device.h"
#include "tests/interpreter/interpreter.h"

#include <anyblas/builder.h>
#include <anyblas/expressions.h>
#include <stdio.h>

TestSuite(vulkan_recordings, .init = open_own_device);

#define EXPECT_UNRECORDED(call, word) EXPECT_REFUSAL(call, ANYBLAS_STATUS_NOT_SUPPORTED, word)

enum { N = 16, SQUARE = N * N, LONG_K = 1024, PART = N * LONG_K };
enum { A, B, C, D, SMALL, PARTS }; /* of one buffer */

static const float one = 1;

static const vulkan_recording *inside(const replayable *r)
{
    return (const vulkan_recording *)r->recording;
}

/* Calls of every kind */

static anyblasKernel_t adding, doubling;
static anyblasExpression_t expression;
static anyblasAlgorithm_t split;

static void build_doubling(void)
{
    anyblasBuilder_t b = NULL;
    REQUIRE(anyblasBuilderCreate(&b, "doubling", 64, 1, 1));
    const anyblasValue_t y = anyblasBuildParameter(b, ANYBLAS_PARAMETER_WRITABLE, ANYBLAS_R_32F);
    const anyblasValue_t i = anyblasBuildIndex(b, ANYBLAS_INDEX_GLOBAL, 0);
    const anyblasValue_t old = anyblasBuildLoad(b, y, i);
    anyblasBuildStore(b, y, i, anyblasBuildBinary(b, ANYBLAS_ADD, old, old));
    REQUIRE(anyblasKernelCreateFromBuilder(handle, b, &doubling));
    REQUIRE(anyblasBuilderDestroy(b));
}

static void create_kernels(void)
{
    const anyblasTensor_t tensor = {"x", ANYBLAS_R_32F, 1, .shape = {SQUARE}};
    REQUIRE(anyblasExpressionCreate(handle, "x * 0.5 + 1", 1, &tensor, &expression));
    adding = new_adding_kernel();
    build_doubling();
    anyblasSelector_t selector = NULL;
    const anyblasGemmProblem_t problem = {.m = N, .n = N, .k = LONG_K};
    REQUIRE(anyblasSelectorCreateFromHandle(&selector, handle));
    REQUIRE(anyblasSelectorGetHeuristic(selector, &problem, &split));
    REQUIRE(anyblasSelectorDestroy(selector));
    split.splits = 4;
    split.splitsLastWave = 0;
}

static void destroy_kernels(void)
{
    REQUIRE(anyblasExpressionDestroy(expression));
    REQUIRE(anyblasKernelDestroy(adding));
    REQUIRE(anyblasKernelDestroy(doubling));
}

/* Each reads what one before it wrote. The scalars are in the buffer too. */
static void make_calls(float *all)
{
    float *a = all + A * PART, *b = all + B * PART, *c = all + C * PART, *d = all + D * PART;
    float *alpha = all + SMALL * PART, *beta = alpha + 1, *norms = alpha + N, *y = norms + N;
    const anyblasOperation_t plain = ANYBLAS_OP_N;
    REQUIRE(anyblasSetPointerMode(handle, ANYBLAS_POINTER_MODE_DEVICE));
    REQUIRE(anyblasSetGemmAlgorithm(handle, &split));
    REQUIRE(anyblasSgemm(handle, plain, plain, N, N, LONG_K, alpha, a, N, b, LONG_K, beta, c, N));
    REQUIRE(anyblasSetGemmAlgorithm(handle, NULL));

    const anyblasOperand_t operands[] = {
        {"residual", ANYBLAS_R_32F, ANYBLAS_PER_ELEMENT, .address = a},
        {"norms", ANYBLAS_R_32F, ANYBLAS_PER_COLUMN, .address = norms}};
    /* clang-format off */
    const anyblasGemmDescriptor_t fused = {
        .m = N, .n = N, .k = N, .batchCount = 1, .alpha = alpha, .A = c, .B = b, .C = d,
        .lda = N, .ldb = N, .ldc = N, .computeType = ANYBLAS_COMPUTE_32F,
        .epilogue = "norms = sum(abs(x)); x + residual", .operands = operands, .operandCount = 2};
    /* clang-format on */
    REQUIRE(anyblasGemmFused(handle, &fused));

    REQUIRE(anyblasExpressionRun(handle, expression, 1, (const void *[]){d}, d));
    REQUIRE(launch_adding(adding, d, 3));
    REQUIRE(anyblasKernelLaunch(handle, doubling, 2, 1, 1, 1, (const void *[]){d}));
    REQUIRE(anyblasSgemv(handle, plain, N, N, alpha, d, N, norms, 1, beta, y, 1));
    REQUIRE(anyblasStrsm(handle, ANYBLAS_SIDE_LEFT, ANYBLAS_FILL_MODE_LOWER, plain,
                         ANYBLAS_DIAG_UNIT, N, N, alpha, a, N, d, N));
    REQUIRE(anyblasSdot(handle, PART, d, 1, b, 1, y + N));
}

static void fill(float *all, int seed)
{
    for (int i = 0; i < PARTS * PART; i++)
        all[i] = (float)((i * 7 + i / 13 + seed * 3) % 17 - 8) / 8;
    all[SMALL * PART] = (float)seed;
    all[SMALL * PART + 1] = (float)(seed % 2);
}

Test(vulkan_recordings, replays_read_fresh_data_and_give_the_bits_of_plain_calls)
{
    const size_t floats = (size_t)PARTS * PART, bytes = floats * sizeof(float);
    const own_buffer replayed = new_own_buffer(floats, EVERY_USAGE);
    const own_buffer called = new_own_buffer(floats, EVERY_USAGE);
    create_kernels();
    fill(replayed.on_host, 1);
    fill(called.on_host, 1);
    replayable r = begin_recording();
    make_calls(replayed.on_device);
    end_recording(&r);
    REQUIRE(anyblasSynchronize(handle));
    cr_assert_arr_eq(replayed.on_host, called.on_host, bytes, "recording must run nothing");
    cr_expect(inside(&r)->scratch.blocks && inside(&r)->tail_block, "the calls are too simple");

    for (int seed = 1; seed <= 3; seed++) {
        fill(replayed.on_host, seed);
        fill(called.on_host, seed);
        make_calls(called.on_device);
        REQUIRE(anyblasSynchronize(handle));
        cr_assert_arr_neq(replayed.on_host, called.on_host, bytes);
        if (seed == 3)
            destroy_kernels(); /* the recording keeps them */
        replay_and_wait(&r);
        cr_assert_arr_eq(replayed.on_host, called.on_host, bytes, "with the seed %d", seed);
    }
    REQUIRE(anyblasVulkanDestroyRecording(handle, r.recording));
    EXPECT_INVALID(anyblasVulkanDestroyRecording(handle, r.recording), "live");
    REQUIRE(anyblasVulkanDestroyRecording(handle, NULL));
    close_own_device();
}

/* Order */

Test(vulkan_recordings, replays_take_their_turns_with_plain_calls_and_each_other)
{
    const float two = 2;
    float got = 0, want = 0, *x = NULL;
    REQUIRE(anyblasMallocZeroed(handle, (void **)&x, sizeof(float[64])));
    adding = new_adding_kernel();
    REQUIRE(anyblasSscal(handle, 64, &two, x, 1));
    replayable add = begin_recording();
    REQUIRE(launch_adding(adding, x, 1));
    end_recording(&add);
    REQUIRE(launch_adding(adding, x, 5)); /* the next end submits it */
    want += 5;
    replayable twice = begin_recording();
    REQUIRE(anyblasSscal(handle, 64, &two, x, 1));
    end_recording(&twice);
    for (int turn = 0; turn < 12; turn++) {
        submit_commands(&program, twice.commands);
        REQUIRE(launch_adding(adding, x, 3));
        REQUIRE(anyblasVulkanFlush(handle));
        submit_commands(&program, twice.commands);
        submit_commands(&program, add.commands);
        REQUIRE(anyblasDownload(handle, &got, x + 63, sizeof got));
        want = (want * 2 + 3) * 2 + 1;
        cr_assert_eq(got, want, "turn %d gave %g, not %g", turn, got, want);
    }
    REQUIRE(anyblasKernelDestroy(adding));
    close_own_device();
}

/* The layers see what a kernel from source touches, so they judge the barriers around it. */
Test(vulkan_recordings, barriers_reach_the_programs_commands_before_and_after)
{
    const own_buffer x = new_own_buffer(64, EVERY_USAGE), copy = new_own_buffer(64, EVERY_USAGE);
    const VkBufferCopy whole = {.size = sizeof(float[64])};
    const uint32_t bits_of_one = 0x3f800000;
    adding = new_adding_kernel();
    replayable r = {.commands = begin_commands(&program, 0)};
    vkCmdFillBuffer(r.commands, x.buffer.handle, 0, VK_WHOLE_SIZE, bits_of_one);
    REQUIRE(anyblasVulkanBeginRecording(handle, r.commands));
    REQUIRE(launch_adding(adding, x.on_device, 2));
    REQUIRE(launch_adding(adding, x.on_device, 4));
    REQUIRE(anyblasVulkanEndRecording(handle, &r.recording));
    vkCmdCopyBuffer(r.commands, x.buffer.handle, copy.buffer.handle, 1, &whole);
    end_commands(r.commands);
    submit_commands(&program, r.commands);
    REQUIRE(launch_adding(adding, copy.on_device, 8));
    REQUIRE(anyblasSynchronize(handle));
    cr_expect_eq(copy.on_host[63], 15);
    REQUIRE(anyblasKernelDestroy(adding));
    close_own_device();
}

static void skip_barrier(VkCommandBuffer commands, VkPipelineStageFlags before,
                         VkPipelineStageFlags after, VkDependencyFlags flags, uint32_t count,
                         const VkMemoryBarrier *barriers, uint32_t buffer_count,
                         const VkBufferMemoryBarrier *buffers, uint32_t image_count,
                         const VkImageMemoryBarrier *images)
{
    (void)commands, (void)before, (void)after, (void)flags, (void)count, (void)barriers;
    (void)buffer_count, (void)buffers, (void)image_count, (void)images;
}

Test(vulkan_recordings, the_layers_would_find_a_missing_barrier)
{
    const own_buffer x = new_own_buffer(64, EVERY_USAGE);
    adding = new_adding_kernel();
    REQUIRE(launch_adding(adding, x.on_device, 1));
    REQUIRE(anyblasSynchronize(handle));
    vulkan_device_api *api = &as_vulkan(interpreter_device(handle))->context.api;
    const PFN_vkCmdPipelineBarrier record_barrier = api->CmdPipelineBarrier;
    replayable r = begin_recording();
    vkCmdFillBuffer(r.commands, x.buffer.handle, 0, VK_WHOLE_SIZE, 0);
    program.is_quiet = true;
    api->CmdPipelineBarrier = skip_barrier;
    REQUIRE(launch_adding(adding, x.on_device, 1));
    api->CmdPipelineBarrier = record_barrier;
    cr_expect_eq(program.messages > 0, program.validates);
    program.messages = 0;
    end_recording(&r);
    REQUIRE(anyblasKernelDestroy(adding));
    close_own_device();
}

/* Long arguments, and many of them */

enum { TERMS = ANYBLAS_MAX_INPUTS };

static void create_long_sum(void)
{
    static char names[TERMS][8];
    anyblasTensor_t tensors[TERMS];
    buffer formula = {0};
    for (int i = 0; i < TERMS; i++) {
        (void)snprintf(names[i], sizeof names[i], "x%d", i);
        tensors[i] = (anyblasTensor_t){names[i], .type = ANYBLAS_R_32F};
        buffer_printf(&formula, "%s%s", i ? " + " : "", names[i]);
    }
    REQUIRE(anyblasExpressionCreate(handle, formula.data, TERMS, tensors, &expression));
    buffer_free(&formula);
}

static anyblasStatus_t run_long_sum(const float *term, float *sum)
{
    const void *inputs[TERMS];
    for (int i = 0; i < TERMS; i++)
        inputs[i] = term;
    return anyblasExpressionRun(handle, expression, TERMS, inputs, sum);
}

Test(vulkan_recordings, each_launch_keeps_its_own_arguments_and_descriptors)
{
    enum { CALLS = 500, SPACING = 64 };
    const own_buffer x = new_own_buffer((size_t)CALLS * SPACING, EVERY_USAGE);
    adding = new_adding_kernel();
    create_long_sum();
    replayable r = begin_recording();
    for (int i = 0; i < CALLS; i++) {
        float *own = x.on_device + i * SPACING;
        REQUIRE(launch_adding(adding, own, (float)i));
        REQUIRE(run_long_sum(own, own + 1));
    }
    end_recording(&r);
    cr_expect_gt(inside(&r)->tail_blocks.size, sizeof(void *));
    cr_expect_gt(inside(&r)->pools.size, sizeof(VkDescriptorPool));
    replay_and_wait(&r);
    replay_and_wait(&r);
    for (int i = 0; i < CALLS; i++)
        cr_assert_eq(x.on_host[i * SPACING + 1], (float)(2 * i * TERMS), "in call %d", i);
    REQUIRE(anyblasKernelDestroy(adding));
    REQUIRE(anyblasExpressionDestroy(expression));
    close_own_device();
}

/* Refusals */

Test(vulkan_recordings, what_would_wait_is_refused_and_records_nothing)
{
    const own_buffer x = new_own_buffer(PART, EVERY_USAGE);
    float *on_device = x.on_device, numbers[4] = {3, 4};
    float *const *array = (void *)on_device;
    const anyblasOperation_t plain = ANYBLAS_OP_N;
    anyblasEvent_t event = NULL;
    void *memory = NULL;
    REQUIRE(anyblasEventCreate(handle, &event));
    replayable r = begin_recording();
    EXPECT_UNRECORDED(anyblasSdot(handle, PART, on_device, 1, on_device, 1, numbers), "result");
    EXPECT_UNRECORDED(anyblasSrotg(handle, numbers, numbers + 1, numbers + 2, numbers + 3), "host");
    EXPECT_UNRECORDED(anyblasUpload(handle, on_device, numbers, sizeof numbers), "recording");
    EXPECT_UNRECORDED(anyblasDownload(handle, numbers, on_device, sizeof numbers), "recording");
    EXPECT_UNRECORDED(anyblasMallocZeroed(handle, &memory, 4), "recording");
    EXPECT_UNRECORDED(anyblasSynchronize(handle), "recording");
    EXPECT_UNRECORDED(anyblasEventRecord(handle, event), "recording");
    EXPECT_UNRECORDED(anyblasSgemmBatched(handle, plain, plain, 2, 2, 2, &one, (const void *)array,
                                          2, (const void *)array, 2, &one, array, 2, 3),
                      "pointers");
    const anyblasSizeList_t list = {on_device, .type = ANYBLAS_R_32I};
    const anyblasGroupSizes_t sizes = {list, list, list, list, list, .ldc = list};
    /* clang-format off */
    const anyblasGemmDescriptor_t listed = {
        .m = 2, .n = 2, .k = 2, .batchCount = 3, .alpha = &one, .beta = &one, .pointerArrays = 1,
        .A = array, .B = array, .C = on_device, .computeType = ANYBLAS_COMPUTE_32F,
        .grouping = ANYBLAS_GROUPS_LISTED, .groupSizes = &sizes};
    /* clang-format on */
    EXPECT_UNRECORDED(anyblasGemmFused(handle, &listed), "sizes");
    REQUIRE(anyblasSetPointerMode(handle, ANYBLAS_POINTER_MODE_DEVICE));
    EXPECT_INVALID(anyblasSgemm(handle, plain, plain, 2, 2, 2, on_device, on_device + PART - 1, 2,
                                on_device, 2, on_device, on_device + 8, 2),
                   "A");
    end_recording(&r);
    cr_expect_eq(inside(&r)->pipelines.size, 0);
    REQUIRE(anyblasSynchronize(handle));
    cr_expect(numbers[0] == 3 && x.on_host[0] == 0 && !memory);
    close_own_device();
}

Test(vulkan_recordings, only_the_recording_handle_is_affected_and_only_until_the_end)
{
    const own_buffer x = new_own_buffer(64, EVERY_USAGE);
    anyblasHandle_t other = NULL;
    anyblasStream_t stream = NULL, got = NULL;
    anyblasVulkanRecording_t none = NULL;
    REQUIRE(anyblasVulkanCreate(&other, &description));
    REQUIRE(anyblasStreamCreate(handle, &stream));
    REQUIRE(anyblasSetStream(handle, stream));
    EXPECT_INVALID(anyblasVulkanEndRecording(handle, &none), "not");
    EXPECT_INVALID(anyblasVulkanBeginRecording(handle, VK_NULL_HANDLE), "commandBuffer");

    replayable r = begin_recording();
    EXPECT_INVALID(anyblasVulkanBeginRecording(handle, r.commands), "already");
    EXPECT_INVALID(anyblasVulkanEndRecording(handle, NULL), "recording");
    EXPECT_INVALID(anyblasSetStream(handle, NULL), "recording");
    EXPECT_INVALID(anyblasStreamDestroy(handle, stream), "recording");
    REQUIRE(anyblasGetStream(handle, &got));
    cr_expect_eq(got, stream);
    REQUIRE(anyblasUpload(other, x.on_device, &one, sizeof one));
    cr_expect_eq(x.on_host[0], 1);
    /* The tuner has a stream and memory of its own. */
    const anyblasGemmProblem_t problem = {.m = 8, .n = 8, .k = 8};
    REQUIRE(anyblasTuneGemm(handle, &problem, &(anyblasTuneOptions_t){.candidates = 1}, NULL));
    end_recording(&r);
    cr_expect_eq(inside(&r)->pipelines.size, 0);

    REQUIRE(anyblasGetStream(handle, &got));
    cr_expect_eq(got, stream);
    REQUIRE(anyblasVulkanDestroyRecording(other, r.recording));
    REQUIRE(anyblasDestroy(other));
    close_own_device();
}

static VkResult lack_memory(VkDevice owner, const VkMemoryAllocateInfo *info,
                            const VkAllocationCallbacks *hooks, VkDeviceMemory *memory)
{
    (void)owner, (void)info, (void)hooks, (void)memory;
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

Test(vulkan_recordings, a_launch_that_fails_spoils_the_recording_but_not_the_handle)
{
    const own_buffer x = new_own_buffer(64, EVERY_USAGE);
    vulkan_device_api *api = &as_vulkan(interpreter_device(handle))->context.api;
    const PFN_vkAllocateMemory allocate = api->AllocateMemory;
    create_long_sum();
    replayable r = begin_recording();
    api->AllocateMemory = lack_memory;
    EXPECT_REFUSAL(run_long_sum(x.on_device, x.on_device + 1), ANYBLAS_STATUS_ALLOC_FAILED,
                   "memory");
    api->AllocateMemory = allocate;
    EXPECT_REFUSAL(anyblasVulkanEndRecording(handle, &r.recording), ANYBLAS_STATUS_ALLOC_FAILED,
                   "submitted");
    cr_expect_null(r.recording);

    x.on_host[0] = 1;
    REQUIRE(run_long_sum(x.on_device, x.on_device + 1));
    REQUIRE(anyblasSynchronize(handle));
    cr_expect_eq(x.on_host[1], TERMS);
    REQUIRE(anyblasExpressionDestroy(expression));
    close_own_device();
}

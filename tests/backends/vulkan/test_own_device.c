/* Handles on a program's own device, and its buffers as operands. */
#include "backends/vulkan/device/device.h"
#include "tests/backends/vulkan/own_device.h"
#include "tests/interpreter/interpreter.h"

#include <anyblas/expressions.h>
#include <stdlib.h>

#define FEATURES_OF(version) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_##version##_FEATURES

static const float one = 1;
static const gemm_case small = {.m = 20, .n = 9, .k = 17, .alpha = 2, .beta = 1};

/* As an engine has them. */
static VkPhysicalDeviceVulkan13Features core_1_3 = {.sType = FEATURES_OF(1_3)};
static VkPhysicalDeviceVulkan12Features core_1_2 = {FEATURES_OF(1_2), .pNext = &core_1_3};
static VkPhysicalDeviceVulkan11Features core_1_1 = {FEATURES_OF(1_1), .pNext = &core_1_2};
static VkPhysicalDeviceFeatures2 core = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                         .pNext = &core_1_1};

/* Features */

Test(vulkan_own_device, useful_features_give_all_that_the_librarys_own_device_has)
{
    open_own_device();
    anyblasDeviceInfo_t info, usual_info;
    anyblasHandle_t usual = NULL;
    REQUIRE(anyblasGetDevice(handle, &info));
    REQUIRE(anyblasCreateOnDevice(&usual, "vulkan"));
    REQUIRE(anyblasGetDevice(usual, &usual_info));
    cr_expect_str_eq(info.id, "vulkan:user");
    cr_expect_str_eq(info.backend, "vulkan");
    if (strcmp(info.name, usual_info.name) == 0)
        cr_expect_arr_eq(&caps_of(handle)->limits, &caps_of(usual)->limits, sizeof(ir_limits));
    EXPECT_INVALID(anyblasVulkanFlush(usual), "anyblasVulkanCreate");
    REQUIRE(anyblasDestroy(usual));
    expect_gemm(&small);
    expect_gemm(&(gemm_case){.type = CASE_F16, .m = 64, .n = 64, .k = 64, .alpha = 1});
    close_own_device();
}

Test(vulkan_own_device, features_join_the_programs_own_structs_and_missing_ones_are_named)
{
    open_own_instance(VK_API_VERSION_1_3);
    core_1_2.hostQueryReset = VK_TRUE;
    device_info.pNext = &core;
    add_features(ANYBLAS_VULKAN_USEFUL_FEATURES);
    cr_expect(core_1_2.hostQueryReset);
    cr_expect_null(device_info.pEnabledFeatures);
    create_own_device();

#define NAMED(owner, name)   \
    {                        \
        &(owner).name, #name \
    }
    const struct {
        VkBool32 *member;
        const char *name;
    } required[] = {NAMED(core.features, shaderInt64), NAMED(core_1_1, storageBuffer16BitAccess),
                    NAMED(core_1_2, bufferDeviceAddress), NAMED(core_1_2, timelineSemaphore)};
    for (int i = 0; i < COUNT_OF(required); i++) {
        cr_expect(*required[i].member, "%s was not set", required[i].name);
        *required[i].member = VK_FALSE;
        EXPECT_INVALID(anyblasVulkanCreate(&handle, &description), required[i].name);
        *required[i].member = VK_TRUE;
    }
    cr_assert_null(handle);
    REQUIRE(anyblasVulkanCreate(&handle, &description));
    expect_gemm(&small);
    close_own_device();
}

Test(vulkan_own_device, the_programs_constants_are_copied_and_a_refusal_changes_nothing)
{
    static const VkPhysicalDeviceFeatures constant = {.robustBufferAccess = VK_TRUE};
    static const char *const names[] = {"VK_first", "VK_second"};
    open_own_instance(VK_API_VERSION_1_3);
    device_info.pEnabledFeatures = &constant;
    device_info.ppEnabledExtensionNames = names;
    device_info.enabledExtensionCount = MAX_OTHER_EXTENSIONS + 1;
    const anyblasVulkanFeatures_t useful = ANYBLAS_VULKAN_USEFUL_FEATURES;
    EXPECT_REFUSAL(anyblasVulkanAddFeatures(&description, useful, &device_info, &storage),
                   ANYBLAS_STATUS_NOT_SUPPORTED, "extensions");
    device_info.enabledExtensionCount = COUNT_OF(names);
    EXPECT_INVALID(anyblasVulkanAddFeatures(&description, 2, &device_info, &storage), "features");
    EXPECT_INVALID(anyblasVulkanAddFeatures(&description, useful, &device_info, NULL), "storage");
    cr_expect(!device_info.pNext && device_info.pEnabledFeatures == &constant);

    add_features(useful);
    EXPECT_INVALID(anyblasVulkanAddFeatures(&description, useful, &device_info, &storage),
                   "already");
    cr_expect(device_info.pEnabledFeatures->robustBufferAccess);
    cr_expect(device_info.pEnabledFeatures->shaderInt64);
    cr_assert_geq(device_info.enabledExtensionCount, COUNT_OF(names));
    cr_expect_arr_eq(device_info.ppEnabledExtensionNames, names, sizeof names);
}

static void hide_int64(VkPhysicalDevice physical, VkPhysicalDeviceFeatures2 *features)
{
    ((PFN_vkGetPhysicalDeviceFeatures2)vkGetInstanceProcAddr(
        program.instance, "vkGetPhysicalDeviceFeatures2"))(physical, features);
    features->features.shaderInt64 = VK_FALSE;
}

static PFN_vkVoidFunction find_without_int64(VkInstance instance, const char *name)
{
    return strcmp(name, "vkGetPhysicalDeviceFeatures2") == 0
               ? (PFN_vkVoidFunction)hide_int64
               : vkGetInstanceProcAddr(instance, name);
}

Test(vulkan_own_device, a_feature_that_the_device_lacks_is_named)
{
    open_own_instance(VK_API_VERSION_1_3);
    description.getInstanceProcAddr = find_without_int64;
    EXPECT_REFUSAL(anyblasVulkanAddFeatures(&description, ANYBLAS_VULKAN_REQUIRED_FEATURES,
                                            &device_info, &storage),
                   ANYBLAS_STATUS_ARCH_MISMATCH, "shaderInt64");
    cr_expect_null(device_info.pNext);
}

static void expect_no_optional_features(unsigned absent)
{
    create_own_device();
    REQUIRE(anyblasVulkanCreate(&handle, &description));
    cr_expect_eq(caps_of(handle)->limits.features & absent, 0);
    expect_gemm(&(gemm_case){.type = CASE_F16, .m = 64, .n = 64, .k = 64, .alpha = 1});
    close_own_device();
}

Test(vulkan_own_device, features_that_were_not_enabled_are_not_used)
{
    open_own_instance(VK_API_VERSION_1_3);
    add_features(ANYBLAS_VULKAN_REQUIRED_FEATURES);
    expect_no_optional_features(IR_FLOAT64 | IR_FULL_SUBGROUPS | IR_COOPERATIVE | IR_DOT_PRODUCTS);
}

Test(vulkan_own_device, nothing_newer_than_the_instance_is_used)
{
    open_own_instance(VK_API_VERSION_1_2);
    add_features(ANYBLAS_VULKAN_USEFUL_FEATURES);
    expect_no_optional_features(IR_FULL_SUBGROUPS | IR_COOPERATIVE | IR_DOT_PRODUCTS);
}

Test(vulkan_own_device, the_memory_model_needs_its_device_scope)
{
    open_own_instance(VK_API_VERSION_1_3);
    device_info.pNext = &core;
    core_1_2.vulkanMemoryModel = VK_TRUE;
    if (anyblasVulkanAddFeatures(&description, ANYBLAS_VULKAN_REQUIRED_FEATURES, &device_info,
                                 &storage) == ANYBLAS_STATUS_ARCH_MISMATCH)
        cr_skip_test("the device lacks the memory model");
    cr_expect(core_1_2.vulkanMemoryModelDeviceScope);
    core_1_2.vulkanMemoryModelDeviceScope = VK_FALSE;
    create_own_device();
    EXPECT_INVALID(anyblasVulkanCreate(&handle, &description), "vulkanMemoryModelDeviceScope");
    close_own_device();
}

/* Handles */

static int takings, holders;

static void take_queue(void *count)
{
    ++*(int *)count;
    cr_expect_eq(holders++, 0);
}

static void give_queue(void *count)
{
    cr_expect_eq(count, &takings);
    holders--;
}

#define EXPECT_BAD(member, value)                                    \
    do {                                                             \
        anyblasVulkanDevice_t bad = description;                     \
        bad.member = value;                                          \
        EXPECT_INVALID(anyblasVulkanCreate(&handle, &bad), #member); \
    } while (0)

Test(vulkan_own_device, a_bad_description_is_refused)
{
    open_own_instance(VK_API_VERSION_1_3);
    add_features(ANYBLAS_VULKAN_REQUIRED_FEATURES);
    create_own_device();
    EXPECT_BAD(getInstanceProcAddr, NULL);
    EXPECT_BAD(instance, NULL);
    EXPECT_BAD(physicalDevice, NULL);
    EXPECT_BAD(apiVersion, VK_API_VERSION_1_1);
    EXPECT_BAD(queueFamilyIndex, description.queueFamilyIndex + 1);
    EXPECT_BAD(queue, NULL);
    EXPECT_BAD(device, NULL);
    EXPECT_BAD(createInfo, NULL);
    EXPECT_BAD(lockQueue, take_queue);
    EXPECT_INVALID(anyblasVulkanCreate(&handle, NULL), "description");
    setenv("ANYBLAS_MATH", "wrong", 1); /* this is found once the device has been opened */
    EXPECT_INVALID(anyblasVulkanCreate(&handle, &description), "ANYBLAS_MATH");
    description.reserved[5] = 1;
    EXPECT_INVALID(anyblasVulkanCreate(&handle, &description), "reserved");
    cr_expect_null(handle);
    close_own_device();
}

/* An instance that was made now would find no driver. */
Test(vulkan_own_device, the_library_needs_no_instance_of_its_own)
{
    open_own_instance(VK_API_VERSION_1_3);
    setenv("VK_DRIVER_FILES", "/no/driver.json", 1);
    add_features(ANYBLAS_VULKAN_USEFUL_FEATURES);
    create_own_device();
    REQUIRE(anyblasVulkanCreate(&handle, &description));
    expect_gemm(&small);
    close_own_device();
}

static PFN_vkQueueSubmit submit;

static VkResult submit_if_locked(VkQueue queue, uint32_t count, const VkSubmitInfo *info,
                                 VkFence fence)
{
    cr_expect_eq(holders, 1, "a submission was made without the program's lock");
    return submit(queue, count, info, fence);
}

Test(vulkan_own_device, the_programs_lock_is_held_around_submissions)
{
    open_own_device();
    anyblasVulkanDevice_t locking = description;
    locking.lockQueue = take_queue;
    locking.unlockQueue = give_queue;
    locking.userData = &takings;
    anyblasHandle_t second = NULL;
    EXPECT_INVALID(anyblasVulkanCreate(&second, &locking), "lockQueue");
    close_handle();

    REQUIRE(anyblasVulkanCreate(&handle, &locking));
    vulkan_device_api *api = &as_vulkan(interpreter_device(handle))->context.api;
    submit = api->QueueSubmit;
    api->QueueSubmit = submit_if_locked;
    expect_gemm(&small);
    close_own_device();
    cr_expect_gt(takings, 0);
    cr_expect_eq(holders, 0);
}

Test(vulkan_own_device, handles_share_buffers_and_kernels)
{
    open_own_device();
    const own_buffer x = new_own_buffer(64, EVERY_USAGE);
    anyblasKernel_t kernel = new_adding_kernel();
    anyblasHandle_t first = handle;
    REQUIRE(anyblasVulkanCreate(&handle, &description));
    REQUIRE(anyblasDestroy(first));
    REQUIRE(launch_adding(kernel, x.on_device, 3));
    REQUIRE(anyblasSynchronize(handle));
    cr_expect_eq(x.on_host[63], 3);
    REQUIRE(anyblasKernelDestroy(kernel));
    close_own_device();
}

static void *open_use_and_close(void *failures)
{
    for (int turn = 0; turn < 10; turn++) {
        anyblasHandle_t own = NULL;
        void *memory = NULL;
        float got = 0;
        *(int *)failures += anyblasVulkanCreate(&own, &description) ||
                            anyblasMallocFrom(own, &memory, &one, sizeof one) ||
                            anyblasDownload(own, &got, memory, sizeof got) || got != one ||
                            anyblasDestroy(own);
    }
    return NULL;
}

Test(vulkan_own_device, threads_open_the_device_while_others_close_it)
{
    enum { WORKERS = 3 };
    pthread_t workers[WORKERS];
    int failures[WORKERS] = {0};
    open_own_device();
    close_handle();
    for (int i = 0; i < WORKERS; i++)
        cr_assert_eq(pthread_create(&workers[i], NULL, open_use_and_close, &failures[i]), 0);
    for (int i = 0; i < WORKERS; i++) {
        pthread_join(workers[i], NULL);
        cr_expect_eq(failures[i], 0);
    }
    close_own_device();
}

/* The layers name whatever is left when the device is destroyed. */
Test(vulkan_own_device, the_last_handle_takes_everything_with_it)
{
    open_own_device();
    const own_buffer x = new_own_buffer(64, EVERY_USAGE);
    const anyblasTensor_t tensor = {"x", ANYBLAS_R_32F, 1, .shape = {64}};
    anyblasKernel_t kernel = new_adding_kernel();
    anyblasExpression_t expression = NULL;
    anyblasSelector_t selector = NULL;
    anyblasStream_t stream = NULL;
    anyblasEvent_t event = NULL;
    void *shared = NULL, *large = NULL;
    REQUIRE(anyblasExpressionCreate(handle, "x + 1", 1, &tensor, &expression));
    REQUIRE(anyblasSelectorCreateFromHandle(&selector, handle));
    REQUIRE(anyblasStreamCreate(handle, &stream));
    REQUIRE(anyblasEventCreate(handle, &event));
    REQUIRE(anyblasEventRecord(handle, event));
    REQUIRE(anyblasMalloc(handle, &shared, 256));
    REQUIRE(anyblasMalloc(handle, &large, 2 * (size_t)LARGEST_SHARED_BYTES));
    REQUIRE(anyblasUpload(handle, x.on_device, &one, sizeof one));
    expect_gemm(&small);
    replayable ended = begin_recording();
    REQUIRE(launch_adding(kernel, x.on_device, 1));
    end_recording(&ended);
    submit_commands(&program, ended.commands);
    REQUIRE(launch_adding(kernel, x.on_device, 2));
    (void)begin_recording();
    REQUIRE(launch_adding(kernel, x.on_device, 4));
    close_handle();
    cr_expect_eq(x.on_host[0], 4, "work that was submitted or queued must have run");
    close_own_device();

    create_own_device();
    REQUIRE(anyblasVulkanCreate(&handle, &description));
    const own_buffer y = new_own_buffer(64, EVERY_USAGE);
    EXPECT_INVALID(launch_adding(kernel, y.on_device, 1), "another");
    EXPECT_INVALID(anyblasVulkanDestroyRecording(handle, ended.recording), "live");
    EXPECT_INVALID(anyblasEventDestroy(handle, event), "live");
    REQUIRE(anyblasKernelDestroy(kernel));
    REQUIRE(anyblasExpressionDestroy(expression));
    anyblasAlgorithm_t algorithm;
    const anyblasGemmProblem_t problem = {.m = 8, .n = 8, .k = 8};
    REQUIRE(anyblasSelectorGetHeuristic(selector, &problem, &algorithm));
    REQUIRE(anyblasSelectorDestroy(selector));
    close_own_device();
}

/* Buffers */

Test(vulkan_own_device, a_registered_buffer_is_an_allocation)
{
    const float given[] = {1, 2, 3};
    float got[3] = {0};
    open_own_device();
    const own_buffer x = new_own_buffer(10, EVERY_USAGE);
    REQUIRE(anyblasUpload(handle, x.on_device + 7, given, sizeof given));
    REQUIRE(anyblasSaxpy(handle, 3, &one, x.on_device + 7, 1, x.on_device + 1, 1));
    REQUIRE(anyblasDownload(handle, got, x.on_device + 1, sizeof got));
    cr_expect_arr_eq(got, given, sizeof got);
    cr_expect_arr_eq(x.on_host + 1, given, sizeof given);

    EXPECT_INVALID(anyblasSaxpy(handle, 4, &one, x.on_device + 7, 1, x.on_device, 1), "x");
    EXPECT_INVALID(anyblasUpload(handle, x.on_device + 8, given, sizeof given), "allocation");
    EXPECT_INVALID(anyblasFree(handle, x.on_device), "anyblasVulkanUnregisterBuffer");
    EXPECT_INVALID(anyblasVulkanUnregisterBuffer(handle, x.on_device + 1), "start");
    void *other = NULL;
    EXPECT_INVALID(anyblasVulkanRegisterBuffer(handle, x.buffer.handle, &x.buffer.info, &other),
                   "overlap");
    cr_expect_null(other);
    REQUIRE(anyblasMalloc(handle, &other, 4));
    EXPECT_INVALID(anyblasVulkanUnregisterBuffer(handle, other), "registered");

    REQUIRE(anyblasSaxpy(handle, 3, &one, x.on_device + 7, 1, x.on_device + 1, 1));
    REQUIRE(anyblasVulkanUnregisterBuffer(handle, x.on_device));
    cr_expect_eq(x.on_host[3], 6, "unregistering must wait for queued calls");
    EXPECT_INVALID(anyblasSaxpy(handle, 3, &one, x.on_device + 7, 1, x.on_device, 1), "live");
    EXPECT_INVALID(anyblasVulkanUnregisterBuffer(handle, x.on_device), "registered");
    REQUIRE(anyblasVulkanUnregisterBuffer(handle, NULL));
    close_own_device();
}

Test(vulkan_own_device, a_missing_usage_is_named_when_it_is_needed)
{
    open_own_device();
    const own_buffer plain = new_own_buffer(64, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    void *pointer = NULL;
    EXPECT_INVALID(
        anyblasVulkanRegisterBuffer(handle, plain.buffer.handle, &plain.buffer.info, &pointer),
        "VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT");
    const mapped_buffer odd = create_buffer(&program, 6, ADDRESSED);
    EXPECT_INVALID(anyblasVulkanRegisterBuffer(handle, odd.handle, &odd.info, &pointer), "size");
    destroy_buffer(&program, &odd);

    const own_buffer x = new_own_buffer(64, ADDRESSED);
    anyblasKernel_t kernel = new_adding_kernel();
    float got = 0;
    EXPECT_INVALID(anyblasUpload(handle, x.on_device, &one, sizeof one),
                   "VK_BUFFER_USAGE_TRANSFER_DST_BIT");
    EXPECT_INVALID(anyblasDownload(handle, &got, x.on_device, sizeof got),
                   "VK_BUFFER_USAGE_TRANSFER_SRC_BIT");
    EXPECT_INVALID(launch_adding(kernel, x.on_device, 1), "VK_BUFFER_USAGE_STORAGE_BUFFER_BIT");
    x.on_host[5] = 3;
    REQUIRE(anyblasSdot(handle, 64, x.on_device, 1, x.on_device, 1, &got));
    cr_expect_eq(got, 9);
    REQUIRE(anyblasKernelDestroy(kernel));
    close_own_device();
}

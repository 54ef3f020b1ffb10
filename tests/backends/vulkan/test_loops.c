/* Users' loops whose bounds come at run time, which old lavapipe ends early. */
#include "backends/vulkan/device/device.h"
#include "backends/vulkan/shader/compiler.h"
#include "tests/interpreter/interpreter.h"
#include "tests/support/user_fixture.h"

static void open_vulkan(void)
{
    if (anyblasCreateOnDevice(&handle, "vulkan") != ANYBLAS_STATUS_SUCCESS)
        cr_skip_test("there is no Vulkan device");
}

TestSuite(vulkan_loops, .init = open_vulkan, .fini = close_user_place);

/* Each kernel counts its trips into its first argument, up to its second. */
static void expect_count_or_error(anyblasKernel_t kernel)
{
    static const uint32_t bounds[] = {60000, 128256, 0, 65536, 7};
    const int64_t most = interpreter_device(handle)->caps.max_loop_trips;
    double got = 0;
    const void *count = put_numbers(ANYBLAS_R_32U, &got, 1);
    for (int i = 0; i < COUNT_OF(bounds); i++) {
        REQUIRE(
            anyblasKernelLaunch(handle, kernel, 1, 1, 1, 2, (const void *[]){count, &bounds[i]}));
        if (most > 0 && bounds[i] > most) {
            EXPECT_REFUSAL(anyblasSynchronize(handle), ANYBLAS_STATUS_EXECUTION_FAILED, "loops");
            continue;
        }
        get_numbers(ANYBLAS_R_32U, count, &got, 1);
        cr_expect_eq(got, bounds[i]);
    }
    REQUIRE(anyblasKernelDestroy(kernel));
}

Test(vulkan_loops, a_built_kernel_counts_all_its_trips_or_fails_the_next_wait)
{
    anyblasBuilder_t b = NULL;
    REQUIRE(anyblasBuilderCreate(&b, "count", 1, 1, 1));
    const anyblasValue_t out = anyblasBuildParameter(b, ANYBLAS_PARAMETER_WRITABLE, ANYBLAS_R_32U);
    const anyblasValue_t n = anyblasBuildParameter(b, ANYBLAS_PARAMETER_SCALAR, ANYBLAS_R_32U);
    const anyblasValue_t zero = anyblasBuildConstant(b, ANYBLAS_R_32U, 0);
    const anyblasValue_t one = anyblasBuildConstant(b, ANYBLAS_R_32U, 1);
    const anyblasValue_t count = anyblasBuildVariable(b, zero);
    anyblasBuildFor(b, zero, n);
    anyblasBuildAssign(b, count, anyblasBuildBinary(b, ANYBLAS_ADD, count, one));
    anyblasBuildEnd(b);
    anyblasBuildStore(b, out, zero, count);
    anyblasKernel_t kernel = NULL;
    REQUIRE(anyblasKernelCreateFromBuilder(handle, b, &kernel));
    REQUIRE(anyblasBuilderDestroy(b));
    expect_count_or_error(kernel);
}

#define COUNTER(version, entry)                            \
    "#version " version "\nlayout(local_size_x = 1) in;\n" \
    "layout(binding = 0) buffer Y { uint y; };\n"          \
    "layout(push_constant) uniform N { uint n; };\n"       \
    "void " entry "() { uint count = 0u; for (uint i = 0u; i < n; i++) count++; y = count; }"

static const anyblasParameter_t parameters[] = {
    {.kind = ANYBLAS_PARAMETER_WRITABLE},
    {.kind = ANYBLAS_PARAMETER_SCALAR, .type = ANYBLAS_R_32U}};

static anyblasKernel_t make_spirv_counter(void)
{
    const vulkan_adapter *adapter = &as_vulkan(interpreter_device(handle))->context.adapter;
    buffer text = {0}, module = {0};
    buffer_printf(&text, "%s", COUNTER("450", "main"));
    REQUIRE(vulkan_compile(adapter, &text, &module));
    const anyblasKernelSource_t source = {ANYBLAS_LANGUAGE_SPIRV, 2, parameters, module.data,
                                          .sourceBytes = module.size};
    anyblasKernel_t kernel = NULL;
    REQUIRE(anyblasKernelCreate(handle, &source, &kernel));
    buffer_free(&text);
    buffer_free(&module);
    return kernel;
}

Test(vulkan_loops, so_does_spirv)
{
    expect_count_or_error(make_spirv_counter());
}

Test(vulkan_loops, so_does_glsl_of_any_version)
{
    static const char *const shaders[][2] = {{COUNTER("450", "main"), "main"},
                                             {COUNTER("430", "count_up"), "count_up"},
                                             {COUNTER("310 es", "main"), "main"}};
    for (int i = 0; i < COUNT_OF(shaders); i++) {
        const anyblasKernelSource_t source = {ANYBLAS_LANGUAGE_GLSL, 2, parameters, shaders[i][0],
                                              .entryPoint = shaders[i][1]};
        anyblasKernel_t kernel = NULL;
        REQUIRE(anyblasKernelCreate(handle, &source, &kernel));
        expect_count_or_error(kernel);
    }
}

/* Returns what a wait for it must give. */
static anyblasStatus_t launch_long_loop(anyblasKernel_t kernel, const void *count)
{
    REQUIRE(anyblasKernelLaunch(handle, kernel, 1, 1, 1, 2,
                                (const void *[]){count, &(uint32_t){128256}}));
    return interpreter_device(handle)->caps.max_loop_trips > 0 ? ANYBLAS_STATUS_EXECUTION_FAILED
                                                               : ANYBLAS_STATUS_SUCCESS;
}

Test(vulkan_loops, no_way_to_wait_hides_a_cut)
{
    anyblasKernel_t kernel = make_spirv_counter();
    const void *count = put_numbers(ANYBLAS_R_32U, &(double){0}, 1);
    anyblasStream_t stream = NULL;
    REQUIRE(anyblasStreamCreate(handle, &stream));
    REQUIRE(anyblasSetStream(handle, stream));
    anyblasStatus_t expected = launch_long_loop(kernel, count);
    REQUIRE(anyblasStreamDestroy(handle, stream));
    cr_expect_eq(anyblasDownload(handle, &(uint32_t){0}, count, sizeof(uint32_t)), expected);
    REQUIRE(anyblasSynchronize(handle));

    anyblasEvent_t event = NULL;
    REQUIRE(anyblasEventCreate(handle, &event));
    expected = launch_long_loop(kernel, count);
    REQUIRE(anyblasEventRecord(handle, event));
    cr_expect_eq(anyblasEventElapsedTime(handle, &(float){0}, event, event), expected);
    cr_expect_eq(anyblasSynchronize(handle), expected);
    REQUIRE(anyblasEventDestroy(handle, event));
    REQUIRE(anyblasKernelDestroy(kernel));
}

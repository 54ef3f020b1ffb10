/* Users' SPIR-V, and what is read from a shader before a driver sees it. */
#include "backends/vulkan/device/device.h"
#include "backends/vulkan/shader/compiler.h"
#include "backends/vulkan/shader/reflection.h"
#include "tests/interpreter/interpreter.h"
#include "tests/support/random.h"
#include "tests/support/user_fixture.h"

static const vulkan_adapter *adapter;

static void open_vulkan(void)
{
    if (anyblasCreateOnDevice(&handle, "vulkan") != ANYBLAS_STATUS_SUCCESS)
        cr_skip_test("there is no Vulkan device");
    adapter = &as_vulkan(interpreter_device(handle))->context.adapter;
}

TestSuite(vulkan_user_shaders, .init = open_vulkan, .fini = close_user_place);

#define SHADER(declarations, body)                                             \
    "#version 450\nlayout(binding = 0) buffer Y { uint y[]; };\n" declarations \
    "\nvoid main() { " body " }"

static const char counts_elements[] = SHADER("layout(local_size_x_id = 1) in; shared uint kept[3];",
                                             "kept[2] = y.length(); y[0] = kept[2];");
static const anyblasParameter_t one_buffer = {.kind = ANYBLAS_PARAMETER_WRITABLE};

static buffer compile(const char *glsl)
{
    buffer text = {0}, module = {0};
    buffer_printf(&text, "%s", glsl);
    REQUIRE(vulkan_compile(adapter, &text, &module));
    buffer_free(&text);
    return module;
}

Test(vulkan_user_shaders, spirv_runs_from_its_entry_point_on_the_rest_of_an_allocation)
{
    enum { WORDS = 100, SKIPPED = 64 };
    double got[WORDS] = {0};
    buffer module = compile(counts_elements);
    memcpy(memmem(module.data, module.size, "main", 4), "mine", 4);
    anyblasKernelSource_t source = {ANYBLAS_LANGUAGE_SPIRV, 1, &one_buffer, module.data,
                                    .sourceBytes = module.size};
    anyblasKernel_t kernel = NULL;
    EXPECT_INVALID(anyblasKernelCreate(handle, &source, &kernel), "main");
    source.entryPoint = "mine";
    source.sourceBytes -= 4;
    EXPECT_INVALID(anyblasKernelCreate(handle, &source, &kernel), "whole");
    source.sourceBytes += 4;
    REQUIRE(anyblasKernelCreate(handle, &source, &kernel));
    buffer_free(&module);

    const uint32_t *y = put_numbers(ANYBLAS_R_32U, got, WORDS);
    REQUIRE(anyblasKernelLaunch(handle, kernel, 1, 1, 1, 1, (const void *[]){y + SKIPPED}));
    EXPECT_INVALID(anyblasKernelLaunch(handle, kernel, 1, 1, 1, 1, (const void *[]){y + WORDS}),
                   "allocation");
    if (adapter->core.limits.minStorageBufferOffsetAlignment > 4)
        EXPECT_INVALID(anyblasKernelLaunch(handle, kernel, 1, 1, 1, 1, (const void *[]){y + 1}),
                       "aligned");
    get_numbers(ANYBLAS_R_32U, y, got, WORDS);
    cr_expect(got[SKIPPED] == WORDS - SKIPPED && got[0] == 0);
    REQUIRE(anyblasKernelDestroy(kernel));
}

Test(vulkan_user_shaders, what_a_pipeline_would_lack_is_refused)
{
    static const char *const shaders[][2] = {
        {SHADER("layout(binding = 1) uniform U { uint u; };", "y[0] = u;"), "storage"},
        {SHADER("layout(set = 1, binding = 0) buffer Z { uint z; };", "z = 1;"), "set"},
        {SHADER("layout(binding = 1) buffer Z { uint z; } many[2];", "many[1].z = 1;"), "single"},
        {SHADER("layout(binding = 1, r32ui) uniform uimage1D picture;",
                "y[0] = imageLoad(picture, 0).x;"),
         "adder"},
        {SHADER("shared uvec4 big[1 << 16];", "y[0] = big[y[1]].x;"), "shares"},
        {SHADER("layout(constant_id = 0) const int n = 256; shared uvec4 big[n * n + 1];",
                "y[0] = big[y[1]].x;"),
         "shares"},
        {SHADER("layout(local_size_x = 1024, local_size_y = 64) in;", ""), "threads"},
        {"#version 450\n#extension GL_EXT_shader_atomic_float : require\n"
         "layout(binding = 0) buffer Y { float y; }; void main() { atomicAdd(y, 1); }",
         "capability"}};
    for (int i = 0; i < COUNT_OF(shaders); i++) {
        const anyblasKernelSource_t source = {ANYBLAS_LANGUAGE_GLSL, 1, &one_buffer, shaders[i][0],
                                              .label = "adder"};
        anyblasKernel_t kernel = NULL;
        EXPECT_REFUSAL(anyblasKernelCreate(handle, &source, &kernel), ANYBLAS_STATUS_NOT_SUPPORTED,
                       shaders[i][1]);
    }
}

static anyblasStatus_t try_glsl(const char *glsl, const char *entry,
                                const anyblasDataType_t scalars[3])
{
    anyblasParameter_t parameters[4] = {one_buffer};
    anyblasKernelSource_t source = {ANYBLAS_LANGUAGE_GLSL, 1, parameters, glsl,
                                    .entryPoint = entry};
    for (int i = 0; scalars && i < 3; i++)
        parameters[source.parameterCount++] =
            (anyblasParameter_t){ANYBLAS_PARAMETER_SCALAR, scalars[i]};
    anyblasKernel_t kernel = NULL;
    const anyblasStatus_t status = anyblasKernelCreate(handle, &source, &kernel);
    anyblasKernelDestroy(kernel);
    return status;
}

Test(vulkan_user_shaders, each_push_constant_needs_a_scalar_of_its_size_at_its_offset)
{
    static const char glsl[] =
        SHADER("layout(push_constant) uniform P { uint a; uvec2 v; };", "y[a] = v.y;");
    static const char packed[] =
        SHADER("layout(push_constant) uniform P { uvec2 v; uint a; };", "y[a] = v.y;");
    const anyblasDataType_t narrow = ANYBLAS_R_32U, wide = ANYBLAS_R_64U;
    REQUIRE(try_glsl(packed, NULL, (anyblasDataType_t[]){narrow, narrow, narrow}));
    EXPECT_INVALID(try_glsl(packed, NULL, (anyblasDataType_t[]){narrow, narrow, wide}), "offset");
    EXPECT_INVALID(try_glsl(glsl, NULL, (anyblasDataType_t[]){wide, narrow, narrow}), "offset");
}

Test(vulkan_user_shaders, glsl_starts_with_a_version_and_may_have_several_entries)
{
    static const char *const unversioned[] = {"", "void main() {}",
                                              "// #version 450\nvoid main() {}",
                                              "#version 110\nvoid main() {}", "#version"};
    for (int i = 0; i < COUNT_OF(unversioned); i++)
        EXPECT_INVALID(try_glsl(unversioned[i], NULL, NULL), "start");
    REQUIRE(try_glsl(
        "/* a */\n # version 420\n#extension GL_ARB_compute_shader : enable\nvoid main() {}", NULL,
        NULL));
    REQUIRE(try_glsl("#version 310 es\nvoid main() {}", NULL, NULL));
    REQUIRE(try_glsl(SHADER("void other() { y[0] = 1; }", "y[0] = 2;"), "other", NULL));
    EXPECT_INVALID(try_glsl("\n#version 450\nvoid other() { z = 1; }", "other", NULL), "z");
    cr_expect(strstr(anyblasGetLastError(), "kernel:3:"), "%s", anyblasGetLastError());
}

/* The address sanitizer watches this one. */
Test(vulkan_user_shaders, damaged_modules_are_read_or_refused)
{
    buffer module = compile(counts_elements);
    uint32_t *words = (void *)module.data;
    shader_needs needs;
    REQUIRE(reflect_shader(adapter, &module, "main", &needs));
    cr_expect(needs.block[0] == 1 && needs.buffers == 1 && needs.shared_bytes == 12 &&
              needs.pushed_bytes == 0);
    random_source source = random_start(0);
    int refused = 0;
    for (int i = 0; i < 5000; i++) {
        uint32_t *word = &words[random_between(&source, 4, (int)(module.size / sizeof *words) - 1)];
        const uint32_t flipped = 1U << random_between(&source, 0, 31);
        *word ^= flipped;
        refused += reflect_shader(adapter, &module, "main", &needs) != ANYBLAS_STATUS_SUCCESS;
        *word ^= flipped;
    }
    cr_expect_gt(refused, 100);
    buffer_free(&module);
}

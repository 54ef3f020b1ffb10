/* Kernels from source, in the language of the device. */
#include "tests/support/kernels/catalogue.h"
#include "tests/support/user_fixture.h"

static void open_device_place(void)
{
    open_user_place(ON_DEVICE);
}

TestSuite(user_source, .init = open_device_place, .fini = close_user_place);

/* Both add factor * x[0] + the thread's z to y, which has 4 by 6 by 2 elements. */

static const char ptx[] =
    ".version 6.3\n.target sm_75\n.address_size 64\n"
    ".visible .entry add(.param .u64 x, .param .u32 width, .param .u64 y, .param .f32 factor) {\n"
    "  .reg .u32 i, j, k, t; .reg .u64 p, q; .reg .f32 a, b, c;\n"
    "  mov.u32 i, %ctaid.x; mov.u32 t, %tid.x; mad.lo.u32 i, i, 2, t;\n"
    "  mov.u32 j, %ctaid.y; mov.u32 t, %tid.y; mad.lo.u32 j, j, 2, t;\n"
    "  mov.u32 k, %ctaid.z; mad.lo.u32 j, k, 6, j;\n"
    "  ld.param.u32 t, [width]; mad.lo.u32 i, j, t, i;\n"
    "  ld.param.u64 p, [x]; ld.param.u64 q, [y]; mad.wide.u32 q, i, 4, q;\n"
    "  ld.global.f32 a, [p]; ld.param.f32 b, [factor]; cvt.rn.f32.u32 c, k; fma.rn.f32 a, a, b, "
    "c;\n"
    "  ld.global.f32 b, [q]; add.f32 b, b, a; st.global.f32 [q], b;\n"
    "}\n";

static const char glsl[] = "#version 450\n"
                           "layout(local_size_x = 2, local_size_y = 2) in;\n"
                           "layout(binding = 0) readonly buffer X { float x[]; };\n"
                           "layout(binding = 1) buffer Y { float y[]; };\n"
                           "layout(push_constant) uniform Scalars { uint width; float factor; };\n"
                           "void add() {\n"
                           "    uvec3 at = gl_GlobalInvocationID;\n"
                           "    y[at.x + width * (at.y + 6 * at.z)] += factor * x[0] + at.z;\n"
                           "}\n";

static const anyblasParameter_t parameters[] = {{.kind = ANYBLAS_PARAMETER_READ_ONLY},
                                                {ANYBLAS_PARAMETER_SCALAR, ANYBLAS_R_32U},
                                                {.kind = ANYBLAS_PARAMETER_WRITABLE},
                                                {ANYBLAS_PARAMETER_SCALAR, ANYBLAS_R_32F}};

static anyblasKernelSource_t own_source(void)
{
    const bool is_ptx = is_ptx_target(caps_of(handle)->target);
    return (anyblasKernelSource_t){is_ptx ? ANYBLAS_LANGUAGE_PTX : ANYBLAS_LANGUAGE_GLSL,
                                   COUNT_OF(parameters),
                                   parameters,
                                   is_ptx ? ptx : glsl,
                                   .entryPoint = "add",
                                   .label = "adder",
                                   .blockSize = {2, 2}};
}

enum { ELEMENTS = 4 * 6 * 2 };

/* More launches than Vulkan has descriptor sets for, on two arrays by turns. */
Test(user_source, launches_keep_their_arguments_and_their_order_with_the_blas)
{
    enum { LAUNCHES = 1500 };
    const anyblasKernelSource_t source = own_source();
    const uint32_t width = 4;
    const float half = 0.5F;
    double got[ELEMENTS] = {0};
    float *x = put_numbers(ANYBLAS_R_32F, (double[]){4}, 1);
    void *y[] = {put_numbers(ANYBLAS_R_32F, got, ELEMENTS),
                 put_numbers(ANYBLAS_R_32F, got, ELEMENTS),
                 put_numbers(ANYBLAS_R_32F, got, ELEMENTS)};
    anyblasKernel_t kernel = NULL;
    REQUIRE(anyblasKernelCreate(handle, &source, &kernel));
    REQUIRE(anyblasSscal(handle, 1, &half, x, 1));
    for (int i = 0; i < LAUNCHES; i++) {
        const float factor = (float)(i % 3);
        REQUIRE(anyblasKernelLaunch(handle, kernel, 2, 3, 2, 4,
                                    (const void *[]){x, &width, y[i % 3], &factor}));
    }
    REQUIRE(anyblasKernelDestroy(kernel));
    for (int turn = 0; turn < 3; turn++) {
        REQUIRE(anyblasSscal(handle, ELEMENTS, &half, y[turn], 1));
        get_numbers(ANYBLAS_R_32F, y[turn], got, ELEMENTS);
        for (int i = 0; i < ELEMENTS; i++)
            cr_expect_eq(got[i] * 6, LAUNCHES * (2 * turn + (i >= ELEMENTS / 2)), "%d, %d", turn,
                         i);
    }
}

#define EXPECT_REFUSED(status, word, ...)                                                      \
    do {                                                                                       \
        anyblasKernelSource_t s = own_source();                                                \
        anyblasKernel_t made = NULL;                                                           \
        __VA_ARGS__;                                                                           \
        EXPECT_REFUSAL(anyblasKernelCreate(handle, &s, &made), ANYBLAS_STATUS_##status, word); \
        cr_expect_null(made);                                                                  \
    } while (0)

Test(user_source, bad_sources_are_refused)
{
    const bool is_ptx = own_source().language == ANYBLAS_LANGUAGE_PTX;
    buffer broken = {0};
    buffer_printf(&broken, "%s", is_ptx ? ptx : glsl);
    memcpy(strstr(broken.data, is_ptx ? "factor]" : "factor *"), "nobody", 6);
    EXPECT_REFUSED(INVALID_VALUE, "nobody", s.source = broken.data);
    EXPECT_REFUSED(INVALID_VALUE, "adder", s.source = broken.data);
    buffer_free(&broken);
    EXPECT_REFUSED(INVALID_VALUE, "absent", s.entryPoint = "absent");
    EXPECT_REFUSED(NOT_SUPPORTED, "PTX",
                   s.language = is_ptx ? ANYBLAS_LANGUAGE_GLSL : ANYBLAS_LANGUAGE_PTX);
    EXPECT_REFUSED(INVALID_VALUE, "parameters", s.parameterCount = 3);
    EXPECT_REFUSED(INVALID_VALUE, "parameters", s.parameterCount = 2);
    EXPECT_REFUSED(INVALID_VALUE, "parameters", s.parameterCount = 33);
    EXPECT_REFUSED(INVALID_VALUE, "blockSize", s.blockSize[0] = 4096);
    EXPECT_REFUSED(INVALID_VALUE, "sharedBytes", s.sharedBytes = 1 << 30);
    EXPECT_REFUSED(INVALID_VALUE, "sourceBytes", s.language = ANYBLAS_LANGUAGE_SPIRV);
    EXPECT_REFUSED(INVALID_VALUE, "source", s.source = NULL);
    EXPECT_REFUSED(INVALID_VALUE, "reserved", s.reserved[7] = 1);
    const anyblasParameter_t half = {ANYBLAS_PARAMETER_SCALAR, ANYBLAS_R_16F};
    EXPECT_REFUSED(INVALID_VALUE, "scalar", s.parameters = &half, s.parameterCount = 1);
}

Test(user_source, bad_launches_are_refused)
{
    const anyblasKernelSource_t source = own_source();
    const uint32_t width = 4;
    double got[ELEMENTS] = {1};
    void *y = put_numbers(ANYBLAS_R_32F, got, ELEMENTS);
    const void *const arguments[] = {y, &width, y, &(float){1}};
    anyblasKernel_t kernel = NULL;
    REQUIRE(anyblasKernelCreate(handle, &source, &kernel));
    EXPECT_INVALID(anyblasKernelLaunch(handle, kernel, 1, 1, 1, 3, arguments), "argumentCount");
    EXPECT_INVALID(anyblasKernelLaunch(handle, kernel, 1, 1, INT64_C(1) << 32, 4, arguments),
                   "limit");
    EXPECT_INVALID(anyblasKernelLaunch(handle, NULL, 1, 1, 1, 4, arguments), "kernel");
    get_numbers(ANYBLAS_R_32F, y, got, ELEMENTS);
    cr_expect(got[0] == 1 && got[1] == 0);
    REQUIRE(anyblasKernelDestroy(kernel));
}

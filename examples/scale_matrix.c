/* Scales a 4x4 matrix by a value in device memory, with a kernel from source on a 2-D grid. */
#include "examples/check.h"

#include <anyblas/anyblas.h>
#include <anyblas/kernels.h>

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { N = 4 };

/* In both languages a block has one thread, and its place in the grid picks the entry. */
static const char ptx[] = ".version 7.0\n"
                          ".target sm_75\n"
                          ".address_size 64\n"
                          ".visible .entry scale(.param .u64 factor, .param .u64 matrix)\n"
                          "{\n"
                          "    .reg .u32 row, column, rows, index;\n"
                          "    .reg .u64 address;\n"
                          "    .reg .f32 by, entry;\n"
                          "    mov.u32 row, %ctaid.x;\n"
                          "    mov.u32 column, %ctaid.y;\n"
                          "    mov.u32 rows, %nctaid.x;\n"
                          "    mad.lo.u32 index, column, rows, row;\n"
                          "    ld.param.u64 address, [factor];\n"
                          "    ld.f32 by, [address];\n"
                          "    ld.param.u64 address, [matrix];\n"
                          "    mad.wide.u32 address, index, 4, address;\n"
                          "    ld.f32 entry, [address];\n"
                          "    mul.f32 entry, entry, by;\n"
                          "    st.f32 [address], entry;\n"
                          "    ret;\n"
                          "}\n";

static const char glsl[] =
    "#version 450\n"
    "layout(local_size_x = 1) in;\n"
    "layout(binding = 0) readonly buffer Factor { float factor; };\n"
    "layout(binding = 1) buffer Matrix { float matrix[]; };\n"
    "void main()\n"
    "{\n"
    "    matrix[gl_WorkGroupID.x + gl_WorkGroupID.y * gl_NumWorkGroups.x] *= factor;\n"
    "}\n";

static anyblasKernel_t compile(anyblasHandle_t handle)
{
    anyblasDeviceInfo_t device;
    check(anyblasGetDevice(handle, &device));
    const bool on_cuda = strcmp(device.backend, "cuda") == 0;
    const anyblasParameter_t parameters[] = {{.kind = ANYBLAS_PARAMETER_READ_ONLY},
                                             {.kind = ANYBLAS_PARAMETER_WRITABLE}};
    const anyblasKernelSource_t source = {
        .language = on_cuda ? ANYBLAS_LANGUAGE_PTX : ANYBLAS_LANGUAGE_GLSL,
        .source = on_cuda ? ptx : glsl,
        .entryPoint = on_cuda ? "scale" : "main",
        .label = "scale",
        .parameterCount = 2,
        .parameters = parameters,
        .blockSize = {1, 1, 1},
    };
    anyblasKernel_t kernel = NULL;
    check(anyblasKernelCreate(handle, &source, &kernel));
    return kernel;
}

int main(void)
{
    const float factor = 2.5F;
    float matrix[N * N];
    for (int i = 0; i < N * N; i++)
        matrix[i] = (float)(i + 1);

    anyblasHandle_t handle = NULL;
    check(anyblasCreate(&handle));
    void *device_factor = NULL, *device_matrix = NULL;
    check(anyblasMallocFrom(handle, &device_factor, &factor, sizeof factor));
    check(anyblasMallocFrom(handle, &device_matrix, matrix, sizeof matrix));

    anyblasKernel_t scale = compile(handle);
    const void *arguments[] = {device_factor, device_matrix};
    check(anyblasKernelLaunch(handle, scale, N, N, 1, 2, arguments));
    check(anyblasDownload(handle, matrix, device_matrix, sizeof matrix));

    for (int row = 0; row < N; row++) {
        for (int column = 0; column < N; column++)
            printf("%6.1f", matrix[row + column * N]);
        putchar('\n');
    }

    check(anyblasKernelDestroy(scale));
    check(anyblasFree(handle, device_factor));
    check(anyblasFree(handle, device_matrix));
    check(anyblasDestroy(handle));
    return 0;
}

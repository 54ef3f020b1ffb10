/* A program to record and tune: GEMMs that differ in each thing that a choice depends on. Several
 * threads make them all. It prints how many are distinct. */
#include "cli/support/failure.h"

#include <pthread.h>
#include <stdio.h>

enum { THREADS = 3, M = 8, N = 4, K = 16, BATCH = 2, MATRIX_BYTES = 4096 };

typedef struct {
    anyblasDataType_t input, output; /* 0 is f32 */
    anyblasComputeType_t compute;    /* 0: ANYBLAS_COMPUTE_32F */
    anyblasMath_t math;
    anyblasOperation_t transa;
    int padding, offset; /* of A */
    int c_padding, c_offset;
    float beta;
    anyblasActivation_t activation;
    int64_t stride; /* of A, in a batch */
    bool is_batch, has_arrays, has_workspace;
    size_t workspace;
} variant;

static const variant variants[] = {
    {.padding = 0},
    {.padding = 1},
    {.offset = 4, .transa = ANYBLAS_OP_C},
    {.is_batch = true, .stride = M * K},
    {.is_batch = true, .stride = M * K + 1, .activation = ANYBLAS_ACTIVATION_RELU},
    {.is_batch = true, .stride = 0, .padding = 24},
    {.is_batch = true, .has_arrays = true},
    {.input = ANYBLAS_R_16F},
    {.input = ANYBLAS_R_16F, .output = ANYBLAS_R_16F, .compute = ANYBLAS_COMPUTE_16F},
    {.input = ANYBLAS_C_32F, .output = ANYBLAS_C_32F, .transa = ANYBLAS_OP_C},
    {.activation = ANYBLAS_ACTIVATION_RELU},
    {.activation = ANYBLAS_ACTIVATION_GELU, .beta = 0.5f},
    {.beta = -2},
    {.is_batch = true, .stride = M * K, .c_padding = 1, .c_offset = 4},
    {.math = ANYBLAS_FAST_MATH},
    {.math = ANYBLAS_FAST_MATH, .compute = ANYBLAS_COMPUTE_32F_PEDANTIC},
    {.math = ANYBLAS_FAST_MATH, .compute = ANYBLAS_COMPUTE_32F_FAST_TF32},
    {.math = ANYBLAS_MATH_BATCH_INVARIANT},
    {.math = ANYBLAS_MATH_BATCH_INVARIANT | ANYBLAS_PEDANTIC_MATH},
    {.has_workspace = true},
    {.has_workspace = true, .workspace = MATRIX_BYTES},
};
enum { VARIANTS = sizeof variants / sizeof *variants };

typedef struct {
    char a[MATRIX_BYTES], b[MATRIX_BYTES], c[MATRIX_BYTES], workspace[MATRIX_BYTES];
    void *arrays[3][BATCH];
} memory;

static anyblasStatus_t call(anyblasHandle_t handle, memory *on_device, const variant *v)
{
    static const float one[2] = {1.001f}; /* its low half is no zero either */
    const float beta[2] = {v->beta};
    const anyblasGemmDescriptor_t d = {.transa = v->transa,
                                       .m = M,
                                       .n = N,
                                       .k = K,
                                       .batchCount = v->is_batch ? BATCH : 1,
                                       .alpha = one,
                                       .beta = beta,
                                       .A = on_device->a + v->offset,
                                       .B = on_device->b,
                                       .C = on_device->c + v->c_offset,
                                       .lda = (v->transa ? K : M) + v->padding,
                                       .ldb = K,
                                       .ldc = M + v->c_padding,
                                       .strideA = v->stride,
                                       .strideB = K * N,
                                       .strideC = (M + v->c_padding) * N + v->c_padding,
                                       .Atype = v->input,
                                       .Btype = v->input,
                                       .Ctype = v->output,
                                       .computeType = v->compute ? v->compute : ANYBLAS_COMPUTE_32F,
                                       .activation = v->activation};
    if (!v->has_arrays)
        return anyblasGemmFused(handle, &d);
    return anyblasGemmBatchedEx(
        handle, d.transa, d.transb, M, N, K, one, (const void *const *)on_device->arrays[0],
        d.Atype, d.lda, (const void *const *)on_device->arrays[1], d.Btype, d.ldb, beta,
        on_device->arrays[2], d.Ctype, d.ldc, BATCH, d.computeType, ANYBLAS_GEMM_DEFAULT);
}

/* Each thread starts elsewhere, so that they share the compiling. */
static void *make_calls(void *first)
{
    anyblasHandle_t handle = NULL;
    memory *on_device = NULL;
    require(succeeded(anyblasCreate(&handle)));
    require(succeeded(anyblasMalloc(handle, (void **)&on_device, sizeof *on_device)));
    const memory start = {.arrays = {{on_device->a, on_device->a},
                                     {on_device->b, on_device->b},
                                     {on_device->c, on_device->c + MATRIX_BYTES / 2}}};
    require(succeeded(anyblasUpload(handle, on_device, &start, sizeof start)));
    for (int i = 0; i < VARIANTS; i++) {
        const variant *v = &variants[(*(const int *)first + i) % VARIANTS];
        require(succeeded(anyblasSetMathMode(handle, v->math)));
        require(succeeded(v->has_workspace
                              ? anyblasSetWorkspace(handle, on_device->workspace, v->workspace)
                              : anyblasSetStream(handle, NULL)));
        require(succeeded(call(handle, on_device, v)));
    }
    require(succeeded(anyblasFree(handle, on_device)));
    require(succeeded(anyblasDestroy(handle)));
    return NULL;
}

int main(void)
{
    pthread_t threads[THREADS];
    int firsts[THREADS];
    for (int i = 0; i < THREADS; i++) {
        firsts[i] = i * VARIANTS / THREADS;
        require(pthread_create(&threads[i], NULL, make_calls, &firsts[i]) == 0 ||
                fail("no thread"));
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    printf("%d\n", VARIANTS);
    return 0;
}

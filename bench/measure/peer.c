#include "peer.h"

#include "failure.h"
#include "shared_library.h"

#include <stdio.h>

enum { PROPERTY_MAJOR, PROPERTY_MINOR, PROPERTY_PATCH, PROPERTY_COUNT };

/* anyblas's statuses and operations have cuBLAS's values, so they serve here too. */
static struct {
    anyblasStatus_t (*get_property)(int property, int *value);
    const char *(*status_name)(anyblasStatus_t status);
    anyblasStatus_t (*create)(peer_handle *handle);
    anyblasStatus_t (*destroy)(peer_handle handle);
    anyblasStatus_t (*set_stream)(peer_handle handle, anyblasStream_t stream);
    anyblasStatus_t (*set_workspace)(peer_handle handle, void *workspace, size_t bytes);
    anyblasStatus_t (*sgemm)(peer_handle handle, anyblasOperation_t transa,
                             anyblasOperation_t transb, int m, int n, int k, const float *alpha,
                             const float *a, int lda, const float *b, int ldb, const float *beta,
                             float *c, int ldc);
    anyblasStatus_t (*sgemm_strided)(peer_handle handle, anyblasOperation_t transa,
                                     anyblasOperation_t transb, int m, int n, int k,
                                     const float *alpha, const float *a, int lda,
                                     long long stride_a, const float *b, int ldb,
                                     long long stride_b, const float *beta, float *c, int ldc,
                                     long long stride_c, int batch);
} cublas;

static const symbol symbols[] = {
    {"cublasGetProperty", &cublas.get_property},
    {"cublasGetStatusName", &cublas.status_name},
    {"cublasCreate_v2", &cublas.create},
    {"cublasDestroy_v2", &cublas.destroy},
    {"cublasSetStream_v2", &cublas.set_stream},
    {"cublasSetWorkspace_v2", &cublas.set_workspace},
    {"cublasSgemm_v2", &cublas.sgemm},
    {"cublasSgemmStridedBatched", &cublas.sgemm_strided},
    {0},
};

static bool done(const char *action, anyblasStatus_t status)
{
    return status == ANYBLAS_STATUS_SUCCESS ||
           fail("cuBLAS could not %s: %s", action, cublas.status_name(status));
}

bool peer_load(void)
{
    /* The toolkit's default folder is often missing from the loader's path. */
    static const char *const files[] = {"libcublas.so.13", "libcublas.so.12",
                                        "/usr/local/cuda/lib64/libcublas.so.13",
                                        "/usr/local/cuda/lib64/libcublas.so.12", NULL};
    return load_symbols(files, symbols);
}

label peer_label(void)
{
    int version[PROPERTY_COUNT] = {0};
    for (int property = 0; property < PROPERTY_COUNT; property++)
        cublas.get_property(property, &version[property]);
    label name;
    snprintf(name.text, sizeof name.text, "cuBLAS %d.%d.%d", version[PROPERTY_MAJOR],
             version[PROPERTY_MINOR], version[PROPERTY_PATCH]);
    return name;
}

bool peer_create(peer_handle *handle)
{
    return done("create a handle", cublas.create(handle));
}

void peer_destroy(peer_handle handle)
{
    if (handle)
        cublas.destroy(handle);
}

bool peer_configure(peer_handle handle, anyblasStream_t stream, void *workspace, size_t bytes)
{
    /* In this order, because setting the stream forgets the workspace. */
    return done("set the stream", cublas.set_stream(handle, stream)) &&
           done("set the workspace", cublas.set_workspace(handle, workspace, bytes));
}

bool call_peer(peer_handle handle, const shape *s, operand_set on)
{
    const float alpha = 1;
    const float beta = 0;
    const int m = (int)s->m;
    const int n = (int)s->n;
    const int k = (int)s->k;
    const int lda = (int)leading_dimension_a(s);
    const int ldb = (int)leading_dimension_b(s);
    if (s->batch == 1)
        return done("multiply", cublas.sgemm(handle, s->transa, s->transb, m, n, k, &alpha, on.a,
                                             lda, on.b, ldb, &beta, on.c, m));
    return done("multiply", cublas.sgemm_strided(handle, s->transa, s->transb, m, n, k, &alpha,
                                                 on.a, lda, s->m * s->k, on.b, ldb, s->k * s->n,
                                                 &beta, on.c, m, s->m * s->n, (int)s->batch));
}

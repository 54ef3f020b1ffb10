#include "bench/measure/peer.h"

#include "base/numeric.h"
#include "bench/measure/peer_lt.h"
#include "bench/measure/shared_library.h"
#include "cli/support/failure.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

enum { PROPERTY_MAJOR, PROPERTY_MINOR, PROPERTY_PATCH, PROPERTY_COUNT };

/* anyblas's enums have cuBLAS's values, so they serve here too. */
static struct {
    anyblasStatus_t (*get_property)(int property, int *value);
    const char *(*status_name)(anyblasStatus_t status);
    anyblasStatus_t (*create)(peer_handle *handle);
    anyblasStatus_t (*destroy)(peer_handle handle);
    anyblasStatus_t (*set_stream)(peer_handle handle, anyblasStream_t stream);
    anyblasStatus_t (*set_workspace)(peer_handle handle, void *workspace, size_t bytes);
    anyblasStatus_t (*set_pointer_mode)(peer_handle handle, anyblasPointerMode_t mode);
    anyblasStatus_t (*gemm)(peer_handle handle, anyblasOperation_t transa,
                            anyblasOperation_t transb, int m, int n, int k, const void *alpha,
                            const void *a, anyblasDataType_t a_type, int lda, const void *b,
                            anyblasDataType_t b_type, int ldb, const void *beta, void *c,
                            anyblasDataType_t c_type, int ldc, anyblasComputeType_t compute,
                            anyblasGemmAlgo_t algorithm);
    anyblasStatus_t (*gemm_strided)(peer_handle handle, anyblasOperation_t transa,
                                    anyblasOperation_t transb, int m, int n, int k,
                                    const void *alpha, const void *a, anyblasDataType_t a_type,
                                    int lda, long long stride_a, const void *b,
                                    anyblasDataType_t b_type, int ldb, long long stride_b,
                                    const void *beta, void *c, anyblasDataType_t c_type, int ldc,
                                    long long stride_c, int batch, anyblasComputeType_t compute,
                                    anyblasGemmAlgo_t algorithm);
    anyblasStatus_t (*gemm_arrays)(peer_handle handle, anyblasOperation_t transa,
                                   anyblasOperation_t transb, int m, int n, int k,
                                   const void *alpha, const void *const *a,
                                   anyblasDataType_t a_type, int lda, const void *const *b,
                                   anyblasDataType_t b_type, int ldb, const void *beta,
                                   void *const *c, anyblasDataType_t c_type, int ldc, int batch,
                                   anyblasComputeType_t compute, anyblasGemmAlgo_t algorithm);
    anyblasStatus_t last_status;
    lt_resources for_lt;
} cublas;

/* The toolkit's default folder is often missing from the loader's path. */
static const char *const files[] = {"libcublas.so.13", "libcublas.so.12",
                                    "/usr/local/cuda/lib64/libcublas.so.13",
                                    "/usr/local/cuda/lib64/libcublas.so.12", NULL};

static const symbol symbols[] = {
    {"cublasGetProperty", &cublas.get_property},
    {"cublasGetStatusName", &cublas.status_name},
    {"cublasCreate_v2", &cublas.create},
    {"cublasDestroy_v2", &cublas.destroy},
    {"cublasSetStream_v2", &cublas.set_stream},
    {"cublasSetWorkspace_v2", &cublas.set_workspace},
    {"cublasSetPointerMode_v2", &cublas.set_pointer_mode},
    {"cublasGemmEx", &cublas.gemm},
    {"cublasGemmStridedBatchedEx", &cublas.gemm_strided},
    {"cublasGemmBatchedEx", &cublas.gemm_arrays},
    {0},
};

static bool done(const char *action, anyblasStatus_t status)
{
    cublas.last_status = status;
    return status == ANYBLAS_STATUS_SUCCESS ||
           fail("cuBLAS could not %s: %s", action, cublas.status_name(status));
}

bool peer_load(void)
{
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
    cublas.for_lt = (lt_resources){handle, stream, workspace, bytes};
    /* In this order, because setting the stream forgets the workspace. */
    return done("set the stream", cublas.set_stream(handle, stream)) &&
           done("set the workspace", cublas.set_workspace(handle, workspace, bytes));
}

static anyblasStatus_t multiply(peer_handle handle, const anyblasGemmDescriptor_t *d,
                                bool has_arrays)
{
    const int m = (int)d->m, n = (int)d->n, k = (int)d->k, batch = (int)d->batchCount;
    const int lda = (int)d->lda, ldb = (int)d->ldb, ldc = (int)d->ldc;
    if (MAX(MAX(d->lda, d->ldb), d->ldc) > INT_MAX)
        return ANYBLAS_STATUS_NOT_SUPPORTED;
    if (has_arrays)
        return cublas.gemm_arrays(handle, d->transa, d->transb, m, n, k, d->alpha, d->A, d->Atype,
                                  lda, d->B, d->Btype, ldb, d->beta, d->C, d->Ctype, ldc, batch,
                                  d->computeType, ANYBLAS_GEMM_DEFAULT);
    if (batch == 1)
        return cublas.gemm(handle, d->transa, d->transb, m, n, k, d->alpha, d->A, d->Atype, lda,
                           d->B, d->Btype, ldb, d->beta, d->C, d->Ctype, ldc, d->computeType,
                           ANYBLAS_GEMM_DEFAULT);
    return cublas.gemm_strided(handle, d->transa, d->transb, m, n, k, d->alpha, d->A, d->Atype, lda,
                               d->strideA, d->B, d->Btype, ldb, d->strideB, d->beta, d->C, d->Ctype,
                               ldc, d->strideC, batch, d->computeType, ANYBLAS_GEMM_DEFAULT);
}

bool call_peer(peer_handle handle, const shape *s, operand_set on)
{
    const coefficient alpha = coefficient_of(s, 1), beta = coefficient_of(s, s->beta);
    const anyblasGemmDescriptor_t d = describe_gemm(s, on, &alpha, &beta);
    const bool has_arrays = s->details.pointer_arrays;
    if (!has_arrays && (s->details.fused || is_8_bit_float(shape_type(s))))
        return peer_lt_load() && done("multiply", call_peer_lt(&cublas.for_lt, s, &d));
    return done("multiply", multiply(handle, &d, has_arrays));
}

bool peer_set_pointer_mode(peer_handle handle, anyblasPointerMode_t mode)
{
    return done("set the pointer mode", cublas.set_pointer_mode(handle, mode));
}

/* Where there is a _v2, the plain name is an older function, which takes no handle. Grouped GEMM
 * has its sizes in arrays, which only its _64 form reads as int64_t. */
bool peer_find(const char *name, any_function **function)
{
    const int stem = (int)strcspn(name, "_");
    char current[64], plain[64];
    snprintf(current, sizeof current, "cublas%.*s_v2%s", stem, name, name + stem);
    snprintf(plain, sizeof plain, "cublas%s%s", name, strstr(name, "Grouped") ? "_64" : "");
    return load_symbols(files, (symbol[]){{current, function}, {0}}) ||
           load_symbols(files, (symbol[]){{plain, function}, {0}});
}

bool call_peer_routine(peer_handle handle, const any_call *call)
{
    return done("run the routine", make_call(handle, call));
}

bool peer_refused(void)
{
    return cublas.last_status == ANYBLAS_STATUS_NOT_SUPPORTED;
}

#include "bench/measure/peer.h"

#include "bench/measure/peer_lt.h"
#include "bench/measure/shared_library.h"
#include "cli/support/failure.h"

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

bool call_peer(peer_handle handle, const shape *s, operand_set on)
{
    const gemm_type *type = shape_type(s);
    if (is_8_bit_float(type))
        return peer_lt_load() && done("multiply", call_peer_lt(&cublas.for_lt, s, on));
    const anyblasDataType_t in = type->code;
    const anyblasDataType_t out = type->output->code;
    const int m = (int)s->m;
    const int n = (int)s->n;
    const int k = (int)s->k;
    const int lda = (int)leading_dimension_a(s);
    const int ldb = (int)leading_dimension_b(s);
    const coefficient alpha = coefficient_of(s, 1), beta = coefficient_of(s, s->beta);
    if (s->batch == 1)
        return done("multiply",
                    cublas.gemm(handle, s->transa, s->transb, m, n, k, &alpha, on.a, in, lda, on.b,
                                in, ldb, &beta, on.c, out, m, type->compute, ANYBLAS_GEMM_DEFAULT));
    return done("multiply", cublas.gemm_strided(handle, s->transa, s->transb, m, n, k, &alpha, on.a,
                                                in, lda, s->m * s->k, on.b, in, ldb, s->k * s->n,
                                                &beta, on.c, out, m, s->m * s->n, (int)s->batch,
                                                type->compute, ANYBLAS_GEMM_DEFAULT));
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

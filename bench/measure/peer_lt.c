#include "bench/measure/peer_lt.h"

#include "bench/measure/shared_library.h"

/* The numbers of cublasLt.h. */
enum { TRANSA = 3, TRANSB, EPILOGUE = 7, BIAS_POINTER, BIAS_TYPE = 26 };
enum { EPILOGUE_RELU = 2, EPILOGUE_BIAS = 4, EPILOGUE_GELU = 32 };
enum { BATCH_COUNT = 5, BATCH_OFFSET };

typedef anyblasStatus_t attribute_setter(void *object, int name, const void *value, size_t bytes);

static struct {
    anyblasStatus_t (*create_operation)(void **operation, anyblasComputeType_t compute,
                                        anyblasDataType_t scalars);
    anyblasStatus_t (*create_layout)(void **layout, anyblasDataType_t type, int64_t rows,
                                     int64_t columns, int64_t ld);
    attribute_setter *set_in_operation, *set_in_layout;
    anyblasStatus_t (*destroy_operation)(void *operation);
    anyblasStatus_t (*destroy_layout)(void *layout);
    anyblasStatus_t (*multiply)(void *handle, void *operation, const void *alpha, const void *a,
                                void *a_layout, const void *b, void *b_layout, const void *beta,
                                const void *c, void *c_layout, void *d, void *d_layout,
                                const void *algorithm, void *workspace, size_t workspace_bytes,
                                anyblasStream_t stream);
} lt;

bool peer_lt_load(void)
{
    static const char *const files[] = {"libcublasLt.so.13", "libcublasLt.so.12", NULL};
    static const symbol symbols[] = {
        {"cublasLtMatmulDescCreate", &lt.create_operation},
        {"cublasLtMatrixLayoutCreate", &lt.create_layout},
        {"cublasLtMatmulDescSetAttribute", &lt.set_in_operation},
        {"cublasLtMatrixLayoutSetAttribute", &lt.set_in_layout},
        {"cublasLtMatmulDescDestroy", &lt.destroy_operation},
        {"cublasLtMatrixLayoutDestroy", &lt.destroy_layout},
        {"cublasLtMatmul", &lt.multiply},
        {0},
    };
    return lt.multiply || load_symbols(files, symbols);
}

static anyblasStatus_t describe_operation(const shape *s, const void *bias, void **operation)
{
    const anyblasActivation_t activation = s->details.activation;
    const uint32_t epilogue = EPILOGUE_BIAS |
                              (activation == ANYBLAS_ACTIVATION_RELU ? EPILOGUE_RELU : 0U) |
                              (activation == ANYBLAS_ACTIVATION_GELU ? EPILOGUE_GELU : 0U);
    anyblasStatus_t status =
        lt.create_operation(operation, shape_type(s)->compute, shape_type(s)->sum->code);
    if (!status)
        status = lt.set_in_operation(*operation, TRANSA, &s->transa, sizeof s->transa);
    if (!status)
        status = lt.set_in_operation(*operation, TRANSB, &s->transb, sizeof s->transb);
    if (!status && bias)
        status = lt.set_in_operation(*operation, EPILOGUE, &epilogue, sizeof epilogue);
    if (!status && bias)
        status = lt.set_in_operation(*operation, BIAS_POINTER, &bias, sizeof bias);
    if (!status && bias) /* beside fp8 and an f32 C, the default is bf16 */
        status = lt.set_in_operation(*operation, BIAS_TYPE, &shape_output_type(s)->code,
                                     sizeof(anyblasDataType_t));
    return status;
}

static anyblasStatus_t describe_matrix(const shape *s, int which, void **layout)
{
    const host_matrix m = shape_matrix(s, which);
    const int32_t batch = (int32_t)s->batch;
    anyblasStatus_t status = lt.create_layout(layout, m.type->code, m.rows, m.cols, m.ld);
    if (!status)
        status = lt.set_in_layout(*layout, BATCH_COUNT, &batch, sizeof batch);
    if (!status)
        status = lt.set_in_layout(*layout, BATCH_OFFSET, &m.stride, sizeof m.stride);
    return status;
}

anyblasStatus_t call_peer_lt(const lt_resources *with, const shape *s,
                             const anyblasGemmDescriptor_t *d)
{
    void *operation = NULL, *layouts[GEMM_MATRICES] = {NULL};
    anyblasStatus_t status = describe_operation(s, d->bias, &operation);
    for (int which = 0; which < GEMM_MATRICES && !status; which++)
        status = describe_matrix(s, which, &layouts[which]);
    if (!status)
        status = lt.multiply(with->handle, operation, d->alpha, d->A, layouts[OF_A], d->B,
                             layouts[OF_B], d->beta, d->C, layouts[OF_C], d->C, layouts[OF_C], NULL,
                             with->workspace, with->workspace_bytes, with->stream);
    for (int which = 0; which < GEMM_MATRICES && layouts[which]; which++)
        lt.destroy_layout(layouts[which]);
    if (operation)
        lt.destroy_operation(operation);
    return status;
}

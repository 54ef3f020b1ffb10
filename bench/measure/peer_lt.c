#include "bench/measure/peer_lt.h"

#include "bench/measure/shared_library.h"

/* The numbers of cublasLt.h. */
enum { TRANSA = 3, TRANSB };
enum { BATCH_COUNT = 5, BATCH_OFFSET };

enum { A, B, C, MATRICES };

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

static anyblasStatus_t describe_operation(const shape *s, void **operation)
{
    anyblasStatus_t status = lt.create_operation(operation, shape_type(s)->compute, ANYBLAS_R_32F);
    if (!status)
        status = lt.set_in_operation(*operation, TRANSA, &s->transa, sizeof s->transa);
    if (!status)
        status = lt.set_in_operation(*operation, TRANSB, &s->transb, sizeof s->transb);
    return status;
}

static anyblasStatus_t describe_matrix(const shape *s, int which, void **layout)
{
    const int64_t rows[] = {leading_dimension_a(s), leading_dimension_b(s), s->m};
    const int64_t elements[] = {s->m * s->k, s->k * s->n, s->m * s->n};
    const gemm_type *type = which == C ? shape_type(s)->output : shape_type(s);
    const int32_t batch = (int32_t)s->batch;
    anyblasStatus_t status = lt.create_layout(layout, type->code, rows[which],
                                              elements[which] / rows[which], rows[which]);
    if (!status)
        status = lt.set_in_layout(*layout, BATCH_COUNT, &batch, sizeof batch);
    if (!status)
        status = lt.set_in_layout(*layout, BATCH_OFFSET, &elements[which], sizeof(int64_t));
    return status;
}

anyblasStatus_t call_peer_lt(const lt_resources *with, const shape *s, operand_set on)
{
    const coefficient alpha = coefficient_of(s, 1), beta = coefficient_of(s, s->beta);
    void *operation = NULL, *layouts[MATRICES] = {NULL};
    anyblasStatus_t status = describe_operation(s, &operation);
    for (int which = 0; which < MATRICES && !status; which++)
        status = describe_matrix(s, which, &layouts[which]);
    if (!status)
        status = lt.multiply(with->handle, operation, &alpha, on.a, layouts[A], on.b, layouts[B],
                             &beta, on.c, layouts[C], on.c, layouts[C], NULL, with->workspace,
                             with->workspace_bytes, with->stream);
    for (int which = 0; which < MATRICES && layouts[which]; which++)
        lt.destroy_layout(layouts[which]);
    if (operation)
        lt.destroy_operation(operation);
    return status;
}

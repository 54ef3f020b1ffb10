/* The GEMM entry points. Each describes its call; one function checks it and runs it. */
#include "algorithm_name.h"
#include "gemm_checks.h"
#include "handle.h"
#include "log.h"
#include "numeric.h"

#include <anyblas/blas.h>
#include <anyblas/runtime.h>
#include <inttypes.h>

static anyblasStatus_t check_pointer(const gemm_call *call, const char *name,
                                     device_address address, size_t alignment, bool may_be_null)
{
    if (!address && !may_be_null)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "%s: %s must not be null", call->routine, name);
    if (address % alignment != 0)
        return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "%s: %s must be aligned to %zu bytes",
                    call->routine, name, alignment);
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t take_scalar(anyblasHandle_t handle, const gemm_call *call, const char *name,
                                   const float *pointer, gemm_scalar *scalar)
{
    TRY(check_pointer(call, name, address_of(pointer), sizeof *pointer, false));
    *scalar = handle->pointer_mode == ANYBLAS_POINTER_MODE_DEVICE
                  ? (gemm_scalar){.address = address_of(pointer)}
                  : (gemm_scalar){.value = *pointer};
    return ANYBLAS_STATUS_SUCCESS;
}

static bool is_known_to_be(gemm_scalar scalar, float value)
{
    return !scalar.address && scalar.value == value;
}

static anyblasStatus_t check_matrix_pointers(const gemm_call *call)
{
    const gemm_problem *p = &call->problem;
    const bool arrays = p->shape.pointer_arrays;
    const size_t alignment = arrays ? sizeof(device_address) : sizeof(float);
    if (!is_known_to_be(p->alpha, 0)) {
        const bool may_be_unread = p->alpha.address != 0;
        TRY(check_pointer(call, arrays ? "Aarray" : "A", p->operand[SIDE_A].address, alignment,
                          may_be_unread));
        TRY(check_pointer(call, arrays ? "Barray" : "B", p->operand[SIDE_B].address, alignment,
                          may_be_unread));
    }
    return check_pointer(call, arrays ? "Carray" : "C", p->c.address, alignment, false);
}

static void complete_shape(anyblasHandle_t handle, gemm_call *call)
{
    gemm_problem *p = &call->problem;
    if (is_known_to_be(p->alpha, 0) && !handle->has_algorithm)
        p->shape.k = 0;
    p->shape.workspace_bytes = handle->workspace_bytes;
    for (int side = 0; side < SIDES; side++) {
        const gemm_matrix *matrix = &p->operand[side];
        const uint64_t stride =
            p->shape.products > 1 ? (uint64_t)matrix->stride * ELEMENT_BYTES : 0;
        shape_set_layout(&p->shape, side, call->operation[side], matrix->ld,
                         matrix->address | stride);
    }
}

/* `ran` is left alone if there is nothing to do. */
static anyblasStatus_t check_and_run(anyblasHandle_t handle, gemm_call call, const float *alpha,
                                     const float *beta, anyblasAlgorithm_t *ran)
{
    gemm_problem *p = &call.problem;
    TRY(check_gemm_layout(&call));
    TRY(take_scalar(handle, &call, "alpha", alpha, &p->alpha));
    TRY(take_scalar(handle, &call, "beta", beta, &p->beta));
    if (p->shape.k == 0)
        p->alpha = (gemm_scalar){.value = 0}; /* an infinite alpha times the empty sum is no NaN */
    if (p->shape.extent[SIDE_A] == 0 || p->shape.extent[SIDE_B] == 0 || p->shape.products == 0 ||
        (is_known_to_be(p->alpha, 0) && is_known_to_be(p->beta, 1)))
        return ANYBLAS_STATUS_SUCCESS;
    TRY(check_matrix_pointers(&call));

    complete_shape(handle, &call);
    const dispatch_options options = {handle->stream, handle->workspace,
                                      handle->has_algorithm ? &handle->algorithm : NULL};
    return dispatch_gemm(handle->dispatcher, p, &options, ran);
}

static void log_call(anyblasHandle_t handle, const gemm_call *call, anyblasStatus_t status,
                     const anyblasAlgorithm_t *ran)
{
    const gemm_problem *p = &call->problem;
    char algorithm[ALGORITHM_NAME_BYTES] = "nothing to do";
    if (status == ANYBLAS_STATUS_SUCCESS && ran->splits > 0)
        name_algorithm(ran, algorithm);
    char trans[SIDES + 1] = "";
    for (int side = 0; side < SIDES; side++)
        trans[side] = "NTC?"[MIN((unsigned)call->operation[side], 3U)];
    log_line("%s device=%s trans=%s m=%" PRId64 " n=%" PRId64 " k=%" PRId64 " batch=%" PRId64
             " lda=%" PRId64 " ldb=%" PRId64 " ldc=%" PRId64 " -> %s: %s",
             call->routine, handle->dev->info.id, trans, p->shape.extent[SIDE_A],
             p->shape.extent[SIDE_B], p->shape.k, p->shape.products, p->operand[SIDE_A].ld,
             p->operand[SIDE_B].ld, p->c.ld, anyblasGetStatusName(status),
             status == ANYBLAS_STATUS_SUCCESS ? algorithm : error_message());
}

static anyblasStatus_t gemm(anyblasHandle_t handle, const gemm_call *call, const float *alpha,
                            const float *beta)
{
    anyblasAlgorithm_t ran = {0};
    pthread_mutex_lock(&handle->lock);
    const anyblasStatus_t status = check_and_run(handle, *call, alpha, beta, &ran);
    pthread_mutex_unlock(&handle->lock);
    if (log_is_on())
        log_call(handle, call, status, &ran);
    return status;
}

anyblasStatus_t anyblasSgemm(anyblasHandle_t handle, anyblasOperation_t transa,
                             anyblasOperation_t transb, int64_t m, int64_t n, int64_t k,
                             const float *alpha, const float *A, int64_t lda, const float *B,
                             int64_t ldb, const float *beta, float *C, int64_t ldc)
{
    REQUIRE_HANDLE(handle);
    const gemm_problem problem = {
        .shape = {.extent = {m, n}, .k = k, .products = 1},
        .operand = {{address_of(A), lda, 0}, {address_of(B), ldb, 0}},
        .c = {address_of(C), ldc, 0},
    };
    return gemm(handle, &(gemm_call){__func__, {transa, transb}, problem}, alpha, beta);
}

anyblasStatus_t anyblasSgemmStridedBatched(anyblasHandle_t handle, anyblasOperation_t transa,
                                           anyblasOperation_t transb, int64_t m, int64_t n,
                                           int64_t k, const float *alpha, const float *A,
                                           int64_t lda, int64_t strideA, const float *B,
                                           int64_t ldb, int64_t strideB, const float *beta,
                                           float *C, int64_t ldc, int64_t strideC,
                                           int64_t batchCount)
{
    REQUIRE_HANDLE(handle);
    const gemm_problem problem = {
        .shape = {.extent = {m, n}, .k = k, .products = batchCount},
        .operand = {{address_of(A), lda, strideA}, {address_of(B), ldb, strideB}},
        .c = {address_of(C), ldc, strideC},
    };
    return gemm(handle, &(gemm_call){__func__, {transa, transb}, problem}, alpha, beta);
}

anyblasStatus_t anyblasSgemmBatched(anyblasHandle_t handle, anyblasOperation_t transa,
                                    anyblasOperation_t transb, int64_t m, int64_t n, int64_t k,
                                    const float *alpha, const float *const Aarray[], int64_t lda,
                                    const float *const Barray[], int64_t ldb, const float *beta,
                                    float *const Carray[], int64_t ldc, int64_t batchCount)
{
    REQUIRE_HANDLE(handle);
    const gemm_problem problem = {
        .shape = {.extent = {m, n}, .k = k, .products = batchCount, .pointer_arrays = true},
        .operand = {{address_of(Aarray), lda, 0}, {address_of(Barray), ldb, 0}},
        .c = {address_of(Carray), ldc, 0},
    };
    return gemm(handle, &(gemm_call){__func__, {transa, transb}, problem}, alpha, beta);
}

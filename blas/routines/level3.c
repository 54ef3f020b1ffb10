/* A matrix on the right becomes one on the left by transposing the whole product. */
#include "blas/routines/level3.h"

#include "blas/routines/operands.h"
#include "dispatch/routines/rank_update.h"
#include "dispatch/routines/symmetric.h"
#include "dispatch/routines/triangular.h"
#include "dispatch/routines/updates.h"

static view from_side(view v, bool is_left)
{
    return is_left ? v : transposed(v);
}

anyblasStatus_t run_symm(routine_call *call, anyblasSideMode_t side, anyblasFillMode_t uplo,
                         int64_t m, int64_t n, const void *alpha, const void *A, int64_t lda,
                         const void *B, int64_t ldb, const void *beta, void *C, int64_t ldc)
{
    const bool is_left = take_is_left(call, side);
    const bool is_lower = take_is_lower(call, uplo);
    check_size(call, "m", m);
    check_size(call, "n", n);
    view a = from_side(
        take_triangle(call, (operand){"A", A, lda, 0, WITH_ALPHA}, is_lower, is_left ? m : n, 0),
        is_left);
    a.diagonal = mirrored_diagonal(call);
    const view b =
        from_side(take_matrix(call, (operand){"B", B, ldb, 0, WITH_ALPHA}, m, n), is_left);
    const view c = from_side(take_matrix(call, (operand){"C", C, ldc, 0, ALWAYS}, m, n), is_left);
    take_alpha_and_beta(call, alpha, beta);
    if (!is_ready(call, m > 0 && n > 0 && changes_result(call)))
        return end_idle_call(call);
    allow_tensor_cores(call);
    return end_call(call, multiply_symmetric(&call->job, &call->scalars, &a, &b, &c));
}

anyblasStatus_t run_syrk(routine_call *call, anyblasFillMode_t uplo, anyblasOperation_t trans,
                         int64_t n, int64_t k, const void *alpha, const void *A, int64_t lda,
                         const void *B, int64_t ldb, const void *beta, void *C, int64_t ldc)
{
    const bool is_lower = take_is_lower(call, uplo);
    const bool conjugates = has_trait(call, CONJUGATES);
    check_operation(call, "trans", trans);
    demand(call,
           formats[job_format(&call->job)].parts == 1 ||
               trans != (conjugates ? ANYBLAS_OP_T : ANYBLAS_OP_C),
           "trans must be ANYBLAS_OP_N or _%c", conjugates ? 'C' : 'T');
    check_size(call, "n", n);
    check_size(call, "k", k);
    const view a = take_factor(call, (operand){"A", A, lda, 0, WITH_ALPHA}, trans, n, k);
    const view b = take_factor(call, (operand){"B", B, ldb, 0, WITH_ALPHA}, trans, n, k);
    view c = take_triangle(call, (operand){"C", C, ldc, 0, ALWAYS}, is_lower, n, 0);
    c.diagonal = mirrored_diagonal(call);
    take_alpha_and_beta(call, alpha, beta);
    if (k == 0)
        call->scalars.value[ALPHA] = (gemm_scalar){0};
    if (!is_ready(call, n > 0 && changes_result(call)))
        return end_idle_call(call);
    allow_tensor_cores(call);
    if (k > n)
        call->job.shape.k_cuts = CUT_LONG_SUMS;
    return end_call(
        call, update_symmetric(&call->job, has_trait(call, RANK_TWO), &call->scalars, &a, &b, &c));
}

anyblasStatus_t run_trmm(routine_call *call, anyblasSideMode_t side, anyblasFillMode_t uplo,
                         anyblasOperation_t trans, anyblasDiagType_t diag, int64_t m, int64_t n,
                         const void *alpha, const void *A, int64_t lda, const void *B, int64_t ldb,
                         const void *C, int64_t ldc, int64_t batchCount)
{
    const bool solves = has_trait(call, SOLVES);
    const bool is_left = take_is_left(call, side);
    const bool is_lower = take_is_lower(call, uplo);
    check_operation(call, "trans", trans);
    const diagonal_kind diagonal = take_diagonal(call, diag);
    check_size(call, "m", m);
    check_size(call, "n", n);
    take_batch_count(call, batchCount);
    const view stored =
        take_triangle(call, (operand){"A", A, lda, 0, WITH_ALPHA}, is_lower, is_left ? m : n, 0);
    view a = from_side(operated(call, stored, trans), is_left);
    a.diagonal = diagonal;
    const view b = from_side(
        take_matrix(call, (operand){"B", B, ldb, 0, solves ? ALWAYS : WITH_ALPHA}, m, n), is_left);
    const view c =
        solves ? b : from_side(take_matrix(call, (operand){"C", C, ldc, 0, ALWAYS}, m, n), is_left);
    demand(call, !C || B != C || ldb == ldc, "C is B, so ldb must equal ldc");
    take_scalar(call, ALPHA, "alpha", alpha);
    if (!is_ready(call, m > 0 && n > 0))
        return end_idle_call(call);
    allow_tensor_cores(call);
    return end_call(call, apply_triangle(&call->job, solves, &call->scalars, &a, &b, &c));
}

anyblasStatus_t run_geam(routine_call *call, anyblasOperation_t transa, anyblasOperation_t transb,
                         int64_t m, int64_t n, const void *alpha, const void *A, int64_t lda,
                         const void *beta, const void *B, int64_t ldb, void *C, int64_t ldc)
{
    check_operation(call, "transa", transa);
    check_operation(call, "transb", transb);
    check_size(call, "m", m);
    check_size(call, "n", n);
    const view a = take_factor(call, (operand){"A", A, lda, 0, WITH_ALPHA}, transa, m, n);
    const view b = take_factor(call, (operand){"B", B, ldb, 0, WITH_BETA}, transb, m, n);
    const view c = take_matrix(call, (operand){"C", C, ldc, 0, ALWAYS}, m, n);
    demand(call, !C || A != C || (transa == ANYBLAS_OP_N && lda == ldc),
           "C is A, so transa must be ANYBLAS_OP_N and lda must equal ldc");
    demand(call, !C || B != C || (transb == ANYBLAS_OP_N && ldb == ldc),
           "C is B, so transb must be ANYBLAS_OP_N and ldb must equal ldc");
    take_alpha_and_beta(call, alpha, beta);
    if (!is_ready(call, m > 0 && n > 0))
        return end_idle_call(call);
    return end_call(call, update_matrix(&call->job, UPDATE_SUM, false, &call->scalars, &a, &b, &c));
}

anyblasStatus_t run_dgmm(routine_call *call, anyblasSideMode_t side, int64_t m, int64_t n,
                         const void *A, int64_t lda, const void *x, int64_t incx, void *C,
                         int64_t ldc)
{
    const bool is_left = take_is_left(call, side);
    check_size(call, "m", m);
    check_size(call, "n", n);
    const view a = take_matrix(call, (operand){"A", A, lda, 0, ALWAYS}, m, n);
    const view diagonal = take_vector(call, (operand){"x", x, incx, 0, ALWAYS}, is_left ? m : n);
    const view c = take_matrix(call, (operand){"C", C, ldc, 0, ALWAYS}, m, n);
    demand(call, !C || A != C || lda == ldc, "C is A, so lda must equal ldc");
    if (!is_ready(call, m > 0 && n > 0))
        return end_idle_call(call);
    const view factors = from_side(spread(diagonal, is_left ? n : m), is_left);
    return end_call(
        call, update_matrix(&call->job, UPDATE_PRODUCT, false, &call->scalars, &a, &factors, &c));
}

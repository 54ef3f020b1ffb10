/* Grouped GEMM: a batched GEMM for each group, once all the groups have been accepted. */
#include "blas/gemm/checks.h"
#include "blas/gemm/gemm.h"
#include "blas/gemm/types.h"
#include "blas/runtime/handle.h"

#include <inttypes.h>

typedef struct {
    const char *routine;
    gemm_types types;
    const anyblasOperation_t *transa, *transb;
    const int64_t *m, *n, *k, *lda, *ldb, *ldc;
    device_address alpha, beta, Aarray, Barray, Carray;
    int64_t groupCount;
    const int64_t *groupSize;
} grouped_call;

static anyblasStatus_t check_lists(const grouped_call *g)
{
    if (g->groupCount < 0)
        return refuse(g->routine, "groupCount must not be negative");
    const struct {
        const char *name;
        const void *list;
    } lists[] = {{"transa", g->transa}, {"transb", g->transb}, {"m", g->m},
                 {"n", g->n},           {"k", g->k},           {"lda", g->lda},
                 {"ldb", g->ldb},       {"ldc", g->ldc},       {"groupSize", g->groupSize}};
    for (int i = 0; i < COUNT_OF(lists) && g->groupCount > 0; i++)
        if (!lists[i].list)
            return FAIL(ANYBLAS_STATUS_INVALID_VALUE, "%s: %s must not be null", g->routine,
                        lists[i].name);

    int64_t room = INT64_MAX / (int64_t)sizeof(device_address);
    for (int64_t group = 0; group < g->groupCount; group++) {
        if (g->groupSize[group] < 0)
            return FAIL(ANYBLAS_STATUS_INVALID_VALUE,
                        "%s: groupSize is %" PRId64 ", and must not be negative (group %" PRId64
                        ")",
                        g->routine, g->groupSize[group], group);
        room -= g->groupSize[group];
        if (room < 0)
            return refuse(g->routine, "the sum of groupSize overflows");
    }
    return ANYBLAS_STATUS_SUCCESS;
}

/* A null array has null entries, for the checks to find. */
static void *entry_of(device_address array, int64_t index, size_t entry_bytes)
{
    return array ? (void *)(uintptr_t)(array + (uint64_t)index * entry_bytes) : NULL;
}

/* With no tasks to add to, it only checks. */
static anyblasStatus_t for_each_group(anyblasHandle_t handle, const grouped_call *g,
                                      task_list *tasks)
{
    gemm_problem typed = {0};
    TRY(resolve_types(g->routine, &g->types, handle->math, &typed));
    int64_t first = 0;
    for (int64_t i = 0; i < g->groupCount; first += g->groupSize[i++]) {
        const anyblasGemmDescriptor_t call = {
            .transa = g->transa[i],
            .transb = g->transb[i],
            .m = g->m[i],
            .n = g->n[i],
            .k = g->k[i],
            .lda = g->lda[i],
            .ldb = g->ldb[i],
            .ldc = g->ldc[i],
            .alpha = entry_of(g->alpha, i, (size_t)scalar_bytes(&typed)),
            .beta = entry_of(g->beta, i, (size_t)scalar_bytes(&typed)),
            .A = entry_of(g->Aarray, first, sizeof(device_address)),
            .B = entry_of(g->Barray, first, sizeof(device_address)),
            .C = entry_of(g->Carray, first, sizeof(device_address)),
            .Atype = g->types.matrix[SIDE_A],
            .Btype = g->types.matrix[SIDE_B],
            .Ctype = g->types.matrix[MATRIX_C],
            .computeType = g->types.compute,
            .batchCount = g->groupSize[i],
        };
        const anyblasStatus_t status = tasks ? queue_gemm(g->routine, handle, tasks, &call, true)
                                             : check_gemm(g->routine, handle, &call, true);
        if (status != ANYBLAS_STATUS_SUCCESS)
            return FAIL(status, "%s (group %" PRId64 ")", error_message(), i);
    }
    return ANYBLAS_STATUS_SUCCESS;
}

static anyblasStatus_t run_groups(anyblasHandle_t handle, const grouped_call *g)
{
    TRY(check_lists(g));
    TRY(handle_enter(handle));
    task_list tasks = {handle->dispatcher, .stream = handle->stream};
    anyblasStatus_t status = for_each_group(handle, g, NULL);
    if (status == ANYBLAS_STATUS_SUCCESS)
        status = run_tasks(&tasks, for_each_group(handle, g, &tasks), NULL);
    handle_leave(handle);
    return status;
}

/* The entry points' parameters have the same names throughout. */
#define GROUP_LISTS                                                              \
    transa, transb, m, n, k, lda, ldb, ldc, address_of(alpha), address_of(beta), \
        address_of(Aarray), address_of(Barray), address_of(Carray), groupCount, groupSize

anyblasStatus_t
anyblasSgemmGroupedBatched(anyblasHandle_t handle, const anyblasOperation_t transa[],
                           const anyblasOperation_t transb[], const int64_t m[], const int64_t n[],
                           const int64_t k[], const float *alpha, const float *const Aarray[],
                           const int64_t lda[], const float *const Barray[], const int64_t ldb[],
                           const float *beta, float *const Carray[], const int64_t ldc[],
                           int64_t groupCount, const int64_t groupSize[])
{
    REQUIRE_HANDLE(handle);
    const gemm_types types = usual_types(ANYBLAS_R_32F, false);
    return run_groups(handle, &(grouped_call){__func__, types, GROUP_LISTS});
}

anyblasStatus_t
anyblasDgemmGroupedBatched(anyblasHandle_t handle, const anyblasOperation_t transa[],
                           const anyblasOperation_t transb[], const int64_t m[], const int64_t n[],
                           const int64_t k[], const double *alpha, const double *const Aarray[],
                           const int64_t lda[], const double *const Barray[], const int64_t ldb[],
                           const double *beta, double *const Carray[], const int64_t ldc[],
                           int64_t groupCount, const int64_t groupSize[])
{
    REQUIRE_HANDLE(handle);
    const gemm_types types = usual_types(ANYBLAS_R_64F, false);
    return run_groups(handle, &(grouped_call){__func__, types, GROUP_LISTS});
}

anyblasStatus_t anyblasGemmGroupedBatchedEx(
    anyblasHandle_t handle, const anyblasOperation_t transa[], const anyblasOperation_t transb[],
    const int64_t m[], const int64_t n[], const int64_t k[], const void *alpha,
    const void *const Aarray[], anyblasDataType_t Atype, const int64_t lda[],
    const void *const Barray[], anyblasDataType_t Btype, const int64_t ldb[], const void *beta,
    void *const Carray[], anyblasDataType_t Ctype, const int64_t ldc[], int64_t groupCount,
    const int64_t groupSize[], anyblasComputeType_t computeType)
{
    REQUIRE_HANDLE(handle);
    const gemm_types types = {{Atype, Btype, Ctype}, computeType};
    return run_groups(handle, &(grouped_call){__func__, types, GROUP_LISTS});
}

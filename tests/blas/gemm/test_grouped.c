/* Grouped GEMM. Each group is a batched case, and is judged as one. */
#include "tests/support/fixture.h"
#include "tests/support/spy.h"

enum { GROUPS = 4, PRODUCTS = 6, MATRIX_LISTS = 3 };

typedef struct {
    gemm_run runs[GROUPS];
    anyblasOperation_t transa[GROUPS], transb[GROUPS];
    int64_t m[GROUPS], n[GROUPS], k[GROUPS], lda[GROUPS], ldb[GROUPS], ldc[GROUPS], size[GROUPS];
    double alpha[2 * GROUPS], beta[2 * GROUPS]; /* room for any type */
    void *alpha_at, *beta_at;
    void *arrays[MATRIX_LISTS];
} grouped_case;

DEVICE_SUITE(gemm_grouped);

static void *on_device(const void *data, size_t bytes)
{
    void *memory = NULL;
    REQUIRE(anyblasMalloc(handle, &memory, bytes));
    REQUIRE(anyblasUpload(handle, memory, data, bytes));
    return memory;
}

static void list_group(grouped_case *g, int i, void *pointers[MATRIX_LISTS][PRODUCTS],
                       int64_t first)
{
    const gemm_run *run = &g->runs[i];
    value_room scalars;
    const anyblasGemmDescriptor_t d = gemm_arguments_of(run, &scalars);
    g->transa[i] = d.transa, g->transb[i] = d.transb;
    g->m[i] = d.m, g->n[i] = d.n, g->k[i] = d.k;
    g->lda[i] = d.lda, g->ldb[i] = d.ldb, g->ldc[i] = d.ldc;
    const size_t bytes = (size_t)value_bytes(traits_of(run->spec.type)->scalar);
    memcpy((char *)g->alpha + (size_t)i * bytes, d.alpha, bytes);
    memcpy((char *)g->beta + (size_t)i * bytes, d.beta, bytes);
    const void *const arrays[MATRIX_LISTS] = {d.A, d.B, d.C};
    for (int list = 0; list < MATRIX_LISTS; list++)
        REQUIRE(anyblasDownload(handle, (void *)&pointers[list][first], arrays[list],
                                (size_t)g->size[i] * sizeof(void *)));
}

/* The third group has no products. */
static void prepare(grouped_case *g, case_type type)
{
    static const gemm_case groups[GROUPS] = {
        {.m = 9, .n = 7, .k = 0, .alpha = 1, .beta = 2, .batch = 1},
        {.m = 35, .n = 5, .k = 11, .alpha = 2, .beta = 0, .batch = 2, .c = {.padding = 3}},
        {.m = 3, .n = 3, .k = 3, .alpha = 5, .beta = 7},
        {.m = 4, .n = 37, .k = 19, .alpha = -1, .beta = 3, .batch = 3, .transa = ANYBLAS_OP_T},
    };
    *g = (grouped_case){.alpha_at = g->alpha, .beta_at = g->beta};
    void *pointers[MATRIX_LISTS][PRODUCTS];
    int64_t first = 0;
    for (int i = 0; i < GROUPS; first += g->size[i++]) {
        gemm_case c = groups[i];
        c.type = type;
        c.routine = GEMM_POINTERS;
        g->size[i] = c.batch;
        REQUIRE(gemm_prepare(handle, &c, &g->runs[i]));
        list_group(g, i, pointers, first);
    }
    for (int list = 0; list < MATRIX_LISTS; list++)
        g->arrays[list] = on_device((void *)pointers[list], sizeof pointers[list]);
}

static void release(grouped_case *g)
{
    for (int i = 0; i < GROUPS; i++)
        gemm_release(&g->runs[i]);
    for (int list = 0; list < MATRIX_LISTS; list++)
        REQUIRE(anyblasFree(handle, g->arrays[list]));
}

static anyblasStatus_t call(const grouped_case *g, int64_t count)
{
    const case_traits *type = traits_of(g->runs[0].spec.type);
    if (type->letter == 'S')
        return anyblasSgemmGroupedBatched(handle, g->transa, g->transb, g->m, g->n, g->k,
                                          g->alpha_at, g->arrays[0], g->lda, g->arrays[1], g->ldb,
                                          g->beta_at, g->arrays[2], g->ldc, count, g->size);
    if (type->letter == 'D')
        return anyblasDgemmGroupedBatched(handle, g->transa, g->transb, g->m, g->n, g->k,
                                          g->alpha_at, g->arrays[0], g->lda, g->arrays[1], g->ldb,
                                          g->beta_at, g->arrays[2], g->ldc, count, g->size);
    return anyblasGemmGroupedBatchedEx(handle, g->transa, g->transb, g->m, g->n, g->k, g->alpha_at,
                                       g->arrays[0], type->input, g->lda, g->arrays[1], type->input,
                                       g->ldb, g->beta_at, g->arrays[2], type->output, g->ldc,
                                       count, g->size, type->compute);
}

static void expect_groups(grouped_case *g)
{
    REQUIRE(call(g, GROUPS));
    for (int i = 0; i < GROUPS; i++)
        if (g->size[i] > 0)
            expect_result(&g->runs[i]);
    release(g);
}

Test(gemm_grouped, each_group_has_its_own_sizes_operations_and_scalars)
{
    static const case_type types[] = {CASE_F32, CASE_F64, CASE_F16_HALF_SCALARS};
    for (int i = 0; i < COUNT_OF(types); i++) {
        grouped_case g;
        if (!device_has_type(types[i]))
            continue;
        prepare(&g, types[i]);
        expect_groups(&g);
    }
}

Test(gemm_grouped, scalars_may_be_in_device_memory)
{
    grouped_case g;
    prepare(&g, CASE_F32);
    g.alpha_at = on_device(g.alpha, sizeof g.alpha);
    g.beta_at = on_device(g.beta, sizeof g.beta);
    REQUIRE(anyblasSetPointerMode(handle, ANYBLAS_POINTER_MODE_DEVICE));
    expect_groups(&g);
    REQUIRE(anyblasFree(handle, g.alpha_at));
    REQUIRE(anyblasFree(handle, g.beta_at));
}

Test(gemm_grouped, if_a_group_is_refused_none_is_queued)
{
    device *watched = NULL;
    REQUIRE(spy_install(&watched));
    grouped_case g;
    prepare(&g, CASE_F32);
    grouped_case bad = g;
    bad.ldc[3] = 1;
    EXPECT_INVALID(call(&bad, GROUPS), "ldc");
    EXPECT_INVALID(call(&bad, GROUPS), "group 3");
    bad = g, bad.size[3] = -1;
    EXPECT_INVALID(call(&bad, GROUPS), "groupSize");
    bad = g, bad.size[2] = INT64_MAX;
    EXPECT_INVALID(call(&bad, GROUPS), "overflows");
    bad = g, bad.arrays[1] = NULL; /* which the first group does not read */
    EXPECT_INVALID(call(&bad, GROUPS), "Barray");
    bad = g, bad.beta_at = NULL;
    EXPECT_INVALID(call(&bad, GROUPS), "beta");
    EXPECT_INVALID(call(&g, -1), "groupCount");
    EXPECT_INVALID(anyblasSgemmGroupedBatched(handle, g.transa, g.transb, g.m, NULL, g.k,
                                              g.alpha_at, g.arrays[0], g.lda, g.arrays[1], g.ldb,
                                              g.beta_at, g.arrays[2], g.ldc, 1, g.size),
                   "n");
    REQUIRE(anyblasSgemmGroupedBatched(handle, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL,
                                       NULL, NULL, NULL, NULL, 0, NULL));

    /* A packed kernel is for an m of up to 32, and the first group needs no algorithm. */
    anyblasSelector_t selector = NULL;
    anyblasAlgorithm_t packed;
    const anyblasGemmProblem_t tiny =
        problem_of_case(&(gemm_case){.m = 4, .n = 4, .k = 4, .batch = 100000});
    REQUIRE(anyblasSelectorCreateFromHandle(&selector, handle));
    REQUIRE(anyblasSelectorGetHeuristic(selector, &tiny, &packed));
    REQUIRE(anyblasSelectorDestroy(selector));
    cr_assert_eq(packed.kernel, ANYBLAS_KERNEL_PACKED);
    REQUIRE(anyblasSetGemmAlgorithm(handle, &packed));
    EXPECT_REFUSAL(call(&g, GROUPS), ANYBLAS_STATUS_NOT_SUPPORTED, "group 1");
    cr_expect_eq(spy.launches, 0);

    REQUIRE(anyblasSetGemmAlgorithm(handle, NULL));
    REQUIRE(call(&g, 1));
    cr_expect_eq(spy.launches, 1);
    release(&g);
}

/* Grouped GEMM. Each group is a batched case, and is judged as one. */
#include "tests/interpreter/interpreter.h"
#include "tests/support/fixture.h"
#include "tests/support/random.h"
#include "tests/support/spy.h"

#include <stdlib.h>

/* The first two are the most that a case has. */
enum { GROUPS = 300, PRODUCTS = 3 * GROUPS, MATRIX_LISTS = 3 };

typedef struct {
    int count;
    gemm_run *runs;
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

/* A group with a batch of 0 has no products. */
static void prepare_groups(grouped_case *g, case_type type, const gemm_case *groups, int count)
{
    *g = (grouped_case){count, host_array(count, sizeof *g->runs), .alpha_at = g->alpha,
                        .beta_at = g->beta};
    void *pointers[MATRIX_LISTS][PRODUCTS] = {0};
    int64_t first = 0;
    for (int i = 0; i < count; first += g->size[i++]) {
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

static void prepare(grouped_case *g, case_type type)
{
    static const gemm_case groups[] = {
        {.m = 9, .n = 7, .k = 0, .alpha = 1, .beta = 2, .batch = 1},
        {.m = 35, .n = 5, .k = 11, .alpha = 2, .beta = 0, .batch = 2, .c = {.padding = 3}},
        {.m = 3, .n = 3, .k = 3, .alpha = 5, .beta = 7},
        {.m = 4, .n = 37, .k = 19, .alpha = -1, .beta = 3, .batch = 3, .transa = ANYBLAS_OP_T},
    };
    prepare_groups(g, type, groups, COUNT_OF(groups));
}

/* Small groups that differ in everything, and in so many pairs of transposes. */
static void prepare_many(grouped_case *g, case_type type, int count, int pairs)
{
    static gemm_case groups[GROUPS];
    random_source source = random_start((uint64_t)type);
    for (int i = 0; i < count; i++) {
        gemm_case *c = &groups[i];
        *c = (gemm_case){.transa = i % pairs % 2 ? ANYBLAS_OP_T : ANYBLAS_OP_N,
                         .transb = i % pairs / 2 ? ANYBLAS_OP_T : ANYBLAS_OP_N,
                         .a = {.offset = i % 3},
                         .b = {.padding = i % 2},
                         .c = {.padding = i % 5}};
        c->m = random_between(&source, 0, i % 50 ? 12 : 80);
        c->n = random_between(&source, 0, i % 70 ? 12 : 80);
        c->k = random_between(&source, 0, 20);
        c->batch = random_between(&source, 0, 2);
        c->alpha = random_between(&source, -2, 4);
        c->beta = random_between(&source, -1, 1);
    }
    prepare_groups(g, type, groups, count);
}

static void release(grouped_case *g)
{
    for (int i = 0; i < g->count; i++)
        gemm_release(&g->runs[i]);
    free(g->runs);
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
    REQUIRE(call(g, g->count));
    for (int i = 0; i < g->count; i++)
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

static void expect_groups_with_device_scalars(grouped_case *g)
{
    g->alpha_at = on_device(g->alpha, sizeof g->alpha);
    g->beta_at = on_device(g->beta, sizeof g->beta);
    REQUIRE(anyblasSetPointerMode(handle, ANYBLAS_POINTER_MODE_DEVICE));
    expect_groups(g);
    REQUIRE(anyblasSetPointerMode(handle, ANYBLAS_POINTER_MODE_HOST));
    REQUIRE(anyblasFree(handle, g->alpha_at));
    REQUIRE(anyblasFree(handle, g->beta_at));
}

Test(gemm_grouped, scalars_may_be_in_device_memory)
{
    grouped_case g;
    prepare(&g, CASE_F32);
    expect_groups_with_device_scalars(&g);
}

static void expect_many_groups(int count)
{
    grouped_case g;
    prepare_many(&g, CASE_F32, count, 4);
    expect_groups(&g);
    prepare_many(&g, device_has_type(CASE_F64) ? CASE_F64 : CASE_F32, count / 4, 1);
    expect_groups_with_device_scalars(&g);
    prepare_many(&g, CASE_F16_HALF_SCALARS, count / 4, 1);
    expect_groups(&g);
}

Test(gemm_groups, hundreds_of_small_ones_are_right, .init = open_handle, .fini = close_handle)
{
    expect_many_groups(GROUPS);
}

SHARDED_TEST(gemm_groups_interpreted, many_small_ones_are_right, 2)
{
    const interpreter_options options = {part->index ? "amd-rdna3" : "sm_90a", .compute_units = 4};
    do_without_disk_cache();
    REQUIRE(interpreter_create_handle(&options, &handle));
    expect_many_groups(testing_in_full() ? GROUPS : GROUPS / 4);
    close_handle();
}

/* A launch for each group would make over 150. The large group cannot share the others' tile. */
Test(gemm_grouped, small_groups_share_launches)
{
    device *watched = NULL;
    REQUIRE(spy_install(&watched));
    grouped_case g;
    prepare_many(&g, CASE_F32, GROUPS, 1);
    expect_groups(&g);
    cr_expect_leq(spy.launches, GROUPS / 5, "%d launches", spy.launches);

    const int64_t side = runs_on_cpu(handle) ? 600 : 3000;
    const gemm_case mixed[] = {
        {.m = 9, .n = 7, .k = 5, .alpha = 1, .batch = 2},
        {.m = side, .n = side, .k = side / 4, .alpha = 2, .batch = 1, .periodic = true},
        {.m = 4, .n = 37, .k = 19, .alpha = -1, .beta = 3, .batch = 3}};
    prepare_groups(&g, CASE_F32, mixed, COUNT_OF(mixed));
    expect_groups(&g);
}

Test(gemm_grouped, if_a_group_is_refused_none_is_queued)
{
    device *watched = NULL;
    REQUIRE(spy_install(&watched));
    grouped_case g;
    prepare(&g, CASE_F32);
    grouped_case bad = g;
    bad.ldc[3] = 1;
    EXPECT_INVALID(call(&bad, g.count), "ldc");
    EXPECT_INVALID(call(&bad, g.count), "group 3");
    bad = g, bad.size[3] = -1;
    EXPECT_INVALID(call(&bad, g.count), "groupSize");
    bad = g, bad.size[2] = INT64_MAX;
    EXPECT_INVALID(call(&bad, g.count), "overflows");
    bad = g, bad.arrays[1] = NULL; /* which the first group does not read */
    EXPECT_INVALID(call(&bad, g.count), "Barray");
    bad = g, bad.beta_at = NULL;
    EXPECT_INVALID(call(&bad, g.count), "beta");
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
    EXPECT_REFUSAL(call(&g, g.count), ANYBLAS_STATUS_NOT_SUPPORTED, "group 1");
    cr_expect_eq(spy.launches, 0);

    REQUIRE(anyblasSetGemmAlgorithm(handle, NULL));
    REQUIRE(call(&g, 1));
    cr_expect_eq(spy.launches, 1);
    release(&g);
}

/* Whatever configuration a user builds, it is refused with a reason or it runs right. */
#include "tests/interpreter/interpreter.h"
#include "tests/support/fixture.h"
#include "tests/support/kernels/catalogue.h"
#include "tests/support/random.h"

#include <math.h>
#include <stdlib.h>

TestSuite(custom_tiles, .fini = close_handle);

static random_source source;

static int pick(int count)
{
    return random_between(&source, 0, count - 1);
}

static int32_t changed(int32_t value)
{
    static const int32_t wild[] = {INT32_MIN, -8, -1,  0,   1,   2,    3,     4,       5,
                                   6,         7,  8,   12,  16,  24,   32,    40,      48,
                                   64,        96, 128, 192, 256, 4096, 65536, 1 << 30, INT32_MAX};
    const int64_t near[] = {value / 2,       2LL * value, 3LL * value / 2,
                            3LL * value / 4, value + 1LL, value - 1LL};
    return pick(3) ? (int32_t)near[pick(COUNT_OF(near))] : wild[pick(COUNT_OF(wild))];
}

/* Some changes keep the ratios between the tiles, or few would be legal. */
static void mutate(anyblasAlgorithm_t *a)
{
    int32_t *const groups[][3] = {{&a->blockM},
                                  {&a->blockN},
                                  {&a->blockK},
                                  {&a->warpM},
                                  {&a->warpN},
                                  {&a->threadM},
                                  {&a->threadN},
                                  {&a->slices},
                                  {&a->stages},
                                  {&a->fragmentA},
                                  {&a->fragmentB},
                                  {&a->products},
                                  {&a->splits},
                                  {&a->splits},
                                  {&a->splitsLastWave},
                                  {&a->cluster},
                                  {&a->repacks},
                                  {(int32_t *)&a->kernel},
                                  {(int32_t *)&a->emulation},
                                  {&a->blockM, &a->warpM},
                                  {&a->blockN, &a->warpN},
                                  {&a->blockK, &a->slices},
                                  {&a->blockM, &a->warpM, &a->threadM},
                                  {&a->blockN, &a->warpN, &a->threadN},
                                  {&a->warpM, &a->threadM},
                                  {&a->warpN, &a->threadN},
                                  {&a->blockM, &a->cluster}};
    int32_t *const *group = groups[pick(COUNT_OF(groups))];
    const int64_t old = *group[0];
    *group[0] = changed(*group[0]);
    for (int i = 1; i < 3 && group[i] && old > 0; i++)
        *group[i] = (int32_t)(*group[i] * (int64_t)*group[0] / old);
}

static gemm_case random_case(void)
{
    const bool is_tiny = pick(8) == 0;
    const int step = pick(2) ? 16 : 1;
    gemm_case c = {.type = pick(3) ? (case_type)pick(CASE_F16_HALF_SCALARS) : CASE_F32,

                   .alpha = 2};
    c.transa = (anyblasOperation_t)pick(3);
    c.transb = (anyblasOperation_t)pick(3);
    c.m = is_tiny ? 1 + pick(12) : pick(150) / step * step + step;
    c.n = is_tiny ? 1 + pick(12) : pick(90) / step * step + step;
    c.k = is_tiny ? 1 + pick(12) : pick(200) / step * step + step;
    c.batch = is_tiny ? 300 : 1 + (pick(4) == 0);
    c.bias = takes_bias(c.type) && pick(4) == 0;
    c.routine = c.bias ? GEMM_FUSED : pick(6) ? GEMM_STRIDED : GEMM_POINTERS;
    c.workspace = pick(4) ? 0 : (size_t)1 << pick(18);
    c.beta = pick(2);
    c.fast = c.type == CASE_F32 && pick(4) == 0;
    c.data = data_for(c.type, c.k);
    c.fenced = true;
    return c;
}

/* One that is listed for the problem, or for a larger one, which brings in the other families. */
static anyblasAlgorithm_t random_listed(anyblasSelector_t selector, anyblasGemmProblem_t problem)
{
    if (problem.batchCount <= 2) {
        problem.m <<= 4 * pick(2);
        problem.n <<= 4 * pick(2);
        problem.k <<= 6 * pick(2);
    }
    algorithm_list list;
    REQUIRE(list_algorithms(selector, &problem, &list));
    const anyblasAlgorithm_t listed = list.items[pick(list.count)];
    free(list.items);
    return listed;
}

static void expect_name_is_inverted(anyblasAlgorithm_t a)
{
    anyblasAlgorithm_t parsed;
    REQUIRE(anyblasParseAlgorithmName(name_of(&a).text, &parsed));
    a.splitsLastWave &= a.splits > 1;
    cr_expect(memcmp(&parsed, &a, offsetof(anyblasAlgorithm_t, threads)) == 0, "%s",
              name_of(&a).text);
}

/* Returns whether it ran. */
static bool expect_refused_or_right(anyblasSelector_t selector)
{
    const gemm_case c = random_case();
    if (!selector_has_type(selector, c.type))
        return false;
    const anyblasGemmProblem_t problem = problem_of_case(&c);
    anyblasAlgorithm_t a = random_listed(selector, problem);
    for (int changes = 1 + pick(3); changes > 0; changes--)
        mutate(&a);
    forget_last_error();
    const anyblasStatus_t status = anyblasSelectorCheckAlgorithm(selector, &problem, &a);
    if (status != ANYBLAS_STATUS_SUCCESS) {
        cr_expect(status == ANYBLAS_STATUS_NOT_SUPPORTED || status == ANYBLAS_STATUS_INVALID_VALUE);
        cr_expect_str_not_empty(anyblasGetLastError());
        return false;
    }
    cr_expect(a.threads > 0 && a.predictedMicroseconds > 0 && isfinite(a.predictedMicroseconds),
              "%s", name_of(&a).text);
    expect_name_is_inverted(a);
    REQUIRE(anyblasSetGemmAlgorithm(handle, &a));
    const gemm_outcome got = run_gemm_case(handle, &c);
    cr_expect(gemm_is_right(&got), "%s on %s: %s", name_of(&a).text, caps_of(handle)->target,
              describe_gemm(&c, &got).text);
    return true;
}

static void try_until_some_ran(int wanted, uint64_t stream)
{
    anyblasSelector_t selector = NULL;
    REQUIRE(anyblasSelectorCreateFromHandle(&selector, handle));
    source = random_start(stream);
    wanted *= testing_in_full() ? 100 : 1;
    int ran = 0;
    for (int tried = 0; ran < wanted && tried < 100 * wanted; tried++)
        ran += expect_refused_or_right(selector);
    cr_expect_eq(ran, wanted);
    REQUIRE(anyblasSelectorDestroy(selector));
}

static const char *const targets[] = {"sm_75", "sm_80", "sm_90a", "amd-rdna3", "intel-xe"};

SHARDED_TEST(custom_tiles, are_refused_or_right_in_the_interpreter, COUNT_OF(targets))
{
    do_without_disk_cache();
    const interpreter_options options = {.target = targets[part->index], .compute_units = 2};
    REQUIRE(interpreter_create_handle(&options, &handle));
    try_until_some_ran(8, (uint64_t)part->index);
}

Test(custom_tiles, are_refused_or_right_on_the_device)
{
    open_handle();
    try_until_some_ran(runs_on_cpu(handle) ? 2 : 30, COUNT_OF(targets));
}

Test(custom_tiles, every_listed_name_is_inverted)
{
    for (int t = 0; t < COUNT_OF(targets); t++) {
        anyblasSelector_t selector = NULL;
        REQUIRE(anyblasSelectorCreate(&selector, targets[t]));
        source = random_start((uint64_t)t);
        for (int i = 0; i < 500; i++) {
            const gemm_case c = random_case();
            if (selector_has_type(selector, c.type))
                expect_name_is_inverted(random_listed(selector, problem_of_case(&c)));
        }
        REQUIRE(anyblasSelectorDestroy(selector));
    }
}

Test(custom_tiles, a_name_may_have_any_case_order_and_usual_values)
{
    anyblasAlgorithm_t a;
    REQUIRE(anyblasParseAlgorithmName("WarpGroup-tail2-F16X3-s1-repackb-c1-w16x8-64x8x32", &a));
    const kernel_name name = name_of(&a);
    cr_expect_str_eq(name.text, "warpgroup-64x8x32-w16x8-f16x3-repackB-tail2");
}

Test(custom_tiles, a_bad_name_is_refused_and_changes_nothing)
{
    static const char *const bad[][2] = {
        {"", "must start with"},
        {"tile-8x8x8", "must start with"},
        {"tiled", "block's sizes"},
        {"tiled-8x8", "'8x8' is none"},
        {"tiled-8x8x8-", "'' is none"},
        {"tiled-8x8x8-s", "'s' is none"},
        {"tiled-8x8x8-s2 ", "'s2 ' is none"},
        {"tiled-8x8x2147483648", "'8x8x2147483648' is none"},
        {"tiled-8x8x8-split2-tail2", "'tail2' sets what an earlier part did"},
        {"tiled-8x8x8-s000000000000000000000000000000000000000000000000000000000000000000000000000"
         "000000002",
         "95 bytes"},
    };
    anyblasAlgorithm_t a = {.blockM = 7};
    for (int i = 0; i < COUNT_OF(bad); i++)
        EXPECT_INVALID(anyblasParseAlgorithmName(bad[i][0], &a), bad[i][1]);
    EXPECT_INVALID(anyblasParseAlgorithmName(NULL, &a), "name");
    EXPECT_INVALID(anyblasParseAlgorithmName("tiled-8x8x8", NULL), "algorithm");
    cr_expect_eq(a.blockM, 7);
}

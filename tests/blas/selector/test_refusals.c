/* What the selector refuses, and what it then says. */
#include "tests/support/selector_fixture.h"

#include <stdlib.h>

SELECTOR_SUITE(selector_refusals);

Test(selector_refusals, a_type_that_no_gemm_has_is_not_supported)
{
    static const anyblasGemmProblem_t problems[] = {
        {.m = 8, .n = 8, .k = 8, .type = ANYBLAS_R_32I},
        {.m = 8, .n = 8, .k = 8, .type = (anyblasDataType_t)99},
        {.m = 8, .n = 8, .k = 8, .type = ANYBLAS_R_64F, .wideOutput = 1},
        {.m = 8, .n = 8, .k = 8, .type = ANYBLAS_C_32F, .fused = 1},
    };
    anyblasAlgorithm_t algorithm;
    for (int i = 0; i < COUNT_OF(problems); i++)
        EXPECT_REFUSAL(anyblasSelectorGetHeuristic(selector, &problems[i], &algorithm),
                       ANYBLAS_STATUS_NOT_SUPPORTED, "type");
}

Test(selector_refusals, bad_problems_are_refused_by_every_query)
{
    static const struct {
        anyblasGemmProblem_t problem;
        const char *blamed;
    } bad[] = {
        {{.m = -1, .n = 8, .k = 8}, "m"},
        {{.m = 8, .n = -1, .k = 8}, "n"},
        {{.m = 8, .n = 8, .k = -1}, "k"},
        {{.m = 8, .n = 8, .k = 8, .batchCount = -1}, "batchCount"},
        {{.m = 8, .n = 8, .k = 8, .lda = 7}, "lda"},
        {{.m = 8, .n = 8, .k = 8, .ldb = -8}, "ldb"},
        {{.m = 8, .n = 8, .k = 8, .transa = (anyblasOperation_t)3}, "transa"},
        {{.m = 8, .n = 8, .k = 8, .transb = (anyblasOperation_t)-1}, "transb"},
        {{.m = 8, .n = 8, .k = 8, .math = (anyblasMath_t)7}, "math"},
        {{.m = 8, .n = 8, .k = 8, .alignmentA = 12}, "alignmentA"},
        {{.m = 8, .n = 8, .k = 8, .alignmentB = 2}, "alignmentB"},
        {{.m = 8, .n = 8, .k = 8, .type = ANYBLAS_C_64F, .alignmentA = 8}, "alignmentA"},
        {{.m = 8, .n = 8, .k = 8, .wideOutput = 2}, "wideOutput"},
        {{.m = 8, .n = 8, .k = 8, .fused = -1}, "fused"},
        {{.m = 8, .n = 8, .k = 8, .batchCount = 2, .strideA = INT64_MIN}, "A"},
        {{.m = 8, .n = 8, .k = 8, .batchCount = 2, .strideB = INT64_MAX}, "B"},
        {{.m = 8, .n = 8, .k = 8, .pointerArrays = 1, .strideB = 64}, "strideB"},
        {{.m = 8, .n = 8, .k = 8, .reserved = {1}}, "reserved"},
        {{.m = INT64_MAX, .n = INT64_MAX, .k = 8}, ""},
        {{.m = 1 << 20, .n = 1 << 20, .k = 8, .batchCount = INT64_C(1) << 40}, ""},
    };
    for (int i = 0; i < COUNT_OF(bad); i++) {
        const anyblasGemmProblem_t *p = &bad[i].problem;
        anyblasFamily_t family = ANYBLAS_FAMILY_STANDARD;
        anyblasAlgorithm_t algorithm;
        int count = 0;
        size_t length = 0;
        EXPECT_INVALID(anyblasSelectorClassify(selector, p, &family), bad[i].blamed);
        EXPECT_INVALID(anyblasSelectorGetHeuristic(selector, p, &algorithm), bad[i].blamed);
        EXPECT_INVALID(anyblasSelectorListAlgorithms(selector, p, NULL, 0, &count), bad[i].blamed);
        EXPECT_INVALID(anyblasSelectorEmit(selector, p, NULL, NULL, 0, &length), bad[i].blamed);
    }
}

Test(selector_refusals, bad_arguments_are_refused)
{
    anyblasSelector_t other = NULL;
    anyblasAlgorithm_t algorithm = heuristic(&ordinary);
    int count = 0;
    size_t length = 0;
    EXPECT_INVALID(anyblasSelectorCreate(&other, "sm_61"), "sm_61");
    EXPECT_INVALID(anyblasSelectorCreate(&other, NULL), "target");
    EXPECT_INVALID(anyblasSelectorCreate(NULL, "sm_80"), "selector");
    cr_expect_null(other);
    EXPECT_INVALID(anyblasSelectorGetTarget(selector, NULL), "target");
    EXPECT_INVALID(anyblasSelectorGetAlgorithmCount(selector, NULL), "count");
    EXPECT_INVALID(anyblasSelectorClassify(selector, &ordinary, NULL), "family");
    EXPECT_INVALID(anyblasSelectorGetHeuristic(selector, NULL, &algorithm), "problem");
    EXPECT_INVALID(anyblasSelectorGetHeuristic(selector, &ordinary, NULL), "algorithm");
    EXPECT_INVALID(anyblasSelectorListAlgorithms(selector, &ordinary, NULL, 1, &count),
                   "algorithms");
    EXPECT_INVALID(anyblasSelectorListAlgorithms(selector, &ordinary, &algorithm, -1, &count),
                   "capacity");
    EXPECT_INVALID(anyblasSelectorListAlgorithms(selector, &ordinary, &algorithm, 1, NULL),
                   "count");
    EXPECT_INVALID(anyblasSelectorEmit(selector, &ordinary, NULL, NULL, 1, &length), "source");
    EXPECT_INVALID(anyblasGetAlgorithmName(&algorithm, NULL, 96), "name");
    cr_expect_neq(anyblasSelectorGetAlgorithmCount(NULL, &count), ANYBLAS_STATUS_SUCCESS);
}

Test(selector_refusals, bad_algorithms_are_refused)
{
    static const struct {
        anyblasAlgorithm_t algorithm;
        const char *blamed;
    } bad[] = {
        {{.kernel = ANYBLAS_KERNEL_COOPERATIVE + 1}, "kernel"},
        {{.emulation = (anyblasEmulation_t)3}, "emulation"},
        {{.emulation = (anyblasEmulation_t)-1}, "emulation"},
        {{.splitsLastWave = 2}, "splitsLastWave"},
        {{.repacks = 4}, "repacks"},
        {{.repacks = -1}, "repacks"},
        {{.reserved = {1}}, "reserved"},
    };
    for (int i = 0; i < COUNT_OF(bad); i++) {
        const anyblasAlgorithm_t *a = &bad[i].algorithm;
        char name[96];
        size_t length = 0;
        EXPECT_INVALID(anyblasGetAlgorithmName(a, name, sizeof name), bad[i].blamed);
        EXPECT_INVALID(anyblasSelectorEmit(selector, &ordinary, a, NULL, 0, &length),
                       bad[i].blamed);
    }
}

Test(selector_refusals, an_emulating_algorithm_runs_only_where_it_is_allowed)
{
    static const struct {
        anyblasGemmProblem_t problem;
        const char *blamed;
    } barred[] = {
        {{.m = 512, .n = 512, .k = 512}, "ANYBLAS_FAST_MATH"},
        {{.m = 512, .n = 512, .k = 512, .math = ANYBLAS_PEDANTIC_MATH}, "pedantic"},
        {{.m = 512, .n = 512, .k = 31, .math = ANYBLAS_FAST_MATH}, "k"},
        {{.m = 512, .n = 512, .k = 512, .math = ANYBLAS_FAST_MATH, .type = ANYBLAS_R_16F}, ""},
    };
    select_for("sm_90a");
    const anyblasGemmProblem_t fast = {.m = 512, .n = 512, .k = 512, .math = ANYBLAS_FAST_MATH};
    algorithm_list list;
    REQUIRE(list_algorithms(selector, &fast, &list));
    anyblasAlgorithm_t a = {0};
    for (int i = 0; i < list.count && a.emulation != ANYBLAS_EMULATION_F16X3; i++)
        a = list.items[i];
    free(list.items);
    cr_assert_eq(a.emulation, ANYBLAS_EMULATION_F16X3);
    size_t length = 0;
    for (int i = 0; i < COUNT_OF(barred); i++)
        EXPECT_REFUSAL(anyblasSelectorEmit(selector, &barred[i].problem, &a, NULL, 0, &length),
                       ANYBLAS_STATUS_NOT_SUPPORTED, barred[i].blamed);
}

Test(selector_refusals, a_16_bit_c_takes_a_k_of_up_to_2_to_the_30)
{
    static const char refusal[] = "k is 1073741825, but with a 16-bit C";
    for (int t = 0; anyblasGetTargetName(t); t++) {
        select_for(anyblasGetTargetName(t));
        anyblasGemmProblem_t problem = {.m = 1, .n = 1, .k = 1 << 30, .type = ANYBLAS_R_16BF};
        anyblasAlgorithm_t algorithm = heuristic(&problem);
        problem.k++;
        size_t length = 0;
        EXPECT_REFUSAL(anyblasSelectorEmit(selector, &problem, &algorithm, NULL, 0, &length),
                       ANYBLAS_STATUS_NOT_SUPPORTED, refusal);
        EXPECT_REFUSAL(anyblasSelectorGetHeuristic(selector, &problem, &algorithm),
                       ANYBLAS_STATUS_NOT_SUPPORTED, refusal);
        cr_expect(strstr(anyblasGetLastError(), "at most 1073741824;"), "%s",
                  anyblasGetLastError());
        problem.wideOutput = 1;
        heuristic(&problem);
    }
}

/* Whatever a user writes into an algorithm, the answer is a kernel or a refusal. */
Test(selector_refusals, mangled_algorithms_never_reach_the_verifier)
{
    static const int32_t values[] = {INT32_MIN, -1, 0, 1, 2, 3, 4, 8, 48, 1024, 65536, INT32_MAX};
    static const anyblasGemmProblem_t problems[] = {
        {.m = 100, .n = 100, .k = 100},
        {.m = 8192, .n = 1, .k = 8192},
        {.m = 4, .n = 4, .k = 4, .batchCount = 100000},
        {.m = 4096, .n = 4096, .k = 4096, .type = ANYBLAS_R_16BF},
        {.m = 4095, .n = 4096, .k = 4096, .math = ANYBLAS_TF32_TENSOR_OP_MATH},
        {.m = 4096, .n = 4096, .k = 4096, .math = ANYBLAS_FAST_MATH},
        {.m = 16, .n = 16, .k = 100000, .type = ANYBLAS_R_16F},
        {.m = 512, .n = 512, .k = 512, .type = ANYBLAS_R_8I},
        {.m = 512, .n = 512, .k = 512, .type = ANYBLAS_R_64F},
        {.m = 512, .n = 512, .k = 512, .type = ANYBLAS_C_64F},
    };
    select_for("sm_90a");
    for (int p = 0; p < COUNT_OF(problems); p++) {
        anyblasAlgorithm_t a;
        int32_t *const fields[] = {&a.blockM,
                                   &a.blockN,
                                   &a.blockK,
                                   &a.warpM,
                                   &a.warpN,
                                   &a.threadM,
                                   &a.threadN,
                                   &a.slices,
                                   &a.stages,
                                   &a.fragmentA,
                                   &a.fragmentB,
                                   &a.products,
                                   &a.splits,
                                   &a.splitsLastWave,
                                   &a.cluster,
                                   &a.repacks,
                                   (int32_t *)&a.kernel,
                                   (int32_t *)&a.emulation};
        for (int i = 0; i < COUNT_OF(fields) * COUNT_OF(values); i++) {
            a = heuristic(&problems[p]);
            *fields[i / COUNT_OF(values)] = values[i % COUNT_OF(values)];
            size_t length = 0;
            const anyblasStatus_t status =
                anyblasSelectorEmit(selector, &problems[p], &a, NULL, 0, &length);
            cr_expect(status == ANYBLAS_STATUS_SUCCESS || status == ANYBLAS_STATUS_NOT_SUPPORTED ||
                          status == ANYBLAS_STATUS_INVALID_VALUE,
                      "%s: %s", name_of(&a).text, anyblasGetLastError());
        }
    }
}

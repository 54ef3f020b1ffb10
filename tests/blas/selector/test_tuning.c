/* anyblasTuneGemm on the device, and what calls and selectors make of its choices. */
#include "tests/support/fixture.h"
#include "tests/support/kernels/catalogue.h"
#include "tests/support/random.h"
#include "tests/support/spy.h"

#include <stdlib.h>

TestSuite(tuning, .fini = close_handle);

static const anyblasTuneOptions_t only_one = {.candidates = 1};

/* A rejection here is a fault of a kernel, or of the tuner's operands, reference or tolerance. */
static anyblasTuneResult_t expect_tuned(const anyblasGemmProblem_t *problem, int candidates)
{
    anyblasTuneResult_t result;
    REQUIRE(anyblasTuneGemm(handle, problem, &(anyblasTuneOptions_t){.candidates = candidates},
                            &result));
    cr_expect_eq(result.rejected, 0, "%s", anyblasGetLastError());
    cr_expect(result.timed >= 1 && result.timed <= candidates);
    cr_expect(result.microseconds <= result.untunedMicroseconds);
    cr_expect_eq(result.algorithm.tuned, 1);
    return result;
}

/* A CPU device compiles slowly, so there the tests take one candidate and some of the types. */
static bool is_sampling(void)
{
    return runs_on_cpu(handle) && !testing_in_full();
}

static int affordable_candidates(void)
{
    return is_sampling() ? 1 : 16;
}

Test(tuning, every_type_passes_the_check_and_then_runs_right)
{
    open_handle();
    for (case_type type = 0; type < CASE_F16_HALF_SCALARS; type++) {
        if (!device_has_type(type) || (is_sampling() && (type + test_seed()) % 5 != 3))
            continue;
        const gemm_case c = {.type = type,
                             .transa = (anyblasOperation_t)(type % 3),
                             .transb = (anyblasOperation_t)(type / 3 % 3),
                             .m = 72,
                             .n = 40,
                             .k = 128,
                             .alpha = 2,
                             .beta = -1};
        const anyblasGemmProblem_t problem = problem_of_case(&c);
        expect_tuned(&problem, affordable_candidates());
        expect_gemm(&c);
    }
}

Test(tuning, every_layout_passes_the_check_and_nothing_is_left_allocated)
{
    static const anyblasGemmProblem_t problems[] = {
        {.m = 1, .n = 1, .k = 1},
        {.m = 61, .n = 35, .k = 67, .lda = 70, .ldb = 1000, .alignmentA = 4, .alignmentB = 8},
        {.m = 61, .n = 35, .k = 67, .batchCount = 3, .fused = 1},
        {.m = 61, .n = 35, .k = 67, .batchCount = 3, .pointerArrays = 1},
        {.m = 61, .n = 35, .k = 67, .batchCount = 3, .lda = 183, .strideA = 61, .strideB = -3001},
        {.m = 61, .n = 35, .k = 67, .type = ANYBLAS_R_16BF, .alignmentA = 2, .fused = 1},
        {.m = 61, .n = 35, .k = 67, .beta = 1, .ldc = 70, .alignmentC = 4},
        {.m = 3, .n = 35, .k = 67, .batchCount = 3, .beta = 1, .ldc = 9, .strideC = 3},
        {.m = 3, .n = 35, .k = 67, .batchCount = 3, .ldc = 9, .strideC = 12},
        {.m = 61, .n = 35, .k = 67, .batchCount = 3, .beta = 1, .strideC = -2200},
        {.m = 61, .n = 35, .k = 67, .beta = 1, .activation = ANYBLAS_ACTIVATION_GELU},
        {.m = 61, .n = 35, .k = 67, .activation = ANYBLAS_ACTIVATION_RELU},
        {.m = 5, .n = 3, .k = 70001, .math = ANYBLAS_FAST_MATH},
    };
    device *dev = NULL;
    REQUIRE(spy_install(&dev));
    open_handle();
    for (int i = 0; i < COUNT_OF(problems); i++)
        expect_tuned(&problems[i], affordable_candidates());
    cr_expect_eq(spy.allocations, 0);
}

Test(tuning, the_winners_kernels_are_left_in_the_disk_cache)
{
    const file_path cache = scratch_folder();
    setenv("ANYBLAS_CACHE_DIR", cache.text, 1);
    device *dev = NULL;
    REQUIRE(spy_install(&dev));
    open_handle();
    const gemm_case c = {.m = 16, .n = 4, .k = 64, .alpha = 1};
    const anyblasGemmProblem_t problem = problem_of_case(&c);
    expect_tuned(&problem, 2);
    const int compiles = spy.compiles;
    cr_expect_geq(compiles, 1);
    cr_expect_eq(list_files(cache.text, NULL, 0), compiles);
    expect_gemm(&c);
    cr_expect_eq(spy.compiles, compiles);
}

Test(tuning, a_failure_keeps_its_cause_and_changes_nothing)
{
    setenv("ANYBLAS_CACHE_DIR", scratch_folder().text, 1);
    device *dev = NULL;
    anyblasSelector_t selector = NULL;
    REQUIRE(spy_install(&dev));
    open_handle();
    REQUIRE(anyblasSelectorCreateFromHandle(&selector, handle));
    anyblasGemmProblem_t problem = {.m = 16, .n = 4, .k = 64};
    spy.compile_fault = ANYBLAS_STATUS_INTERNAL_ERROR;
    EXPECT_REFUSAL(anyblasTuneGemm(handle, &problem, NULL, NULL), ANYBLAS_STATUS_INTERNAL_ERROR,
                   "injected");
    anyblasAlgorithm_t first;
    REQUIRE(anyblasSelectorGetHeuristic(selector, &problem, &first));
    cr_expect_eq(first.tuned, 0);
    problem.m = problem.n = 1 << 25;
    problem.k = 1;
    EXPECT_REFUSAL(anyblasTuneGemm(handle, &problem, &only_one, NULL), ANYBLAS_STATUS_ALLOC_FAILED,
                   "");
    cr_expect_eq(spy.allocations, 0);
    REQUIRE(anyblasSelectorDestroy(selector));
}

Test(tuning, bad_arguments_are_refused)
{
    open_handle();
    const anyblasGemmProblem_t good = {.m = 8, .n = 8, .k = 8};
    EXPECT_REFUSAL(anyblasTuneGemm(NULL, &good, NULL, NULL), ANYBLAS_STATUS_NOT_INITIALIZED,
                   "handle");
    EXPECT_INVALID(anyblasTuneGemm(handle, NULL, NULL, NULL), "problem");
    EXPECT_INVALID(anyblasTuneGemm(handle, &(anyblasGemmProblem_t){.m = 8, .n = 8}, NULL, NULL),
                   "k");
    EXPECT_INVALID(anyblasTuneGemm(handle, &(anyblasGemmProblem_t){8, 8, 8, .lda = 7}, NULL, NULL),
                   "lda");
    EXPECT_INVALID(anyblasTuneGemm(handle, &good, &(anyblasTuneOptions_t){.candidates = -1}, NULL),
                   "candidates");
    EXPECT_INVALID(anyblasTuneGemm(handle, &good, &(anyblasTuneOptions_t){.reserved = {1}}, NULL),
                   "reserved");
    for (int stride = 5; stride < 18; stride += 6) {
        const anyblasGemmProblem_t crowded = {6, 8, 8, 2, .ldc = 12, .strideC = stride};
        EXPECT_INVALID(anyblasTuneGemm(handle, &crowded, NULL, NULL), "overlap");
    }
    EXPECT_INVALID(anyblasLoadTuning(handle, NULL, NULL), "path");
    EXPECT_INVALID(anyblasSaveTuning(handle, NULL), "path");
    EXPECT_INVALID(anyblasSelectorLoadTuning(NULL, "file", NULL), "selector");
}

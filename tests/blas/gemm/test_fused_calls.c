/* What calls with formulas and groups cost and keep: compiles, launches, memory and bits. */
#include "tests/support/fused/fixture.h"
#include "tests/support/selector_fixture.h"
#include "tests/support/spy.h"

#include <malloc.h>
#include <pthread.h>
#include <stdio.h>

static const int32_t ends[] = {5, 5, 40, 61};

static void open_watched(void)
{
    device *watched = NULL;
    REQUIRE(spy_install(&watched));
    open_handle();
}

Test(gemm_epilogues, a_repeat_gives_the_same_bits, .init = open_handle, .fini = close_handle)
{
    const int64_t side = runs_on_cpu(handle) ? 150 : 1500;
    fused_run run;
    fused_prepare(
        handle,
        &(fused_case){CASE_F16, &every_sum, SIZES(side, side, 40), .batch = 2, .random = true},
        &run);
    const uint64_t first = expect_fused_call(&run);
    for (int i = 0; i < 3; i++)
        cr_expect_eq(expect_fused_call(&run), first);
    fused_release(&run);
}

/* A device lists some algorithm that needs no second kernel. */
static void pin_unsplit(const fused_run *run)
{
    const anyblasGemmProblem_t problem = fused_problem(run);
    REQUIRE(anyblasSelectorCreateFromHandle(&selector, handle));
    anyblasAlgorithm_t algorithm = heuristic(&problem);
    close_selector();
    algorithm.splits = 1;
    algorithm.splitsLastWave = 0;
    REQUIRE(anyblasSetGemmAlgorithm(handle, &algorithm));
}

/* The sizes are alike only in their alignment. The text moves each time, so its address cannot be
 * what finds the kernel. */
Test(gemm_epilogues, a_formula_is_compiled_once, .init = open_watched, .fini = close_handle)
{
    enum { CALLS = 6 };
    char texts[CALLS][64];
    for (int i = 0; i < CALLS; i++) {
        fused_run run;
        fused_prepare(handle,
                      &(fused_case){CASE_BF16, &gelu_and_residual, TN, .alpha = 0.25,
                                    SIZES(200 - 24 * i, 150 - 17 * i, 72 + 8 * i)},
                      &run);
        snprintf(texts[i], sizeof texts[i], "%s", run.call.epilogue);
        run.call.epilogue = texts[i];
        if (i == 0)
            pin_unsplit(&run);
        expect_fused_call(&run);
        cr_expect_eq(spy.loads, 1, "after call %d", i);
        fused_release(&run);
    }
    cr_expect_eq(spy.launches, CALLS);
}

static estimate weigh_c(element *e)
{
    return plus(e->x, times(e->at[0], e->c));
}

Test(gemm_epilogues, text_is_read_at_each_call, .init = open_handle, .fini = close_handle)
{
    char text[32];
    formula changing = scaled_plus_c;
    changing.text = strcpy(text, "x * weight + c");
    const fused_case c = {CASE_F32, &changing, SIZES(9, 7, 5), .beta = 2};
    expect_fused(&c);
    strcpy(text, "x + weight * c");
    changing.meaning = weigh_c;
    expect_fused(&c);
    changing.operands[0].broadcast = ANYBLAS_PER_ROW;
    expect_fused(&c);
}

Test(gemm_epilogues, unwritten_c_may_be_null, .init = open_handle, .fini = close_handle)
{
    formula totals_alone = quantised;
    totals_alone.text = "amax = max(abs(x))";
    totals_alone.has_no_result = true;
    fused_run run;
    fused_prepare(handle, &(fused_case){CASE_F32, &totals_alone, SIZES(33, 20, 9)}, &run);
    run.call.C = NULL;
    run.call.beta = NULL;
    expect_fused_call(&run);
    fused_release(&run);
}

Test(gemm_groups, take_one_launch, .init = open_watched, .fini = close_handle)
{
    expect_fused(&(fused_case){CASE_BF16, &swiglu, SIZES(72, 64, 64), TN, GROUPS(ALONG_N, ends)});
    cr_expect_eq(spy.launches, 1);
    expect_fused(
        &(fused_case){CASE_BF16, &no_formula, SIZES(72, 64, 64), NT, GROUPS(ALONG_K, ends)});
    cr_expect_eq(spy.launches, 2);
    cr_expect_eq(spy.scratch_blocks, 0);
}

Test(gemm_groups, sizes_of_listed_groups_are_only_typical, .init = open_handle,
     .fini = close_handle)
{
    static const group_case groups[] = {{SIZES(150, 140, 70)}, {SIZES(3, 2, 1)}};
    fused_run run;
    fused_prepare(handle, &(fused_case){CASE_F32, &no_formula, SIZES(150, 140, 70), LISTED(groups)},
                  &run);
    run.call.m = run.call.n = run.call.k = 8;
    expect_fused_call(&run);
    fused_release(&run);
}

/* Returns the bytes of heap in use afterwards. */
static size_t ask_about_formulas(int first, int count)
{
    for (int i = first; i < first + count; i++) {
        char text[32];
        snprintf(text, sizeof text, "silu(x) + %d", i);
        heuristic(&(anyblasGemmProblem_t){SIZES(8, 8, 8), .epilogue = text});
    }
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

/* The first round fills the caches. Keeping anything of each formula would take 32 bytes or more.
 */
Test(gemm_epilogues, formulas_leak_nothing, .init = select_for_sm_80, .fini = close_selector)
{
    enum { ROUND = 5000 };
    const size_t warm = ask_about_formulas(0, ROUND);
    cr_expect_lt(ask_about_formulas(ROUND, ROUND), warm + 16 * (size_t)ROUND);
}

static void *call_repeatedly(void *run)
{
    for (int i = 0; i < 20; i++)
        if (anyblasGemmFused(handle, &((fused_run *)run)->call) != ANYBLAS_STATUS_SUCCESS)
            return run;
    return NULL;
}

Test(gemm_epilogues, threads_may_share_a_formula, .init = open_handle, .fini = close_handle)
{
    enum { THREADS = 2 };
    fused_run runs[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        fused_prepare(handle, &(fused_case){CASE_F32, &quantised, SIZES(33 + i, 20, 9)}, &runs[i]);
    for (int i = 0; i < THREADS; i++)
        cr_assert_eq(pthread_create(&threads[i], NULL, call_repeatedly, &runs[i]), 0);
    for (int i = 0; i < THREADS; i++) {
        void *failed = NULL;
        cr_assert(pthread_join(threads[i], &failed) == 0 && !failed);
        expect_fused_result(&runs[i]);
        fused_release(&runs[i]);
    }
}

static void expect_algorithm_for(fused_case c, anyblasMath_t math)
{
    static const int64_t sizes[] = {1, 5, 40, 3000};
    enum { STEPS = COUNT_OF(sizes) };
    for (int i = 0; i < STEPS * STEPS; i++) {
        anyblasOperand_t operands[ANYBLAS_MAX_OPERANDS];
        anyblasAlgorithm_t algorithm;
        c.m = sizes[i % STEPS], c.n = sizes[i / STEPS], c.k = sizes[(i + i / STEPS) % STEPS];
        c.batch = c.grouping != ANYBLAS_GROUPS_NONE || i % 3 == 0 ? 100 : 1;
        anyblasGemmProblem_t problem = problem_of_fused(&c, operands);
        problem.math = math;
        if (anyblasSelectorGetHeuristic(selector, &problem, &algorithm) == ANYBLAS_STATUS_SUCCESS)
            continue;
        buffer described = {0};
        describe_fused(&c, &described);
        cr_expect_fail("%s: %s: %s", target, described.data, anyblasGetLastError());
        buffer_free(&described);
        return;
    }
}

/* Some tiles cannot take some of these, and a family may have few others. */
Test(gemm_epilogues, every_target_has_an_algorithm, .fini = close_selector)
{
    static const fused_case uses[] = {
        {CASE_F32, &relu_with_mask, NT},
        {CASE_BF16, &masked_gradient, TN},
        {CASE_F32, &swiglu, TN},
        {CASE_F16, &gate_with_everything, NT},
        {CASE_E4M3, &no_formula, TN, SCALES(BY_128X128, BY_1X128)},
        {CASE_E4M3, &swiglu, NT, SCALES(BY_1X128, BY_1X128), .grouping = ANYBLAS_GROUPS_ALONG_N},
        {CASE_E4M3, &swiglu, SCALES(BY_1X128, BY_1X128)},
        {CASE_E4M3, &relu_with_mask, TN, SCALES(BY_1X128, BY_1X128)},
        {CASE_BF16, &relu_with_mask, NT, .grouping = ANYBLAS_GROUPS_ALONG_K},
        {CASE_F32, &no_formula, .grouping = ANYBLAS_GROUPS_LISTED},
    };
    for (int t = 0; anyblasGetTargetName(t); t++) {
        select_for(anyblasGetTargetName(t));
        for (int i = 0; i < COUNT_OF(uses); i++) {
            expect_algorithm_for(uses[i], ANYBLAS_DEFAULT_MATH);
            expect_algorithm_for(uses[i], ANYBLAS_MATH_BATCH_INVARIANT);
        }
    }
}

Test(gemm_scales, invariant_math_gives_every_tile_the_same_bits, .init = open_handle,
     .fini = close_handle)
{
    anyblasAlgorithm_t listed[6];
    int count = 0;
    fused_run run;
    REQUIRE(anyblasSetMathMode(handle, ANYBLAS_MATH_BATCH_INVARIANT));
    fused_prepare(handle,
                  &(fused_case){CASE_E4M3, &no_formula, SIZES(40, 24, 200), TN, INTO(R_32F),
                                SCALES(BY_128X128, BY_1X128), .random = true},
                  &run);
    const anyblasGemmProblem_t problem = fused_problem(&run);
    REQUIRE(anyblasSelectorCreateFromHandle(&selector, handle));
    REQUIRE(anyblasSelectorListAlgorithms(selector, &problem, listed, COUNT_OF(listed), &count));
    close_selector();
    cr_assert_gt(count, 1);
    const uint64_t first = expect_fused_call(&run);
    for (int i = 1; i < MIN(count, COUNT_OF(listed)); i++) {
        REQUIRE(anyblasSetGemmAlgorithm(handle, &listed[i]));
        cr_expect_eq(expect_fused_call(&run), first);
    }
    fused_release(&run);
}

/* A bias's gradient for each of many experts. With no k, it is no work to check. */
Test(gemm_groups, many_have_narrow_totals_for_each_row, .init = open_handle, .fini = close_handle)
{
    enum { ROWS = 16384, GROUPS = 256, COLUMNS = 3 };
    static int32_t all_ends[GROUPS] = {[GROUPS - 2] = 1, COLUMNS};
    static anyblasHalf sums[GROUPS][ROWS];
    void *to = NULL, *from = NULL;
    const float one = 1;
    REQUIRE(anyblasMalloc(handle, &to, sizeof sums));
    REQUIRE(anyblasMalloc(handle, &from, sizeof all_ends));
    REQUIRE(anyblasUpload(handle, from, all_ends, sizeof all_ends));
    const anyblasOperand_t total = {"total", ANYBLAS_R_16F, ANYBLAS_PER_ROW, to, .stride = ROWS};
    const anyblasGemmDescriptor_t call = {.m = ROWS,
                                          .n = COLUMNS,
                                          .batchCount = GROUPS,
                                          .alpha = &one,
                                          .lda = ROWS,
                                          .ldb = 1,
                                          .computeType = ANYBLAS_COMPUTE_32F,
                                          .epilogue = "total = sum(x + 1)",
                                          .operands = &total,
                                          .operandCount = 1,
                                          .grouping = ANYBLAS_GROUPS_ALONG_N,
                                          .groupEnds = from};
    REQUIRE(anyblasGemmFused(handle, &call));
    REQUIRE(anyblasDownload(handle, sums, to, sizeof sums));
    static const uint16_t last_three[] = {0, 0x3C00, 0x4000}; /* 0, 1 and 2 */
    for (int i = 0; i < COUNT_OF(last_three); i++)
        cr_expect_arr_eq(&sums[GROUPS - 3 + i][ROWS - 1], &last_three[i], sizeof *last_three);
    REQUIRE(anyblasFree(handle, to));
    REQUIRE(anyblasFree(handle, from));
}

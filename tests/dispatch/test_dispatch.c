/* What calls ask of the back end, seen through a spy. */
#include "tests/support/fixture.h"
#include "tests/support/kernels/catalogue.h"
#include "tests/support/spy.h"

#include <malloc.h>
#include <stdlib.h>

static const gemm_case small = {.m = 64, .n = 64, .k = 64, .alpha = 1};
static const gemm_case deep = {.m = 2, .n = 1, .k = 400000, .alpha = 1, .data = DATA_INTEGERS};

static device *watched;

static void open_watched_handle(void)
{
    REQUIRE(spy_install(&watched));
    open_handle();
}

static void use_empty_disk_cache(void)
{
    setenv("ANYBLAS_CACHE_DIR", scratch_folder().text, 1);
}

static void open_with_empty_caches(void)
{
    use_empty_disk_cache();
    open_watched_handle();
}

TestSuite(dispatch, .init = open_watched_handle, .fini = close_handle);
TestSuite(cold_dispatch, .init = open_with_empty_caches, .fini = close_handle);

static void expect_the_heuristics_choice(anyblasSelector_t selector, const gemm_case *c)
{
    anyblasGemmProblem_t problem = problem_of_case(c);
    problem.alignmentA = c->a.offset * value_bytes(problem.type);
    if (c->a.gap || c->b.order == BATCH_BACKWARD) {
        problem.strideA = c->m * c->k + c->a.gap;
        problem.strideB = c->b.order == BATCH_BACKWARD ? -c->k * c->n : c->k * c->n;
    }
    anyblasAlgorithm_t chosen;
    buffer promised = {0};
    REQUIRE(anyblasSelectorGetHeuristic(selector, &problem, &chosen));
    REQUIRE(emit_source(selector, &problem, NULL, &promised));

    const uint64_t bits = expect_gemm(c).result_hash;
    cr_expect(strstr(spy.sources->data, promised.data), "%s did not run", name_of(&chosen).text);
    const int loads = spy.loads;
    REQUIRE(anyblasSetGemmAlgorithm(handle, &chosen));
    cr_expect_eq(expect_gemm(c).result_hash, bits, "%s sums differently", name_of(&chosen).text);
    cr_expect_eq(spy.loads, loads);
    REQUIRE(anyblasSetGemmAlgorithm(handle, NULL));
    buffer_free(&promised);
}

Test(cold_dispatch, runs_what_the_selector_says)
{
    static const gemm_case cases[] = {
        {.m = 256, .n = 200, .k = 128, .alpha = 1, .transa = ANYBLAS_OP_T, .a = {.offset = 1}},
        {.m = 8, .n = 512, .k = 256, .alpha = 1},
        {.m = 16, .n = 16, .k = 8192, .alpha = 1},
        {.m = 3, .n = 3, .k = 3, .alpha = 1, .routine = GEMM_STRIDED, .batch = 5000},
        {CASE_BF16, .m = 256, .n = 200, .k = 128, .alpha = 1, .a = {.offset = 1}},
        {CASE_F16_TO_F32, GEMM_FUSED, .m = 256, .n = 200, .k = 128, .alpha = 1, .bias = true},
        {CASE_F16, GEMM_STRIDED, .m = 256, .n = 200, .k = 128, .batch = 2, .alpha = 1,
         .a = {.gap = 1}},
        {CASE_BF16_TO_F32, GEMM_STRIDED, .m = 256, .n = 200, .k = 128, .batch = 2, .alpha = 1,
         .b = {.order = BATCH_BACKWARD}},
    };
    static buffer sources;
    anyblasSelector_t selector = NULL;
    spy.sources = &sources;
    REQUIRE(anyblasSelectorCreateFromHandle(&selector, handle));
    for (int i = 0; i < COUNT_OF(cases); i++)
        expect_the_heuristics_choice(selector, &cases[i]);
    REQUIRE(anyblasSelectorDestroy(selector));
}

Test(dispatch, a_handles_selector_has_its_target_and_outlives_it)
{
    anyblasSelector_t selector = NULL;
    const char *target = NULL;
    anyblasAlgorithm_t algorithm;
    REQUIRE(anyblasSelectorCreateFromHandle(&selector, handle));
    close_handle();
    REQUIRE(anyblasSelectorGetTarget(selector, &target));
    cr_expect_str_eq(target, watched->info.target);
    REQUIRE(anyblasSelectorGetHeuristic(selector, &(anyblasGemmProblem_t){.m = 9, .n = 9, .k = 9},
                                        &algorithm));
    REQUIRE(anyblasSelectorDestroy(selector));
}

static anyblasAlgorithm_t heuristic_for(const gemm_case *c)
{
    const anyblasGemmProblem_t problem = problem_of_case(c);
    anyblasSelector_t selector = NULL;
    anyblasAlgorithm_t algorithm;
    REQUIRE(anyblasSelectorCreateFromHandle(&selector, handle));
    REQUIRE(anyblasSelectorGetHeuristic(selector, &problem, &algorithm));
    REQUIRE(anyblasSelectorDestroy(selector));
    return algorithm;
}

static void expect_failure_before_any_launch(const gemm_case *c, anyblasStatus_t status,
                                             const char *word)
{
    const int launches = spy.launches;
    EXPECT_REFUSAL(run_gemm_case(handle, c).status, status, word);
    cr_expect_eq(spy.launches, launches);
    cr_expect_eq(spy.scratch_blocks, 0);
}

Test(dispatch, small_batches_of_nearby_sizes_share_a_kernel)
{
    gemm_case c = {.routine = GEMM_STRIDED, .m = 13, .n = 3, .k = 19, .batch = 100000, .alpha = 1};
    anyblasAlgorithm_t packed = heuristic_for(&c);
    cr_assert(packed.kernel == ANYBLAS_KERNEL_PACKED && packed.blockM == 16 && packed.blockK == 24);
    REQUIRE(anyblasSetGemmAlgorithm(handle, &packed));
    c.batch = 70;
    const int loads = spy.loads;
    for (c.m = 9; c.m < 16; c.m += 2) {
        c.k = c.m + 8;
        expect_gemm(&c);
    }
    cr_expect_eq(spy.loads, loads + 1);

    /* As tuning files of the first release have them. */
    c.m = packed.blockM = 13, c.n = packed.blockN = 3, c.k = packed.blockK = 19;
    REQUIRE(anyblasSetGemmAlgorithm(handle, &packed));
    expect_gemm(&c);
}

Test(dispatch, a_pinned_algorithm_that_cannot_run_queues_nothing)
{
    anyblasAlgorithm_t packed =
        heuristic_for(&(gemm_case){.m = 3, .n = 3, .k = 3, .batch = 100000});
    cr_assert_eq(packed.kernel, ANYBLAS_KERNEL_PACKED);
    REQUIRE(anyblasSetGemmAlgorithm(handle, &packed));
    expect_failure_before_any_launch(&small, ANYBLAS_STATUS_NOT_SUPPORTED, "");

    /* Its operands would be smaller than one of this problem's aligned loads. */
    packed.blockM = packed.blockN = packed.threadM = packed.threadN = 2;
    packed.blockK = 1;
    REQUIRE(anyblasSetGemmAlgorithm(handle, &packed));
    cr_expect_eq(run_gemm_case(handle, &(gemm_case){.m = 8, .n = 8, .k = 8, .alpha = 1}).status,
                 ANYBLAS_STATUS_NOT_SUPPORTED);

    const anyblasAlgorithm_t split = heuristic_for(&deep);
    cr_assert_gt(split.splits, 1);
    REQUIRE(anyblasSetGemmAlgorithm(handle, &split));
    REQUIRE(anyblasSetWorkspace(handle, NULL, 0));
    expect_failure_before_any_launch(&deep, ANYBLAS_STATUS_NOT_SUPPORTED, "workspace");

    REQUIRE(anyblasSetGemmAlgorithm(handle, NULL));
    expect_gemm(&deep);
}

Test(dispatch, a_call_with_no_product_ignores_the_pinned_algorithm)
{
    const anyblasAlgorithm_t packed =
        heuristic_for(&(gemm_case){.m = 3, .n = 3, .k = 3, .batch = 100000});
    REQUIRE(anyblasSetGemmAlgorithm(handle, &packed));
    static const gemm_case cases[] = {
        {.m = 64, .n = 64, .k = 64, .alpha = 0, .beta = 2},
        {.m = 64, .n = 64, .k = 0, .alpha = 1, .beta = 2},
        {CASE_BF16, GEMM_FUSED, .m = 64, .n = 64, .alpha = 1, .bias = true, .device_scalars = true},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        gemm_run run;
        REQUIRE(gemm_prepare(handle, &cases[i], &run));
        gemm_run blind = run;
        blind.a.block.address = blind.b.block.address = NULL;
        REQUIRE(gemm_queue_in_modes(handle, &blind));
        expect_result(&run);
        gemm_release(&run);
    }
    expect_failure_before_any_launch(&small, ANYBLAS_STATUS_NOT_SUPPORTED, "packed");
}

Test(dispatch, a_refused_call_launches_nothing)
{
    gemm_run run;
    REQUIRE(gemm_prepare(handle, &deep, &run));
    run.c.ld--;
    EXPECT_INVALID(gemm_queue(handle, &run), "ldc");
    cr_expect_eq(spy.launches + spy.loads, 0);
    gemm_release(&run);
}

Test(cold_dispatch, a_failure_in_the_back_end_is_a_status_and_is_not_remembered)
{
    const struct {
        anyblasStatus_t *step;
        anyblasStatus_t status;
    } faults[] = {
        {&spy.compile_fault, ANYBLAS_STATUS_INTERNAL_ERROR},
        {&spy.load_fault, ANYBLAS_STATUS_ALLOC_FAILED},
        {&spy.scratch_fault, ANYBLAS_STATUS_EXECUTION_FAILED},
        {&spy.launch_fault, ANYBLAS_STATUS_EXECUTION_FAILED},
    };
    for (int i = 0; i < COUNT_OF(faults); i++) {
        *faults[i].step = faults[i].status;
        expect_failure_before_any_launch(&deep, faults[i].status, "injected");
        *faults[i].step = ANYBLAS_STATUS_SUCCESS;
    }
    expect_gemm(&deep);
}

/* With the device's limits made tiny, each problem takes many launches along every axis. */
Test(dispatch, problems_are_cut_to_fit_the_devices_limits)
{
    static const gemm_case cases[] = {
        {.m = 700, .n = 300, .k = 150, .transa = ANYBLAS_OP_T},
        {.m = 4, .n = 9000, .k = 40, .transb = ANYBLAS_OP_T, .device_scalars = true},
        {.m = 8, .n = 8, .k = 20000},
        {.m = 3,
         .n = 4,
         .k = 5,
         .batch = 9001,
         .routine = GEMM_STRIDED,
         .c = {.order = BATCH_BACKWARD}},
        {.m = 300, .n = 290, .k = 200, .batch = 3, .routine = GEMM_POINTERS},
    };
    watched->caps.max_blocks = 3;
    watched->caps.max_loop_trips = 4;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        gemm_case c = cases[i];
        c.alpha = 2;
        c.beta = i % 2 ? 0 : -0.5F;
        c.data = DATA_INTEGERS;
        const int launches = spy.launches;
        expect_gemm(&c);
        cr_expect_gt(spy.launches - launches, 2, "case %d", i);
    }
}

/* Later pieces of k add to C in its own type, and only the last has the epilogue. */
Test(dispatch, typed_and_fused_problems_are_cut_too)
{
    static const gemm_case cases[] = {
        {CASE_F16_HALF_SCALARS, .device_scalars = true},
        {CASE_BF16_TO_F32, GEMM_FUSED, .bias = true, .activation = ANYBLAS_ACTIVATION_RELU},
        {CASE_I8, .transa = ANYBLAS_OP_T},
        {CASE_C32, .transb = ANYBLAS_OP_C, .alpha_imaginary = 1, .beta_imaginary = 2},
    };
    watched->caps.max_blocks = 3;
    watched->caps.max_loop_trips = 4;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        gemm_case c = cases[i];
        c.m = 600;
        c.n = 40;
        c.k = 700;
        c.alpha = c.beta = -1;
        c.data = DATA_INTEGERS;
        const int launches = spy.launches;
        expect_gemm(&c);
        cr_expect_gt(spy.launches - launches, 2, "case %d", i);
    }
}

Test(dispatch, a_k_too_long_for_a_16_bit_c_is_refused_with_the_longest_that_runs)
{
    watched->caps.max_loop_trips = 4;
    gemm_case c = {CASE_BF16, .m = 1, .n = 1, .k = 100001, .alpha = 1, .data = DATA_INTEGERS};
    expect_failure_before_any_launch(&c, ANYBLAS_STATUS_NOT_SUPPORTED, "k is 100001");
    const char *limit = strstr(anyblasGetLastError(), "at most ");
    cr_assert_not_null(limit);
    c.k = strtol(limit + strlen("at most "), NULL, 10);
    expect_gemm(&c);
    c.k++;
    expect_failure_before_any_launch(&c, ANYBLAS_STATUS_NOT_SUPPORTED, "16-bit C");
}

/* Leaks */

static size_t heap_bytes(void)
{
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

typedef void (*repeated_step)(const gemm_run *run);

static void repeat(repeated_step step, const gemm_run *run, int count)
{
    for (int i = 1; i <= count; i++) {
        step(run);
        if (i % 50 == 0)
            REQUIRE(anyblasSynchronize(handle));
    }
}

/* A leak takes at least 32 bytes a step, in every stretch. A driver's pools grow only now and then,
 * as timing takes them to a new peak, so some flat stretches clear the library. */
static void expect_flat_memory(repeated_step step, const gemm_case *c, int steps)
{
    enum { STRETCHES = 10 };
    gemm_run run;
    REQUIRE(gemm_prepare(handle, c, &run));
    step(&run);
    const int loads = spy.loads, allocations = spy.allocations;
    int flat_stretches = 0;
    for (int i = 0; i < STRETCHES; i++) {
        const size_t before = heap_bytes();
        repeat(step, &run, steps / STRETCHES);
        flat_stretches += heap_bytes() < before + 16 * (size_t)(steps / STRETCHES);
    }
    cr_expect_geq(flat_stretches, STRETCHES / 3);
    cr_expect(spy.loads == loads && spy.allocations == allocations && spy.scratch_blocks == 0);
    expect_result(&run);
    gemm_release(&run);
}

static void call(const gemm_run *run)
{
    REQUIRE(gemm_queue(handle, run));
}

static void call_on_a_new_handle(const gemm_run *run)
{
    anyblasHandle_t passing = NULL;
    REQUIRE(anyblasCreate(&passing));
    REQUIRE(gemm_queue(passing, run));
    REQUIRE(anyblasDestroy(passing));
}

Test(dispatch, ten_thousand_calls_leave_memory_and_objects_flat)
{
    const gemm_case dot = {.m = 1, .n = 1, .k = 4096, .alpha = 1, .data = DATA_INTEGERS};
    anyblasAlgorithm_t split = heuristic_for(&dot);
    split.splits = 2;
    REQUIRE(anyblasSetGemmAlgorithm(handle, &split));
    expect_flat_memory(call, &dot, 10000);
}

Test(dispatch, a_thousand_handles_leave_memory_and_objects_flat)
{
    expect_flat_memory(call_on_a_new_handle, &(gemm_case){.m = 8, .n = 8, .k = 8, .alpha = 1},
                       1000);
}

Test(dispatch, an_idle_handle_holds_no_device_memory_and_the_last_one_empties_the_pool)
{
    anyblasHandle_t other = NULL;
    REQUIRE(anyblasCreate(&other));
    expect_gemm(&deep);
    cr_expect(spy.allocations == 0 && spy.scratch_blocks == 0);
    close_handle();
    cr_expect_eq(spy.trims, 0);
    REQUIRE(anyblasDestroy(other));
    cr_expect_eq(spy.trims, 1);
}

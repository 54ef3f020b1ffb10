/* The plans and kernels kept in memory stay bounded, and calls stay right as they are evicted. */
#include "blas/selector/answer_cache.h"
#include "dispatch/dispatcher.h"
#include "dispatch/select/selector.h"
#include "tests/support/fixture.h"
#include "tests/support/selector_fixture.h"
#include "tests/support/spy.h"

static device *watched;
static kernel_cache *kernels;

static void open_with_room_for_two_kernels(void)
{
    REQUIRE(spy_install(&watched));
    open_handle();
    dispatcher *shared = NULL;
    REQUIRE(dispatcher_attach(watched, &shared));
    dispatcher_detach(shared);
    kernels = &shared->kernels;
    kernels->capacity = 2;
}

TestSuite(memory_caches, .init = open_with_room_for_two_kernels, .fini = close_handle);

/* Each size of packed product is a kernel of its own. Pins it, and returns a case for it. */
static gemm_case pin_packed(int size)
{
    const anyblasAlgorithm_t packed = {.kernel = ANYBLAS_KERNEL_PACKED,
                                       .blockM = size,
                                       .blockN = 1,
                                       .blockK = 2,
                                       .threadM = 1,
                                       .threadN = 1,
                                       .slices = 1,
                                       .stages = 1,
                                       .fragmentA = 1,
                                       .fragmentB = 1,
                                       .products = 16,
                                       .splits = 1};
    REQUIRE(anyblasSetGemmAlgorithm(handle, &packed));
    return (gemm_case){.routine = GEMM_STRIDED,
                       .m = size,
                       .n = 1,
                       .k = 2,
                       .batch = 5000,
                       .alpha = 1,
                       .beta = 1,
                       .data = DATA_INTEGERS};
}

/* Returns how many kernels it had to load. */
static int use_kernel(int size)
{
    const int loads = spy.loads;
    const gemm_case c = pin_packed(size);
    expect_gemm(&c);
    cr_expect_leq(spy.kernels, kernels->capacity);
    return spy.loads - loads;
}

Test(memory_caches, the_least_recently_used_kernel_goes)
{
    cr_assert(use_kernel(1) == 1 && use_kernel(2) == 1);
    cr_expect_eq(use_kernel(1), 0);
    cr_expect_eq(use_kernel(3), 1);
    cr_expect_eq(use_kernel(1), 0);
    cr_expect_eq(use_kernel(2), 1);
}

Test(memory_caches, a_queued_launch_outlives_its_kernel)
{
    enum { SIZES = 3, ROUNDS = 4 };
    gemm_run runs[SIZES];
    for (int i = 0; i < SIZES; i++) {
        const gemm_case c = pin_packed(1 + i);
        REQUIRE(gemm_prepare(handle, &c, &runs[i]));
    }
    for (int call = 0; call < SIZES * ROUNDS; call++) {
        pin_packed(1 + call % SIZES);
        REQUIRE(gemm_queue(handle, &runs[call % SIZES]));
    }
    cr_expect_eq(spy.loads, SIZES * ROUNDS);
    for (int i = 0; i < SIZES; i++) {
        runs[i].spec.alpha = ROUNDS;
        expect_result(&runs[i]);
        gemm_release(&runs[i]);
    }
}

Test(memory_caches, a_kernel_in_use_or_in_a_graph_stays)
{
    const kernel_spec busy = {.kind = KERNEL_SPLITK_REDUCE, .slices = 1};
    const kernel_spec captured = {.kind = KERNEL_SPLITK_REDUCE, .slices = 8};
    cached_kernel *held = NULL, *again = NULL;
    REQUIRE(kernel_cache_acquire(kernels, &busy, false, &held));
    REQUIRE(kernel_cache_acquire(kernels, &captured, true, &again));
    kernel_cache_release(kernels, again);
    for (int size = 1; size <= 3; size++) {
        const gemm_case c = pin_packed(size);
        expect_gemm(&c);
    }

    const int loads = spy.loads;
    REQUIRE(kernel_cache_acquire(kernels, &captured, false, &again));
    kernel_cache_release(kernels, again);
    REQUIRE(kernel_cache_acquire(kernels, &busy, false, &again));
    kernel_cache_release(kernels, again);
    kernel_cache_release(kernels, held);
    cr_expect_eq(spy.loads, loads);
}

static bool plan_is_fresh(plan_cache *cache, const device_caps *caps, int number)
{
    const gemm_shape shape = {.extent = {1 + number % 97 * 13, 1 + number / 97 * 29},
                              .k = 4096,
                              .batch = 1,
                              .workspace_bytes = number % 2 << 25};
    anyblasAlgorithm_t cached, fresh;
    gemm_plan plan;
    REQUIRE(plan_cache_get(cache, &shape, caps, &cached, &plan));
    REQUIRE(choose_algorithm(&shape, caps, &fresh));
    return cached.predictedMicroseconds == fresh.predictedMicroseconds &&
           plan.splits == fresh.splits && plan.piece.extent[SIDE_A] == shape.extent[SIDE_A] &&
           plan.piece.extent[SIDE_B] == shape.extent[SIDE_B];
}

Test(plan_cache, gives_the_selectors_answer_through_many_evictions)
{
    static plan_cache cache;
    device_caps caps;
    REQUIRE(caps_for_target("sm_80", &caps));
    plan_cache_init(&cache);
    int stale = 0;
    for (int i = 0; i < 4 * PLAN_CACHE_SETS * PLAN_CACHE_WAYS; i++) {
        stale += !plan_is_fresh(&cache, &caps, i);
        stale += !plan_is_fresh(&cache, &caps, i - i / 8);
    }
    cr_expect_eq(stale, 0);
}

SELECTOR_SUITE(answer_cache);

static bool answer_is_fresh(int number)
{
    const anyblasGemmProblem_t problem = {.m = 1 + number % 97 * 13,
                                          .n = 1 + number / 97 * 29,
                                          .k = 4096,
                                          .transb = number % 2 ? ANYBLAS_OP_T : ANYBLAS_OP_N};
    anyblasAlgorithm_t ranked;
    int count = 0;
    REQUIRE(anyblasSelectorListAlgorithms(selector, &problem, &ranked, 1, &count));
    const anyblasAlgorithm_t cached = heuristic(&problem);
    return cached.predictedMicroseconds == ranked.predictedMicroseconds &&
           same_tiles(&cached, &ranked) && cached.splits == ranked.splits;
}

Test(answer_cache, gives_the_best_ranked_through_many_evictions)
{
    int stale = 0;
    for (int i = 0; i < 2 * ANSWER_SETS * ANSWER_WAYS; i++)
        stale += !answer_is_fresh(i) + !answer_is_fresh(i - i / 8);
    cr_expect_eq(stale, 0);
}

Test(answer_cache, still_refuses_reserved_words)
{
    anyblasGemmProblem_t problem = ordinary;
    anyblasAlgorithm_t first = heuristic(&problem);
    problem.reserved[COUNT_OF(problem.reserved) - 1] = 1;
    EXPECT_INVALID(anyblasSelectorGetHeuristic(selector, &problem, &first), "reserved");
}

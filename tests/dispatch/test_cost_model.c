/* The cost model's answers, and the selector's short cut through them. */
#include "blas/selector/problem_shape.h"
#include "dispatch/plan/fixed_splits.h"
#include "dispatch/plan/planner.h"
#include "dispatch/select/cost.h"
#include "dispatch/select/selector.h"
#include "tests/support/fixture.h"
#include "tests/support/kernels/catalogue.h"
#include "tests/support/random.h"

#include <math.h>
#include <stdlib.h>

static int64_t random_size(random_source *random, int most_bits)
{
    const int64_t size = llround(exp2(random_between(random, 0, 100 * most_bits) / 100.0));
    const int multiple = 1 << random_between(random, 0, 1) * random_between(random, 2, 6);
    return ROUND_UP(size, multiple);
}

static anyblasGemmProblem_t random_problem(random_source *random, case_type type)
{
    static const anyblasMath_t modes[] = {ANYBLAS_PEDANTIC_MATH, ANYBLAS_FAST_MATH,
                                          ANYBLAS_MATH_BATCH_INVARIANT};
    const bool is_batch = random_between(random, 0, 3) == 0;
    anyblasGemmProblem_t p = problem_in_type((anyblasGemmProblem_t){0}, type);
    p.m = random_size(random, is_batch ? 7 : 16);
    p.n = random_size(random, is_batch ? 7 : 16);
    p.k = random_size(random, is_batch ? 7 : 20) * (random_between(random, 0, 50) > 0);
    p.batchCount = is_batch ? random_size(random, 18) : 1;
    p.pointerArrays = is_batch && random_between(random, 0, 3) == 0;
    p.transa = (anyblasOperation_t)random_between(random, 0, 1);
    p.transb = (anyblasOperation_t)random_between(random, 0, 1);
    if (random_between(random, 0, 3) == 0)
        p.workspaceBytes = (size_t)random_size(random, 30);
    if (random_between(random, 0, 3) == 0)
        p.math = modes[random_between(random, 0, COUNT_OF(modes) - 1)];
    p.beta = random_between(random, 0, 2) == 0;
    if (random_between(random, 0, 3) == 0)
        p.ldc = p.m + random_between(random, 0, 8);
    if (p.type == ANYBLAS_R_16BF)
        p.activation = (anyblasActivation_t)random_between(random, 0, ANYBLAS_ACTIVATION_GELU);
    return p;
}

/* The heuristic passes over tiles by their floors, and the list predicts them all. */
Test(cost_model, no_floor_hides_the_fastest_algorithm)
{
    random_source random = random_start(0);
    for (int t = 0; anyblasGetTargetName(t); t++) {
        anyblasSelector_t selector = NULL;
        REQUIRE(anyblasSelectorCreate(&selector, anyblasGetTargetName(t)));
        for (int i = 0; i < (testing_in_full() ? 20000 : 1500); i++) {
            const case_type type = (case_type)(i % CASE_TYPES);
            const anyblasGemmProblem_t p = random_problem(&random, type);
            if (!selector_has_type(selector, type))
                continue;
            anyblasAlgorithm_t chosen, first;
            int count = 0;
            REQUIRE(anyblasSelectorGetHeuristic(selector, &p, &chosen));
            REQUIRE(anyblasSelectorListAlgorithms(selector, &p, &first, 1, &count));
            if (strcmp(name_of(&chosen).text, name_of(&first).text) != 0 ||
                chosen.predictedMicroseconds != first.predictedMicroseconds ||
                !isfinite(first.predictedMicroseconds))
                cr_assert_fail("%s, problem %d: %s at %g us, but %s at %g", anyblasGetTargetName(t),
                               i, name_of(&chosen).text, chosen.predictedMicroseconds,
                               name_of(&first).text, first.predictedMicroseconds);
        }
        anyblasSelectorDestroy(selector);
    }
}

/* Each constant is up to 100 times larger or smaller, or 0. One that was 0 starts from 1. */
static cost_profile random_profile(random_source *random, const device_caps *caps)
{
    cost_profile costs = *shipped_costs(caps);
    for (int i = 0; i < PROFILE_CONSTANTS; i++) {
        double *constant = constant_at(&costs, i);
        *constant = (*constant > 0 ? *constant : 1) * pow(100, random_float(random)) *
                    (random_between(random, 0, 3) > 0);
    }
    return costs;
}

typedef void algorithm_check(const gemm_shape *shape, const device_caps *caps,
                             const anyblasAlgorithm_t *algorithm, const cost_profile *costs);

/* Every algorithm of random problems, in each type and on each target. */
static void check_algorithms(algorithm_check *check)
{
    static anyblasAlgorithm_t all[1024];
    random_source random = random_start(1);
    for (int t = 0; anyblasGetTargetName(t); t++) {
        device_caps caps;
        REQUIRE(caps_for_target(anyblasGetTargetName(t), &caps));
        for (int i = 0; i < (testing_in_full() ? 6000 : 450); i++) {
            const anyblasGemmProblem_t p = random_problem(&random, (case_type)(i % CASE_TYPES));
            const cost_profile costs = random_profile(&random, &caps);
            gemm_shape shape;
            const anyblasStatus_t status =
                shape_of_problem("test", &p, &caps, SCRATCH_POOL_CALL_BYTES, &shape);
            if (status == ANYBLAS_STATUS_NOT_SUPPORTED)
                continue;
            REQUIRE(status);
            if (i % 5 == 0 && !shape.pointer_arrays) {
                shape.extent[SIDE_A] = shape.extent[SIDE_B] = MIN(p.m, p.n);
                shape.part = (c_part)random_between(&random, LOWER_TRIANGLE, MIRRORED_TRIANGLE);
            }
            const int count = rank_algorithms(&shape, &caps, all, COUNT_OF(all));
            cr_assert(count > 0 && count <= COUNT_OF(all));
            for (int j = 0; j < count; j++)
                check(&shape, &caps, &all[j], &costs);
        }
    }
}

static void require_at_least(double predicted, double least, const gemm_shape *shape,
                             const device_caps *caps, const anyblasAlgorithm_t *algorithm)
{
    if (!(predicted >= least))
        cr_assert_fail("%s, %s %ld x %ld x %ld, batch %ld: %s takes %g us, under %g", caps->target,
                       formats[shape->input].name, shape->extent[SIDE_A], shape->extent[SIDE_B],
                       shape->k, shape->batch, name_of(algorithm).text, predicted, least);
}

static void check_floor(const gemm_shape *shape, const device_caps *caps,
                        const anyblasAlgorithm_t *algorithm, const cost_profile *costs)
{
    if (count_fixed_splits(shape, caps) > 1)
        return; /* the selector uses no floors */
    catalogue_tile tile = {.is_never_split = algorithm->splits == 1};
    gemm_plan plan;
    launch_work work;
    if (plan_kernel(shape, caps, algorithm, &tile.plan) ||
        plan_gemm(shape, caps, algorithm, &plan) != ANYBLAS_STATUS_SUCCESS)
        cr_assert_fail("%s is listed, and has no plan", name_of(algorithm).text);
    const kernel_rates rates = rate_kernel(costs, caps, &tile.plan);
    const time_floors floors = find_floors(shape, caps, &tile, &rates);
    count_work(shape, caps, &plan, &work);
    const double floor = fmax(plan.splits > 1 ? floors.split : floors.unsplit,
                              find_rough_floor(shape, caps, &tile, &rates));
    require_at_least(predict(&work, &rates).microseconds, floor, shape, caps, algorithm);
}

Test(cost_model, floors_hold_for_any_constants)
{
    check_algorithms(check_floor);
}

/* Real multiply-adds that a unit does in a cycle, if they are of this kind. */
static double peak_lanes(const gemm_shape *shape, const device_caps *caps,
                         const anyblasAlgorithm_t *algorithm)
{
    const bool is_f64 = value_type(shape->input) == IR_F64;
    if (multiplies_by_dots(algorithm))
        return 4.0 * caps->unit_fma_lanes;
    if (!runs_on_tensor_cores(algorithm))
        return is_f64 ? caps->unit_f64_lanes : caps->unit_fma_lanes;
    if (is_f64)
        return caps->unit_f64_lanes * (caps->sm == 80 || caps->sm == 90 ? 2 : 1);
    const double halves =
        algorithm->kernel == ANYBLAS_KERNEL_WARPGROUP ? 2048 : caps->unit_half_lanes;
    if (algorithm->emulation)
        return halves / (algorithm->emulation == ANYBLAS_EMULATION_BF16X6 ? 6 : 3);
    return halves * 2 / formats[shape->input].bytes;
}

static void check_peak(const gemm_shape *shape, const device_caps *caps,
                       const anyblasAlgorithm_t *algorithm, const cost_profile *costs)
{
    (void)costs;
    const format_facts *input = &formats[shape->input];
    const double m = (double)shape->extent[SIDE_A], n = (double)shape->extent[SIDE_B];
    const double k = (double)shape->k;
    const double cycles = m * n * k * input->parts * input->parts /
                          (peak_lanes(shape, caps, algorithm) * caps->units);
    const double bytes = (m * k + k * n) * input->bytes + m * n * formats[shape->output].bytes;
    const double ns = fmax(cycles / caps->clock_ghz, bytes / caps->memory_gb_per_s);
    const double share = shape->part == WHOLE_C ? 1 : 0.5;
    require_at_least(algorithm->predictedMicroseconds,
                     (1 - 1e-12) * share * (double)shape->batch * ns / 1e3, shape, caps, algorithm);
}

Test(cost_model, no_prediction_passes_the_peak_of_arithmetic_or_memory)
{
    check_algorithms(check_peak);
}

Test(cost_model, names_what_bounds_an_algorithm)
{
    static const struct {
        int m, n, k;
        const char *algorithm, *bound;
    } cases[] = {
        {8192, 8192, 8192, "warpgroup-256x256x64-w256x16-s4-c2", "arithmetic"},
        {65536, 8, 8192, "mma-64x16x128-w32x16-s4-slice2", "memory"},
        {16, 16, 16, "mma-16x16x64-w16x16-s3-slice2", "launch"},
        {16, 16, 65536, "mma-16x16x64-w16x16-s3-slice2", "latency"},
        {4104, 4104, 4104, "warpgroup-64x64x64-w64x16-s12", "cache"},
        {4097, 4096, 8, "warpgroup-128x128x64-w16x128-s6", "stores"},
        {8191, 8, 1023, "mma-64x16x128-w32x16-s4-slice2-repackAB", "repacking"},
        {32, 32, 512, "mma-16x16x64-w16x16-s3-slice2-split8", "reduction"},
    };
    anyblasSelector_t selector = NULL;
    REQUIRE(anyblasSelectorCreate(&selector, "sm_90a"));
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const anyblasGemmProblem_t problem = {
            .m = cases[i].m, .n = cases[i].n, .k = cases[i].k, .type = ANYBLAS_R_16BF};
        anyblasAlgorithm_t algorithm;
        REQUIRE(anyblasParseAlgorithmName(cases[i].algorithm, &algorithm));
        REQUIRE(anyblasSelectorCheckAlgorithm(selector, &problem, &algorithm));
        cr_expect_str_eq(anyblasGetBoundName(algorithm.bound), cases[i].bound, "case %d: %s", i,
                         anyblasGetBoundName(algorithm.bound));
    }
    anyblasSelectorDestroy(selector);
}

Test(cost_model, the_whole_list_starts_with_the_heuristics_choice_and_adds_tiles)
{
    static anyblasAlgorithm_t all[1024];
    const anyblasGemmProblem_t problem = {.m = 4096, .n = 2, .k = 512};
    anyblasSelector_t selector = NULL;
    algorithm_list weighed;
    int count = 0;
    REQUIRE(anyblasSelectorCreate(&selector, "sm_90a"));
    REQUIRE(list_algorithms(selector, &problem, &weighed));
    REQUIRE(anyblasSelectorListAllAlgorithms(selector, &problem, all, COUNT_OF(all), &count));
    cr_assert(count > weighed.count && count <= COUNT_OF(all));
    cr_expect_str_eq(name_of(&all[0]).text, name_of(&weighed.items[0]).text);
    for (int i = 0; i < weighed.count; i++) {
        int found = 0;
        for (int j = 0; j < count; j++)
            found += memcmp(&all[j], &weighed.items[i], offsetof(anyblasAlgorithm_t, threads)) == 0;
        cr_expect_eq(found, 1, "%s", name_of(&weighed.items[i]).text);
    }
    free(weighed.items);
    anyblasSelectorDestroy(selector);
}

/* Constants that are fitted on one device must make sense on the others. */
Test(cost_model, no_fma_kernel_is_predicted_to_beat_the_data_sheet)
{
    for (int t = 0; anyblasGetTargetName(t); t++) {
        anyblasSelector_t selector = NULL;
        device_caps caps;
        REQUIRE(anyblasSelectorCreate(&selector, anyblasGetTargetName(t)));
        REQUIRE(caps_for_target(anyblasGetTargetName(t), &caps));
        for (int is_double = 0; is_double <= selector_has_type(selector, CASE_F64); is_double++) {
            const anyblasGemmProblem_t problem = {.m = 8192,
                                                  .n = 8192,
                                                  .k = 8192,
                                                  .type = is_double ? ANYBLAS_R_64F : ANYBLAS_R_32F,
                                                  .math = ANYBLAS_PEDANTIC_MATH};
            anyblasAlgorithm_t chosen;
            REQUIRE(anyblasSelectorGetHeuristic(selector, &problem, &chosen));
            const int lanes = is_double ? caps.unit_f64_lanes : caps.unit_fma_lanes;
            cr_expect_geq(chosen.predictedMicroseconds,
                          pow(8192, 3) / (1e3 * caps.clock_ghz * lanes * caps.units), "%s",
                          caps.target);
            /* Any kernel keeps a few lanes busy. */
            cr_expect(chosen.kernel == ANYBLAS_KERNEL_TILED || lanes <= 2, "%s", caps.target);
        }
        anyblasSelectorDestroy(selector);
    }
}

Test(cost_model, sees_beta_gelu_and_the_layout_of_c)
{
    const anyblasGemmProblem_t plain = {4096, 4096, 256, .type = ANYBLAS_R_16BF};
    anyblasGemmProblem_t slower[] = {plain, plain, plain, plain}, roomy = plain;
    slower[0].beta = -0.5;
    slower[1].activation = ANYBLAS_ACTIVATION_GELU;
    slower[2].ldc = 4097;
    slower[3].alignmentC = 8;
    roomy.ldc = 4160;
    anyblasSelector_t selector = NULL;
    anyblasAlgorithm_t first, same;
    REQUIRE(anyblasSelectorCreate(&selector, "sm_90a"));
    REQUIRE(anyblasSelectorGetHeuristic(selector, &plain, &first));
    for (int i = 0; i < COUNT_OF(slower); i++) {
        same = first;
        REQUIRE(anyblasSelectorCheckAlgorithm(selector, &slower[i], &same));
        cr_expect_gt(same.predictedMicroseconds, first.predictedMicroseconds, "problem %d", i);
    }
    REQUIRE(anyblasSelectorGetHeuristic(selector, &roomy, &same));
    cr_expect_eq(same.predictedMicroseconds, first.predictedMicroseconds);
    anyblasSelectorDestroy(selector);
}

/* Vulkan's launches must end long before a watchdog would reset the GPU. */
#include "blas/selector/problem_shape.h"
#include "dispatch/plan/pieces.h"
#include "dispatch/plan/planner.h"
#include "dispatch/select/selector.h"
#include "tests/interpreter/interpreter.h"
#include "tests/support/fixture.h"
#include "tests/support/kernels/catalogue.h"

TestSuite(watchdog, .init = do_without_disk_cache);

/* Judged by the data sheet, and not by the estimate that made the cut. */
static void expect_short_launches(const device_caps *caps, const anyblasGemmProblem_t *problem)
{
    gemm_shape shape;
    anyblasAlgorithm_t chosen;
    gemm_plan plan;
    REQUIRE(shape_of_problem(__func__, problem, caps, SCRATCH_POOL_CALL_BYTES, &shape));
    REQUIRE(choose_algorithm(&shape, caps, &chosen));
    REQUIRE(plan_gemm(&shape, caps, &chosen, &plan));
    const gemm_piece *piece = &plan.piece;
    const double m = (double)piece->extent[SIDE_A], n = (double)piece->extent[SIDE_B];
    const double depth = (double)piece->k * (double)piece->batch;
    const format_facts *input = &formats[shape.input];
    const double lanes = chosen.kernel == ANYBLAS_KERNEL_COOPERATIVE ? caps->unit_half_lanes
                         : input->part_type == IR_F64                ? caps->unit_f64_lanes
                                                                     : caps->unit_fma_lanes;
    const double multiplying =
        m * n * depth * input->parts * input->parts / (lanes * caps->units * caps->clock_ghz * 1e3);
    const double reading = (m + n) * depth * input->bytes / (caps->memory_gb_per_s * 1e3);
    cr_expect_leq(MAX(multiplying, reading), caps->max_launch_us, "%s, %s: %s", caps->target,
                  input->name, name_of(&chosen).text);
}

Test(watchdog, no_launch_of_a_huge_problem_is_long)
{
    static const anyblasGemmProblem_t huge[] = {
        {.m = 32768, .n = 32768, .k = 32768},
        {.m = 256, .n = 256, .k = 100000000},
        {.m = 1000000, .n = 1, .k = 100000},
        {.m = 1, .n = 1, .k = 20000000000},
        {.m = 512, .n = 512, .k = 512, .batchCount = 100000},
        {.m = 32, .n = 32, .k = 32, .batchCount = 100000000},
    };
    static const case_type types[] = {CASE_F32, CASE_F16_TO_F32, CASE_I8, CASE_C32, CASE_F64};
    for (int t = 0; anyblasGetTargetName(t); t++) {
        device_caps caps;
        REQUIRE(caps_for_target(anyblasGetTargetName(t), &caps));
        cr_expect_eq(caps.max_launch_us > 0, caps.sm == 0, "%s", caps.target);
        for (int i = 0; caps.sm == 0 && i < COUNT_OF(huge) * COUNT_OF(types); i++) {
            const case_type type = types[i % COUNT_OF(types)];
            const anyblasGemmProblem_t problem = problem_in_type(huge[i / COUNT_OF(types)], type);
            if (!needs_float64(type) || caps.limits.features & IR_FLOAT64)
                expect_short_launches(&caps, &problem);
        }
    }
}

/* The queue adds estimates up, so one that is far too low would let a submission grow long. */
Test(watchdog, a_lone_block_is_not_taken_for_a_quick_one)
{
    const anyblasGemmProblem_t deep = {.m = 4, .n = 4, .k = 1000000, .workspaceBytes = 1};
    device_caps caps;
    gemm_shape shape;
    anyblasAlgorithm_t ranked[3];
    REQUIRE(caps_for_target("nvidia-vulkan", &caps));
    REQUIRE(shape_of_problem(__func__, &deep, &caps, 0, &shape));
    cr_assert_geq(rank_algorithms(&shape, &caps, ranked, COUNT_OF(ranked)), COUNT_OF(ranked));
    for (int i = 0; i < COUNT_OF(ranked); i++) {
        gemm_plan plan;
        REQUIRE(plan_gemm(&shape, &caps, &ranked[i], &plan));
        const double estimate =
            rough_microseconds(&caps, &plan, count_tiles(&plan.kernel, &plan.piece), shape.k);
        cr_expect_gt(4 * estimate, ranked[i].predictedMicroseconds, "%s", name_of(&ranked[i]).text);
    }
}

Test(watchdog, cuts_leave_no_sliver_to_mislead_the_selector)
{
    const anyblasGemmProblem_t large = {.m = 8192, .n = 8192, .k = 8192};
    for (int t = 0; anyblasGetTargetName(t); t++) {
        device_caps caps;
        gemm_shape shape;
        anyblasAlgorithm_t cut, whole;
        REQUIRE(caps_for_target(anyblasGetTargetName(t), &caps));
        REQUIRE(shape_of_problem(__func__, &large, &caps, SCRATCH_POOL_CALL_BYTES, &shape));
        REQUIRE(choose_algorithm(&shape, &caps, &cut));
        caps.max_launch_us = 0;
        REQUIRE(choose_algorithm(&shape, &caps, &whole));
        cr_expect_lt(cut.predictedMicroseconds, 1.1 * whole.predictedMicroseconds, "%s",
                     caps.target);
    }
}

static const backend *real;
static int launches;

static anyblasStatus_t count_launch(device *dev, anyblasStream_t stream,
                                    const kernel_launch *launch)
{
    launches++;
    cr_expect_gt(launch->microseconds, 0);
    return real->launch(dev, stream, launch);
}

static void make_impatient(device_caps *caps)
{
    caps->max_launch_us = 2;
}

Test(watchdog, problems_that_are_cut_for_time_are_right, .fini = close_handle)
{
    static const gemm_case cases[] = {
        {.m = 300, .n = 500, .k = 70, .alpha = 2, .beta = 3},
        {.m = 5, .n = 3, .k = 30000, .alpha = 1, .beta = -1, .data = DATA_INTEGERS},
        {CASE_F16, .m = 520, .n = 600, .k = 200, .alpha = 1, .transa = ANYBLAS_OP_T},
        {CASE_I8, .m = 130, .n = 130, .k = 1100, .alpha = 1, .beta = 1},
        {CASE_C32, GEMM_STRIDED, .m = 5, .n = 6, .k = 7, .batch = 3000, .alpha = 1},
    };
    const interpreter_options options = {"amd-rdna3", .compute_units = 1, .adjust = make_impatient};
    REQUIRE(interpreter_create_handle(&options, &handle));
    static backend counting;
    device *dev = interpreter_device(handle);
    real = dev->backend;
    counting = *real;
    counting.launch = count_launch;
    dev->backend = &counting;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        launches = 0;
        expect_gemm(&cases[i]);
        cr_expect_gt(launches, 2, "case %d", i);
    }
}

/* Long sums err no more than half as much again as cuBLAS's, which splits k. */
#include "blas/selector/problem_shape.h"
#include "dispatch/plan/planner.h"
#include "dispatch/select/selector.h"
#include "tests/interpreter/interpreter.h"
#include "tests/support/fixture.h"

#include <math.h>
#include <stdlib.h>

/* `run` is the number of terms that, added in a row, give cuBLAS 13.1's error on an H100. */
static const struct {
    anyblasDataType_t type;
    int64_t m, n, k;
    double run;
} measured[] = {
    {ANYBLAS_R_32F, 1960, 1699, 21437, 687}, {ANYBLAS_R_32F, 4624, 1336, 8576, 556},
    {ANYBLAS_R_32F, 352, 7936, 1280, 192},   {ANYBLAS_R_32F, 4291, 15, 67, 22},
    {ANYBLAS_R_64F, 5448, 1, 288, 38},
};

Test(gemm_long_sums, no_plan_adds_more_terms_in_a_row_than_cublas_would)
{
    static const char *const targets[] = {"sm_90a", "nvidia-vulkan", "amd-rdna3"};
    for (int i = 0; i < 2 * COUNT_OF(targets) * COUNT_OF(measured); i++) {
        const int row = i / 2 / COUNT_OF(targets);
        const anyblasGemmProblem_t problem = {.m = measured[row].m,
                                              .n = measured[row].n,
                                              .k = measured[row].k,
                                              .type = measured[row].type,
                                              .math = ANYBLAS_PEDANTIC_MATH};
        device_caps caps;
        gemm_shape shape;
        gemm_plan plan;
        anyblasAlgorithm_t algorithm;
        REQUIRE(caps_for_target(targets[i / 2 % COUNT_OF(targets)], &caps));
        REQUIRE(shape_of_problem(__func__, &problem, &caps, i % 2 * (32 << 20), &shape));
        REQUIRE(choose_algorithm(&shape, &caps, &algorithm));
        REQUIRE(plan_gemm(&shape, &caps, &algorithm, &plan));
        const kernel_spec *kernel = &plan.kernel;
        const double k = (double)plan.piece.k / (algorithm.splitsLastWave ? 1 : plan.splits);
        const double run = k / (sums_steps_apart(kernel) ? kernel->block_k : kernel->slices);
        cr_expect_leq(run, 1.5 * 1.5 * measured[row].run, "row %d on %s: %.0f terms", row,
                      caps.target, run);
    }
}

static double relative_error(gemm_run *run)
{
    const gemm_case *c = &run->spec;
    REQUIRE(block_read(&run->c.block, 0, run->c.host, operand_bytes(&run->c, run->c.elements)));
    long double errors = 0, sizes = 0;
    for (int64_t i = 0; i < c->m * c->n; i++) {
        long double exact = 0;
        for (int64_t l = 0; l < c->k; l++)
            exact += (long double)value_read(run->a.type, run->a.host,
                                             run->a.first + i % c->m + l * c->m) *
                     value_read(run->b.type, run->b.host, run->b.first + l + i / c->m * c->k);
        errors += powl(value_read(run->c.type, run->c.host, run->c.first + i) - exact, 2);
        sizes += exact * exact;
    }
    return (double)sqrtl(errors / sizes);
}

typedef enum { PLAIN, WITH_FORMULA, IN_A_GROUP, CALL_FORMS } call_form;

static void queue_as(call_form form, gemm_run *run)
{
    const int32_t end = (int32_t)run->spec.k;
    value_room scalars;
    device_block ends;
    anyblasGemmDescriptor_t call = gemm_arguments_of(run, &scalars);
    REQUIRE(block_allocate(handle, sizeof end, false, &ends));
    REQUIRE(block_write(&ends, 0, &end, sizeof end));
    call.epilogue = form == WITH_FORMULA ? "x" : NULL;
    if (form == IN_A_GROUP) {
        call.grouping = ANYBLAS_GROUPS_ALONG_K;
        call.groupEnds = ends.address;
        call.batchCount = 1;
        call.strideA = call.strideB = 0;
    }
    REQUIRE(anyblasGemmFused(handle, &call));
    REQUIRE(anyblasSynchronize(handle));
    block_free(&ends);
}

/* In a row, n random terms err by 0.3 sqrt(n) roundings. cuBLAS's runs are some 300 long here. */
static void expect_short_runs(case_type type, const char *name, double rounding)
{
    anyblasAlgorithm_t algorithm;
    REQUIRE(anyblasParseAlgorithmName(name, &algorithm));
    REQUIRE(anyblasSetGemmAlgorithm(handle, &algorithm));
    for (call_form form = 0; form < CALL_FORMS; form++) {
        gemm_run run;
        REQUIRE(gemm_prepare(
            handle, &(gemm_case){type, GEMM_FUSED, .m = 32, .n = 32, .k = 8192, .alpha = 1}, &run));
        queue_as(form, &run);
        cr_expect_leq(relative_error(&run), 1.5 * 0.3 * sqrt(300) * rounding, "%s in form %d", name,
                      form);
        gemm_release(&run);
    }
}

Test(gemm_long_sums, even_one_block_with_no_slices_is_accurate, .init = open_handle,
     .fini = close_handle)
{
    expect_short_runs(CASE_F32, "tiled-32x32x16-w16x16-t4x2-s2", 0x1p-24);
    expect_short_runs(CASE_F32, "streaming-32x32x4-w16x16-t4x2", 0x1p-24);
}

Test(gemm_long_sums, so_it_is_with_several_stages_and_on_tensor_cores,
     .init = do_without_disk_cache, .fini = close_handle)
{
    REQUIRE(interpreter_create_handle(&(interpreter_options){.target = "sm_80"}, &handle));
    expect_short_runs(CASE_F32, "tiled-32x32x16-w16x16-t4x2-s2", 0x1p-24);
    expect_short_runs(CASE_F64, "mma-32x32x16-w32x32-s3", 0x1p-53);
}

/* The first half of k sums to 3 times its length, and the second to -1 times. */
Test(gemm_long_sums, an_infinite_alpha_meets_the_whole_sum, .init = open_handle,
     .fini = close_handle)
{
    const gemm_case c = {.m = 8, .n = 8, .k = 4096, .alpha = INFINITY, .data = DATA_ONES};
    anyblasAlgorithm_t algorithm;
    gemm_run run;
    float got = 0;
    REQUIRE(anyblasParseAlgorithmName("tiled-32x32x16-w16x16-t4x2-s2", &algorithm));
    REQUIRE(anyblasSetGemmAlgorithm(handle, &algorithm));
    REQUIRE(gemm_prepare(handle, &c, &run));
    for (int64_t l = 0; l < c.k; l++)
        operand_set(&run.a, 0, l, l < c.k / 2 ? 3 : -1);
    REQUIRE(operand_send(handle, &run.a));
    REQUIRE(gemm_queue(handle, &run));
    REQUIRE(block_read(&run.c.block, operand_bytes(&run.c, run.c.first), &got, sizeof got));
    cr_expect_eq(got, INFINITY);
    gemm_release(&run);
}

/* Every sum is exact, so only scaling it and adding C may round, and only once each. */
Test(gemm_long_sums, alpha_and_beta_meet_the_pieces_once, .init = open_handle, .fini = close_handle)
{
    static const char *const names[] = {"tiled-32x32x16-w16x16-t4x2-s2",
                                        "tiled-32x32x16-w16x16-t4x2-s2-split7"};
    for (int i = 0; i < 2 * COUNT_OF(names); i++) {
        const gemm_case c = {.m = 40,
                             .n = 40,
                             .k = 5000,
                             .alpha = 1.0 / 5000,
                             .beta = i % 2,
                             .c_fill = 4096,
                             .data = DATA_ONES,
                             .device_scalars = i == 0};
        anyblasAlgorithm_t algorithm;
        gemm_run run;
        float got = 0;
        REQUIRE(anyblasParseAlgorithmName(names[i / 2], &algorithm));
        REQUIRE(anyblasSetGemmAlgorithm(handle, &algorithm));
        REQUIRE(gemm_prepare(handle, &c, &run));
        REQUIRE(gemm_queue_in_modes(handle, &run));
        const size_t last = operand_bytes(&run.c, run.c.first + c.m * c.n - 1);
        REQUIRE(block_read(&run.c.block, last, &got, sizeof got));
        cr_expect_eq(got, c.beta != 0 ? 4097 : 1, "%s, beta %g: %a", names[i / 2], c.beta, got);
        gemm_release(&run);
    }
}

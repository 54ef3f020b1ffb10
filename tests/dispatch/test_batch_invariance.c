/* Under ANYBLAS_MATH_BATCH_INVARIANT, a column of C has the same bits whatever n and the batch are.
 */
#include "blas/selector/problem_shape.h"
#include "dispatch/plan/planner.h"
#include "tests/interpreter/interpreter.h"
#include "tests/support/fixture.h"
#include "tests/support/kernels/catalogue.h"
#include "tests/support/random.h"

#include <math.h>
#include <stdlib.h>

TestSuite(invariance, .fini = close_handle);

static const char *const interpreted[] = {"sm_75", "sm_90a", "amd-rdna3"};
enum { DEVICES = 1 + COUNT_OF(interpreted), SAMPLED_ALGORITHMS = 3 };

static void open_device(int index)
{
    if (index == 0)
        open_handle();
    else
        REQUIRE(interpreter_create_handle(&(interpreter_options){.target = interpreted[index - 1]},
                                          &handle));
}

typedef struct {
    gemm_run run;
    char *whole; /* C from the case's own n and batch */
    char *part;
} experiment;

static void multiply(const experiment *e, int64_t n, int64_t batch, char *result)
{
    const operand *c = &e->run.c;
    value_room scalars;
    anyblasGemmDescriptor_t call = gemm_arguments_of(&e->run, &scalars);
    call.n = n;
    call.batchCount = batch;
    REQUIRE(block_write(&c->block, 0, c->host, operand_bytes(c, c->elements)));
    REQUIRE(anyblasGemmFused(handle, &call));
    REQUIRE(block_read(&c->block, 0, result, operand_bytes(c, c->elements)));
}

static experiment begin(const gemm_case *c, anyblasMath_t math)
{
    experiment e;
    REQUIRE(gemm_prepare(handle, c, &e.run));
    e.whole = host_array(e.run.c.elements, operand_bytes(&e.run.c, 1));
    e.part = host_array(e.run.c.elements, operand_bytes(&e.run.c, 1));
    REQUIRE(anyblasSetMathMode(handle, math));
    multiply(&e, c->n, c->batch, e.whole);
    expect_result(&e.run);
    return e;
}

static void end(experiment *e)
{
    REQUIRE(anyblasSetGemmAlgorithm(handle, NULL));
    gemm_release(&e->run);
    free(e->whole);
    free(e->part);
}

static bool keeps_its_bits(const experiment *e, int64_t n, int64_t batch)
{
    const operand *c = &e->run.c;
    const size_t first = operand_bytes(c, c->first);
    multiply(e, n, batch, e->part);
    for (size_t at = first; at < first + operand_bytes(c, batch * c->stride);
         at += operand_bytes(c, c->stride))
        if (memcmp(e->whole + at, e->part + at, operand_bytes(c, n * c->ld)) != 0)
            return false;
    return true;
}

static algorithm_list list_for(const gemm_case *c, anyblasMath_t math)
{
    anyblasSelector_t selector = NULL;
    anyblasGemmProblem_t problem = problem_of_case(c);
    algorithm_list list;
    problem.math |= math;
    REQUIRE(anyblasSelectorCreateFromHandle(&selector, handle));
    REQUIRE(list_algorithms(selector, &problem, &list));
    anyblasSelectorDestroy(selector);
    return list;
}

/* Any algorithm may be the choice for some other n. A GPU's tensor cores show all of them. */
static void expect_algorithms_agree(const gemm_case *c, bool all, random_source *random)
{
    experiment e = begin(c, ANYBLAS_MATH_BATCH_INVARIANT);
    cr_expect(keeps_its_bits(&e, 1, 1), "%s", describe_gemm(c, NULL).text);
    const algorithm_list list = list_for(c, ANYBLAS_MATH_BATCH_INVARIANT);
    for (int i = 0; i < (all ? list.count : SAMPLED_ALGORITHMS); i++) {
        const anyblasAlgorithm_t *a =
            &list.items[all ? i : random_between(random, 0, list.count - 1)];
        REQUIRE(anyblasSetGemmAlgorithm(handle, a));
        cr_expect(keeps_its_bits(&e, c->n, 1 + i % 2), "%s: %s", name_of(a).text,
                  describe_gemm(c, NULL).text);
    }
    free(list.items);
    end(&e);
}

SHARDED_TEST(invariance, every_algorithm_gives_the_same_bits, DEVICES *CASE_F16_HALF_SCALARS)
{
    const case_type type = (case_type)(part->index / DEVICES);
    open_device(part->index % DEVICES);
    if (!device_has_type(type))
        cr_skip_test("the device lacks the type");
    const bool is_gpu = part->index % DEVICES == 0 && !runs_on_cpu(handle);
    random_source random = random_start((uint64_t)part->index);
    /* With an aligned C and no beta, a warpgroup kernel stores by another path than the others. */
    for (int i = 0; i < (is_gpu ? 3 : 1); i++) {
        const int form = is_gpu ? i : random_between(&random, 0, 2);
        const int ragged = form == 2;
        const bool is_fused = form == 1;
        const gemm_case c = {.type = type,
                             .routine = GEMM_FUSED,
                             .transa = (anyblasOperation_t)random_between(&random, 0, 2),
                             .transb = (anyblasOperation_t)random_between(&random, 0, 2),
                             .m = 80 + ragged,
                             .n = 16 + ragged,
                             .k = (is_gpu ? 400 : 112) + ragged,
                             .batch = 2,
                             .alpha = 0.7,
                             .beta = ragged ? -1.3 : 0,
                             .alpha_imaginary = 0.3,
                             .bias = takes_bias(type) && is_fused,
                             .activation = takes_gelu(type) && is_fused ? ANYBLAS_ACTIVATION_GELU
                                                                        : ANYBLAS_ACTIVATION_NONE};
        expect_algorithms_agree(&c, is_gpu, &random);
    }
}

SHARDED_TEST(invariance, tiny_products_keep_their_bits_when_packed, DEVICES)
{
    open_device(part->index);
    for (case_type type = CASE_F32; type <= CASE_BF16_TO_F32; type += CASE_BF16_TO_F32) {
        const gemm_case c = {.type = type,
                             .routine = GEMM_FUSED,
                             .m = 5,
                             .n = 6,
                             .k = 19,
                             .batch = 70,
                             .alpha = 0.7,
                             .beta = -1.3};
        experiment e = begin(&c, ANYBLAS_MATH_BATCH_INVARIANT);
        cr_expect(keeps_its_bits(&e, 2, 1));
        end(&e);
    }
}

static const gemm_case long_k = {
    .routine = GEMM_FUSED, .m = 3, .n = 40, .k = 9001, .batch = 2, .alpha = 0.7};

/* The splits end within the steps of most tiles. */
SHARDED_TEST(invariance, every_algorithm_splits_a_long_k_alike, 2 * DEVICES)
{
    open_device(part->index % DEVICES);
    const bool is_gpu = part->index % DEVICES == 0 && !runs_on_cpu(handle);
    random_source random = random_start((uint64_t)part->index);
    for (int turn = 0; turn < (is_gpu ? 2 : 1); turn++) {
        const bool is_ragged = is_gpu ? turn : random_between(&random, 0, 1);
        const gemm_case c = {.type = part->index < DEVICES ? CASE_F32 : CASE_F16_TO_F32,
                             .routine = GEMM_FUSED,
                             .transa = (anyblasOperation_t)random_between(&random, 0, 1),
                             .m = 16 - is_ragged,
                             .n = 8 + is_ragged,
                             .k = (is_gpu ? 5000 : 600) + is_ragged,
                             .batch = 2,
                             .alpha = 0.7,
                             .beta = is_ragged ? -1.3 : 0};
        expect_algorithms_agree(&c, is_gpu, &random);
    }
}

SHARDED_TEST(invariance, many_splits_keep_their_bits_in_any_workspace, DEVICES)
{
    open_device(part->index);
    experiment e = begin(&long_k, ANYBLAS_MATH_BATCH_INVARIANT);
    const algorithm_list list = list_for(&long_k, ANYBLAS_MATH_BATCH_INVARIANT);
    cr_expect_gt(list.items[0].workspaceBytes, 0);
    cr_expect_eq(list.items[0].splits, 1, "it could not be pinned for another k");
    free(list.items);
    cr_expect(keeps_its_bits(&e, 1, 1));
    cr_expect(keeps_its_bits(&e, 9, 2));
    void *tiny = NULL;
    REQUIRE(anyblasMalloc(handle, &tiny, 256));
    REQUIRE(anyblasSetWorkspace(handle, tiny, 256));
    cr_expect(keeps_its_bits(&e, 9, 2));
    REQUIRE(anyblasFree(handle, tiny));
    end(&e);
}

/* Its partial sums are over 32 MiB. */
Test(invariance, a_wide_c_is_split_in_pieces)
{
    open_handle();
    if (runs_on_cpu(handle))
        cr_skip_test("so large a product needs a GPU");
    const gemm_case c = {.routine = GEMM_FUSED,
                         .m = 70,
                         .n = 9000,
                         .k = 5001,
                         .batch = 1,
                         .alpha = 0.7,
                         .beta = -1.3,
                         .periodic = true};
    experiment e = begin(&c, ANYBLAS_MATH_BATCH_INVARIANT);
    cr_expect(keeps_its_bits(&e, 3, 1));
    cr_expect(keeps_its_bits(&e, 8000, 1));
    end(&e);
}

/* Too many rows to be split, so a device that limits launches cuts k. */
Test(invariance, a_k_that_is_cut_into_pieces_keeps_its_bits)
{
    open_handle();
    const gemm_case c = {
        .routine = GEMM_FUSED, .m = 1025, .n = 5, .k = 4200, .batch = 1, .alpha = 0.7};
    experiment e = begin(&c, ANYBLAS_MATH_BATCH_INVARIANT);
    cr_expect(keeps_its_bits(&e, 1, 1));
    end(&e);
}

Test(invariance, default_math_does_not_have_it)
{
    open_device(1);
    experiment e = begin(&long_k, ANYBLAS_DEFAULT_MATH);
    cr_expect_not(keeps_its_bits(&e, 1, 1) && keeps_its_bits(&e, 9, 2));
    end(&e);
}

static int64_t random_size(random_source *random)
{
    return llround(exp2(random_between(random, 0, 1700) / 100.0));
}

static gemm_plan plan_choice(anyblasSelector_t selector, const device_caps *caps,
                             const anyblasGemmProblem_t *problem)
{
    gemm_shape shape;
    anyblasAlgorithm_t chosen;
    gemm_plan plan;
    REQUIRE(anyblasSelectorGetHeuristic(selector, problem, &chosen));
    REQUIRE(shape_of_problem(__func__, problem, caps, 32 << 20, &shape));
    REQUIRE(plan_gemm(&shape, caps, &chosen, &plan));
    return plan;
}

Test(invariance, every_target_sums_in_one_order_at_any_size)
{
    random_source random = random_start(0);
    for (int t = 0; anyblasGetTargetName(t); t++) {
        anyblasSelector_t selector = NULL;
        device_caps caps;
        REQUIRE(anyblasSelectorCreate(&selector, anyblasGetTargetName(t)));
        REQUIRE(caps_for_target(anyblasGetTargetName(t), &caps));
        for (int i = 0; i < 300; i++) {
            const case_type type = (case_type)(i % CASE_TYPES);
            if (type == CASE_I8 || !selector_has_type(selector, type))
                continue;
            anyblasGemmProblem_t p = problem_in_type((anyblasGemmProblem_t){.n = 1}, type);
            p.m = random_size(&random);
            p.k = random_size(&random);
            p.transa = (anyblasOperation_t)random_between(&random, 0, 1);
            p.transb = (anyblasOperation_t)random_between(&random, 0, 1);
            p.math |= ANYBLAS_MATH_BATCH_INVARIANT;
            const gemm_plan one = plan_choice(selector, &caps, &p);
            p.n = random_size(&random);
            p.batchCount = random_between(&random, 1, 100);
            const gemm_plan many = plan_choice(selector, &caps, &p);
            cr_assert(many.kernel.slices == 1 && !many.kernel.limbs);
            cr_assert(many.splits == one.splits && many.reduce_slices == one.reduce_slices);
            cr_assert(many.splits == 1 ||
                      (grain_of_splits(&many.kernel) == grain_of_splits(&one.kernel) &&
                       many.split_tiles == count_tiles(&many.kernel, &many.piece)));
            cr_assert_leq(many.workspace_bytes, 32 << 20);
            cr_assert_eq(many.piece.k, one.piece.k);
            cr_assert_eq(uses_tensor_cores(many.kernel.kind), uses_tensor_cores(one.kernel.kind));
        }
        anyblasSelectorDestroy(selector);
    }
}

/* As a tuning file may name it. Half of the scratch is too little for its panels. */
Test(invariance, partial_sums_leave_room_for_a_repack)
{
    anyblasSelector_t selector = NULL;
    anyblasAlgorithm_t algorithm;
    const anyblasGemmProblem_t problem = {.m = 787,
                                          .n = 413493,
                                          .k = 47616,
                                          .type = ANYBLAS_R_16BF,
                                          .math = ANYBLAS_MATH_BATCH_INVARIANT};
    REQUIRE(anyblasSelectorCreate(&selector, "sm_90a"));
    REQUIRE(anyblasParseAlgorithmName("warpgroup-256x256x64-w256x16-s4-c2-repackA", &algorithm));
    REQUIRE(anyblasSelectorCheckAlgorithm(selector, &problem, &algorithm));
    anyblasSelectorDestroy(selector);
}

Test(invariance, refuses_an_algorithm_that_would_break_it)
{
    static const struct {
        anyblasDataType_t type;
        const char *name, *word;
    } cases[] = {
        {ANYBLAS_R_32F, "tiled-64x64x16-w32x32-t8x4-s3-split2", "splits"},
        {ANYBLAS_R_32F, "streaming-8x8x64-w8x8-t4x2-slice16", "slices"},
        {ANYBLAS_R_32F, "mma-64x64x32-w32x32-s3-bf16x6", "off"},
        {ANYBLAS_R_16BF, "tiled-64x64x16-w32x32-t8x4-s3", "on"},
    };
    anyblasSelector_t selector = NULL;
    REQUIRE(anyblasSelectorCreate(&selector, "sm_80"));
    for (int i = 0; i < COUNT_OF(cases); i++) {
        anyblasGemmProblem_t problem = {.m = 256, .n = 256, .k = 256, .type = cases[i].type};
        anyblasAlgorithm_t algorithm;
        REQUIRE(anyblasParseAlgorithmName(cases[i].name, &algorithm));
        REQUIRE(anyblasSelectorCheckAlgorithm(selector, &problem, &algorithm));
        problem.math = ANYBLAS_MATH_BATCH_INVARIANT;
        EXPECT_REFUSAL(anyblasSelectorCheckAlgorithm(selector, &problem, &algorithm),
                       ANYBLAS_STATUS_NOT_SUPPORTED, cases[i].word);
    }
    anyblasSelectorDestroy(selector);
}

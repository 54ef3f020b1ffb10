/* A matrix times its own transpose is symmetric, or Hermitian, to the bit. */
#include "tests/interpreter/interpreter.h"
#include "tests/support/gemm/emulated.h"
#include "tests/support/gemm/parts.h"
#include "tests/support/kernels/listed.h"
#include "tests/support/random.h"

#include <stdlib.h>

TestSuite(gemm_gram, .fini = close_handle);

static bool is_hermitian(const gemm_case *c)
{
    return c->transa == ANYBLAS_OP_C || c->transb == ANYBLAS_OP_C;
}

static int64_t part_index(const operand *x, int64_t product, int64_t row, int64_t column, int part)
{
    return (operand_start(x, product) + row + column * x->ld) * value_parts(x->type) + part;
}

/* Gives each part on or above the diagonal its image's value, and counts those that change. */
static int64_t reflect_lower_triangle(operand *c, bool conjugates)
{
    const int parts = value_parts(c->type);
    int64_t changed = 0;
    for (int64_t at = 0; at < c->count * c->rows * c->rows * parts; at++) {
        const int part = (int)(at % parts);
        const int64_t i = at / parts % c->rows, j = at / parts / c->rows % c->rows;
        const int64_t product = at / parts / c->rows / c->rows;
        if (i > j)
            continue;
        const int sign = !conjugates || part == 0 ? 1 : i == j ? 0 : -1;
        const double image =
            sign * value_read(c->type, c->host, part_index(c, product, j, i, part));
        changed += value_read(c->type, c->host, part_index(c, product, i, j, part)) != image;
        value_write(c->type, c->host, part_index(c, product, i, j, part), image);
    }
    return changed;
}

/* B keeps its own array of pointers, so the host cannot see that they are A's. */
static void queue_with_b_as_a(gemm_run *run)
{
    const device_block own = run->b.block;
    memcpy(run->b.host, run->a.host, operand_bytes(&run->a, run->a.elements));
    run->b.block = run->a.block;
    if (run->spec.routine == GEMM_POINTERS) {
        block_free(&run->b.pointers);
        REQUIRE(operand_send_pointers(handle, &run->b));
    }
    REQUIRE(gemm_queue_in_modes(handle, run));
    run->b.block = own;
}

/* A symmetric C stays so. Any other, a bias and complex scalars reach each triangle's entries.
 * A periodic C cannot be made symmetric. */
static void expect_gram(gemm_case c, const char *label)
{
    c.n = c.m;
    c.b = c.a;
    const bool stays_symmetric = !c.bias && c.beta_imaginary == 0 && !(c.periodic && c.beta != 0);
    gemm_run run;
    REQUIRE(gemm_prepare(handle, &c, &run));
    if (stays_symmetric && c.beta != 0) {
        reflect_lower_triangle(&run.c, is_hermitian(&c));
        REQUIRE(operand_send(handle, &run.c));
    }
    queue_with_b_as_a(&run);
    expect_result(&run);
    REQUIRE(block_read(&run.c.block, 0, run.c.host, operand_bytes(&run.c, run.c.elements)));
    if (stays_symmetric)
        cr_expect_eq(reflect_lower_triangle(&run.c, is_hermitian(&c)), 0, "%s: %s", label,
                     describe_gemm(&c, NULL).text);
    gemm_release(&run);
}

static gemm_case some_form(gemm_case c, random_source *source)
{
    const bool is_complex = value_parts(traits_of(c.type)->input) > 1;
    *(random_between(source, 0, 1) ? &c.transa : &c.transb) =
        random_between(source, 0, 2) && is_complex ? ANYBLAS_OP_C : ANYBLAS_OP_T;
    c.alpha = 1.25;
    c.beta = random_between(source, 0, 2) * 0.75;
    c.device_scalars = random_between(source, 0, 1);
    c.a.offset = random_between(source, 0, 3) == 0;
    c.c.padding = random_between(source, 0, 1);
    const int twist = random_between(source, 0, 3);
    if (twist == 0 && is_complex)
        c.alpha_imaginary = c.beta_imaginary = -0.5;
    c.bias = twist == 0 && !is_complex;
    c.batch = MAX(c.batch, twist == 1 ? 2 : 0);
    c.routine = c.bias || random_between(source, 0, 1) ? GEMM_FUSED : GEMM_POINTERS;
    c.apart = twist == 0 && c.routine == GEMM_FUSED && random_between(source, 0, 1);
    return c;
}

/* A seeded few of the listed algorithms, and then the selector's own choice. */
static void expect_grams(gemm_case shape, int algorithms, random_source *source)
{
    anyblasSelector_t selector = NULL;
    shape.n = shape.m;
    REQUIRE(anyblasSelectorCreateFromHandle(&selector, handle));
    for (int i = 0; i <= algorithms && device_has_type(shape.type); i++) {
        const gemm_case c = some_form(shape, source);
        anyblasGemmProblem_t problem = problem_of_case(&c);
        problem.alignmentA = problem.alignmentB =
            c.a.offset ? value_bytes(traits_of(c.type)->input) : 0;
        algorithm_list list;
        REQUIRE(list_algorithms(selector, &problem, &list));
        const anyblasAlgorithm_t *pinned = &list.items[random_between(source, 0, list.count - 1)];
        REQUIRE(anyblasSetGemmAlgorithm(handle, i < algorithms ? pinned : NULL));
        expect_gram(c, i < algorithms ? name_of(pinned).text : "unpinned");
        free(list.items);
    }
    REQUIRE(anyblasSelectorDestroy(selector));
}

SHARDED_TEST(gemm_gram, any_algorithm_keeps_it_in_any_type, EMULATION_PLACES)
{
    static const case_type types[] = {CASE_F32,  CASE_C32, CASE_C64, CASE_F64,
                                      CASE_TF32, CASE_F16, CASE_BF16};
    open_place(part->index);
    random_source source = random_start((uint64_t)part->index);
    for (int i = 0; i < COUNT_OF(types); i++) {
        const int algorithms = testing_in_full() ? 40 : i < 3;
        expect_grams((gemm_case){types[i], .m = 72, .k = 96}, algorithms, &source);
        if (value_parts(traits_of(types[i])->input) == 1)
            continue;
        expect_grams((gemm_case){types[i], .m = 12, .k = 512}, algorithms, &source);
        expect_grams((gemm_case){types[i], .m = 6, .k = 5, .batch = 70}, algorithms, &source);
    }
}

/* To the cost model, stores are then cheap beside the tensor cores' work. */
static void favour_mirroring(device_caps *caps)
{
    caps->unit_fma_lanes *= 64;
    caps->max_cluster = MIN(caps->max_cluster, 2);
}

static bool is_mirrored(const gemm_case *c)
{
    const anyblasGemmProblem_t problem = problem_of_case(c);
    gemm_plan plan;
    return !plan_gram_product(handle, &problem, &plan) && plan.kernel.part != WHOLE_C;
}

/* On so few units, a small product is long enough. */
SHARDED_TEST(gemm_gram, real_products_may_be_mirrored, REAL_DEVICE)
{
    static const case_type types[] = {CASE_F16, CASE_BF16, CASE_BF16_TO_F32, CASE_TF32,
                                      CASE_F64, CASE_I8,   CASE_E4M3};
    const interpreter_options options = {part->index == INTERPRETED_SM_90A ? "sm_90a" : "sm_80",
                                         .compute_units = 2, .adjust = favour_mirroring};
    do_without_disk_cache();
    REQUIRE(interpreter_create_handle(&options, &handle));
    random_source source = random_start((uint64_t)part->index);
    int mirrored = 0;
    for (int i = 0; i < COUNT_OF(types); i++) {
        gemm_case c = some_form((gemm_case){types[i], .m = 768, .n = 768, .k = 640}, &source);
        c.routine = GEMM_FUSED;
        c.bias &= takes_bias(c.type);
        c.a.offset = 0;
        c.batch = 0;
        c.periodic = true;
        if (!is_mirrored(&c))
            continue;
        mirrored++;
        expect_gram(c, "mirrored");
    }
    cr_expect_geq(mirrored, 4);
}

/* Tiles lie above the diagonal, on it and below it. */
EMULATION_TEST(gemm_gram, every_emulating_kernel_keeps_it)
{
    const anyblasAlgorithm_t *a = &kernel->algorithm;
    if (!has_turn(kernel, 0, 2) || is_fast(kernel))
        return;
    random_source source = random_start((uint64_t)kernel->number);
    const gemm_case shape = {kernel->call.type, .m = MAX(a->blockM, a->blockN) + 12, .k = 68};
    pin_kernel(kernel, shape.k);
    expect_gram(some_form(shape, &source), name_of(a).text);
}

static void allow_two_blocks(device_caps *caps)
{
    caps->max_blocks = 2;
}

Test(gemm_gram, pieces_keep_it, .init = do_without_disk_cache)
{
    anyblasAlgorithm_t algorithm;
    REQUIRE(interpreter_create_handle(
        &(interpreter_options){"sm_80", .truncation = {8, 24}, .adjust = allow_two_blocks},
        &handle));
    gemm_case c = {CASE_C64, .transb = ANYBLAS_OP_C, .m = 100, .k = 20, .alpha = 1, .beta = 2};
    expect_gram(c, "Hermitian");

    REQUIRE(anyblasParseAlgorithmName("mma-64x64x32-w32x32-s3-bf16x6", &algorithm));
    REQUIRE(anyblasSetGemmAlgorithm(handle, &algorithm));
    c = (gemm_case){CASE_F32, GEMM_FUSED, .transa = ANYBLAS_OP_T, .m = 200, .k = 64, .alpha = 1};
    expect_gram(c, "emulated");
    c.bias = true;
    expect_gram(c, "with a bias");
}

/* Eight tiles on three units: the last two alone would take k in two halves. */
Test(gemm_gram, a_split_last_wave_does_not_spoil_it, .init = do_without_disk_cache)
{
    anyblasAlgorithm_t algorithm;
    REQUIRE(
        interpreter_create_handle(&(interpreter_options){"sm_90a", .compute_units = 3}, &handle));
    REQUIRE(anyblasParseAlgorithmName("warpgroup-32x64x64-w32x16-s4-tail2", &algorithm));
    REQUIRE(anyblasSetGemmAlgorithm(handle, &algorithm));
    expect_gram(
        (gemm_case){CASE_BF16_TO_F32, .transa = ANYBLAS_OP_T, .m = 128, .k = 256, .alpha = 1},
        "tail");
}

/* Their kernels are those of Gram products, which find that these are none. */
SHARDED_TEST(gemm_gram, other_square_products_of_pointer_arrays_are_whole, EMULATION_PLACES)
{
    open_place(part->index);
    gemm_case c = {CASE_C32,   GEMM_POINTERS, .transb = ANYBLAS_OP_C, .m = 72, .n = 72, .k = 64,
                   .batch = 2, .alpha = 1};
    expect_gemm(&c);
    c.m = c.n = 8;
    c.k = 512;
    expect_gemm(&c);
    c.k = 8;
    c.batch = 70;
    expect_gemm(&c);
}

/* On so few units the selector would emulate it, but for the symmetry. */
SHARDED_TEST(gemm_gram, a_formula_and_shared_scales_keep_it, EMULATION_PLACES)
{
    enum { SIDE = 384 };
    open_place(part->index);
    random_source source = random_start((uint64_t)part->index);
    float factors[SIDE];
    for (int i = 0; i < SIDE; i++)
        factors[i] = (float)random_between(&source, 1, 1 << 20) / 1000;
    device_block scales;
    REQUIRE(block_allocate(handle, sizeof factors, false, &scales));
    REQUIRE(block_write(&scales, 0, factors, sizeof factors));
    const gemm_case c = {CASE_F32, GEMM_FUSED,  .transa = ANYBLAS_OP_T, .m = SIDE, .n = SIDE,
                         .k = 256, .alpha = 0.3};
    gemm_run run;
    value_room scalars;
    REQUIRE(gemm_prepare(handle, &c, &run));
    anyblasGemmDescriptor_t call = gemm_arguments_of(&run, &scalars);
    call.B = call.A;
    call.epilogue = "x + x";
    call.scaleA = call.scaleB = scales.address;
    call.scaleLayoutA.mode = call.scaleLayoutB.mode = ANYBLAS_SCALE_PER_ROW;
    REQUIRE(anyblasGemmFused(handle, &call));
    REQUIRE(block_read(&run.c.block, 0, run.c.host, operand_bytes(&run.c, run.c.elements)));
    cr_expect_eq(reflect_lower_triangle(&run.c, false), 0);
    block_free(&scales);
    gemm_release(&run);
}

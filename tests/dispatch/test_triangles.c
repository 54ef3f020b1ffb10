/* GEMMs that multiply only a triangle of C. */
#include "dispatch/plan/gram.h"
#include "tests/interpreter/interpreter.h"
#include "tests/support/fixture.h"
#include "tests/support/gemm/parts.h"
#include "tests/support/kernels/planned.h"
#include "tests/support/kernels/sweep.h"
#include "tests/support/random.h"
#include "tests/support/routines/fixture.h"
#include "tests/support/spy.h"

#include <stdio.h>
#include <stdlib.h>

TestSuite(triangles, .fini = close_handle);

/* The fold */

Test(triangles, a_fold_has_room_for_every_tile_and_little_more)
{
    random_source source = random_start(0);
    for (int round = 0; round < 3000; round++) {
        const int rows = 8 * random_between(&source, 1, 32);
        const int columns = round % 4 ? 8 * random_between(&source, 1, 32) : rows;
        const int n = random_between(&source, 1, 3000);
        const kernel_spec kernel = {.side = {{.block = rows}, {.block = columns}}, .batch = 1};
        const gemm_piece piece = {{n, n}, 1, 1, LOWER_TRIANGLE};
        const int lines = CEIL_DIV(n, rows), whole = lines * CEIL_DIV(n, columns);
        const tile_walk walk = find_walk(&kernel, &piece);
        int needed = 0;
        for (int line = 1; line <= lines; line++) {
            const int own = CEIL_DIV(MIN(n, line * rows), columns);
            const int joined = CEIL_DIV(MIN(n, ((lines | 1) - line) * rows), columns);
            cr_assert(!walk.is_folded || own + joined <= walk.along[SIDE_B], "%d in %d x %d", n,
                      rows, columns);
            needed += own;
        }
        const int64_t tiles = count_tiles(&kernel, &piece);
        const int spare = rows == columns ? 0 : lines + 1 + CEIL_DIV(rows, columns);
        cr_assert(needed <= tiles && tiles <= MIN(whole, needed + spare), "%d in %d x %d", n, rows,
                  columns);
    }
}

Test(triangles, a_rank_update_is_one_launch_for_each_product)
{
    static const char *const names[] = {"anyblasCherk", "anyblasSsyr2k"};
    device *watched = NULL;
    REQUIRE(spy_install(&watched));
    open_handle();
    for (int i = 0; i < COUNT_OF(names); i++) {
        routine_case c = plain_case(routine_named(names[i]), 8, 700);
        spy.launches = 0;
        expect_routine(&c);
        cr_expect_eq(spy.launches, i + 1, "%s", names[i]);
    }
}

/* The choice for a Gram product */

static gemm_plan plan_for(anyblasDataType_t type, int64_t k)
{
    const anyblasGemmProblem_t asked = {4096, 4096, k, .transa = ANYBLAS_OP_T, .type = type};
    gemm_plan plan;
    REQUIRE(plan_gram_product(handle, &asked, &plan));
    return plan;
}

Test(triangles, a_gram_product_is_mirrored_unless_its_stores_are_most_of_the_work,
     .init = do_without_disk_cache)
{
    static const anyblasDataType_t types[] = {ANYBLAS_R_16BF, ANYBLAS_R_32F, ANYBLAS_R_64F,
                                              ANYBLAS_C_64F};
    REQUIRE(interpreter_create_handle(&(interpreter_options){.target = "sm_90a"}, &handle));
    for (int i = 0; i < COUNT_OF(types); i++) {
        const gemm_plan plan = plan_for(types[i], 4096);
        cr_expect_eq(plan.kernel.part, MIRRORED_TRIANGLE, "type %d", types[i]);
        cr_expect(find_walk(&plan.kernel, &plan.piece).is_folded, "type %d", types[i]);
    }
    cr_expect_eq(plan_for(ANYBLAS_R_16BF, 64).kernel.part, WHOLE_C);
}

Test(triangles, so_is_one_that_is_repacked_in_panels, .init = do_without_disk_cache)
{
    const anyblasGemmProblem_t odd = {8191, 8191, 8191, .transb = ANYBLAS_OP_T,
                                      .type = ANYBLAS_R_16BF};
    gemm_plan plan;
    REQUIRE(interpreter_create_handle(&(interpreter_options){.target = "sm_90a"}, &handle));
    REQUIRE(plan_gram_product(handle, &odd, &plan));
    cr_expect(plan.kernel.part == MIRRORED_TRIANGLE && plan.piece.triangle == WHOLE_C);
}

Test(triangles, a_tuned_tile_is_kept_and_split_anew, .init = do_without_disk_cache)
{
    const anyblasGemmProblem_t asked = {1024, 1024, 16384, .transb = ANYBLAS_OP_T};
    const file_path path = path_join(scratch_folder().text, "tuning.csv");
    gemm_plan plan;
    REQUIRE(interpreter_create_handle(&(interpreter_options){.target = "sm_90a"}, &handle));
    char rows[512];
    anyblasDeviceInfo_t info;
    REQUIRE(anyblasGetDevice(handle, &info));
    snprintf(rows, sizeof rows,
             "version,device,target,m,n,k,trans,algorithm\n"
             "1,\"%s\",sm_90a,1024,1024,16384,NT,warpgroup-64x128x32-w64x16-s6-bf16x6\n",
             info.name);
    cr_assert(write_file(path.text, rows, strlen(rows)));
    REQUIRE(anyblasLoadTuning(handle, path.text, NULL));
    REQUIRE(plan_gram_product(handle, &asked, &plan));
    cr_expect(plan.kernel.part == MIRRORED_TRIANGLE && plan.kernel.side[SIDE_A].block == 64);
    cr_expect_gt(plan.splits, 1);
}

Test(triangles, one_matrix_read_in_two_formats_is_no_gram_product)
{
    gemm_problem problem = {.shape = {{8, 8}, 8, 1, .stored = {FORMAT_E4M3, FORMAT_E4M3}}};
    cr_expect_eq(find_gram_symmetry(&problem), PLAIN_SYMMETRY);
    problem.shape.stored[SIDE_B] = FORMAT_E5M2;
    cr_expect_eq(find_gram_symmetry(&problem), NO_SYMMETRY);
}

/* Every tile */

/* Takes the triangle's results, counts the changes outside it, and puts the diagonal back. */
static int64_t keep_strict_triangle(operand *c, c_part part)
{
    const size_t size = operand_bytes(c, c->elements), bytes = operand_bytes(c, 1);
    char *after = host_array((int64_t)size, 1);
    int64_t strays = 0;
    REQUIRE(block_read(&c->block, 0, after, size));
    for (int64_t at = 0; at < c->count * c->rows * c->rows; at++) {
        const int64_t i = at % c->rows, j = at / c->rows % c->rows;
        const size_t offset =
            operand_bytes(c, operand_start(c, at / c->rows / c->rows) + i + j * c->ld);
        const char *before = (char *)c->host + offset;
        if (i == j)
            memcpy(after + offset, before, bytes);
        else if ((i > j) != (part == LOWER_TRIANGLE))
            strays += memcmp(after + offset, before, bytes) != 0;
    }
    REQUIRE(block_write(&c->block, 0, after, size));
    free(after);
    return strays;
}

/* Two triangles make a whole product, which is what can be judged. */
static void expect_part(const gemm_case *c, const anyblasAlgorithm_t *algorithm, c_part part)
{
    gemm_run run;
    REQUIRE(gemm_prepare(handle, c, &run));
    if (part == MIRRORED_TRIANGLE)
        memcpy(run.b.host, run.a.host, operand_bytes(&run.a, run.a.elements));
    REQUIRE(gemm_queue_part(handle, &run, algorithm, part));
    if (part != MIRRORED_TRIANGLE) {
        cr_expect_eq(keep_strict_triangle(&run.c, part), 0, "%s", name_of(algorithm).text);
        const c_part other = part == LOWER_TRIANGLE ? UPPER_TRIANGLE : LOWER_TRIANGLE;
        REQUIRE(gemm_queue_part(handle, &run, algorithm, other));
    }
    const gemm_outcome got = gemm_judge(&run);
    cr_expect(gemm_is_right(&got), "%s, part %d: %s", name_of(algorithm).text, part,
              describe_gemm(c, &got).text);
    gemm_release(&run);
}

/* Tiles lie outside the triangle, on the diagonal and clear of it. */
static gemm_case square_case(const kernel_variant *kernel, random_source *source)
{
    const anyblasAlgorithm_t *a = &kernel->algorithm;
    const bool is_packed = a->kernel == ANYBLAS_KERNEL_PACKED;
    const int longer = MAX(a->blockM, a->blockN);
    const int vector = values_per_vector(kernel->problem.type);
    const int padding = longer > 8 && vector < 8 ? vector : 0; /* of a packed kernel */
    gemm_case c = {.k = is_packed ? a->blockK : 2 * a->blockK, .alpha = 2};
    c.m = c.n =
        is_packed ? longer - padding : longer + random_between(source, 1, MIN(3 * longer, 144));
    c.batch = longer <= 64 ? random_between(source, 1, 3) : 1;
    c.beta = -random_between(source, 0, 1);
    c.c =
        random_between(source, 0, 2) ? (arrangement){.aligned = true} : (arrangement){.offset = 1};
    c = in_layout_of(kernel, c);
    c.m = c.n = MAX(c.m, c.n);
    c = in_layout_of(kernel, c);
    c.periodic = false;
    c.fenced = true;
    return c;
}

/* False if no call would ask a triangle of it. */
static bool expect_variant(const kernel_variant *kernel, random_source *source)
{
    const c_part part = pick_triangle(kernel, random_between(source, 0, TRIANGLE_TURNS - 1));
    if (part == WHOLE_C)
        return false;
    gemm_case c = square_case(kernel, source);
    anyblasAlgorithm_t algorithm = kernel->algorithm;
    algorithm.splits = algorithm.kernel == ANYBLAS_KERNEL_PACKED ? 1 : random_between(source, 1, 2);
    algorithm.splitsLastWave = algorithm.splits > 1 && random_between(source, 0, 1);
    c.bias = kernel->problem.fused;
    c.routine = c.bias ? GEMM_FUSED : GEMM_STRIDED;
    if (c.m == c.n)
        expect_part(&c, &algorithm, part);
    return c.m == c.n;
}

static const interpreter_options places[] = {
    {"sm_90a", .compute_units = 3},       {"sm_80", .compute_units = 3},
    {"sm_75", .compute_units = 3},        {"amd-rdna3", 64, .compute_units = 3},
    {"intel-arc", 8, .compute_units = 3}, {.target = NULL}, /* the real device */
};

SHARDED_TEST(triangles, any_tile_multiplies_them, COUNT_OF(places))
{
    const interpreter_options *place = &places[part->index];
    anyblasSelector_t selector = NULL;
    if (place->target) {
        do_without_disk_cache();
        REQUIRE(interpreter_create_handle(place, &handle));
        REQUIRE(anyblasSelectorCreate(&selector, place->target));
    } else {
        open_handle();
        REQUIRE(anyblasSelectorCreateFromHandle(&selector, handle));
    }
    random_source source = random_start((uint64_t)part->index);
    variant_list sample;
    REQUIRE(sample_to_depth(selector, EVERY_TYPE, random_between(&source, 0, 3), 1, &sample));
    const bool is_slow = runs_on_cpu(handle);
    const int count = (testing_in_full() ? 1500 : 60) / (is_slow ? 15 : 1);
    for (int done = 0; done < count;)
        done +=
            expect_variant(&sample.items[random_between(&source, 0, sample.count - 1)], &source);
    free(sample.items);
    REQUIRE(anyblasSelectorDestroy(selector));
}

/* C is large enough for tiles that are clear of the diagonal, beside some that it crosses. */
Test(triangles, tma_moves_what_is_clear_of_the_diagonal, .init = do_without_disk_cache)
{
    static const char *const names[] = {"warpgroup-128x256x64-w128x16-s3-c2",
                                        "warpgroup-128x160x64-w16x80-s3-c2"};
    REQUIRE(
        interpreter_create_handle(&(interpreter_options){"sm_90a", .compute_units = 4}, &handle));
    for (int i = 0; i < COUNT_OF(names); i++) {
        anyblasAlgorithm_t algorithm;
        REQUIRE(anyblasParseAlgorithmName(names[i], &algorithm));
        gemm_case c = {CASE_BF16, GEMM_FUSED, .transa = ANYBLAS_OP_T, .m = 776, .n = 776,
                       .k = 72,   .alpha = 2};
        expect_part(&c, &algorithm, MIRRORED_TRIANGLE);
        c.beta = -1;
        expect_part(&c, &algorithm, i ? LOWER_TRIANGLE : UPPER_TRIANGLE);
    }
}

static int most_blocks;

static void limit_blocks(device_caps *caps)
{
    caps->max_blocks = most_blocks;
}

/* Few blocks cut both sides, and more leave whole columns. */
Test(triangles, pieces_are_trimmed_to_them, .init = do_without_disk_cache)
{
    anyblasAlgorithm_t algorithm;
    REQUIRE(anyblasParseAlgorithmName("mma-64x64x32-w32x32-s3-bf16x6", &algorithm));
    for (most_blocks = 4; most_blocks < 40; most_blocks *= 2) {
        REQUIRE(interpreter_create_handle(&(interpreter_options){"sm_80", .adjust = limit_blocks},
                                          &handle));
        gemm_case c = {CASE_F32, GEMM_FUSED, .m = 430, .n = 430, .k = 64, .alpha = 1, .beta = 1};
        *(most_blocks == 8 ? &c.transa : &c.transb) = ANYBLAS_OP_T;
        expect_part(&c, &algorithm, UPPER_TRIANGLE);
        c.bias = true;
        expect_part(&c, &algorithm, MIRRORED_TRIANGLE);
        close_handle();
    }
}

/* Their sizes are odd, and the workspace holds less than one side. */
Test(triangles, so_are_panels, .init = do_without_disk_cache)
{
    static const char *const names[] = {"warpgroup-128x64x64-w128x16-s8-repackAB",
                                        "warpgroup-128x64x32-w128x16-s8-repackAB"};
    REQUIRE(interpreter_create_handle(&(interpreter_options){.target = "sm_90a"}, &handle));
    for (int turn = 0; turn < 4; turn++) {
        const bool is_gram = turn < 2;
        anyblasAlgorithm_t algorithm;
        REQUIRE(anyblasParseAlgorithmName(names[!is_gram], &algorithm));
        gemm_case c = {is_gram ? CASE_BF16 : CASE_TF32,
                       GEMM_FUSED,
                       .m = 701,
                       .n = 701,
                       .k = 127,
                       .alpha = 1,
                       .beta = turn % 2,
                       .periodic = true,
                       .workspace = is_gram ? 160U << 10 : 320U << 10};
        c.bias = c.apart = turn == 1;
        *(turn % 2 ? &c.transa : &c.transb) = ANYBLAS_OP_T;
        expect_part(&c, &algorithm, is_gram ? MIRRORED_TRIANGLE : LOWER_TRIANGLE);
    }
}

Test(triangles, tma_stores_nothing_that_the_diagonal_crosses, .init = do_without_disk_cache)
{
    anyblasAlgorithm_t algorithm;
    REQUIRE(interpreter_create_handle(&(interpreter_options){.target = "sm_90a"}, &handle));
    REQUIRE(anyblasParseAlgorithmName("warpgroup-128x128x32-w128x16-s4-bf16x6", &algorithm));
    const gemm_case c = {CASE_F32, .transa = ANYBLAS_OP_T, .m = 300, .n = 300, .k = 64, .alpha = 1};
    expect_part(&c, &algorithm, LOWER_TRIANGLE);
    expect_part(&c, &algorithm, UPPER_TRIANGLE);
}

/* Warpgroup tiles that users may name, in forms that the catalogue has few of, or none. */
#include "tests/interpreter/interpreter.h"
#include "tests/support/fixture.h"
#include "tests/support/kernels/sweep.h"

TestSuite(wgmma_tiles, .fini = close_handle);

static const struct {
    case_type type;
    const char *trans;
    bool fused;
    const char *name;
} tiles[] = {
    /* Clusters of two sides, and of shares that overhang a side. */
    {CASE_BF16, "TN", false, "warpgroup-128x144x64-w16x72-s4-c4"},
    {CASE_BF16, "NT", false, "warpgroup-256x128x64-w16x64-s4-c8"},
    {CASE_BF16, "TN", false, "warpgroup-256x8x64-w16x8-s4-c4"},
    {CASE_TF32, "TT", false, "warpgroup-128x64x32-w32x16-s4-c4"},
    /* Half lines, and a last subtile that overlaps the one before. */
    {CASE_BF16, "NT", true, "warpgroup-272x64x64-w136x16-s3-c2"},
    {CASE_F16, "TT", false, "warpgroup-64x24x64-w16x24-s4"},
    {CASE_TF32, "TN", true, "warpgroup-72x128x32-w72x16-s3"},
    /* Ping-pong, with each side as the instruction's M. */
    {CASE_BF16, "TN", true, "warpgroup-72x256x64-w72x32-s3-c2"},
    {CASE_F16, "NT", false, "warpgroup-128x64x64-w32x64-s4"},
    /* Slices, alone and beside multicast. The last are staged in several passes. */
    {CASE_BF16, "TN", false, "warpgroup-64x72x64-w16x72-s4-slice3-c3"},
    {CASE_BF16, "NT", true, "warpgroup-128x128x64-w16x64-s4-slice2-c8"},
    {CASE_I8, "TN", false, "warpgroup-80x64x128-w80x16-s3-slice2-c2"},
    {CASE_BF16, "TN", false, "warpgroup-128x256x64-w16x256-s4-slice2-c2"},
};

static void sweep_tiles(void)
{
    anyblasSelector_t selector = NULL;
    REQUIRE(anyblasSelectorCreateFromHandle(&selector, handle));
    for (int i = 0; i < COUNT_OF(tiles); i++) {
        const anyblasGemmProblem_t problem = {
            .transa = tiles[i].trans[0] == 'T' ? ANYBLAS_OP_T : ANYBLAS_OP_N,
            .transb = tiles[i].trans[1] == 'T' ? ANYBLAS_OP_T : ANYBLAS_OP_N,
            .m = 4096,
            .n = 4096,
            .k = 4096,
            .fused = tiles[i].fused};
        kernel_variant kernel = {.problem = problem_in_type(problem, tiles[i].type),
                                 .type = tiles[i].type};
        REQUIRE(anyblasParseAlgorithmName(tiles[i].name, &kernel.algorithm));
        REQUIRE(anyblasSelectorCheckAlgorithm(selector, &kernel.problem, &kernel.algorithm));
        cr_expect_eq(sweep_kernel(handle, &kernel, true), 0, "%s", tiles[i].name);
    }
    REQUIRE(anyblasSelectorDestroy(selector));
}

Test(wgmma_tiles, are_right_in_the_interpreter, .init = do_without_disk_cache)
{
    REQUIRE(
        interpreter_create_handle(&(interpreter_options){"sm_90a", .compute_units = 4}, &handle));
    sweep_tiles();
}

/* The shares of one box would overwrite those of the next. */
Test(wgmma_tiles, a_step_is_not_shared_among_too_many)
{
    anyblasSelector_t selector = NULL;
    anyblasAlgorithm_t four, eight;
    const anyblasGemmProblem_t problem = problem_in_type(
        (anyblasGemmProblem_t){
            .transa = ANYBLAS_OP_T, .transb = ANYBLAS_OP_T, .m = 4096, .n = 4096, .k = 4096},
        CASE_TF32);
    REQUIRE(anyblasSelectorCreate(&selector, "sm_90a"));
    REQUIRE(anyblasParseAlgorithmName("warpgroup-128x64x32-w32x16-s4-c4", &four));
    REQUIRE(anyblasParseAlgorithmName("warpgroup-256x64x32-w32x16-s4-c8", &eight));
    REQUIRE(anyblasSelectorCheckAlgorithm(selector, &problem, &four));
    cr_expect_eq(anyblasSelectorCheckAlgorithm(selector, &problem, &eight),
                 ANYBLAS_STATUS_NOT_SUPPORTED);
    REQUIRE(anyblasSelectorDestroy(selector));
}

Test(wgmma_tiles, are_right_on_the_device)
{
    open_handle();
    if (!(caps_of(handle)->limits.features & IR_HOPPER))
        cr_skip_test("the device has no warpgroup tensor cores");
    sweep_tiles();
}

/* When emulation may run: the math mode, the least k, and the workspace. */
#include "dispatch/plan/plan.h"
#include "tests/support/gemm/emulated.h"

#include <stdlib.h>

static void expect_refused(const gemm_case *call, const char *word)
{
    EXPECT_REFUSAL(run_gemm_case(handle, call).status, ANYBLAS_STATUS_NOT_SUPPORTED, word);
}

EMULATION_TEST(emulation, a_pinned_kernel_refuses_what_it_may_not_run)
{
    const gemm_case allowed = sized_call(kernel, 8, 8, MIN_EMULATED_K);
    gemm_case call = allowed;
    pin_kernel(kernel, 1);
    call.k--;
    expect_refused(&call, "64");

    call = allowed;
    call.fast = false;
    if (is_fast(kernel))
        expect_refused(&call, "ANYBLAS_FAST_MATH");
    call.pedantic = true;
    expect_refused(&call, "pedantic");
    call.ex = true;
    expect_refused(&call, "pedantic");
}

/* An unfit operand is copied in panels, of which the workspace holds less than a whole factor. */
EMULATION_TEST(emulation, a_small_workspace_is_enough)
{
    if (!has_turn(kernel, 0, 3))
        return;
    emulated_kernel unsplit = *kernel;
    anyblasAlgorithm_t *a = &unsplit.algorithm;
    a->splits = 1;
    a->repacks = ANYBLAS_REPACK_A | ANYBLAS_REPACK_B;
    const int64_t k = MAX(a->blockK, MIN_EMULATED_K), sides = a->blockM + a->blockN;
    pin_kernel(&unsplit, k);

    gemm_case call = sized_call(kernel, 2 * sides, 8, k);
    call.a = call.b = (arrangement){.offset = 1};
    call.workspace = (size_t)(3 * sides * k * value_bytes(traits_of(call.type)->input) / 2);
    expect_gemm(&call);

    call.m = 8;
    call.a = call.b = (arrangement){0};
    call.workspace = 1;
    expect_gemm(&call);
}

/* The best that is listed with this emulation; its blockM is 0 if there is none. */
static anyblasAlgorithm_t first_listed(const gemm_case *call, anyblasEmulation_t emulation)
{
    const anyblasGemmProblem_t problem = problem_of_case(call);
    anyblasSelector_t selector = NULL;
    algorithm_list list;
    anyblasAlgorithm_t first = {0};
    REQUIRE(anyblasSelectorCreateFromHandle(&selector, handle));
    REQUIRE(list_algorithms(selector, &problem, &list));
    for (int i = list.count - 1; i >= 0; i--)
        if (list.items[i].emulation == emulation)
            first = list.items[i];
    free(list.items);
    REQUIRE(anyblasSelectorDestroy(selector));
    return first;
}

static uint64_t bits_from(const anyblasAlgorithm_t *algorithm, const gemm_case *call)
{
    REQUIRE(anyblasSetGemmAlgorithm(handle, algorithm));
    return expect_gemm(call).result_hash;
}

static void expect_pedantic_bits(int place, const gemm_case *plain)
{
    gemm_case pedantic = *plain;
    pedantic.pedantic = true;
    open_place(place);
    const anyblasAlgorithm_t emulated = first_listed(plain, ANYBLAS_EMULATION_BF16X6);
    const anyblasAlgorithm_t fmas = first_listed(&pedantic, ANYBLAS_EMULATION_NONE);
    if (place == REAL_DEVICE && !emulated.blockM) {
        close_handle();
        cr_skip_test("the device lists no emulated algorithms");
    }
    cr_expect_not(runs_on_tensor_cores(&fmas));
    cr_expect_eq(first_listed(&pedantic, ANYBLAS_EMULATION_BF16X6).blockM, 0);
    cr_expect_eq(first_listed(&pedantic, ANYBLAS_EMULATION_F16X3).blockM, 0);
    cr_expect_eq(first_listed(plain, ANYBLAS_EMULATION_F16X3).blockM, 0);

    const uint64_t bits = bits_from(&fmas, plain);
    cr_expect_neq(bits_from(&emulated, plain), bits);
    cr_expect_eq(bits_from(NULL, &pedantic), bits, "by math mode");
    pedantic.ex = true;
    cr_expect_eq(bits_from(NULL, &pedantic), bits, "by compute type");
    close_handle();

    setenv("ANYBLAS_MATH", "pedantic", 1);
    open_place(place);
    unsetenv("ANYBLAS_MATH");
    cr_expect_eq(bits_from(NULL, plain), bits, "by ANYBLAS_MATH");
    REQUIRE(anyblasSetGemmAlgorithm(handle, &emulated));
    expect_refused(plain, "pedantic");
    close_handle();
}

SHARDED_TEST(emulation, pedantic_math_gives_the_bits_of_fmas, EMULATION_PLACES)
{
    const int64_t side = part->index == REAL_DEVICE ? 2048 : 128;
    gemm_case call = {.m = side, .n = side, .k = side / 2, .alpha = 1, .periodic = true};
    expect_pedantic_bits(part->index, &call);
    call.type = CASE_C32;
    expect_pedantic_bits(part->index, &call);
}

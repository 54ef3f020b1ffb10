/* A D apart from C: every kind of kernel reads one and writes the other, with no copy. */
#include "tests/support/gemm/emulated.h"
#include "tests/support/kernels/listed.h"
#include "tests/support/spy.h"

TestSuite(gemm_apart, .fini = close_handle);

static gemm_case apart(case_type type, int64_t m, int64_t n, int64_t k)
{
    return (gemm_case){type,          GEMM_FUSED,
                       .m = m,        .n = n,
                       .k = k,        .alpha = 2,
                       .beta = -3,    .beta_imaginary = 1,
                       .apart = true, .data = data_for(type, k)};
}

static bool is_unsplit_and_of_kind(const anyblasAlgorithm_t *listed,
                                   const anyblasAlgorithm_t *wanted)
{
    return listed->kernel == wanted->kernel && listed->splits == 1;
}

/* C's columns are 3 longer than D's, so as the padding grows each in turn is aligned alone. */
static void expect_every_alignment(gemm_case c, anyblasAlgorithm_t algorithm)
{
    static const int paddings[] = {0, 5};
    for (int i = 0; i < COUNT_OF(paddings); i++) {
        c.c.padding = paddings[i];
        c.device_scalars = i == 1;
        REQUIRE(anyblasSetGemmAlgorithm(handle, &algorithm));
        expect_gemm(&c);
    }
    if (algorithm.kernel == ANYBLAS_KERNEL_PACKED)
        return;
    algorithm.splits = 2;
    REQUIRE(anyblasSetGemmAlgorithm(handle, &algorithm));
    expect_gemm(&c);
}

SHARDED_TEST(gemm_apart, every_kind_of_kernel_takes_it, EMULATION_PLACES)
{
    gemm_case cases[] = {apart(CASE_F32, 136, 72, 136), apart(CASE_F32, 136, 4, 264),
                         apart(CASE_BF16, 136, 72, 136), apart(CASE_C32, 8, 5, 4)};
    cases[0].batch = 2;
    cases[2].bias = true;
    cases[3].batch = 70;
    open_place(part->index);
    int kinds_run = 0;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const anyblasGemmProblem_t problem = problem_of_case(&cases[i]);
        for (anyblasKernelKind_t kind = 0; kind <= ANYBLAS_KERNEL_COOPERATIVE; kind++) {
            anyblasAlgorithm_t algorithm = {.kernel = kind};
            if (!find_listed(NULL, &problem, is_unsplit_and_of_kind, &algorithm))
                continue;
            expect_every_alignment(cases[i], algorithm);
            kinds_run |= 1 << kind;
        }
    }
    cr_expect_geq(__builtin_popcount((unsigned)kinds_run), 3);
}

/* Only the first piece of k reads C. The later ones add to D. */
Test(gemm_apart, a_long_sum_in_pieces_reads_c_once, .init = open_handle)
{
    gemm_case c = apart(CASE_F32, 64, 64, 2000);
    const anyblasGemmProblem_t problem = problem_of_case(&c);
    anyblasAlgorithm_t algorithm = {.kernel = ANYBLAS_KERNEL_TILED};
    cr_assert(find_listed(NULL, &problem, is_unsplit_and_of_kind, &algorithm));
    REQUIRE(anyblasSetGemmAlgorithm(handle, &algorithm));
    for (c.workspace = 0; c.workspace <= 1; c.workspace++)
        expect_gemm(&c);
}

Test(gemm_apart, it_takes_one_launch)
{
    device *dev = NULL;
    REQUIRE(spy_install(&dev));
    open_handle();
    const gemm_case c = apart(CASE_F32, 33, 17, 9);
    expect_gemm(&c);
    cr_expect_eq(spy.launches, 1);
}

Test(gemm_apart, any_type_takes_it_with_any_scalars, .init = open_handle)
{
    static const case_type outputs[] = {CASE_F32, CASE_BF16, CASE_F16_HALF_SCALARS, CASE_I8,
                                        CASE_C64};
    for (int output = 0; output < COUNT_OF(outputs); output++) {
        const case_type type = outputs[output];
        for (int i = 0; i < 6 && device_has_type(type); i++) {
            gemm_case c = {type,   GEMM_FUSED,         .m = 67,      .n = 35,
                           .k = 9, .batch = 1 + i % 2, .apart = true};
            c.alpha = i == 4 ? 0 : 2;
            c.beta = i < 2 ? 0 : i == 4 ? 1 : -3;
            c.device_scalars = i % 2;
            expect_gemm(&c);
        }
    }
}

/* Groups whose sizes are in device memory. */
#include "tests/support/fused/fixture.h"

#include <math.h>

/* Some groups are empty, and few start on a multiple of 8. */
static const int32_t ragged[] = {0, 3, 3, 140, 157, 157};
static const int32_t whole_tiles[] = {128, 192}, all_empty[] = {0, 0, 0}, one_group[] = {45};
static const int32_t overshooting[] = {20, 70, 1000, INT32_MAX};
static const int32_t falling[] = {50, 10, -7, INT32_MIN, 60, INT32_MAX, 0, 33};
static const int32_t experts[] = {0, 701, 701, 1200, 1203, 2227, 2355, 3990};

/* More groups than a block has threads, most of them empty or tiny. */
static fused_case with_many_groups(fused_case c)
{
    static int32_t ends[1100];
    random_source source = random_start(22);
    for (int i = 1; i < COUNT_OF(ends); i++)
        ends[i] = ends[i - 1] + MAX(random_between(&source, -100, 3), 0);
    c.grouping = ANYBLAS_GROUPS_ALONG_N, c.ends = ends, c.batch = COUNT_OF(ends);
    return c;
}

FUSED_TEST(gemm_groups, experts_run_in_every_kernel)
{
    require_forms_on_sm_90a(1 << ANYBLAS_KERNEL_WARPGROUP | 1 << ANYBLAS_KERNEL_TILED);
    OFFER_TO_EVERY_FORM(CASE_BF16, &no_formula, SIZES(139, 170, 72), TN, GROUPS(ALONG_N, ragged));
    OFFER_TO_EVERY_FORM(CASE_F16, &gelu_and_residual, SIZES(136, 157, 40), GROUPS(ALONG_N, ragged),
                        .alpha = 0x1p-3);
    OFFER_TO_EVERY_FORM(CASE_BF16, &swiglu, SIZES(72, 160, 40), TN, GROUPS(ALONG_N, ragged),
                        .alpha = 0x1p-3);
    OFFER_TO_EVERY_FORM(CASE_F32, &no_formula, SIZES(37, 160, 66), GROUPS(ALONG_N, ragged),
                        .beta = 2, .random = true);
    OFFER_LARGE(CASE_BF16, &no_formula, SIZES(2824, 4000, 136), TN, GROUPS(ALONG_N, experts));
    OFFER_LARGE(CASE_BF16, &swiglu, SIZES(1408, 4000, 136), TN, GROUPS(ALONG_N, experts),
                .alpha = 0x1p-4);
}

FUSED_TEST(gemm_groups, gradients_run_in_every_kernel)
{
    require_forms_on_sm_90a(1 << ANYBLAS_KERNEL_WARPGROUP | 1 << ANYBLAS_KERNEL_TILED);
    OFFER_TO_EVERY_FORM(CASE_BF16, &no_formula, SIZES(131, 70, 170), NT, GROUPS(ALONG_K, ragged));
    OFFER_TO_EVERY_FORM(CASE_F16, &scaled_plus_c, SIZES(70, 35, 157), TN, GROUPS(ALONG_K, ragged),
                        .beta = 1);
    OFFER_TO_EVERY_FORM(CASE_F32, &no_formula, SIZES(37, 29, 160), NT, GROUPS(ALONG_K, ragged),
                        .random = true);
    OFFER_LARGE(CASE_BF16, &no_formula, SIZES(1032, 1100, 4000), NT, GROUPS(ALONG_K, experts));
}

/* Of groups along n. */
static fused_case turned_along_k(fused_case c)
{
    const int64_t grouped = c.n;
    c.grouping = ANYBLAS_GROUPS_ALONG_K;
    c.n = c.k, c.k = grouped;
    return c;
}

static void offer_both_ways(fused_case c)
{
    offer_case(c);
    offer_case(turned_along_k(c));
}

#define OFFER_BOTH_WAYS(groups, ...) \
    offer_both_ways((fused_case){__VA_ARGS__, GROUPS(ALONG_N, groups)})

FUSED_TEST(gemm_groups, ends_may_be_anything)
{
    const formula *f = &no_formula;
    OFFER_BOTH_WAYS(whole_tiles, CASE_BF16, f, SIZES(128, 192, 64), TN);
    OFFER_BOTH_WAYS(all_empty, CASE_BF16, f, SIZES(72, 40, 24), .beta = 2);
    OFFER_BOTH_WAYS(one_group, CASE_F16, f, SIZES(72, 50, 24));
    OFFER_BOTH_WAYS(overshooting, CASE_BF16, f, SIZES(72, 77, 24), NT);
    OFFER_BOTH_WAYS(overshooting, CASE_F32, &every_sum, SIZES(20, 77, 9));
    OFFER_BOTH_WAYS(falling, CASE_BF16, &kept_input, SIZES(72, 64, 24), TN);
    OFFER_BOTH_WAYS(falling, CASE_F32, &every_sum, SIZES(20, 64, 9));
    offer_case(with_many_groups((fused_case){CASE_BF16, f, SIZES(16, 90, 8)}));
}

FUSED_TEST(gemm_groups, formulas_follow_the_groups)
{
    OFFER_BOTH_WAYS(ragged, CASE_BF16, &every_broadcast, SIZES(72, 160, 24));
    OFFER_BOTH_WAYS(ragged, CASE_F16, &every_sum, SIZES(70, 160, 24), TN);
    OFFER_BOTH_WAYS(ragged, CASE_F32, &every_maximum, SIZES(20, 160, 9), .workspace = 1);
    OFFER_BOTH_WAYS(ragged, CASE_BF16, &gate_with_everything, SIZES(40, 160, 24), .beta = 1);
    OFFER_BOTH_WAYS(ragged, CASE_F32, &relu_with_mask, SIZES(37, 160, 9));
    OFFER_BOTH_WAYS(ragged, CASE_F16, &bias_and_relu, SIZES(40, 160, 24), .beta = 2, .apart = true);
    OFFER_LARGE(CASE_F16, &every_sum, SIZES(1100, 4000, 40), TN, GROUPS(ALONG_N, experts));
}

FUSED_TEST(gemm_groups, may_go_in_pieces)
{
    limit_grids_to(16);
    OFFER_BOTH_WAYS(ragged, CASE_F32, &relu_with_mask, SIZES(600, 160, 2));
    OFFER_BOTH_WAYS(overshooting, CASE_BF16, &swiglu, SIZES(9, 2100, 8), .alpha = 0x1p-4);
}

/* The grid's size also limits the scratch memory of totals. */
FUSED_TEST(gemm_groups, totals_may_go_in_pieces)
{
    limit_grids_to(160);
    OFFER(CASE_F32, &masked_gradient, SIZES(2600, 77, 2), GROUPS(ALONG_N, overshooting));
}

FUSED_TEST(gemm_groups, seeded_mixtures_are_right)
{
    static const formula *const formulas[] = {&no_formula, &no_formula, &gelu_and_residual, &swiglu,
                                              &masked_gradient};
    static const case_type types[] = {CASE_F32,         CASE_TF32, CASE_F16, CASE_BF16,
                                      CASE_BF16_TO_F32, CASE_F64,  CASE_E4M3};
    random_source source = random_start(23);
    for (int i = 0; i < count_mixtures(); i++) {
        fused_case c = {DRAW(types, &source), GROUPS(ALONG_N, ragged), .alpha = 0.25};
        c.formula = DRAW(formulas, &source);
        c.m = random_between(&source, 1, 80);
        c.n = random_between(&source, 130, 170);
        c.k = random_between(&source, 1, 40);
        c = vary_case(i % 2 ? turned_along_k(c) : c, &source);
        c.transa = i & 2 ? ANYBLAS_OP_T : ANYBLAS_OP_N;
        c.transb = i & 4 ? ANYBLAS_OP_T : ANYBLAS_OP_N;
        offer_case(c);
    }
}

static const group_case unlike[] = {{SIZES(70, 3, 9)},  {SIZES(0, 5, 5)},    {SIZES(1, 1, 1)},
                                    {SIZES(9, 7, 0)},   {SIZES(33, 67, 40)}, {SIZES(4, 0, 4)},
                                    {SIZES(64, 32, 16)}};
static const group_case some_unfit[] = {{SIZES(9, 7, 5)},
                                        {SIZES(-1, 7, 5)},
                                        {SIZES(9, -7, 5)},
                                        {SIZES(9, 7, -5)},
                                        {SIZES(9, (1 << 30) + 1, 5)},
                                        {SIZES(9, 7, 5), .lda = 8},
                                        {SIZES(9, 7, 5), .ldb = 4},
                                        {SIZES(9, 7, 5), .ldc = -9},
                                        {SIZES(8, 6, 4)}};
/* Their low words are good. */
static const group_case some_too_wide[] = {
    {SIZES((1LL << 32) + 9, 7, 5)}, {SIZES(9, 7, 5), .ldc = (1LL << 32) + 9}, {SIZES(9, 7, 5)}};

FUSED_TEST(gemm_groups, listed_groups_have_their_own_sizes)
{
    const formula *f = &no_formula;
    OFFER_TO_EVERY_FORM(CASE_F32, f, SIZES(70, 67, 40), LISTED(unlike), .beta = 2, .random = true);
    OFFER_TO_EVERY_FORM(CASE_BF16, &scaled_plus_c, SIZES(70, 67, 40), TN, LISTED(unlike), .beta = 1,
                        .listed_scalars = true, .inputs = PLACED_SKEWED, .outputs = PLACED_SKEWED);
    OFFER(CASE_F64, f, SIZES(70, 67, 40), NT, LISTED(unlike), .beta = 1, .apart = true,
          .wide_lists = true, .device_scalars = true);
    OFFER(CASE_E4M3, f, SIZES(70, 67, 40), TN, NT, LISTED(unlike), SCALES(BY_PRODUCT, BY_PRODUCT),
          .workspace = 1);
    OFFER(CASE_E4M3, f, SIZES(70, 67, 40), TN, LISTED(unlike), SCALES(BY_PRODUCT, BY_PRODUCT),
          .listed_scalars = true);
    OFFER(CASE_F32, f, SIZES(9, 7, 5), LISTED(some_unfit));
    OFFER(CASE_F32, f, SIZES(9, 7, 5), LISTED(some_too_wide), .wide_lists = true);
}

FUSED_TEST(gemm_groups, an_infinite_alpha_leaves_an_empty_sum_0)
{
    static const int32_t ends[] = {0, 0};
    static const group_case groups[] = {{SIZES(9, 7, 0)}, {SIZES(3, 20, 0)}};
    OFFER(CASE_BF16, &no_formula, SIZES(72, 72, 8), NT, GROUPS(ALONG_K, ends), .alpha = INFINITY,
          .beta = 2);
    OFFER(CASE_F32, &no_formula, SIZES(9, 20, 4), LISTED(groups), .alpha = INFINITY);
}

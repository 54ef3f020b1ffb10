/* The sums and maxima of a formula. */
#include "tests/support/fused/fixture.h"

static const formula *const reductions[] = {&every_sum, &every_maximum};

FUSED_TEST(gemm_epilogues, totals_come_from_every_kernel)
{
    OFFER_TO_EVERY_FORM(CASE_BF16, &every_sum, SIZES(139, 133, 24), TN, .batch = 2);
    OFFER_TO_EVERY_FORM(CASE_F16, &every_maximum, SIZES(70, 9, 600), TN, .batch = 2);
    OFFER_TO_EVERY_FORM(CASE_F32, &every_sum, SIZES(70, 35, 66));
    OFFER_TO_EVERY_FORM(CASE_F32, &every_maximum, SIZES(5, 7, 6), .batch = 67);
    OFFER(CASE_BF16, &every_maximum, SIZES(256, 128, 16), .random = true);
    OFFER(CASE_F64, &every_sum, SIZES(45, 37, 30), .random = true, .operands = PLACED_SKEWED);
    OFFER(CASE_F64, &every_maximum, SIZES(45, 37, 30), .random = true, .batch = 2);
    OFFER(CASE_F32, &every_sum, SIZES(1, 3000, 3), .pointers = true, .batch = 2);
    OFFER_LARGE(CASE_BF16, &every_sum, SIZES(1500, 1700, 72), TN, .batch = 3);
    OFFER_LARGE(CASE_F16, &every_maximum, SIZES(2500, 2700, 72));
}

static estimate square(element *e)
{
    e->at[0] = times(e->x, e->x);
    e->at[1] = e->at[2] = e->x;
    return e->x;
}

static const formula narrow_totals = {
    "norms = sum(x * x); rows = sum(x); columns = max(x)", square, .has_no_result = true,
    .operands = {{"norms", ANYBLAS_R_16BF, ANYBLAS_PER_COLUMN, .use = IS_SUM},
                 {"rows", ANYBLAS_R_16F, ANYBLAS_PER_ROW, IS_SUM, .shared = true},
                 {"columns", ANYBLAS_R_16F, ANYBLAS_PER_COLUMN, IS_MAXIMUM, .shared = true}}};

FUSED_TEST(gemm_epilogues, totals_keep_to_their_edge_cases)
{
    for (int i = 0; i < COUNT_OF(reductions); i++) {
        OFFER(CASE_BF16, reductions[i], SIZES(70, 66, 16), .batch = 2, .has_nan = true);
        OFFER(CASE_F32, reductions[i], SIZES(0, 9, 5), .batch = 2);
        OFFER(CASE_F32, reductions[i], SIZES(9, 0, 5), .batch = 2);
        OFFER(CASE_F32, reductions[i], SIZES(9, 7, 0), .batch = 2);
        OFFER(CASE_F16, reductions[i], SIZES(70, 66, 300), .workspace = i ? 1 : 256);
    }
    OFFER(CASE_BF16, &narrow_totals, SIZES(131, 70, 24), .batch = 3);
    OFFER(CASE_F32, &narrow_totals, SIZES(33, 21, 9), .batch = 2, .operands = PLACED_SKEWED);
}

FUSED_TEST(gemm_epilogues, problems_may_go_in_pieces)
{
    limit_grids_to(4);
    OFFER(CASE_F32, &every_broadcast, SIZES(270, 140, 4), .batch = 2);
    OFFER(CASE_F32, &swiglu, SIZES(1100, 9, 4), .pointers = true, .batch = 2);
    OFFER(CASE_F32, &relu_with_mask, SIZES(1101, 35, 4), .workspace = 1);
    OFFER(CASE_E4M3, &no_formula, SIZES(530, 300, 16), SCALES(BY_128X128, BY_1X128));
    OFFER(CASE_F16, &no_formula, SIZES(700, 400, 8), SCALES(BY_ROW, BY_ROW));
}

/* A plain product would meet its pieces of k in C, which a formula cannot. */
FUSED_TEST(gemm_epilogues, long_sums_need_no_workspace)
{
    OFFER(CASE_F32, &scaled_plus_c, SIZES(5, 4, 20000), TN, .beta = 2, .workspace = 1);
    OFFER(CASE_F32, &gate_with_everything, SIZES(3, 4, 9000), TN);
    OFFER(CASE_E5M2_TO_F32, &no_formula, SIZES(9, 4, 5000), TN, SCALES(BY_1X128, BY_ROW),
          .workspace = 1);
    OFFER_LARGE(CASE_F32, &relu_with_mask, SIZES(200, 300, 32000), .workspace = 1);
}

/* Each has more tiles than a grid has blocks, whatever the tile. */
FUSED_TEST(gemm_epilogues, totals_are_carried_from_piece_to_piece)
{
    limit_grids_to(40);
    OFFER(CASE_F32, &every_sum, SIZES(20, 21, 5), .batch = 45);
    OFFER(CASE_BF16, &every_maximum, SIZES(21000, 2, 8));
    OFFER(CASE_F32, &every_sum, SIZES(2, 21000, 3), .workspace = 1);
    OFFER(CASE_F32, &narrow_totals, SIZES(33, 35, 4), .batch = 45, .pointers = true);
    OFFER(CASE_F32, &gate_with_everything, SIZES(2, 21000, 2), .beta = 1);
}

/* Scales by product, by row and by block. */
#include "tests/support/fused/fixture.h"

FUSED_TEST(gemm_scales, rows_are_scaled_in_every_kernel)
{
    const formula *f = &no_formula;
    OFFER_TO_EVERY_FORM(CASE_E4M3, f, SIZES(139, 133, 48), TN, SCALES(BY_ROW, BY_ROW));
    OFFER_TO_EVERY_FORM(CASE_I8, f, SIZES(70, 19, 1040), TN, INTO(R_16BF), SCALES(BY_ROW, BY_ROW),
                        .batch = 2, .random = true);
    OFFER(CASE_E5M2_TO_F32, f, SIZES(128, 64, 32), TN, SCALES(BY_ROW, BY_PRODUCT), .beta = 2);
    OFFER(CASE_MIXED_TO_F16, &bias_and_relu, SIZES(70, 66, 32), SCALES(NO_SCALE, BY_ROW));
    OFFER(CASE_I8, f, SIZES(70, 33, 48), TN, INTO(R_8I), SCALES(BY_ROW, NO_SCALE), .batch = 2);
    OFFER(CASE_BF16, &swiglu, SIZES(67, 70, 24), SCALES(BY_ROW, BY_ROW), .batch = 2);
    OFFER(CASE_F32, f, SIZES(5, 7, 6), SCALES(BY_PRODUCT, BY_PRODUCT), .batch = 67, .random = true);
    OFFER(CASE_F16, &every_sum, SIZES(35, 21, 9), .batch = 3, .operands = PLACED_SKEWED,
          .scale_a = {BY_ROW, .shared = true}, .scale_b = {BY_PRODUCT, .shared = true});
    OFFER(CASE_E4M3, f, SIZES(20, 20, 0), SCALES(BY_ROW, BY_ROW), .beta = 2);
    OFFER_LARGE(CASE_E4M3, f, SIZES(3003, 3901, 144), TN, SCALES(BY_ROW, BY_ROW));
    OFFER_LARGE(CASE_E4M3, f, SIZES(4096, 128, 4096), TN, SCALES(BY_ROW, BY_ROW));
}

FUSED_TEST(gemm_scales, blocks_are_scaled_in_every_kernel)
{
    require_forms_on_sm_90a(1 << ANYBLAS_KERNEL_WARPGROUP | FORM_CLUSTER);
    const formula *f = &no_formula;
    OFFER_TO_EVERY_FORM(CASE_E4M3, f, SIZES(139, 133, 272), TN, SCALES(BY_128X128, BY_1X128));
    OFFER_TO_EVERY_FORM(CASE_E5M2_TO_F32, f, SIZES(40, 9, 1300), TN, SCALES(BY_1X128, BY_1X128),
                        .batch = 2);
    OFFER(CASE_E4M3, &swiglu, SIZES(128, 40, 256), TN, SCALES(BY_128X128, BY_1X128),
          .alpha = 0x1p-4);
    OFFER(CASE_E4M3, &gate_with_everything, SIZES(67, 35, 144), TN, SCALES(BY_1X128, BY_128X128));
    OFFER(CASE_E4M3, &quantised, SIZES(70, 33, 130), INTO(R_8F_E4M3), SCALES(BY_1X128, BY_1X128));
    OFFER(CASE_MIXED_TO_F32, f, SIZES(33, 20, 140), TN, SCALES(BY_1X128, BY_1X128), .random = true);
    OFFER(CASE_E4M3, f, SIZES(20, 20, 0), SCALES(BY_1X128, BY_128X128), .beta = 2);
    OFFER_LARGE(CASE_E4M3, f, SIZES(2500, 2700, 400), TN, SCALES(BY_128X128, BY_1X128));
    OFFER_LARGE(CASE_E4M3, f, SIZES(2048, 2560, 384), TN, SCALES(BY_1X128, BY_128X128));
    OFFER_LARGE(CASE_E4M3, f, SIZES(4096, 128, 4096), TN, SCALES(BY_128X128, BY_1X128));
}

/* A side has more than one block only where its scales come in blocks of rows. */
FUSED_TEST(gemm_scales, every_pairing_is_right)
{
    enum { KINDS = BY_128X128 + 1 };
    random_source source = random_start(21);
    for (unsigned pair = 0; pair < KINDS * KINDS; pair++) {
        const scale_kind a = pair / KINDS, b = pair % KINDS;
        if (MAX(a, b) < BY_1X128)
            continue;
        const unsigned turn = pair + (unsigned)(test_seed() % SCALE_ORDERS);
        fused_case c = {CASE_E4M3, &no_formula, TN, .batch = 1 + pair % 2};
        c.m = random_between(&source, 1, 20) + (a == BY_128X128 ? 128 : 0);
        c.n = random_between(&source, 1, 20) + (b == BY_128X128 ? 128 : 0);
        c.k = random_between(&source, 129, 270);
        c.scale_a = (scale_case){a, turn % SCALE_ORDERS, .shared = turn % 5 == 0};
        c.scale_b = (scale_case){b, turn / 2 % SCALE_ORDERS, .shared = turn % 7 == 0};
        offer_case(pair % 3 ? c : vary_case(c, &source));
    }
}

FUSED_TEST(gemm_scales, groups_have_their_own)
{
    static const int32_t ends[] = {5, 5, 76, 90}, many_ends[] = {700, 700, 1531, 1540, 2900};
    const formula *f = &no_formula;
    OFFER_TO_EVERY_FORM(CASE_E4M3, f, SIZES(136, 93, 144), TN, GROUPS(ALONG_N, ends),
                        SCALES(BY_128X128, BY_1X128));
    OFFER(CASE_E4M3, &swiglu, SIZES(128, 90, 144), TN, GROUPS(ALONG_N, ends), .alpha = 0x1p-4,
          .scale_a = {.kind = BY_128X128}, .scale_b = {BY_1X128, .order = SCALES_ALONG_ROWS});
    OFFER(CASE_E4M3, f, SIZES(70, 93, 48), TN, GROUPS(ALONG_N, ends), SCALES(BY_ROW, BY_ROW));
    OFFER(CASE_BF16, f, SIZES(70, 90, 24), GROUPS(ALONG_N, ends), SCALES(BY_PRODUCT, BY_PRODUCT));
    OFFER(CASE_E4M3, f, SIZES(70, 35, 93), TN, GROUPS(ALONG_K, ends), SCALES(BY_ROW, BY_ROW));
    OFFER_LARGE(CASE_E4M3, f, SIZES(2048, 3000, 384), TN, GROUPS(ALONG_N, many_ends),
                SCALES(BY_128X128, BY_1X128));
}

/* On sm_90a a warpgroup kernel takes these only once they have been transposed. */
FUSED_TEST(gemm_scales, bytes_may_have_any_operations)
{
    static const int32_t ends[] = {5, 5, 32};
    require_forms_on_sm_90a(1 << ANYBLAS_KERNEL_WARPGROUP);
    for (int i = 0; i < 3; i++) {
        const anyblasOperation_t a = i == 2 ? ANYBLAS_OP_T : ANYBLAS_OP_N;
        const anyblasOperation_t b = i == 0 ? ANYBLAS_OP_N : ANYBLAS_OP_T;
        OFFER_TO_EVERY_FORM(CASE_E4M3, &kept_input, SIZES(70, 35, 140), .transa = a, .transb = b,
                            SCALES(BY_128X128, BY_1X128), .alpha = 0x1p-4);
        OFFER(CASE_I8, &gate_with_everything, SIZES(48, 32, 48), .transa = a, .transb = b,
              INTO(R_16BF), SCALES(BY_ROW, BY_ROW));
        OFFER(CASE_MIXED_TO_F32, &swiglu, SIZES(48, 32, 48), .transa = a, .transb = b,
              GROUPS(ALONG_N, ends), .alpha = 0x1p-4);
    }
}

FUSED_TEST(gemm_scales, a_zero_alpha_ignores_them)
{
    for (int on_device = 0; on_device < 2; on_device++) {
        const fused_case c = {CASE_E4M3,          &no_formula, SIZES(72, 72, 32),          TN,
                              .zero_alpha = true, .beta = 2,   .device_scalars = on_device};
        for (scale_kind kind = BY_PRODUCT; kind <= BY_1X128; kind++) {
            fused_case scaled = c;
            scaled.scale_a.kind = scaled.scale_b.kind = kind;
            offer_case(scaled);
        }
    }
}

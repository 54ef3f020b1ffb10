/* Formulas, element by element: their names, operands, types and masks. */
#include "tests/support/fused/fixture.h"

#include <math.h>

/* Alpha brings x to where activations bend. */
FUSED_TEST(gemm_epilogues, a_formula_runs_in_every_kernel)
{
    require_forms_on_sm_90a(1 << ANYBLAS_KERNEL_WARPGROUP | 1 << ANYBLAS_KERNEL_MMA |
                            1 << ANYBLAS_KERNEL_STREAMING | 1 << ANYBLAS_KERNEL_PACKED |
                            1 << ANYBLAS_KERNEL_TILED | FORM_SPLIT | FORM_SLICED | FORM_CLUSTER |
                            FORM_PING_PONG | FORM_WGMMA_EMULATED | FORM_WARPS_DIVIDE_M |
                            FORM_WARPS_DIVIDE_N);
    const formula *f = &gelu_and_residual;
    OFFER_TO_EVERY_FORM(CASE_BF16, f, SIZES(203, 141, 72), TN, .alpha = 0x1p-4);
    OFFER_TO_EVERY_FORM(CASE_F16, f, SIZES(70, 9, 1100), TN, .alpha = 0x1p-6, .batch = 2);
    OFFER_TO_EVERY_FORM(CASE_F32, f, SIZES(75, 66, 70), .random = true);
    OFFER_TO_EVERY_FORM(CASE_F32, f, SIZES(5, 7, 6), .batch = 67, .inputs = PLACED_TIGHT);
    OFFER(CASE_F64, f, SIZES(45, 37, 30), NT, .random = true);
    OFFER(CASE_TF32, f, SIZES(70, 40, 36), TN, .random = true);
    OFFER(CASE_F16_HALF_SCALARS, f, SIZES(70, 40, 36), .alpha = 0.25, .device_scalars = true);
    OFFER_LARGE(CASE_BF16, f, SIZES(3003, 3901, 136), TN, .alpha = 0x1p-4);
    OFFER_LARGE(CASE_F32, f, SIZES(2100, 2203, 100), .random = true);
    OFFER_LARGE(CASE_BF16, f, SIZES(4096, 24, 4096), TN, .alpha = 0x1p-7);
}

/* On sm_90a the aligned ones leave by TMA, and the others through shared memory. */
FUSED_TEST(gemm_epilogues, operands_broadcast)
{
    const formula *f = &every_broadcast;
    OFFER_TO_EVERY_FORM(CASE_BF16, f, SIZES(256, 128, 32), TN, .batch = 2);
    OFFER(CASE_BF16_TO_F32, f, SIZES(131, 77, 40), .batch = 2, .outputs = PLACED_BACKWARD);
    OFFER(CASE_F16, f, SIZES(131, 77, 40), .batch = 2, .operands = PLACED_SKEWED);
    OFFER(CASE_F16, f, SIZES(128, 64, 40), .batch = 2, .operands = PLACED_TIGHT);
    OFFER(CASE_BF16, f, SIZES(67, 77, 40), .batch = 2, .outputs = PLACED_SKEWED);
    OFFER(CASE_F32, f, SIZES(35, 21, 9), .batch = 3, .pointers = true, .inputs = PLACED_SKEWED);
    OFFER(CASE_F64, f, SIZES(1, 50, 33), .batch = 2);
    OFFER(CASE_F32, f, SIZES(50, 1, 33), .batch = 2);
    OFFER_LARGE(CASE_F16, f, SIZES(1024, 1280, 64), .batch = 5);
}

static estimate fan_out(element *e)
{
    e->at[0] = e->at[1] = e->at[2] = times(e->x, exactly(1.0625));
    e->at[3] = minus(e->at[0], e->x);
    return plus(e->at[1], e->at[3]);
}

/* Were `narrow` seen after its rounding, `rest` would differ. */
static const formula several_outputs = {
    "narrow = x * 1.0625; half = narrow; full = half; rest = narrow - x; half + rest", fan_out,
    .operands = {{"narrow", ANYBLAS_R_16BF, .use = IS_ASSIGNED},
                 {"half", ANYBLAS_R_16F, .use = IS_ASSIGNED},
                 {"full", ANYBLAS_R_32F, .use = IS_ASSIGNED},
                 {"rest", ANYBLAS_R_32F, .use = IS_ASSIGNED}}};

static estimate accumulate(element *e)
{
    e->at[0] = plus(e->at[0], e->x);
    return minus(times(e->at[0], exactly(2)), e->at[1]);
}

static const formula in_place = {
    "stream = stream + x; 2 * stream - old", accumulate,
    .operands = {{"stream", LIKE_BIAS, .use = IS_UPDATED}, {"old", .use = IS_OLD_RESULT}}};

static estimate store_aside(element *e)
{
    return e->at[0] = e->x;
}

static const formula only_aside = {"aside = x", store_aside, .has_no_result = true,
                                   .operands = {{"aside", ANYBLAS_R_16F, .use = IS_ASSIGNED}}};

FUSED_TEST(gemm_epilogues, operands_are_assigned)
{
    OFFER_TO_EVERY_FORM(CASE_BF16, &several_outputs, SIZES(139, 133, 40), TN);
    OFFER_TO_EVERY_FORM(CASE_F16, &in_place, SIZES(136, 70, 264), TN, .batch = 2);
    OFFER(CASE_F32, &several_outputs, SIZES(37, 29, 20), .batch = 2, .operands = PLACED_SKEWED);
    OFFER(CASE_BF16, &in_place, SIZES(77, 70, 20), .apart = true, .outputs = PLACED_SKEWED);
    OFFER(CASE_BF16, &kept_input, SIZES(128, 128, 64), .random = true);
    OFFER(CASE_F16, &only_aside, SIZES(130, 70, 24), .batch = 2);
    OFFER_LARGE(CASE_BF16, &several_outputs, SIZES(2500, 2700, 72), TN);
    OFFER_LARGE(CASE_F16, &in_place, SIZES(2560, 3072, 136));
}

static estimate hide_names(element *e)
{
    return plus(times(e->x, e->at[0]), minus(e->at[1], e->at[2]));
}

static const formula hiding = {"x * gate + (c - up)", hide_names,
                               .operands = {{"gate", LIKE_X, .broadcast = ANYBLAS_PER_ROW},
                                            {"c", LIKE_X, .broadcast = ANYBLAS_PER_COLUMN},
                                            {"up", LIKE_X, .broadcast = ANYBLAS_PER_PRODUCT}}};

static estimate normalise(element *e)
{
    return times(erf_of(e->x), rsqrt_of(plus(abs_of(e->at[0]), exactly(1))));
}

static const formula other_functions = {
    "erf(x) * rsqrt(abs(norm) + 1)", normalise,
    .operands = {{"norm", LIKE_X, .broadcast = ANYBLAS_PER_COLUMN}}};

FUSED_TEST(gemm_epilogues, names_mean_what_is_documented)
{
    const formula *f = &scaled_plus_c;
    OFFER_TO_EVERY_FORM(CASE_BF16, f, SIZES(133, 70, 136), TN, .beta = -2, .apart = true);
    for (int on_device = 0; on_device <= 1; on_device++) {
        OFFER(CASE_BF16, f, SIZES(136, 72, 24), .device_scalars = on_device);
        OFFER(CASE_F32, f, SIZES(33, 19, 600), .device_scalars = on_device);
        OFFER(CASE_F16, f, SIZES(136, 72, 24), .beta = 3, .device_scalars = on_device);
        OFFER(CASE_BF16, f, SIZES(72, 72, 24), .beta = 1, .zero_alpha = true,
              .device_scalars = on_device);
    }
    OFFER(CASE_F64, f, SIZES(30, 20, 9), .beta = 2, .batch = 2, .pointers = true, .apart = true);
    OFFER(CASE_BF16, &every_broadcast, SIZES(70, 33, 0), .batch = 2);
    OFFER(CASE_F32, f, SIZES(70, 33, 0), .beta = 2);
    OFFER(CASE_F32, &hiding, SIZES(40, 33, 8));
    OFFER(CASE_BF16_TO_F32, &other_functions, SIZES(72, 64, 16), .random = true);
}

FUSED_TEST(gemm_epilogues, a_gate_pairs_the_halves_of_a)
{
    require_forms_on_sm_90a(1 << ANYBLAS_KERNEL_WARPGROUP | 1 << ANYBLAS_KERNEL_MMA |
                            1 << ANYBLAS_KERNEL_TILED | FORM_CLUSTER | FORM_PING_PONG);
    const formula *all = &gate_with_everything;
    OFFER_TO_EVERY_FORM(CASE_BF16, &swiglu, SIZES(139, 133, 40), TN, .alpha = 0x1p-3);
    OFFER_TO_EVERY_FORM(CASE_F16, all, SIZES(40, 11, 520), .batch = 2, .beta = 2);
    OFFER_TO_EVERY_FORM(CASE_F32, &swiglu, SIZES(45, 37, 70), .random = true);
    OFFER(CASE_BF16, &swiglu, SIZES(128, 128, 64), .alpha = 0x1p-3, .batch = 2);
    OFFER(CASE_BF16, &swiglu, SIZES(67, 70, 33), .inputs = PLACED_SKEWED, .random = true);
    OFFER(CASE_E4M3, &swiglu, SIZES(72, 70, 48), TN, .outputs = PLACED_SKEWED, .alpha = 0x1p-3);
    OFFER(CASE_F32, all, SIZES(3, 4, 5), .batch = 70, .pointers = true);
    OFFER(CASE_F64, all, SIZES(1, 20, 17), NT);
    OFFER(CASE_BF16, all, SIZES(20, 20, 0), .beta = 1);
    OFFER_LARGE(CASE_BF16, &swiglu, SIZES(2824, 2300, 136), TN, .alpha = 0x1p-4);
    OFFER_LARGE(CASE_F16, &swiglu, SIZES(3584, 16, 2048), TN, .alpha = 0x1p-6);
}

/* Ties, the largest values and what lies beyond, and the least, of the 8- and 16-bit types. */
static double edge_value(int64_t index)
{
    static const double sizes[] = {
        0,        0.5,       1.5,       2.5,     1.0625,     1.1875,    1.125,    1.375, 0x1.01p0,
        0x1.03p0, 0x1.002p0, 0x1.006p0, 126.5,   127.5,      128.5,     300,      448,   464,
        465,      57344,     61440,     65519,   65520,      1e30,      INFINITY, NAN,   0x1p-9,
        0x1p-10,  0x3p-10,   0x1p-16,   0x1p-17, 0x1.01p-17, 0x1.1001p0};
    const double size = sizes[index % COUNT_OF(sizes)];
    return index / COUNT_OF(sizes) % 2 ? -size : size;
}

static estimate narrow_every_way(element *e)
{
    for (int i = 1; i <= 6; i++)
        e->at[i] = e->at[0];
    return plus(e->x, e->at[0]);
}

static const formula narrowing = {
    "a = edge; b = edge; h = edge; bf = edge; i = edge; flag = edge; x + edge", narrow_every_way,
    .operands = {{"edge", ANYBLAS_R_32F, .values = edge_value},
                 {"a", ANYBLAS_R_8F_E4M3, .use = IS_ASSIGNED},
                 {"b", ANYBLAS_R_8F_E5M2, .use = IS_ASSIGNED},
                 {"h", ANYBLAS_R_16F, .use = IS_ASSIGNED},
                 {"bf", ANYBLAS_R_16BF, .use = IS_ASSIGNED},
                 {"i", ANYBLAS_R_8I, .use = IS_ASSIGNED},
                 {"flag", ANYBLAS_R_1U, .use = IS_ASSIGNED}}};

static double every_e4m3(int64_t index)
{
    return value_read(ANYBLAS_R_8F_E4M3, &(uint8_t){(uint8_t)(index % 257)}, 0);
}

static double every_e5m2(int64_t index)
{
    return value_read(ANYBLAS_R_8F_E5M2, &(uint8_t){(uint8_t)(index % 257)}, 0);
}

static double every_int8(int64_t index)
{
    return (double)(index % 256 - 128);
}

static estimate widen(element *e)
{
    for (int i = 0; i < 3; i++)
        e->at[3 + i] = e->at[i];
    e->at[5] = times(e->at[2], exactly(0.5));
    return e->x;
}

/* Were `i` read as an integer, its half would be whole. */
static const formula widening = {"from_a = a; from_b = b; from_i = i / 2; x", widen,
                                 .operands = {{"a", ANYBLAS_R_8F_E4M3, .values = every_e4m3},
                                              {"b", ANYBLAS_R_8F_E5M2, .values = every_e5m2},
                                              {"i", ANYBLAS_R_8I, .values = every_int8},
                                              {"from_a", ANYBLAS_R_16BF, .use = IS_ASSIGNED},
                                              {"from_b", ANYBLAS_R_32F, .use = IS_ASSIGNED},
                                              {"from_i", ANYBLAS_R_16F, .use = IS_ASSIGNED}}};

static estimate mix_widths(element *e)
{
    e->at[3] = plus(times(e->x, exactly(0.25)), e->at[0]);
    e->at[4] = times(plus(e->x, e->at[1]), e->at[2]);
    return e->x;
}

static const formula wide_operands = {
    "whole = x * 0.25 + count; precise = (x + half) * fine; x", mix_widths,
    .operands = {{"count", ANYBLAS_R_32I, .broadcast = ANYBLAS_PER_ROW},
                 {"half", ANYBLAS_R_16F, .broadcast = ANYBLAS_PER_COLUMN},
                 {"fine", ANYBLAS_R_64F, .broadcast = ANYBLAS_PER_ELEMENT},
                 {"whole", ANYBLAS_R_32I, .use = IS_ASSIGNED},
                 {"precise", ANYBLAS_R_64F, .use = IS_ASSIGNED}}};

static estimate add_small_vectors(element *e)
{
    return plus(plus(times(e->x, e->at[0]), e->at[1]), e->at[2]);
}

static const formula narrow_vectors = {
    "x * a + b + i", add_small_vectors,
    .operands = {{"a", ANYBLAS_R_8F_E4M3, .broadcast = ANYBLAS_PER_ROW},
                 {"b", ANYBLAS_R_8F_E5M2, .broadcast = ANYBLAS_PER_PRODUCT},
                 {"i", ANYBLAS_R_8I, .broadcast = ANYBLAS_PER_COLUMN}}};

FUSED_TEST(gemm_epilogues, operands_have_any_type)
{
    static const formula *const formulas[] = {&narrowing, &widening, &wide_operands,
                                              &narrow_vectors};
    for (int i = 0; i < COUNT_OF(formulas); i++) {
        if (formulas[i] == &wide_operands && !device_has_type(CASE_F64))
            continue;
        OFFER(CASE_BF16, formulas[i], SIZES(131, 66, 16), TN, .batch = 1 + i % 2);
        OFFER(CASE_F32, formulas[i], SIZES(37, 18, 9), .operands = PLACED_SKEWED, .random = true);
    }
    OFFER(CASE_F64, &wide_operands, SIZES(37, 18, 9), .random = true);
    OFFER(CASE_F64, &narrow_vectors, SIZES(37, 18, 9), .random = true);
}

static estimate add_integers(element *e)
{
    return plus(plus(times(e->x, exactly(3)), e->at[0]), e->c);
}

static const formula on_integers = {"x * 3 + bias + c", add_integers, .has_c = true,
                                    .operands = {{"bias", LIKE_X, .broadcast = ANYBLAS_PER_ROW}}};

/* The sums of random int8 need more bits than an f32 has, once alpha is 999. */
FUSED_TEST(gemm_epilogues, results_have_any_type)
{
    OFFER_TO_EVERY_FORM(CASE_I8, &on_integers, SIZES(70, 67, 144), TN, .alpha = 999, .beta = 2,
                        .random = true);
    OFFER_TO_EVERY_FORM(CASE_E4M3, &quantised, SIZES(133, 70, 48), TN, INTO(R_8F_E4M3), .alpha = 4);
    OFFER(CASE_I8, &gelu_and_residual, SIZES(136, 70, 48), TN, INTO(R_16BF), .alpha = 0x1p-14,
          .random = true);
    OFFER(CASE_I8, &scaled_plus_c, SIZES(70, 33, 48), TN, INTO(R_8I), .alpha = 0.5, .beta = 2);
    OFFER(CASE_I8, &bias_and_relu, SIZES(70, 33, 48), INTO(R_8I), .alpha = 2);
    OFFER(CASE_I8, &no_formula, SIZES(33, 20, 700), TN, INTO(R_32F), .random = true, .beta = 1);
    OFFER(CASE_E4M3, &bias_and_relu, SIZES(144, 64, 32), TN, INTO(R_8F_E5M2), .alpha = 1024);
    OFFER(CASE_MIXED_TO_F16, &no_formula, SIZES(35, 20, 32), INTO(R_8F_E4M3), .alpha = 8, .beta = 1,
          .outputs = PLACED_SKEWED);
    OFFER(CASE_BF16, &narrowing, SIZES(70, 33, 16), INTO(R_8F_E5M2));
    OFFER(CASE_F16, &narrowing, SIZES(70, 33, 16), INTO(R_8I), .outputs = PLACED_TIGHT);
    OFFER(CASE_F32, &kept_input, SIZES(70, 66, 64), INTO(R_16BF), .random = true);
    OFFER(CASE_BF16, &scaled_plus_c, SIZES(136, 66, 32), INTO(R_16F), .beta = 1);
    OFFER_LARGE(CASE_E4M3, &quantised, SIZES(2500, 2700, 160), TN, INTO(R_8F_E4M3));
}

/* Only a matrix of C's very type may take C's way, by TMA. */
FUSED_TEST(gemm_epilogues, operands_of_cs_size_keep_their_own_type)
{
    static const anyblasDataType_t pairs[][2] = {{ANYBLAS_R_16BF, ANYBLAS_R_16F},
                                                 {ANYBLAS_R_16F, ANYBLAS_R_16BF},
                                                 {ANYBLAS_R_32F, ANYBLAS_R_32I},
                                                 {ANYBLAS_R_8F_E4M3, ANYBLAS_R_8F_E5M2},
                                                 {ANYBLAS_R_8F_E5M2, ANYBLAS_R_8F_E5M2}};
    static formula uses[COUNT_OF(pairs)][2];
    for (int i = 0; i < 2 * COUNT_OF(pairs); i++) {
        formula *f = &uses[i / 2][i % 2];
        *f = i % 2 ? kept_input : gelu_and_residual;
        f->operands[1].type = (int)pairs[i / 2][1];
        OFFER(CASE_BF16, f, SIZES(144, 136, 32), TN, .has_output = true, .output = pairs[i / 2][0],
              .alpha = 0.25);
    }
}

FUSED_TEST(gemm_epilogues, bytes_leave_by_tma)
{
    require_forms_on_sm_90a(1 << ANYBLAS_KERNEL_WARPGROUP);
    OFFER_TO_EVERY_FORM(CASE_E4M3, &bias_and_relu, SIZES(400, 150, 32), TN, INTO(R_8F_E4M3),
                        .alpha = 8);
    OFFER_TO_EVERY_FORM(CASE_I8, &scaled_plus_c, SIZES(272, 140, 32), TN, INTO(R_8I), .beta = 2);
    OFFER(CASE_BF16, &swiglu, SIZES(272, 140, 32), TN, INTO(R_8F_E5M2), .alpha = 0x1p-4);
    OFFER_LARGE(CASE_E4M3, &no_formula, SIZES(4000, 2700, 160), TN, INTO(R_8F_E4M3));
    OFFER_LARGE(CASE_BF16, &scaled_plus_c, SIZES(3008, 2700, 160), TN, INTO(R_8F_E5M2));
}

FUSED_TEST(gemm_epilogues, masks_are_written_and_read)
{
    static const formula *const formulas[] = {&relu_with_mask, &masked_gradient};
    for (int i = 0; i < COUNT_OF(formulas); i++) {
        OFFER_TO_EVERY_FORM(CASE_BF16, formulas[i], SIZES(139, 37, 136), TN);
        OFFER(CASE_F16, formulas[i], SIZES(128, 64, 16), .batch = 2, .operands = PLACED_TIGHT);
        OFFER(CASE_F32, formulas[i], SIZES(49, 30, 20), .batch = 2, .operands = PLACED_SKEWED);
        OFFER(CASE_F32, formulas[i], SIZES(5, 3, 4), .batch = 70, .operands = PLACED_TIGHT);
        OFFER(CASE_F64, formulas[i], SIZES(17, 9, 300), .random = true);
        OFFER_LARGE(CASE_BF16, formulas[i], SIZES(2501, 2700, 72), TN);
    }
}

/* Evenly where they bend, then ever further out. */
static double argument(int64_t index)
{
    static const double edges[] = {0, INFINITY, -INFINITY, NAN, 1e-30, -1e-30, 3e38, -3e38};
    const int64_t i = index % 4099;
    if (i < COUNT_OF(edges))
        return edges[i];
    return i < 3900 ? (double)(i - 1950) / 199 : (i % 2 ? -1 : 1) * pow(1.09, (double)(i - 3880));
}

static estimate activate(element *e)
{
    e->at[1] = gelu_of(e->at[0]), e->at[2] = gelu_tanh_of(e->at[0]);
    e->at[3] = silu_of(e->at[0]), e->at[4] = sigmoid_of(e->at[0]);
    return e->x;
}

static const formula activations = {"a = gelu(v); b = gelu_tanh(v); s = silu(v); t = sigmoid(v); x",
                                    activate,
                                    .operands = {{"v", LIKE_X, .values = argument},
                                                 {"a", LIKE_X, .use = IS_ASSIGNED},
                                                 {"b", LIKE_X, .use = IS_ASSIGNED},
                                                 {"s", LIKE_X, .use = IS_ASSIGNED},
                                                 {"t", LIKE_X, .use = IS_ASSIGNED}}};

FUSED_TEST(gemm_epilogues, quick_activations_are_as_accurate_as_promised)
{
    OFFER(CASE_BF16_TO_F32, &activations, SIZES(72, 64, 8), .operands = PLACED_TIGHT);
}

FUSED_TEST(gemm_epilogues, seeded_mixtures_are_right)
{
    static const formula *const formulas[] = {
        &gelu_and_residual, &every_broadcast, &kept_input,      &swiglu,    &gate_with_everything,
        &relu_with_mask,    &masked_gradient, &several_outputs, &every_sum, &every_maximum};
    static const case_type types[] = {CASE_F32,         CASE_TF32, CASE_F16,  CASE_BF16,
                                      CASE_BF16_TO_F32, CASE_F64,  CASE_E4M3, CASE_MIXED_TO_F32};
    random_source source = random_start(20);
    for (int i = 0; i < count_mixtures(); i++) {
        fused_case c = {.type = DRAW(types, &source), .alpha = 0.25};
        c.formula = DRAW(formulas, &source);
        c.m = random_between(&source, 1, 150);
        c.n = random_between(&source, 1, 100);
        c.k = random_between(&source, 1, 80);
        c.batch = random_between(&source, 1, 2);
        offer_case(vary_case(c, &source));
    }
}

/* Sizes that suit TMA, with C and each matrix of a type of its own. */
FUSED_TEST(gemm_epilogues, seeded_types_are_right)
{
    static const formula *const formulas[] = {&gelu_and_residual, &every_broadcast, &kept_input,
                                              &swiglu, &scaled_plus_c};
    static const case_type inputs[] = {CASE_F32, CASE_F16, CASE_BF16, CASE_E4M3};
    static const anyblasDataType_t types[] = {ANYBLAS_R_32F, ANYBLAS_R_16F, ANYBLAS_R_16BF,
                                              ANYBLAS_R_8F_E4M3, ANYBLAS_R_8F_E5M2};
    static formula drawn[10];
    random_source source = random_start(22);
    for (formula *f = drawn; f < drawn + COUNT_OF(drawn); f++) {
        *f = *DRAW(formulas, &source);
        for (int i = 0; i < count_operands(f); i++)
            f->operands[i].type = (int)DRAW(types, &source);
        fused_case c = {DRAW(inputs, &source), f, TN, .alpha = 0.25, .has_output = true};
        c.output = DRAW(types, &source);
        c.m = (int64_t)16 * random_between(&source, 4, 18);
        c.n = random_between(&source, 60, 140);
        c.k = (int64_t)16 * random_between(&source, 1, 4);
        offer_case(c);
    }
}

FUSED_TEST(gemm_epilogues, formulas_run_in_fast_math)
{
    REQUIRE(anyblasSetMathMode(handle, ANYBLAS_FAST_MATH));
    require_forms_on_sm_90a(FORM_WGMMA_EMULATED);
    OFFER_TO_EVERY_FORM(CASE_F32, &gelu_and_residual, SIZES(76, 66, 72), TN, .alpha = 0x1p-4);
    OFFER(CASE_F32, &gate_with_everything, SIZES(68, 70, 64), .beta = 2);
}

/* The long sums take the mode's own splits. */
FUSED_TEST(gemm_epilogues, formulas_run_in_batch_invariant_math)
{
    REQUIRE(anyblasSetMathMode(handle, ANYBLAS_MATH_BATCH_INVARIANT));
    OFFER(CASE_BF16, &swiglu, SIZES(24, 19, 1100), TN, .alpha = 0x1p-6);
    OFFER(CASE_F32, &every_sum, SIZES(21, 9, 700), .batch = 2, .workspace = 1);
    OFFER(CASE_F16, &relu_with_mask, SIZES(37, 18, 600));
    OFFER(CASE_E4M3, &quantised, SIZES(33, 20, 600), TN, SCALES(BY_ROW, BY_ROW));
}

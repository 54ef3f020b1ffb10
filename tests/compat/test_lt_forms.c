/* cublasLtMatmul's epilogues, types, scales and batches, each against f64. */
#include "tests/compat/lt_reference.h"
#include "tests/compat/lt_run.h"

COMPAT_SUITE(lt_forms);

#define F16 ANYBLAS_R_16F
#define BF16 ANYBLAS_R_16BF
#define F32 ANYBLAS_R_32F
#define F64 ANYBLAS_R_64F
#define E4M3 ANYBLAS_R_8F_E4M3
#define E5M2 ANYBLAS_R_8F_E5M2
#define I8 ANYBLAS_R_8I
#define I32 ANYBLAS_R_32I

/* Ours must answer before it has the pointers, as XLA asks, and pass its own check. */
static void expect_early_answer(const lt_run *run)
{
    heuristic_result best, checked;
    cr_assert_eq(ask_heuristic(run, &best), ANYBLAS_STATUS_SUCCESS, "%s: %s", run->scene->form.name,
                 anyblasGetLastError());
    REQUIRE(CALL(&ours, cublasLtMatmulAlgoCheck, ours.handle, run->operation, run->layout[0],
                 run->layout[1], run->layout[2], run->layout[3], best.algorithm, &checked));
}

/* Returns whether it ran. cuBLAS may refuse a form, which is then named, but may not be wrong. */
static bool expect_form(const library *from, const lt_form *form)
{
    lt_scene s = make_scene(form);
    const lt_run run = describe_scene(from, &s);
    if (from == &ours)
        expect_early_answer(&run);
    give_pointers(&run);
    heuristic_result best;
    anyblasStatus_t status = ask_heuristic(&run, &best);
    if (status == ANYBLAS_STATUS_SUCCESS)
        status = run_matmul(&run, best.algorithm);
    const bool is_refusal =
        status == ANYBLAS_STATUS_NOT_SUPPORTED || status == ANYBLAS_STATUS_INVALID_VALUE;
    if (status == ANYBLAS_STATUS_SUCCESS) {
        predict_scene(&s, from);
        expect_scene(&s, from);
    } else if (from == &nvidias && is_refusal) {
        cr_log_info("cuBLAS refuses %s, with status %d", form->name, status);
    } else {
        cr_expect_fail("%s fails for %s, with status %d: %s", from->name, form->name, status,
                       anyblasGetLastError());
    }
    release_run(&run);
    free_scene(&s);
    return status == ANYBLAS_STATUS_SUCCESS;
}

static void expect_forms(const library *from, const lt_form *forms, int count)
{
    int ran = 0;
    for (const lt_form *f = forms; f < forms + count; f++)
        if (f->input != F64 || device_has_type(CASE_F64))
            ran += expect_form(from, f);
    if (ran == 0 && from == &nvidias)
        cr_skip_test("cuBLAS has none of these forms on this GPU");
}

/* clang-format off */

ON_BOTH(lt_forms, an_activation_keeps_what_its_gradient_needs)
{
    static const lt_form forms[] = {
        {"ReLU's mask", F32, F32, .epilogue = RELU | AUX, .m = 44, .n = 9, .k = 32},
        {"ReLU's masks with a bias", BF16, BF16, .epilogue = RELU | AUX | BIAS, .batch = 3,
         .beta = -1},
        {"GELU's input", F16, F16, .epilogue = GELU | AUX, .pointer_mode = DEVICE_SCALARS,
         .beta = 2, .in_place = true},
        {"GELU's inputs with a bias", F32, F32, .epilogue = GELU | AUX | BIAS, .batch = 2},
        {"GELU's input in another type", BF16, F32, .aux = STATED(BF16), .epilogue = GELU | AUX},
        {"GELU in f64", F64, F64, .epilogue = GELU | BIAS, .beta = 1},
    };
    expect_forms(from, forms, COUNT_OF(forms));
}

ON_BOTH(lt_forms, an_activations_gradient_may_be_summed_too)
{
    static const lt_form forms[] = {
        {"DRELU", F16, F16, .epilogue = DRELU, .beta = 1},
        {"DRELU_BGRAD", BF16, BF16, .epilogue = DRELU | BGRAD, .plain_a = true, .batch = 2},
        {"DGELU", F32, F32, .epilogue = DGELU, .batch = 2, .beta = -1},
        {"DGELU_BGRAD", BF16, BF16, .epilogue = DGELU | BGRAD, .plain_a = true},
        {"DGELU_BGRAD in f32 from f16", F16, F32, .aux = STATED(F16), .epilogue = DGELU | BGRAD},
        {"DGELU_BGRAD in f64", F64, F64, .epilogue = DGELU | BGRAD},
    };
    expect_forms(from, forms, COUNT_OF(forms));
}

ON_BOTH(lt_forms, either_factor_is_summed_along_k)
{
    static const lt_form forms[] = {
        {"BGRADA", BF16, BF16, .epilogue = BGRADA, .plain_a = true, .transposed_b = true},
        {"BGRADB", BF16, BF16, .epilogue = BGRADB, .plain_a = true, .transposed_b = true,
         .beta = 1, .in_place = true},
        {"BGRADA of a transposed batch", F32, F32, .epilogue = BGRADA, .batch = 3},
        {"BGRADB of a plain B", F32, F32, .epilogue = BGRADB, .pointer_mode = DEVICE_SCALARS},
        {"BGRADB by rows", F32, F32, .bias = STATED(F16), .epilogue = BGRADB, .by_rows = true},
        {"BGRADA with no k", F32, F32, .epilogue = BGRADA, .plain_a = true, .m = 16, .n = 8},
    };
    expect_forms(from, forms, COUNT_OF(forms));
}

ON_BOTH(lt_forms, a_bias_has_its_own_type_and_stride)
{
    static const lt_form forms[] = {
        {"a bias for each product", BF16, BF16, .epilogue = BIAS | RELU, .batch = 3},
        {"an f32 bias beside f16", F16, F16, .bias = STATED(F32), .epilogue = BIAS, .batch = 2,
         .shares_bias = true},
        {"fp8's usual bias beside f32", E4M3, F32, .bias = STATED(BF16), .knows_bias_type = true,
         .epilogue = BIAS},
        {"a bias with D by rows", F32, F32, .epilogue = BIAS | GELU, .by_rows = true, .beta = 1},
    };
    expect_forms(from, forms, COUNT_OF(forms));
}

ON_BOTH(lt_forms, d_may_be_fp8_with_scales_and_maxima)
{
    static const lt_form forms[] = {
        {"an e4m3 D", E4M3, E4M3, STATED(BF16), .bias = STATED(BF16), .knows_bias_type = true,
         .epilogue = BIAS, .scales_inputs = true},
        {"a scaled D with its amax", E4M3, E4M3, STATED(F16), .bias = STATED(F16),
         .knows_bias_type = true, .epilogue = BIAS | RELU, .scales_inputs = true, .scales_d = true,
         .has_amax = true},
        {"a scaled bf16 C beside an e4m3 D", E4M3, E4M3, STATED(BF16), .beta = 16, .batch = 2,
         .scales_c = true, .scales_d = true, .has_amax = true},
        {"an e5m2 D with a beta on the device", E5M2, E5M2, STATED(F16), .beta = 1,
         .pointer_mode = DEVICE_SCALARS},
        {"a scaled C beside bf16", E4M3, BF16, .beta = 1, .scales_c = true},
        {"an f16 aux beside fp8", E4M3, E4M3, STATED(F16), STATED(F16), STATED(F16),
         .epilogue = GELU | AUX | BIAS, .scales_inputs = true, .has_amax = true},
        {"a scaled e4m3 aux with its amax", E4M3, E4M3, STATED(F16), STATED(F16), STATED(E4M3),
         .epilogue = GELU | AUX | BIAS, .beta = 16, .scales_inputs = true, .scales_c = true,
         .scales_d = true, .scales_aux = true, .has_amax = true, .has_aux_amax = true},
        {"the amax of nothing", E4M3, E4M3, STATED(F16), .m = 16, .k = 16, .has_amax = true},
    };
    expect_forms(from, forms, COUNT_OF(forms));
}

ON_BOTH(lt_forms, int8_takes_float_scalars)
{
    static const lt_form forms[] = {
        {"an int8 D", I8, I8, .compute = ANYBLAS_COMPUTE_32I, .beta = 0.5},
        {"int8 with an f32 D", I8, F32, .beta = 1},
        {"an int8 D with a bias", I8, I8, .bias = STATED(F32), .knows_bias_type = true,
         .compute = ANYBLAS_COMPUTE_32I, .epilogue = BIAS | RELU},
        {"an int8 D with alpha by rows", I8, I8, .compute = ANYBLAS_COMPUTE_32I,
         .pointer_mode = VECTOR_AND_HOST, .batch = 2},
    };
    expect_forms(from, forms, COUNT_OF(forms));
}

ON_BOTH(lt_forms, alpha_and_beta_may_be_vectors)
{
    static const lt_form forms[] = {
        {"two vectors", F32, F32, .pointer_mode = TWO_VECTORS},
        {"two vectors of f16 by rows", F16, F16, .compute = ANYBLAS_COMPUTE_16F,
         .pointer_mode = TWO_VECTORS, .by_rows = true},
        {"a vector and no beta", BF16, BF16, .pointer_mode = VECTOR_AND_ZERO, .batch = 2},
        {"a vector for each product", F16, F16, .epilogue = BIAS, .pointer_mode = VECTOR_AND_HOST,
         .batch = 3, .beta = 2},
        {"a vector of i32", I8, I32, .compute = ANYBLAS_COMPUTE_32I,
         .pointer_mode = VECTOR_AND_HOST, .beta = 1},
    };
    expect_forms(from, forms, COUNT_OF(forms));
}

/* Three steps along k are padded to four, and each side has a short second block. */
#define BLOCKS .m = 144, .n = 132, .k = 384

ON_BOTH(lt_forms, fp8_is_scaled_by_rows_or_blocks)
{
    static const lt_form forms[] = {
        {"outer vectors", E4M3, BF16, .scale_mode = {OUTER_VECTOR, OUTER_VECTOR}, .epilogue = BIAS,
         .beta = 1},
        {"outer vectors by rows", E4M3, F32, .scale_mode = {OUTER_VECTOR, OUTER_VECTOR},
         .by_rows = true},
        {"1x128 and 1x128", E4M3, F32, .scale_mode = {VECTORS_OF_128, VECTORS_OF_128}, BLOCKS},
        {"1x128 and 128x128", E4M3, BF16, .scale_mode = {VECTORS_OF_128, BLOCKS_OF_128}, BLOCKS,
         .epilogue = BIAS},
        {"128x128 and 1x128", E4M3, F32, .scale_mode = {BLOCKS_OF_128, VECTORS_OF_128}, BLOCKS,
         .beta = 1},
    };
    expect_forms(from, forms, COUNT_OF(forms));
}

ON_BOTH(lt_forms, a_batch_may_be_arrays_of_pointers)
{
    static const lt_form forms[] = {
        {"pointers", F32, F32, .batch_mode = POINTERS, .batch = 3, .beta = 1, .in_place = true},
        {"pointers to a D apart", BF16, BF16, .batch_mode = POINTERS, .batch = 2, .beta = -1},
        {"pointers to fp8", E4M3, E4M3, STATED(BF16), .batch_mode = POINTERS, .batch = 2,
         .scales_inputs = true, .scales_d = true},
    };
    expect_forms(from, forms, COUNT_OF(forms));
}

/* Each size falls by 16 from group to group, so the fourth has no k, and the fifth nothing. */
#define GROUPS .batch_mode = GROUPED, .batch = 5, .m = 80, .n = 56, .k = 48

ON_BOTH(lt_forms, groups_have_their_sizes_on_the_device)
{
    static const lt_form forms[] = {
        {"groups", BF16, BF16, GROUPS, .beta = 1},
        {"groups with 64-bit sizes", F16, F32, GROUPS, .plain_a = true, .transposed_b = true,
         .has_wide_sizes = true, .beta = 2, .in_place = true},
        {"groups with their own scalars", BF16, BF16, GROUPS, .pointer_mode = DEVICE_SCALARS,
         .lists_scalars = true},
        {"groups with their own scales", E4M3, BF16, GROUPS,
         .scale_mode = {SCALE_PER_GROUP, SCALE_PER_GROUP}},
        {"groups by rows", E4M3, F32, GROUPS, .epilogue = RELU, .by_rows = true,
         .scale_mode = {SCALE_PER_GROUP, ONE_SCALE}, .scales_inputs = true},
    };
    if (!has_groups(from))
        cr_skip_test("it needs a cuBLAS with grouped layouts");
    expect_forms(from, forms, COUNT_OF(forms));
}

static const lt_form lacking[] = {
    {"an aux with D by rows", F32, F32, .epilogue = GELU | AUX, .by_rows = true},
    {"two activations", F32, F32, .epilogue = GELU | RELU},
    {"a bias and its gradient", F32, F32, .epilogue = BIAS | BGRADA},
    {"a sum of fp8", E4M3, BF16, .epilogue = BGRADA},
    {"an f64 bias beside f32", F32, F32, .bias = STATED(F64), .epilogue = BIAS},
    {"ReLU of integers", I8, I32, .compute = ANYBLAS_COMPUTE_32I, .epilogue = RELU},
    {"a scaled bf16 D", E4M3, BF16, .scales_d = true},
    {"scaled f16", F16, F16, .scales_inputs = true},
    {"a batch of outer vectors", E4M3, BF16, .scale_mode = {OUTER_VECTOR, OUTER_VECTOR}, .batch = 2},
    {"a scale for each product", E4M3, BF16, .scale_mode = {SCALE_PER_GROUP}, .batch = 2},
    {"pointers with a bias", F32, F32, .epilogue = BIAS, .batch_mode = POINTERS, .batch = 2},
    {"groups with block scales", E4M3, BF16, GROUPS, .scale_mode = {VECTORS_OF_128, BLOCKS_OF_128}},
    {"a batch with its own scalars", F32, F32, .pointer_mode = DEVICE_SCALARS, .batch = 2,
     .lists_scalars = true},
};

/* Each has one attribute, of 8 bytes, set wrongly. */
static const struct {
    lt_form form;
    int attribute;
    int64_t value;
} mistakes[] = {
    {{"no aux", F32, F32, .epilogue = GELU | AUX}, AUX_POINTER, 0},
    {{"no ld for a mask", F32, F32, .epilogue = RELU | AUX}, AUX_LD, 0},
    {{"a ragged ld for a mask", F32, F32, .epilogue = RELU | AUX}, AUX_LD, 49},
    {{"no room for DRELU's sums", F32, F32, .epilogue = DRELU | BGRAD}, BIAS_POINTER, 0},
    {{"no room for A's sums", F32, F32, .epilogue = BGRADA}, BIAS_POINTER, 0},
    {{"B's sums misaligned", F32, F32, .epilogue = BGRADB}, BIAS_POINTER, 2},
    {{"A's sums overlapping", F32, F32, .epilogue = BGRADA, .batch = 2}, BIAS_STRIDE, 47},
    {{"A's sums beside a short D", F32, F32, .epilogue = BGRADA}, LEADING_DIMENSION, 47},
};

/* clang-format on */

Test(lt_forms, what_we_lack_is_not_supported_and_touches_nothing)
{
    capture_stderr();
    for (const lt_form *f = lacking; f < lacking + COUNT_OF(lacking); f++) {
        lt_scene s = make_scene(f);
        const lt_run run = describe_scene(&ours, &s);
        give_pointers(&run);
        heuristic_result best;
        cr_expect_eq(ask_heuristic(&run, &best), ANYBLAS_STATUS_NOT_SUPPORTED, "%s", f->name);
        cr_expect_eq(run_matmul(&run, NULL), ANYBLAS_STATUS_NOT_SUPPORTED, "%s", f->name);
        expect_scene(&s, &ours);
        release_run(&run);
        free_scene(&s);
    }
    buffer said = captured_stderr();
    buffer_free(&said);
}

Test(lt_forms, a_mistake_is_invalid_and_touches_nothing)
{
    for (int i = 0; i < COUNT_OF(mistakes); i++) {
        lt_scene s = make_scene(&mistakes[i].form);
        const lt_run run = describe_scene(&ours, &s);
        give_pointers(&run);
        if (mistakes[i].attribute == LEADING_DIMENSION)
            SET_LAYOUT(&run, THE_D, LEADING_DIMENSION, int64_t, mistakes[i].value);
        else
            SET_OPERATION(&run, mistakes[i].attribute, int64_t, mistakes[i].value);
        cr_expect_eq(run_matmul(&run, NULL), ANYBLAS_STATUS_INVALID_VALUE, "%s", s.form.name);
        expect_scene(&s, &ours);
        release_run(&run);
        free_scene(&s);
    }
}

Test(lt_forms, an_empty_batch_writes_no_maximum)
{
    lt_scene s =
        make_scene(&(lt_form){"an empty batch", E4M3, E4M3, STATED(F16), .has_amax = true});
    const lt_run run = describe_scene(&ours, &s);
    give_pointers(&run);
    for (int i = 0; i < 4; i++)
        SET_LAYOUT(&run, i, BATCH_COUNT, int32_t, 0);
    REQUIRE(run_matmul(&run, NULL));
    expect_scene(&s, &ours);
    release_run(&run);
    free_scene(&s);
}

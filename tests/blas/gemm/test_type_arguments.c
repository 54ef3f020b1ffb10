/* Which combinations of types exist, and the checks that depend on the type. */
#include "tests/interpreter/interpreter.h"
#include "tests/support/fixture.h"

DEVICE_SUITE(gemm_type_arguments);

/* The table in gemm.h. */
static bool is_documented(anyblasDataType_t input, anyblasDataType_t output,
                          anyblasComputeType_t compute)
{
    const bool is_f32 = input == ANYBLAS_R_32F || input == ANYBLAS_C_32F;
    const bool is_half = input == ANYBLAS_R_16F || input == ANYBLAS_R_16BF;
    switch (compute) {
    case ANYBLAS_COMPUTE_16F:
    case ANYBLAS_COMPUTE_16F_PEDANTIC:
        return input == ANYBLAS_R_16F && output == input;
    case ANYBLAS_COMPUTE_32F:
    case ANYBLAS_COMPUTE_32F_PEDANTIC:
        if (input == ANYBLAS_R_8I)
            return output == ANYBLAS_R_32F || output == ANYBLAS_R_16F || output == ANYBLAS_R_16BF ||
                   output == input;
        return ((is_f32 || is_half) && output == input) || (is_half && output == ANYBLAS_R_32F);
    case ANYBLAS_COMPUTE_32F_FAST_16F:
    case ANYBLAS_COMPUTE_32F_FAST_16BF:
    case ANYBLAS_COMPUTE_32F_FAST_TF32:
        return is_f32 && output == input;
    case ANYBLAS_COMPUTE_64F:
    case ANYBLAS_COMPUTE_64F_PEDANTIC:
        return (input == ANYBLAS_R_64F || input == ANYBLAS_C_64F) && output == input;
    case ANYBLAS_COMPUTE_32I:
    case ANYBLAS_COMPUTE_32I_PEDANTIC:
        return input == ANYBLAS_R_8I && output == ANYBLAS_R_32I;
    default:
        return false;
    }
}

/* The product is empty, so a combination that exists succeeds at once. */
static void expect_combination(gemm_routine routine, const anyblasGemmDescriptor_t *x, bool has_f64)
{
    const bool exists = x->Atype == x->Btype && is_documented(x->Atype, x->Ctype, x->computeType);
    if (exists && !has_f64 && (x->Atype == ANYBLAS_R_64F || x->Atype == ANYBLAS_C_64F))
        return;
    forget_last_error();
    const anyblasStatus_t status = call_entry_point(handle, routine, 0, x);
    const char *message = anyblasGetLastError();
    const bool refused = status == ANYBLAS_STATUS_NOT_SUPPORTED && strstr(message, "Atype") &&
                         strstr(message, "computeType");
    if (exists ? status != ANYBLAS_STATUS_SUCCESS : !refused)
        cr_assert_fail("types %d, %d and %d, compute type %d: %s, \"%s\"", x->Atype, x->Btype,
                       x->Ctype, x->computeType, anyblasGetStatusName(status), message);
}

/* The values run past both ends of each enum, and through its gaps. */
Test(gemm_type_arguments, exactly_the_documented_combinations_exist)
{
    enum { TYPES = ANYBLAS_R_16BF + 3 };
    const value_room zeros = {0};
    const bool has_f64 = device_has_type(CASE_F64);
    anyblasGemmDescriptor_t x = {.alpha = &zeros, .beta = &zeros, .lda = 1, .ldb = 1, .ldc = 1};
    for (int compute = ANYBLAS_COMPUTE_16F - 1; compute <= ANYBLAS_COMPUTE_32F_FAST_TF32 + 1;
         compute++) {
        for (int i = 0; i < TYPES * TYPES * TYPES; i++) {
            x.Atype = (anyblasDataType_t)(i % TYPES - 1);
            x.Btype = (anyblasDataType_t)(i / TYPES % TYPES - 1);
            x.Ctype = (anyblasDataType_t)(i / TYPES / TYPES - 1);
            x.computeType = (anyblasComputeType_t)compute;
            expect_combination((gemm_routine)((i + compute) % (GEMM_FUSED + 1)), &x, has_f64);
        }
    }
}

static const gemm_case small = {.m = 5, .n = 6, .k = 7, .alpha = 2, .beta = 3};

/* Makes the call with the given assignments to `x`. Its message must name the argument. */
#define EXPECT_BLAMED(name, ...)                                                                  \
    do {                                                                                          \
        anyblasGemmDescriptor_t x = sound;                                                        \
        __VA_ARGS__;                                                                              \
        forget_last_error();                                                                      \
        expect_refusal(call_entry_point(handle, c->routine, case_letter(c), &x),                  \
                       ANYBLAS_STATUS_INVALID_VALUE, name, describe_gemm(c, NULL).text, __FILE__, \
                       __LINE__);                                                                 \
    } while (0)

static void expect_checks_in_elements(const gemm_case *c)
{
    const case_traits *traits = traits_of(c->type);
    const int input = value_bytes(traits->input), output = value_bytes(traits->output);
    const int scalar =
        value_bytes(traits->scalar) / (c->device_scalars ? 1 : value_parts(traits->scalar));
    gemm_run run;
    value_room scalars;
    REQUIRE(gemm_prepare(handle, c, &run));
    REQUIRE(anyblasSetPointerMode(handle, (anyblasPointerMode_t)c->device_scalars));
    const anyblasGemmDescriptor_t sound = gemm_arguments_of(&run, &scalars);
    if (input > 1) {
        EXPECT_BLAMED("A", x.A = (const char *)x.A + input / 2);
        EXPECT_BLAMED("B", x.B = (const char *)x.B + input / 2);
        EXPECT_BLAMED("lda", x.k = 2, x.lda = INT64_MAX / input);
    }
    EXPECT_BLAMED("C", x.C = (char *)x.C + output / 2);
    EXPECT_BLAMED("alpha", x.alpha = (const char *)x.alpha + scalar / 2);
    EXPECT_BLAMED("beta", x.beta = NULL);
    EXPECT_BLAMED("ldb", x.ldb = x.k - 1);
    EXPECT_BLAMED("ldc", x.n = 2, x.ldc = INT64_MAX / output);
    EXPECT_REFUSAL(call_entry_point(NULL, c->routine, case_letter(c), &sound),
                   ANYBLAS_STATUS_NOT_INITIALIZED, "handle");
    run.spec.alpha = 0;
    run.spec.beta = 1;
    expect_result(&run);
    gemm_release(&run);
}

Test(gemm_type_arguments, alignment_and_overflow_are_checked_in_the_types_own_size)
{
    for (int i = 0; i < 2 * CASE_TYPES; i++) {
        gemm_case c = small;
        c.type = (case_type)(i / 2);
        c.routine = i % 2 ? GEMM_STRIDED : GEMM_SINGLE;
        c.device_scalars = i % 2;
        if (device_has_type(c.type))
            expect_checks_in_elements(&c);
    }
}

Test(gemm_type_arguments, f64_on_a_device_without_it_is_not_supported)
{
    close_handle();
    REQUIRE(interpreter_create_handle(&(interpreter_options){.target = "apple-m"}, &handle));
    for (case_type type = 0; type < CASE_TYPES; type++) {
        gemm_case c = small;
        c.type = type;
        if (needs_float64(type))
            EXPECT_REFUSAL(run_gemm_case(handle, &c).status, ANYBLAS_STATUS_NOT_SUPPORTED, "f64");
        else
            expect_gemm(&c);
    }
}

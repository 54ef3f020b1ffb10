/* A mistake in a formula, an operand, scales or groups is named, and nothing is queued. */
#include "tests/support/fused/fixture.h"
#include "tests/support/spy.h"

static fused_run run;

/* What a test spoils. */
static anyblasGemmDescriptor_t call;
static anyblasOperand_t operands[ANYBLAS_MAX_OPERANDS];
static anyblasGroupSizes_t sizes;

static void mend(void)
{
    call = run.call, sizes = run.sizes;
    memcpy(operands, run.operands, sizeof operands);
    call.operands = call.operands ? operands : NULL;
    call.groupSizes = call.groupSizes ? &sizes : NULL;
}

/* The case itself must get as far as its kernel, where the spy stops it. */
static void start_from(fused_case c)
{
    if (!handle) {
        device *watched = NULL;
        REQUIRE(spy_install(&watched));
        open_handle();
    }
    fused_release(&run);
    fused_prepare(handle, &c, &run);
    mend();
    spy.compile_fault = spy.load_fault = ANYBLAS_STATUS_ALLOC_FAILED;
    cr_assert_eq(anyblasGemmFused(handle, &call), spy.load_fault, "%s", anyblasGetLastError());
}

static void finish(void)
{
    fused_release(&run);
    close_handle();
}

/* The contract leaves open which of two statuses a mistake gets. A call that tried to queue a
 * kernel would get the spy's. */
static void expect_named(const char *change, const char *word, int line)
{
    forget_last_error();
    const anyblasStatus_t status = anyblasGemmFused(handle, &call);
    const bool is_unsupported = status == ANYBLAS_STATUS_NOT_SUPPORTED;
    expect_refusal(status, is_unsupported ? status : ANYBLAS_STATUS_INVALID_VALUE, word, change,
                   __FILE__, line);
    mend();
}

#define REFUSED(change, word) ((change), expect_named(#change, (word), __LINE__))

static void *off_by(const void *address, uintptr_t bytes)
{
    return (void *)((uintptr_t)address + bytes);
}

Test(gemm_epilogues, mistakes_in_a_formula_are_named, .fini = finish)
{
    static const char *const mistakes[][2] = {
        {"gelu(x + bais) + bias + kept", "bais"},
        {"swish(x + bias) + kept", "swish"},
        {"gelu(x + bias + kept", ""},
        {"x + bias + kept +", ""},
        {"", ""},
        {"x; x + bias + kept", ""},
        {"kept = x; kept = x + bias; x", "kept"},
        {"bias = x; x + kept", "bias"},
        {"bias = sum(x) + 1; x + kept", "reduction"},
        {"sum(x + bias + kept)", "reduction"},
        {"kept = sum(x); x + bias", "kept"},
        {"total = max(x); x + bias + kept", "total"},
        {"later + bias + kept; later = x", "later"},
        {"kpet = x + bias; x", "kpet"},
        {"x * gate + bias + kept", "gate"},
    };
    start_from((fused_case){CASE_F32, &kept_input, SIZES(8, 8, 8), TN, .batch = 2});
    for (int i = 0; i < COUNT_OF(mistakes); i++) {
        call.epilogue = mistakes[i][0];
        expect_named(mistakes[i][0], mistakes[i][1], __LINE__);
    }
    REFUSED(call.beta = call.alpha, "beta");
    REFUSED(call.bias = operands[0].address, "bias");
    REFUSED(call.activation = ANYBLAS_ACTIVATION_RELU, "activation");
    REFUSED(call.C = NULL, "C");
    REFUSED(call.Ctype = ANYBLAS_R_64F, "Ctype");
    REFUSED(call.Ctype = ANYBLAS_R_32I, "Ctype");
    REFUSED(call.Atype = call.Btype = call.Ctype = ANYBLAS_C_32F, "");
}

Test(gemm_epilogues, unfit_operands_are_named, .fini = finish)
{
    start_from((fused_case){CASE_F32, &kept_input, SIZES(8, 8, 8), .batch = 2});
    REFUSED(call.operands = NULL, "operands");
    REFUSED(call.operandCount = -1, "operandCount");
    REFUSED(call.operandCount = ANYBLAS_MAX_OPERANDS + 1, "operandCount");
    REFUSED(operands[0].name = NULL, "name");
    REFUSED(operands[1].name = "bias", "bias");
    REFUSED(operands[0].type = ANYBLAS_R_32U, "bias");
    REFUSED(operands[0].type = ANYBLAS_C_32F, "bias");
    REFUSED(operands[0].type = ANYBLAS_R_1U, "bias");
    REFUSED(operands[0].broadcast = 4, "bias");
    REFUSED(operands[0].address = NULL, "bias");
    REFUSED(operands[0].address = off_by(operands[0].address, 2), "bias");
    REFUSED(operands[0].reserved[2] = 1, "reserved");
    REFUSED(operands[1].ld = 7, "kept");
    REFUSED(operands[1].ld = INT64_MAX, "kept");
    REFUSED(operands[1].stride = 0, "kept");

    start_from((fused_case){CASE_F32, &masked_gradient, SIZES(20, 8, 8), .batch = 2});
    REFUSED(operands[0].address = off_by(operands[0].address, 1), "mask");
    REFUSED(operands[0].ld = 40, "mask");
    REFUSED(operands[0].stride -= 8, "mask");
    REFUSED(operands[1].type = ANYBLAS_R_32I, "bias");
    REFUSED(operands[1].type = ANYBLAS_R_8F_E4M3, "bias");
    REFUSED(operands[1].type = ANYBLAS_R_64F, "bias");
}

Test(gemm_scales, mistakes_are_named, .fini = finish)
{
    start_from((fused_case){CASE_E4M3, &swiglu, SIZES(72, 8, 144), TN, SCALES(BY_1X128, BY_1X128)});
    REFUSED(call.scaleLayoutA.mode = 4, "scaleA");
    REFUSED(call.scaleLayoutB.reservedWord = 1, "");
    REFUSED(call.scaleB = off_by(call.scaleB, 2), "scaleB");
    REFUSED(call.scaleLayoutA.mode = ANYBLAS_SCALE_128X128, "128");
    REFUSED(call.Atype = call.Btype = ANYBLAS_R_8I, "");
    if (!device_has_type(CASE_F64))
        return;
    start_from((fused_case){CASE_F64, &no_formula, SIZES(8, 8, 8)});
    REFUSED(call.scaleA = call.A, "scaleA");
}

Test(gemm_groups, mistakes_are_named, .fini = finish)
{
    static const int32_t ends[] = {3, 8};
    start_from((fused_case){CASE_E4M3, &gelu_and_residual, SIZES(16, 16, 16), GROUPS(ALONG_N, ends),
                            SCALES(BY_ROW, BY_ROW)});
    REFUSED(call.grouping = 4, "grouping");
    REFUSED(call.groupEnds = NULL, "groupEnds");
    REFUSED(call.grouping = ANYBLAS_GROUPS_NONE, "groupEnds");
    REFUSED(call.groupEnds = off_by(call.groupEnds, 2), "groupEnds");
    REFUSED(call.batchCount = ANYBLAS_MAX_GROUPS + 1, "");
    REFUSED(call.strideB = 16, "strideB");
    REFUSED(call.strideC = 16, "strideC");
    REFUSED(operands[1].stride = 16, "residual");
    REFUSED(call.scaleLayoutB.stride = 16, "");
    REFUSED(call.scaleLayoutB.mode = ANYBLAS_SCALE_128X128, "");

    start_from((fused_case){CASE_E4M3, &no_formula, SIZES(16, 16, 16), GROUPS(ALONG_K, ends),
                            SCALES(BY_ROW, BY_ROW)});
    REFUSED(call.strideA = 16, "strideA");
    REFUSED(call.strideC = 0, "strideC");
    REFUSED(call.scaleLayoutA.mode = ANYBLAS_SCALE_1X128, "");
}

Test(gemm_groups, mistakes_in_lists_are_named, .fini = finish)
{
    static const group_case groups[] = {{SIZES(8, 8, 8)}, {SIZES(3, 2, 1)}};
    start_from((fused_case){CASE_E4M3, &scaled_plus_c, SIZES(8, 8, 8), LISTED(groups),
                            SCALES(BY_PRODUCT, BY_PRODUCT), .apart = true});
    REFUSED(call.groupSizes = NULL, "groupSizes");
    REFUSED(call.pointerArrays = 0, "pointerArrays");
    REFUSED(sizes.k.address = NULL, "k");
    REFUSED(sizes.ldd.address = NULL, "ldd");
    REFUSED(sizes.lda.type = ANYBLAS_R_32F, "lda");
    REFUSED(sizes.reserved[COUNT_OF(sizes.reserved) - 1] = 1, "reserved");
    REFUSED(operands[0].broadcast = ANYBLAS_PER_ROW, "weight");
    REFUSED(call.epilogue = "gate * up * weight", "gate");
    REFUSED(call.epilogue = "weight = sum(x); x", "");
    REFUSED(call.scaleLayoutA.mode = ANYBLAS_SCALE_PER_ROW, "");
}

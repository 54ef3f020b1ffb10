/* What the GEMM routines refuse, and the quick returns that follow the checks. */
#include "tests/support/fixture.h"

typedef struct {
    anyblasHandle_t handle;
    anyblasOperation_t transa, transb;
    int64_t m, n, k, batch;
    const float *alpha, *beta;
    void *a, *b, *c; /* matrices or, for GEMM_POINTERS, arrays */
    int64_t lda, ldb, ldc, stride_a, stride_b, stride_c;
} arguments;

static const float zero = 0, one = 1, alpha = 2, beta = 3;
static gemm_run run;

/* A sound 5x6x7 call, which each test then spoils. */
static arguments prepare(gemm_routine routine)
{
    gemm_case c = {.routine = routine, .m = 5, .n = 6, .k = 7, .alpha = alpha, .beta = beta};
    c.batch = routine == GEMM_SINGLE ? 1 : 2;
    gemm_release(&run);
    REQUIRE(gemm_prepare(handle, &c, &run));
    const bool arrays = routine == GEMM_POINTERS;
    return (arguments){
        .handle = handle,
        .m = c.m,
        .n = c.n,
        .k = c.k,
        .batch = c.batch,
        .alpha = &alpha,
        .beta = &beta,
        .a = arrays ? run.a.pointers.address : operand_address(&run.a),
        .b = arrays ? run.b.pointers.address : operand_address(&run.b),
        .c = arrays ? run.c.pointers.address : operand_address(&run.c),
        .lda = run.a.ld,
        .ldb = run.b.ld,
        .ldc = run.c.ld,
        .stride_a = run.a.stride,
        .stride_b = run.b.stride,
        .stride_c = run.c.stride,
    };
}

static anyblasStatus_t call(arguments x)
{
    switch (run.spec.routine) {
    case GEMM_STRIDED:
        return anyblasSgemmStridedBatched(x.handle, x.transa, x.transb, x.m, x.n, x.k, x.alpha, x.a,
                                          x.lda, x.stride_a, x.b, x.ldb, x.stride_b, x.beta, x.c,
                                          x.ldc, x.stride_c, x.batch);
    case GEMM_POINTERS:
        return anyblasSgemmBatched(x.handle, x.transa, x.transb, x.m, x.n, x.k, x.alpha, x.a, x.lda,
                                   x.b, x.ldb, x.beta, x.c, x.ldc, x.batch);
    default:
        return anyblasSgemm(x.handle, x.transa, x.transb, x.m, x.n, x.k, x.alpha, x.a, x.lda, x.b,
                            x.ldb, x.beta, x.c, x.ldc);
    }
}

/* Makes the call with the given assignments to `x`. Its message must name the argument. */
#define EXPECT_BLAMED(name, sound, ...)                                                     \
    do {                                                                                    \
        arguments x = (sound);                                                              \
        __VA_ARGS__;                                                                        \
        forget_last_error();                                                                \
        expect_refusal(call(x), ANYBLAS_STATUS_INVALID_VALUE, name, #__VA_ARGS__, __FILE__, \
                       __LINE__);                                                           \
    } while (0)

static void expect_c_scaled_by(float factor)
{
    run.spec.alpha = 0;
    run.spec.beta = factor;
    run.spec.data = factor == 1 ? DATA_ONES : DATA_RANDOM; /* the first allows no error */
    expect_result(&run);
}

static void expect_c_untouched(void)
{
    expect_c_scaled_by(1);
}

static void release(void)
{
    gemm_release(&run);
    close_handle();
}

#define FOR_EACH_ROUTINE(routine) \
    for (gemm_routine routine = GEMM_SINGLE; (routine) <= GEMM_POINTERS; (routine)++)

TestSuite(gemm_arguments, .init = open_handle, .fini = release);

Test(gemm_arguments, bad_sizes_and_operations_are_refused)
{
    FOR_EACH_ROUTINE(routine)
    {
        const arguments sound = prepare(routine);
        EXPECT_BLAMED("transa", sound, x.transa = (anyblasOperation_t)3);
        EXPECT_BLAMED("transb", sound, x.transb = (anyblasOperation_t)-1);
        EXPECT_BLAMED("m", sound, x.m = -1);
        EXPECT_BLAMED("n", sound, x.n = -1);
        EXPECT_BLAMED("k", sound, x.k = INT64_MIN);
        if (routine != GEMM_SINGLE)
            EXPECT_BLAMED("batchCount", sound, x.batch = -1);
        expect_c_untouched();
    }
}

Test(gemm_arguments, short_leading_dimensions_are_refused)
{
    FOR_EACH_ROUTINE(routine)
    {
        const arguments sound = prepare(routine);
        EXPECT_BLAMED("lda", sound, x.lda = x.m - 1);
        EXPECT_BLAMED("ldb", sound, x.ldb = x.k - 1);
        EXPECT_BLAMED("ldc", sound, x.ldc = x.m - 1);
        EXPECT_BLAMED("lda", sound, x.transa = ANYBLAS_OP_T, x.lda = x.k - 1);
        EXPECT_BLAMED("ldb", sound, x.transb = ANYBLAS_OP_C, x.ldb = x.n - 1);
        EXPECT_BLAMED("ldc", sound, x.ldc = -x.ldc);
        expect_c_untouched();
    }
}

Test(gemm_arguments, null_and_misaligned_pointers_are_refused)
{
    FOR_EACH_ROUTINE(routine)
    {
        const arguments sound = prepare(routine);
        const bool arrays = routine == GEMM_POINTERS;
        const int half_an_element = arrays ? 4 : 2;
        EXPECT_BLAMED("alpha", sound, x.alpha = NULL);
        EXPECT_BLAMED("beta", sound, x.beta = NULL);
        EXPECT_BLAMED(arrays ? "Aarray" : "A", sound, x.a = NULL);
        EXPECT_BLAMED(arrays ? "Barray" : "B", sound, x.b = NULL);
        EXPECT_BLAMED(arrays ? "Carray" : "C", sound, x.c = NULL);
        EXPECT_BLAMED(arrays ? "Aarray" : "A", sound, x.a = (char *)x.a + half_an_element);
        EXPECT_BLAMED(arrays ? "Barray" : "B", sound, x.b = (char *)x.b + half_an_element);
        EXPECT_BLAMED(arrays ? "Carray" : "C", sound, x.c = (char *)x.c + half_an_element);

        arguments orphan = sound;
        orphan.handle = NULL;
        EXPECT_REFUSAL(call(orphan), ANYBLAS_STATUS_NOT_INITIALIZED, "handle");
        expect_c_untouched();
    }
}

Test(gemm_arguments, sizes_whose_product_overflows_are_refused)
{
    const int64_t huge = INT64_C(1) << 61;
    FOR_EACH_ROUTINE(routine)
    {
        const arguments sound = prepare(routine);
        EXPECT_BLAMED("", sound, x.lda = huge);
        EXPECT_BLAMED("", sound, x.ldb = INT64_MAX);
        EXPECT_BLAMED("", sound, x.ldc = huge);
        EXPECT_BLAMED("", sound, x.m = x.n = x.lda = x.ldc = INT64_C(1) << 32);
        EXPECT_BLAMED("", sound, x.k = x.ldb = huge);
        if (routine != GEMM_SINGLE)
            EXPECT_BLAMED("", sound, x.batch = INT64_MAX);
        if (routine == GEMM_STRIDED) {
            EXPECT_BLAMED("", sound, x.stride_a = huge);
            EXPECT_BLAMED("", sound, x.stride_b = INT64_MIN);
            EXPECT_BLAMED("", sound, x.stride_c = INT64_C(1) << 40, x.batch = INT64_C(1) << 30);
        }
        expect_c_untouched();
    }
}

Test(gemm_arguments, checks_come_before_quick_returns)
{
    FOR_EACH_ROUTINE(routine)
    {
        const arguments sound = prepare(routine);
        EXPECT_BLAMED("lda", sound, x.m = 0, x.lda = 0);
        EXPECT_BLAMED("ldb", sound, x.k = 0, x.ldb = 0);
        EXPECT_BLAMED("ldc", sound, x.n = 0, x.ldc = 0);
        EXPECT_BLAMED("alpha", sound, x.m = 0, x.alpha = NULL);
        EXPECT_BLAMED("n", sound, x.alpha = &zero, x.beta = &one, x.n = -1);
        if (routine != GEMM_SINGLE)
            EXPECT_BLAMED("k", sound, x.batch = 0, x.k = -1);
    }
}

Test(gemm_arguments, an_empty_result_needs_no_matrices_and_writes_nothing)
{
    FOR_EACH_ROUTINE(routine)
    {
        const arguments sound = prepare(routine);
        for (int empty = 0; empty < (routine == GEMM_SINGLE ? 2 : 3); empty++) {
            arguments x = sound;
            int64_t *const sizes[] = {&x.m, &x.n, &x.batch};
            *sizes[empty] = 0;
            REQUIRE(call(x));
            x.a = x.b = x.c = NULL;
            REQUIRE(call(x));
        }
        expect_c_untouched();
    }
}

Test(gemm_arguments, zero_alpha_or_k_needs_no_a_or_b)
{
    FOR_EACH_ROUTINE(routine)
    {
        for (int zero_k = 0; zero_k < 2; zero_k++) {
            arguments x = prepare(routine);
            x.a = x.b = NULL;
            if (zero_k)
                x.k = 0;
            else
                x.alpha = &zero;
            REQUIRE(call(x));
            expect_c_scaled_by(*x.beta);
        }
    }
}

Test(gemm_arguments, a_refusal_leaves_the_handle_usable)
{
    const arguments sound = prepare(GEMM_SINGLE);
    EXPECT_BLAMED("m", sound, x.m = -1);
    REQUIRE(call(sound));
    expect_result(&run);
}

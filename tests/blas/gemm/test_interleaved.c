/* Batches whose stride is below their leading dimension, as the heads of attention are. */
#include "tests/interpreter/interpreter.h"
#include "tests/support/fixture.h"
#include "tests/support/kernels/listed.h"

TestSuite(gemm_interleaved, .fini = close_handle);

enum { FORMS = 4 };

/* Forms 0 and 1 are Q^T * K and V * P in f32, and 2 and 3 the same in bf16. Only with a zero beta
 * does C leave by TMA. */
static gemm_case attention(int form, int64_t tokens, int64_t heads)
{
    const arrangement interleaved = {.order = BATCH_INTERLEAVED};
    const bool is_scores = form % 2 == 0;
    const int64_t depth = 128;
    return (gemm_case){.type = form < 2 ? CASE_F32 : CASE_BF16,
                       .routine = GEMM_STRIDED,
                       .transa = is_scores ? ANYBLAS_OP_T : ANYBLAS_OP_N,
                       .m = is_scores ? tokens : depth,
                       .n = tokens,
                       .k = is_scores ? depth : tokens,
                       .batch = heads,
                       .alpha = 1,
                       .beta = is_scores ? 0 : 2,
                       .data = DATA_INTEGERS,
                       .periodic = true,
                       .a = interleaved,
                       .b = interleaved,
                       .c = interleaved};
}

SHARDED_TEST(gemm_interleaved, on_the_device, FORMS)
{
    open_handle();
    const gemm_case c = attention(part->index, 520, runs_on_cpu(handle) ? 3 : 16);
    expect_gemm(&c);

    gemm_case odd = c;
    odd.a.gap = odd.b.gap = odd.c.gap = 1;
    expect_gemm(&odd);

    if (pin_kind(&c, ANYBLAS_KERNEL_WARPGROUP))
        expect_gemm(&c);
}

SHARDED_TEST(gemm_interleaved, in_the_interpreters_warpgroup_kernels, FORMS)
{
    keep_out_of_user_cache();
    REQUIRE(interpreter_create_handle(
        &(interpreter_options){.target = "sm_90a", .compute_units = 2}, &handle));
    gemm_case c = attention(part->index, 136, 3);
    c.fenced = true;
    cr_assert(pin_kind(&c, ANYBLAS_KERNEL_WARPGROUP));
    expect_gemm(&c);
}

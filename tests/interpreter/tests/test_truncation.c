/* The interpreter's model of how tensor cores cut their sums short. */
#include "tests/interpreter/truncated_sums.h"

#include <criterion/criterion.h>

static const truncation ampere = {8, 24}, hopper = {16, 25};

/* Adds 16 equal products. */
static float sum_of(float start, float product, truncation how)
{
    panel a = {IR_BF16, .depth = 16}, b = a;
    float sums[CORE_ROWS * CORE_ROWS] = {start};
    for (int k = 0; k < a.depth; k++) {
        a.f32[k][0] = product;
        b.f32[k][0] = 1;
    }
    cr_assert(add_truncated(&a, &b, how, sums));
    return sums[0];
}

Test(interpreter_truncation, addends_keep_only_so_many_bits)
{
    cr_expect_eq(sum_of(1, 0x1p-24F, ampere), 1 + 0x1p-20F);
    cr_expect_eq(sum_of(1, 0x1.fp-25F, ampere), 1);
    cr_expect_eq(sum_of(1, 0x1.fp-25F, hopper), 1 + 0x1p-21F);
    cr_expect_eq(sum_of(1, -0x1.fp-26F, hopper), 1);
}

Test(interpreter_truncation, the_total_is_cut_toward_zero)
{
    cr_expect_eq(sum_of(0x1.000006p0F, 0x1p-4F, hopper), 0x1.000002p1F);
    cr_expect_eq(sum_of(-0x1.000006p0F, -0x1p-4F, hopper), -0x1.000002p1F);
}

/* f32 on 16-bit tensor cores. Each value is cut into limbs: three of bf16, which sum to it exactly,
 * or two of f16, after scaling it with its neighbours. The largest products of limbs stand for the
 * product of the values. docs/accuracy.md has the reasons for the limits here. */
#ifndef KERNELS_LIMBS_H
#define KERNELS_LIMBS_H

#include "spec.h"

enum { EXACT_LIMBS = 3, SCALED_LIMBS = 2 };

static inline bool limbs_are_scaled(const kernel_spec *spec)
{
    return spec->limbs == SCALED_LIMBS;
}

static inline format limb_format(const kernel_spec *spec)
{
    return limbs_are_scaled(spec) ? FORMAT_F16 : FORMAT_BF16;
}

/* Which limb of each factor a product takes. Limb 0 is the largest. */
typedef struct {
    int limb[2];
} limb_product;

static inline int count_limb_products(int limbs)
{
    return limbs * (limbs + 1) / 2;
}

/* Smallest first: tensor cores truncate each sum, which matters only once it is large. */
limb_product nth_limb_product(const kernel_spec *spec, int n);

/* Gives a word for each limb, whose halves are from `low` and `high`. */
void cut_pair(ir_builder *b, const kernel_spec *spec, ir_value low, ir_value high,
              ir_value words[EXACT_LIMBS]);

/* The bits of the least magnitude that is not zero, and of the greatest. `most` is never under
 * the least that limbs can hold, so that scaling by it cannot overflow. */
typedef struct {
    ir_value least, most;
} value_range;

value_range range_of(ir_builder *b, const ir_value *values, int count);
value_range range_of_warp(ir_builder *b, value_range own);

/* The values whose products with any of x limbs can do: with no underflow, overflow or infinity.
 * If x itself is unfit for limbs, every range leaves this one. */
value_range range_allowed_beside(ir_builder *b, value_range x);
ir_value leaves_range(ir_builder *b, value_range x, value_range allowed);

/* Scales values so that their range suits f16. Returns the range or, if it is too wide for that,
 * one with the same `most` that is unfit for limbs. */
value_range scale_values(ir_builder *b, value_range range, ir_value *values, int count);

/* The factor that restores values that were scaled for this range. */
ir_value undo_scaling(ir_builder *b, value_range range);

#endif

/* f32 on 16-bit tensor cores. A warp scales its values by a power of two, and cuts each into limbs:
 * three of bf16, which sum to it exactly, or two of f16. The largest products of limbs stand for
 * the product of the values. docs/accuracy.md has the reasons for the limits here. */
#ifndef PTX_GEMM_EMULATION_LIMBS_H
#define PTX_GEMM_EMULATION_LIMBS_H

#include "ptx/spec.h"

enum { EXACT_LIMBS = 3, FAST_LIMBS = 2 };

static inline bool limbs_are_fast(const kernel_spec *spec)
{
    return spec->limbs == FAST_LIMBS;
}

static inline format limb_format(const kernel_spec *spec)
{
    return limbs_are_fast(spec) ? FORMAT_F16 : FORMAT_BF16;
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

/* Scales a warp's values so that their range suits limbs. Returns the factor that restores them, or
 * infinity if limbs cannot hold them. */
ir_value scale_values(ir_builder *b, const kernel_spec *spec, ir_value *values, int count);

/* Whether limbs cannot multiply two such sets of values, given the product of their factors. */
ir_value needs_fmas(ir_builder *b, const kernel_spec *spec, ir_value factor);

#endif

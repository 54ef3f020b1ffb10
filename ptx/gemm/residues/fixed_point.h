/* Scales a part of an element by its row's power of two, and rounds it to the nearest integer, or
 * to the even one, since ties that all went one way would add up. */
#ifndef PTX_GEMM_RESIDUES_FIXED_POINT_H
#define PTX_GEMM_RESIDUES_FIXED_POINT_H

#include "ptx/format.h"

enum { LIMB_BITS = 21, MAX_LIMBS = 3, TOP_PLACE = 62 };

/* Its limbs are signed, the lowest first, and none is larger than 2^LIMB_BITS. */
typedef struct {
    int limbs;
    ir_value limb[MAX_LIMBS];
} fixed_point;

/* That takes a fifth of the instructions, but most GPUs are too slow in f64. */
static inline bool rounds_in_floats(ir_type type, const ir_limits *limits)
{
    return type == IR_F32 || limits->features & IR_HOPPER;
}

/* A value with the biased exponent `top` would have its leading bit in TOP_PLACE. */
fixed_point round_to_fixed_point(ir_builder *b, ir_type type, ir_value bits, ir_value top,
                                 ir_value is_negated);

#endif
